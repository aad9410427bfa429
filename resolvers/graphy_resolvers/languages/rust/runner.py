"""`cargo test`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from graphy_producers.ids import bare, unsegment
from graphy_resolvers.kits.documents import Unparsable, at, parse_toml
from graphy_resolvers.kits.folders import joined
from graphy_resolvers.plugins.codebase import Definition
from graphy_resolvers.plugins.conventions import Conventions
from graphy_resolvers.plugins.runner import Runner, Test
from graphy_resolvers.plugins.selection import CommandLine, Files, Selection, Standing

_PATH_IN_LIBRARY = re.compile(r"(?:^|/)src/(?!bin/)(.*?)(?:/?\b(?:lib|main|mod))?\.rs$")
_DOCTEST = re.compile(r"^\s*(//[/!]|\*)\s*(```|~~~)|^\s*//[/!] {5}\S|doc\s*=\s*include_str", re.M)
_TEST_ATTRIBUTE = re.compile(r"#\[(\w+::)*test[](]")
_MACRO_AS_ITEM = re.compile(r"^(?!macro_rules|thread_local|lazy_static)[\w:]+!\s*[({]", re.M)
_OWN_HARNESS = re.compile(r"(^|/)tests/[^/]+(/main)?\.rs$")


class Cargo(Runner):
    """A file stands for its doctests, and for the tests that its macros may write."""

    name = "cargo"

    def tests(self, conventions: Conventions) -> Iterator[Test]:
        code, marks_test = conventions.code, conventions.testing.decorators.may_hold
        found: Counter[str] = Counter()
        for node in conventions.nodes:
            if node.kind == "func" and any(map(marks_test, code.decorators_of(node.id))):
                module = code.modules[node.file]
                found[node.file] += 1
                yield Test(_path_of(node, module), self, node, module)
        for file, module in code.modules.items():
            if file.endswith(".rs") and _has_unseen_tests(module, code.text(file), found[file]):
                yield Test(
                    file, self, module, module, standing=Standing.MAY_BE_RENAMED, is_opaque=True
                )

    def may_hold_tests(self, path: str, files: Files) -> bool:
        return path.endswith(".rs") and bool(_TEST_ATTRIBUTE.search(files.text(path) or ""))

    def group_of(self, test: Test) -> str:
        return test.name.rpartition("::")[0] or test.name

    def select(self, selection: Selection) -> CommandLine:
        packages = self.whole_suite(selection)
        unseen = [test for test in selection.chosen if test.standing != Standing.SURE]
        if not unseen:
            return CommandLine([*packages, *self.arguments(selection.names())])
        if any(_OWN_HARNESS.search(test.file) for test in unseen):
            return self.select_all(selection, "a test program may not take filters")
        # What has no known name can run only as part of all that is not skipped.
        wanted = {test.name for test in selection.chosen}
        skipped = dict.fromkeys(test.name for test in selection.others if test.name not in wanted)
        filters = [f"--skip={name}" for name in skipped]
        return CommandLine([*packages, "--", "--exact", *filters] if filters else packages)

    def whole_suite(self, selection: Selection) -> list[str]:
        """By itself, Cargo would leave out the other members of such a workspace."""
        with suppress(Unparsable):
            manifest = parse_toml(
                selection.files.text(joined(selection.folder, "Cargo.toml")) or ""
            )
            has_defaults = at(manifest, "workspace", "default-members")
            if "workspace" in manifest and "package" in manifest and not has_defaults:
                return ["--workspace"]
        return []

    def arguments(self, names: Sequence[str]) -> list[str]:
        return ["--", *names] if names else ["--no-run"]


def _has_unseen_tests(module: Definition, text: str | None, known: int) -> bool:
    if not text:
        return False
    if _DOCTEST.search(text) or len(_TEST_ATTRIBUTE.findall(text)) > known:
        return True
    if _OWN_HARNESS.search(module.file) and "fn main(" in text:
        return True
    # A macro may write tests if it is called in a file of tests, or directly in a module of them.
    _, _, test_module = text.partition("#[cfg(test)]")
    in_test_module = re.sub(r"(?m)^ {4}", "", test_module)
    return bool(_MACRO_AS_ITEM.search(text if module.is_test else in_test_module))


def _path_of(test: Definition, module: Definition) -> str:
    """`tax::tests::rate` for `tests::rate` in `src/tax.rs`.

    Cargo takes any part of a test's path. Where a crate's root lies is not known here, so the path
    begins at the file unless the file's place agrees with the module's name.
    """
    path = bare(test.dotted.removeprefix(f"{module.dotted}.")).split(".")
    in_library = _PATH_IN_LIBRARY.search(test.file)
    if in_library and in_library[1]:
        outer = in_library[1].split("/")
        if module.dotted.split(".")[-len(outer) :] == outer:
            path = [*outer, *path]
    return "::".join(map(unsegment, path))
