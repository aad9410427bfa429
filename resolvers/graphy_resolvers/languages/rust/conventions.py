"""Cargo's tests, and Rust's visibility."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from graphy_producers.ids import bare, unsegment
from graphy_resolvers.plugins.behaviour import Callbacks, Reflection, Testing
from graphy_resolvers.plugins.codebase import Definition
from graphy_resolvers.plugins.conventions import Conventions, Visibility
from graphy_resolvers.plugins.modifiers import modifiers_of
from graphy_resolvers.plugins.names import Names
from graphy_resolvers.plugins.runner import Runner, Test

_PATH_IN_LIBRARY = re.compile(r"(?:^|/)src/(?!bin/)(.*?)(?:/?\b(?:lib|main|mod))?\.rs$")


class Cargo(Runner):
    name = "cargo"

    def tests(self, conventions: Conventions) -> Iterator[Test]:
        code, marks_test = conventions.code, conventions.testing.decorators.may_hold
        for node in conventions.nodes:
            if node.kind == "func" and any(map(marks_test, code.decorators_of(node.id))):
                module = code.modules[node.file]
                yield Test(_path_of(node, module), self, node, module)

    def group_of(self, test: Test) -> str:
        return test.name.rpartition("::")[0] or test.name

    def arguments(self, names: Sequence[str]) -> list[str]:
        return ["--", *names] if names else ["--no-run"]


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


class RustConventions(Conventions):
    runners = (Cargo(),)

    # What an attribute macro expands to cannot be read, wherever it is defined. So any that
    # resolves to a name of the usual kind may make a test.
    standard_testing = Testing(
        decorators=Names(
            *("test", "*.test", "*_test"),
            *("*.test_case", "*.test_matrix", "*.quickcheck", "*.proptest"),
        )
    )
    standard_callbacks = Callbacks(
        plain_decorators=Names(
            *("allow", "cfg", "cfg_attr", "cold", "derive", "doc", "inline", "must_use"),
            *("non_exhaustive", "repr", "track_caller"),
        ),
        plain_bases=Names("std.error.Error", "core.error.Error"),
        entry_points=Names("_*"),  # the compiler too takes these to be unused on purpose
    )
    standard_reflection = Reflection(spawners=Names.under("std.process.Command"))

    needs_imports = False
    imports_run_code = False
    is_statically_typed = True

    def visibility(self, node: Definition) -> Visibility:
        signature = self.code.signatures[node.id].replace("pub(", "restricted(")
        is_public = not modifiers_of(signature).isdisjoint({"pub", "extern"})
        return Visibility.PUBLIC if is_public else Visibility.PRIVATE

    def is_called_only_by_name(self, method: Definition) -> bool:
        """A trait's methods never say `pub`."""
        return self.code.signatures[method.id].startswith("pub")

    def share_scope(self, one: Definition, other: Definition) -> bool:
        """A module is part of those above it."""
        shorter, longer = sorted((f"{one.dotted}.", f"{other.dotted}."), key=len)
        return longer.startswith(shorter)


CONVENTIONS = RustConventions
