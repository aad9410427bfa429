"""Finds tests that are marked methods of classes, as in JUnit and its kin."""

from __future__ import annotations

from collections.abc import Iterator

from graphy_producers.ids import bare, unsegment
from graphy_resolvers.plugins.codebase import FUNCTIONS, Codebase, Definition
from graphy_resolvers.plugins.conventions import Conventions
from graphy_resolvers.plugins.modifiers import is_constructor
from graphy_resolvers.plugins.names import Referent, last_name
from graphy_resolvers.plugins.runner import Runner, Test


class ClassRunner(Runner):
    """A test is run on each class that has or inherits it, and is named `pkg.Outer$Inner#test`."""

    before_nested_class = "$"
    before_method = "#"

    def classes(self, conventions: Conventions) -> list[Definition]:
        """Those among which this runner looks for tests."""
        return [node for node in conventions.nodes if node.kind == "class"]

    def marks_of(self, code: Codebase, id: str) -> list[Referent]:
        return code.marks_of(id)

    def tests(self, conventions: Conventions) -> Iterator[Test]:
        code = conventions.code
        for cls in self.classes(conventions):
            if "abstract" in code.signatures[cls.id].split():
                continue
            if methods := self._test_methods(conventions, cls):
                class_name = self._runtime_name(code, cls)
                around = tuple(self._around(conventions, cls))
                for name, method in methods.items():
                    yield Test(
                        name=f"{class_name}{self.before_method}{name}",
                        runner=self,
                        node=method,
                        module=code.modules[cls.file],
                        holder=cls,
                        around=around,
                    )

    def group_of(self, test: Test) -> str:
        return test.name.rpartition(self.before_method)[0]

    def _test_methods(self, conventions: Conventions, cls: Definition) -> dict[str, Definition]:
        """By name. An override runs in place of the method that is marked."""
        code, testing = conventions.code, conventions.testing
        members = code.members_with_inherited(cls.id)
        is_test_case = code.may_descend_from(cls.id, testing.bases)
        has_only_tests = any(map(testing.class_decorators.may_hold, self.marks_of(code, cls.id)))
        found: dict[str, Definition] = {}
        for member in members:
            if member.kind not in FUNCTIONS or member.name in found:
                continue
            is_implied = has_only_tests or (is_test_case and member.name.startswith("test"))
            if self._is_marked_as_test(conventions, member) or (
                is_implied and not self._runs_around_tests(conventions, member)
            ):
                signature = last_name(member.dotted)
                found[member.name] = next(m for m in members if last_name(m.dotted) == signature)
        return found

    def _around(self, conventions: Conventions, cls: Definition) -> Iterator[str]:
        """Its hooks and its fields. A nested class also runs in the hooks of those around it."""
        code = conventions.code
        members = code.members_with_inherited(cls.id)
        for member in members:
            if member.kind in FUNCTIONS and self._runs_around_tests(conventions, member):
                yield member.id
        yield from (member.id for member in members if member.kind == "var")
        outer = code.parent(cls.id)
        while outer and outer.kind == "class":
            for member in code.members_with_inherited(outer.id):
                if self._is_marked_as_hook(conventions, member):
                    yield member.id
            outer = code.parent(outer.id)

    def _runs_around_tests(self, conventions: Conventions, method: Definition) -> bool:
        return (
            is_constructor(conventions.code, method)
            or conventions.testing.hook_names.holds(method.name)
            or self._is_marked_as_hook(conventions, method)
        )

    def _is_marked_as_test(self, conventions: Conventions, method: Definition) -> bool:
        testing = conventions.testing
        return any(
            # An unread `@BeforeTest` has the look of both.
            testing.decorators.may_hold(mark) and not testing.hook_decorators.may_hold(mark)
            for mark in self.marks_of(conventions.code, method.id)
        )

    def _is_marked_as_hook(self, conventions: Conventions, member: Definition) -> bool:
        marks = self.marks_of(conventions.code, member.id)
        return any(map(conventions.testing.hook_decorators.may_hold, marks))

    def _runtime_name(self, code: Codebase, cls: Definition) -> str:
        outer = code.parent(cls.id)
        if outer and outer.kind != "module":
            return f"{self._runtime_name(code, outer)}{self.before_nested_class}{cls.name}"
        return unsegment(bare(cls.dotted))
