"""The extensions that are in scope where a call is written."""

from __future__ import annotations

from graphy_producers import csharp as c
from graphy_resolvers.binding.values import NOTHING, Class, External, Function, Value
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.csharp import contexts, membership, namespaces

_ASSERTION_PACKAGES = ("Shouldly", "FluentAssertions", "AwesomeAssertions")


def in_scope(ev: OverloadSemantics, unit: Unit, name: str, context: int) -> list[list[Function]]:
    """Those of this name, in the groups in which they are tried.

    In `namespace Shop`: those of `Shop`, those that its usings bring, those of the global
    namespace, and those that the file's usings bring.
    """
    return ev.get(unit.lookups, (name, context), [], _in_scope, ev, unit, name, context)


def _in_scope(ev: OverloadSemantics, unit: Unit, name: str, context: int) -> list[list[Function]]:
    groups = []
    for level in contexts.levels(ev, unit, context):
        imported = _imported(ev, unit, level, name)
        groups += [namespaces.extensions_in(ev, unit, level.namespace, name), imported]
    everything = [extension for group in groups for extension in group]
    if any(extension.definition.unit.is_prelude for extension in everything):
        # The framework's own comes before a stand-in for the platforms that lack it.
        stand_ins = [each for each in everything if each.definition.fact.flags & c.FALLBACK]
        groups = [[each for each in group if each not in stand_ins] for group in groups]
        groups.append(stand_ins)
    return [group for group in groups if group]


def _imported(
    ev: OverloadSemantics, unit: Unit, level: contexts.Level, name: str
) -> list[Function]:
    found = []
    for namespace in level.used_namespaces:
        found += namespaces.extensions_in(ev, unit, namespace.literal, name)
    for holder in level.used_statics:
        if isinstance(holder, Class):
            for member in membership.declared(ev, holder, name):
                if isinstance(member, Function) and member.definition.fact.flags & c.EXTENSION:
                    found.append(Function(member.definition))
    return list(dict.fromkeys(found))


def assertion(ev: OverloadSemantics, unit: Unit, name: str, context: int) -> Value:
    """These packages extend every type, and so explain a `cart.Should()` that `Cart` lacks."""
    for level in contexts.levels(ev, unit, context):
        for used in level.used_namespaces:
            if used.literal in _ASSERTION_PACKAGES and name.startswith("Should"):
                return (External(f"{used.literal}.{name}", used.reason, is_opaque=True),)
    return NOTHING
