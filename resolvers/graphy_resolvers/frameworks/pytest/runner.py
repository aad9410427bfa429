"""Finds tests as pytest collects them, and names them by its node ids."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from graphy_resolvers.frameworks.pytest.collection_settings import read_settings
from graphy_resolvers.frameworks.pytest.recording import PytestRecording
from graphy_resolvers.plugins.codebase import FUNCTIONS, Codebase, Definition
from graphy_resolvers.plugins.conventions import Conventions
from graphy_resolvers.plugins.runner import FileRunner, Test


class Pytest(FileRunner):
    name = "pytest"
    is_default = True
    recording = PytestRecording()

    def tests(self, conventions: Conventions) -> Iterator[Test]:
        imported = _imported_definitions(conventions.code)
        for prefix in conventions.code.prefixes:
            yield from _Collector(conventions, prefix, imported).tests()


RUNNER = Pytest()


class _Scope(NamedTuple):
    """A module or a class that is being collected."""

    node_id: str
    module: Definition
    holder: Definition | None
    members: Mapping[str, Definition]
    hooks: tuple[str, ...]
    conftests: tuple[str, ...]


class _Collector:
    """For one repo, under the settings at its root."""

    def __init__(
        self, conventions: Conventions, prefix: str, imported: Mapping[str, dict[str, Definition]]
    ) -> None:
        self._code = conventions.code
        self._testing = conventions.testing
        self._prefix = prefix
        self._imported = imported
        self._settings = read_settings(self._code, prefix)

    def tests(self) -> Iterator[Test]:
        for module in self._test_modules():
            defined = {member.name: member for member in self._code.members.get(module.id, ())}
            members = self._imported.get(module.id, {}) | defined
            is_hook = self._testing.hook_names.holds
            yield from self._tests_in(
                _Scope(
                    node_id=module.file,
                    module=module,
                    holder=None,
                    members=members,
                    hooks=tuple(member.id for name, member in members.items() if is_hook(name)),
                    conftests=tuple(self._conftests_above(module.file)),
                )
            )

    def _test_modules(self) -> list[Definition]:
        named = [
            module
            for file, module in self._code.modules.items()
            if file.endswith(".py") and file.startswith(self._prefix) and self._is_test_file(file)
        ]
        folders = [f"{self._prefix}{path}/*" for path in self._settings.paths]
        listed = [m for m in named if any(fnmatchcase(f"{m.file}/", each) for each in folders)]
        return listed or named  # pytest too falls back when its testpaths hold nothing

    def _is_test_file(self, file: str) -> bool:
        name = posixpath.basename(file)
        return any(
            fnmatchcase(file, f"*{pattern}") if "/" in pattern else fnmatchcase(name, pattern)
            for pattern in self._settings.files
        )

    def _conftests_above(self, path: str) -> Iterator[str]:
        while path:
            path = posixpath.dirname(path)
            if conftest := self._code.modules.get(posixpath.join(path, "conftest.py")):
                yield conftest.id

    def _tests_in(self, scope: _Scope) -> Iterator[Test]:
        is_case = scope.holder is not None and self._is_test_case(scope.holder)
        patterns = ["test"] if is_case else self._settings.functions
        for name, member in scope.members.items():
            if member.kind in FUNCTIONS:
                if _matches(name, patterns) and not self._is_fixture(member):
                    yield Test(
                        name=f"{scope.node_id}::{name}",
                        runner=RUNNER,
                        node=member,
                        module=scope.module,
                        holder=scope.holder,
                        around=scope.hooks,
                        loads=scope.conftests,
                    )
            # A class may inherit from the one around it, and so hold itself.
            elif member.kind == "class" and f"::{name}::" not in f"{scope.node_id}::":
                yield from self._tests_in_class(name, member, scope)

    def _tests_in_class(self, name: str, cls: Definition, outer: _Scope) -> Iterator[Test]:
        members = {
            member.name: member
            for id in reversed(self._code.lineage(cls.id))
            for member in self._code.members.get(id, ())
        }
        is_named_so = _matches(name, self._settings.classes) and "__init__" not in members
        if not is_named_so and not self._is_test_case(cls):
            return
        # An override usually calls the hook that it overrides, so all of them count.
        every_member = self._code.members_with_inherited(cls.id)
        hooks = [each.id for each in every_member if self._testing.hook_names.holds(each.name)]
        yield from self._tests_in(
            outer._replace(
                node_id=f"{outer.node_id}::{name}",
                holder=cls,
                members=members,
                hooks=(*outer.hooks, *hooks),
            )
        )

    def _is_test_case(self, cls: Definition) -> bool:
        return self._code.may_descend_from(cls.id, self._testing.bases)

    def _is_fixture(self, function: Definition) -> bool:
        # pytest refuses a whole selection that names a fixture, so a doubtful one is left out too.
        return any(map(self._testing.fixtures.may_hold, self._code.decorators_of(function.id)))


def _imported_definitions(code: Codebase) -> dict[str, dict[str, Definition]]:
    """By module and name. pytest collects the tests that a module imports as its own."""
    found: dict[str, dict[str, Definition]] = defaultdict(dict)
    for use in code.uses:
        is_own_import = use.edge_type == "imports" and use.dst in code.nodes
        if is_own_import and use.has("binds") and not use.has("lazy"):
            found[use.src][use.has("binds")] = code.nodes[use.dst]
    return found


def _matches(name: str, patterns: Sequence[str]) -> bool:
    """Each pattern is the start of a name, or a glob."""
    return any(
        name.startswith(pattern) or (not pattern.isidentifier() and fnmatchcase(name, pattern))
        for pattern in patterns
    )
