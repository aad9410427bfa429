"""How Go differs from the other languages."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import ClassVar

from graphy_producers import facts as f
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.evaluator import Form, Readable
from graphy_resolvers.binding.file_rows import FileRows
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.reasons import Reason
from graphy_resolvers.binding.rows import Rows
from graphy_resolvers.binding.rule_file import BoundFile
from graphy_resolvers.binding.semantics import Derived
from graphy_resolvers.binding.values import (
    Atom,
    Class,
    External,
    Function,
    Value,
    Variable,
)
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits import members, overrides
from graphy_resolvers.kits.matching import Arguments
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.go import (
    inference,
    interfaces,
    library_calls,
    names,
    selectors,
    types,
)
from graphy_resolvers.languages.go.forms import FORMS


class GoSemantics(ObjectSemantics):
    family = "go"
    forms: ClassVar[Mapping[type[f.Term], Form]] = {**ObjectSemantics.forms, **FORMS}

    def global_name(self, name: str) -> Value:
        return names.in_library(self, name)

    def declaration(self, outside: External) -> Value | None:
        if outside.reason != reasons.STDLIB or outside.is_instance or "." not in outside.literal:
            return None
        return self.held(names.in_prelude(self, outside.literal)) or None

    def prelude_reason(self, path: str) -> Reason:
        return reasons.STDLIB if "." in path and not path.startswith("error.") else reasons.BUILTIN

    def select(self, asker: Unit, value: Value, name: str) -> Value:
        return selectors.select(self, asker, value, name)

    def read(self, atom: Readable) -> Value:
        if not isinstance(atom, Variable) or atom.definition.fact.sort != f.VARIABLE:
            return super().read(atom)
        held = self.read_plainly(atom)
        first = types.only(held)
        if isinstance(first, Function):  # any file may put another function in the variable
            return (*held, types.of_function(self, first))
        return held

    def rule_of_own_term(self, unit: Unit, term: int) -> str:
        return "scope"

    def functions_of(self, callee: Atom) -> list[Function]:
        return []

    def runs_code(self, callee: Value) -> bool:
        """`T(x)` converts."""
        return not all(map(_names_a_type, callee))

    def derived_edges(self, unit: Unit) -> Iterable[Derived]:
        return interfaces.derived(self, unit)

    def rows(self, unit: Unit, positions: f.Positions) -> Rows:
        file_rows = FileRows(self, unit)
        rows = file_rows.bind(positions)
        if unit.place.origin == OWN:
            library_calls.add(self, BoundFile(file_rows))
        return rows

    def replaces(self, source: overrides.Member, target: overrides.Member) -> bool:
        """An interface may repeat a method that it embeds. A struct only hides such a method."""
        below = self.parent(source.definition)
        above = self.parent(target.definition)
        are_abstract = source.definition.fact.flags & target.definition.fact.flags & f.ABSTRACT
        return bool(are_abstract and below and above and members.ancestor(self, below, above))

    def element(self, container: Atom, position: int | None) -> Value:
        return types.part(container, position or 0, v.TUPLE)

    def call_result(self, callee: Atom, arguments: Arguments) -> Value:
        return inference.result(self, callee, arguments)


def _names_a_type(atom: Atom) -> bool:
    if isinstance(atom, Variable):
        return atom.definition.fact.sort != f.VARIABLE
    return isinstance(atom, Class)


SEMANTICS = GoSemantics
