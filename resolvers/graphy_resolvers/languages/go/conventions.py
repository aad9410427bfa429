"""Go's tests, its visibility, and what its standard library calls without an edge."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from graphy_resolvers.plugins.behaviour import Callbacks, Reflection
from graphy_resolvers.plugins.codebase import Definition
from graphy_resolvers.plugins.conventions import Conventions, Visibility
from graphy_resolvers.plugins.names import Names
from graphy_resolvers.plugins.runner import Runner, Test

_TEST_NAME = re.compile(r"(Test(?!Main$)|Fuzz|Example)(?![a-z])")


class GoTest(Runner):
    """A test is named `./FOLDER::FUNCTION`."""

    name = "go"
    names_begin_with_path = True

    def tests(self, conventions: Conventions) -> Iterator[Test]:
        functions = [n for n in conventions.nodes if n.kind == "func" and _is_test_file(n.file)]
        mains = {posixpath.dirname(n.file): [n.id] for n in functions if n.name == "TestMain"}
        suite_methods = _suite_methods_by_user(conventions)
        for function in functions:
            if not _TEST_NAME.match(function.name) or "/testdata/" in f"/{function.file}":
                continue
            folder = posixpath.dirname(function.file)
            package = f"./{folder}" if folder else "."
            yield Test(
                name=f"{package}::{function.name}",
                runner=self,
                node=function,
                module=conventions.code.modules[function.file],
                around=(*mains.get(folder, ()), *suite_methods.get(function.id, ())),
            )

    def group_of(self, test: Test) -> str:
        return test.name.rpartition("::")[0]

    def arguments(self, names: Sequence[str]) -> list[str]:
        if not names:
            return ["-run=^($)$", "./..."]
        folders = dict.fromkeys(name.partition("::")[0] for name in names)
        functions = dict.fromkeys(name.partition("::")[2] for name in names)
        # Without its `./`, a folder would be taken for an import path.
        packages = [folder if folder == "." else f"./{folder}" for folder in folders]
        if "" in functions:  # a whole package is chosen, and one filter holds for all
            return packages
        return [f"-run=^({'|'.join(functions)})$", *packages]


def _is_test_file(file: str) -> bool:
    return file.endswith("_test.go")


def _suite_methods_by_user(conventions: Conventions) -> dict[str, list[str]]:
    """Suites are run by reflection, so whoever uses a type with test methods may run them."""
    is_hook = conventions.testing.hook_names.holds
    found: dict[str, list[str]] = defaultdict(list)
    for use in conventions.code.uses:
        if not _is_test_file(use.file) or "://class/" not in use.dst:
            continue
        members = conventions.code.members.get(use.dst, ())
        if any(each.kind == "method" and _TEST_NAME.match(each.name) for each in members):
            found[use.src] += [
                each.id for each in members if each.name.startswith("Test") or is_hook(each.name)
            ]
    return found


class GoConventions(Conventions):
    runners = (GoTest(),)

    standard_callbacks = Callbacks(
        # Types satisfy the standard library's interfaces without saying so.
        protocol_methods=Names(
            *("As", "Error", "Is", "Unwrap", "Format", "GoString", "String", "Scan", "Value"),
            *("Len", "Less", "Swap", "Pop", "Push", "Set", "Marshal*", "Unmarshal*"),
            *("Close", "Flush", "Read*", "Seek", "Write*", "Open", "Stat", "Name"),
            *("Accept", "Addr", "Header", "RoundTrip", "ServeHTTP"),
            *("Deadline", "Done", "Err", "Enabled", "Handle", "LogValue"),
        ),
        import_hooks=Names("init"),
        entry_points=Names("_"),
    )
    standard_reflection = Reflection(spawners=Names.under("os/exec"))

    needs_imports = False
    is_statically_typed = True

    def visibility(self, node: Definition) -> Visibility:
        # A method of an internal type can still leave its module behind an interface.
        is_internal = "/internal/" in f"/{node.file}" and node.kind != "method"
        is_exported = node.name[:1].isupper() and not is_internal
        return Visibility.PUBLIC if is_exported else Visibility.PRIVATE

    def unit_of(self, module: Definition) -> str:
        return f"./{posixpath.dirname(module.file)}"


CONVENTIONS = GoConventions
