"""A `.proto` file has no values, only the names of types."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import ClassVar

from graphy_producers import facts as f
from graphy_producers import proto as p
from graphy_producers.proto.terms import TypeName
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.evaluator import Form
from graphy_resolvers.binding.semantics import Derived, Semantics
from graphy_resolvers.binding.values import External, Value
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.languages.proto import catalog, names

_COPY = "copy"


def _type_name(ev: Semantics, unit: Unit, term: TypeName) -> Value:
    if found := names.resolved(ev, unit, term):
        return ev.named(found)
    name = term.name.removeprefix(".")
    if name.startswith("google.protobuf."):
        return (External(name, reasons.STDLIB),)
    unread = [
        each for each in ev.names(unit, p.IMPORTS) if not isinstance(ev.link(unit, each), str)
    ]
    if any(not each.startswith("google/") or name.startswith("google.") for each in unread):
        return (External(name, reasons.NOT_INSTALLED),)
    sought = name if "." in name else catalog.dotted(unit.place.scope or "", name)
    return (External(sought, reasons.NOT_EXPORTED),)


class ProtoSemantics(Semantics):
    family = "proto"
    forms: ClassVar[Mapping[type[f.Term], Form]] = {**Semantics.forms, TypeName: _type_name}

    def rule_of_own_term(self, unit: Unit, term: int) -> str:
        return "scope"

    def derived_edges(self, unit: Unit) -> Iterator[Derived]:
        """A field depends on its copy in another repo, since the two must agree on the wire."""
        if not unit.place.member or not unit.place.scope:
            return
        for key, fact in unit.summary.definitions.items():
            if fact.kind != p.FIELD:
                continue
            field = self.definition(unit, key)
            for copy in names.namesakes(self, field):
                if copy.unit.place.member != unit.place.member:
                    yield Derived(field.id, copy.id, f.REFERENCES, _COPY, is_sure=False)
