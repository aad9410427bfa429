"""The tests of `dotnet test`, and what .NET calls where no edge shows it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from graphy_resolvers.plugins.behaviour import Callbacks, Reflection
from graphy_resolvers.plugins.class_tests import ClassRunner
from graphy_resolvers.plugins.codebase import Codebase, Definition
from graphy_resolvers.plugins.conventions import Conventions, Visibility
from graphy_resolvers.plugins.modifiers import visibility_in_class
from graphy_resolvers.plugins.names import Names, Referent
from graphy_resolvers.plugins.runner import Test
from graphy_resolvers.plugins.selection import Files, Standing


class Dotnet(ClassRunner):
    name = "dotnet"
    before_nested_class = "+"
    before_method = "."

    def tests(self, conventions: Conventions) -> Iterator[Test]:
        """Under `[TestFixture("x")]`, or with type parameters, a class's name gains arguments."""
        code = conventions.code
        for test in super().tests(conventions):
            assert test.holder
            marks = [mark for id in code.lineage(test.holder.id) for mark in code.decorators_of(id)]
            is_renamed = any("TestFixture" in mark.name for mark in marks)
            yield test._replace(standing=Standing.MAY_BE_RENAMED) if is_renamed else test

    def may_hold_tests(self, path: str, files: Files) -> bool:
        return path.endswith((".cs", ".fs", ".vb", ".feature")) and "test" in path.lower()

    def marks_of(self, code: Codebase, id: str) -> list[Referent]:
        """`[Fact]` and `[FactAttribute]` are the same."""
        marks = code.marks_of(id)
        return [mark._replace(name=mark.name.removesuffix("Attribute")) for mark in marks]

    def arguments(self, names: Sequence[str]) -> list[str]:
        if not names:
            return ["--list-tests"]
        return ["--filter", "|".join(f"FullyQualifiedName~{name}" for name in names)]


class CSharpConventions(Conventions):
    runners = (Dotnet(),)

    standard_callbacks = Callbacks(
        plain_decorators=Names("System.Obsolete", "System.ObsoleteAttribute"),
        plain_bases=Names("System.*Exception"),
        protocol_methods=Names(
            *("Deconstruct", "Dispose", "GetAwaiter", "GetEnumerator"),
            *("Equals", "GetHashCode", "ToString"),
        ),
        entry_points=Names("Main"),
    )
    standard_reflection = Reflection(
        importers=Names("System.Activator.*", "System.Reflection.Assembly*"),
        spawners=Names("System.Diagnostics.Process*"),
        clients=Names("System.Net.Http.HttpClient*"),
    )

    needs_imports = False
    imports_run_code = False
    is_statically_typed = True

    def visibility(self, node: Definition) -> Visibility:
        return visibility_in_class(self.code, node)


CONVENTIONS = CSharpConventions
