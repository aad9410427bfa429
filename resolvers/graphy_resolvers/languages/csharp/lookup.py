"""A simple name: sought in each type around it, then in each namespace around it and in that namespace's usings."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import NOTHING, Atom, Class, External, Function, Instance, Unknown, Value, Variable
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import generics
from graphy_resolvers.kits.descent import path_in_prelude
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.csharp import locator, membership, namespaces


class Usings(NamedTuple):
    aliases: dict[str, Value]
    namespaces: list[External]
    statics: list[Atom]


class Level(NamedTuple):
    namespace: str
    usings: Usings


_ASSERTIONS = ("Shouldly", "FluentAssertions", "AwesomeAssertions")
_NO_USINGS = Usings({}, [], [])


def enclosing_types(ev: OverloadSemantics, unit: Unit, context: int) -> list[Def]:
    found = []
    while context:
        around = unit.term(context, f.Special)
        context = around.operands[0]
        if around.operation == c.IN_TYPE:
            found.append(ev.definition(unit, around.data))
    return found


def levels(ev: OverloadSemantics, unit: Unit, context: int) -> list[Level]:
    """The namespaces around a place, innermost first. The empty context is the global namespace, without usings."""
    while context and (around := unit.term(context, f.Special)).operation == c.IN_TYPE:
        context = around.operands[0]
    return (
        ev.get(unit.lookups, context, [], _levels, ev, unit, context)
        if context
        else [Level("", _NO_USINGS)]
    )


def _levels(ev: OverloadSemantics, unit: Unit, context: int) -> list[Level]:
    around = unit.term(context, f.Special)
    namespace, (outer, *terms) = around.data, around.operands
    written = [_using(ev, unit, term) for term in terms]
    key = None if namespace else ev.link(unit, c.PROJECT)
    if isinstance(key, str):
        written += ev.get(ev.memos, ("usings", key), [], _global_usings, ev, unit, key)
    usings = Usings({}, [], [])
    for how, value in dict.fromkeys(written):
        if how.startswith(f.TYPE_SPACE):
            usings.aliases.setdefault(f.written_name(how), value)
        elif how:
            usings.statics.extend(value)
        else:
            usings.namespaces.extend([each for each in value if isinstance(each, External)])
    return [Level(namespace, usings), *(levels(ev, unit, outer) if namespace else ())]


def _using(ev: OverloadSemantics, unit: Unit, term: int) -> tuple[str, Value]:
    using = unit.term(term, f.Special)
    return using.data, ev.value(unit, using.operands[0])


def _global_usings(ev: OverloadSemantics, unit: Unit, key: str) -> list[tuple[str, Value]]:
    found = []
    for holder in ev.holders(key, c.GLOBAL_USINGS):
        terms = holder.term(ev.entry(holder, c.PROJECT, c.GLOBAL_USINGS) or f.NOTHING, f.Join).arms
        found += [_using(ev, holder, term) for term in terms]
    for line in locator.items_of(ev.child(key, locator.USINGS)):
        how, _, path = line.partition(c.IN)
        head, *rest = path.removeprefix("global::").split(".")
        value = named(ev, unit, head, c.AS_NAMESPACE, "", f.NO_TERM)
        for name in rest:
            value = membership.select(ev, unit, value, f.TYPE_SPACE + name)
        found.append((how, value))
    return found


def named(
    ev: OverloadSemantics, unit: Unit, name: str, how: int, following: str, context: int
) -> Value:
    """`following` is the member that is then read from it, if any."""
    if how == c.AS_ATTRIBUTE:
        spelled = f"{namespaces.plain(name)}Attribute{name.removeprefix(namespaces.plain(name))}"
        found = [_found(ev, unit, each, c.AS_TYPE, "", context) for each in (spelled, name)]
        return found[0] or found[1] or _guessed(ev, unit, name, c.AS_TYPE, "", context)
    return _found(ev, unit, name, how, following, context) or _guessed(
        ev, unit, name, how, following, context
    )


def _found(
    ev: OverloadSemantics, unit: Unit, name: str, how: int, following: str, context: int
) -> Value:
    for cls in enclosing_types(ev, unit, context):
        this = Instance(cls, generics.identity(ev, cls), v.RECEIVER)
        found = membership.declared(
            ev, this, name if how in (c.AS_VALUE, c.AS_CALLEE) else f.TYPE_SPACE + name
        )
        found = tuple([each for each in found if _is_usable(ev, cls, each, how)])
        if found:
            return (following and _namesake_type(ev, found, name, following)) or found
    stand_in = NOTHING
    for found in _in_namespaces(ev, unit, name, how, context):
        first = found[0]
        if (
            not (isinstance(first, Class) and first.definition.fact.flags & c.FALLBACK)
            or first.definition.unit is unit
        ):
            return found if not stand_in or _is_framework_type(first) else stand_in
        stand_in = stand_in or found
    return stand_in


def _is_framework_type(atom: Atom) -> bool:
    if isinstance(atom, External):
        return atom.reason == reasons.STDLIB
    return isinstance(atom, Class) and atom.definition.unit.is_prelude


def _is_usable(ev: OverloadSemantics, cls: Def, atom: Atom, how: int) -> bool:
    if not isinstance(atom, Function | Variable | Class):
        return False
    if membership.is_private(atom.definition) and not cls.is_same(
        ev.parent(atom.definition) or cls
    ):
        return False
    return how != c.AS_CALLEE or membership.can_be_called(ev, atom)


def _namesake_type(ev: OverloadSemantics, found: Value, name: str, following: str) -> Value:
    """In `Color.Red`, a property `Color` of the type `Color` gives way to that type."""
    for atom in ev.held(found):
        if isinstance(atom, Instance) and atom.definition.fact.name == name:
            members = [
                e
                for e in membership.declared(ev, atom, following)
                if isinstance(e, Function | Variable | Class)
            ]
            is_static = all(
                isinstance(e, Class) or e.definition.fact.flags & f.STATIC for e in members
            )
            if is_static and (
                members or (path_in_prelude(atom) and atom.definition.fact.kind == "enum")
            ):
                return (Class(atom.definition),)
    return NOTHING


def _in_namespaces(
    ev: OverloadSemantics, unit: Unit, name: str, how: int, context: int
) -> Iterator[Value]:
    for namespace, usings in levels(ev, unit, context):
        places: list[Value] = []
        if how != c.AS_CALLEE:
            own = namespaces.type_in(ev, unit, namespace, name) or namespaces.namespace_in(
                ev, unit, namespace, name
            )
            yield from filter(None, (own, usings.aliases.get(name)))
            used = tuple([each.literal for each in usings.namespaces])
            having = namespaces.having(ev, unit, used, name) if used else ()
            places = [namespaces.type_in(ev, unit, each, name) for each in having]
        entry = name if how in (c.AS_VALUE, c.AS_CALLEE) else f.TYPE_SPACE + name
        statics = [
            membership.declared(ev, each, entry)
            for each in usings.statics
            if isinstance(each, Class)
        ]
        yield from sorted(filter(None, places), key=lambda found: _is_internal(unit, found[0]))
        yield from filter(
            None, [tuple([e for found in statics for e in found if membership.is_static(e)])]
        )


def _is_internal(unit: Unit, atom: Atom) -> bool:
    """To another project."""
    if not isinstance(atom, Class) or atom.definition.unit.is_prelude:
        return False
    return (
        atom.definition.unit.place.corpus != unit.place.corpus
        and not atom.definition.fact.flags & c.PUBLIC
    )


def _guessed(
    ev: OverloadSemantics, unit: Unit, name: str, how: int, following: str, context: int
) -> Value:
    """A name that nothing readable has belongs to whatever is in scope and cannot be read."""
    name, around = namespaces.plain(name), levels(ev, unit, context)
    if how == c.AS_NAMESPACE or (
        how != c.AS_CALLEE and namespaces.supplier(ev, unit, name) == reasons.EXCLUDED
    ):
        return (
            External(
                name, namespaces.supplier(ev, unit, name) or namespaces.package_reason(ev, unit)
            ),
        )
    sources: dict[str, str] = {}
    if how == c.AS_TYPE or following:
        opened = [External(each.namespace, reasons.NAMESPACE_PACKAGE) for each in around]
        opened += [each for level in around for each in level.usings.namespaces]
        sources = {
            each.literal: reason
            for each in opened
            if (reason := namespaces.unread_reason(ev, unit, each))
        }
        if reason := namespaces.supplier(ev, unit, name):
            sources[""] = reason
    inherited = NOTHING
    if how != c.AS_TYPE:
        for cls in enclosing_types(ev, unit, context):
            inherited = inherited or membership.unread(ev, Instance(cls), name)
        for atom in (each for level in around for each in level.usings.statics):
            for each in membership.unread(ev, atom, name) if isinstance(atom, Class) else (atom,):
                if isinstance(each, External):
                    sources[each.literal.removesuffix(f".{name}")] = each.reason
    if inherited and not (following and sources):
        return inherited
    if len(sources) == 1 and not inherited:
        ((holder, reason),) = sources.items()
        return (External(f"{holder}.{name}".removeprefix("."), reason),)
    if sources:
        return (
            External(
                name, next((e for e in sources.values() if e != reasons.STDLIB), reasons.STDLIB)
            ),
        )
    return (Unknown(reasons.UNDEFINED),)


def assertion(ev: OverloadSemantics, unit: Unit, name: str, context: int) -> Value:
    """These packages extend every type, and so explain a member that a type of the repo lacks."""
    used = (each for level in levels(ev, unit, context) for each in level.usings.namespaces)
    found = [each for each in used if name.startswith("Should") and each.literal in _ASSERTIONS]
    return tuple(
        [External(f"{each.literal}.{name}", each.reason, is_opaque=True) for each in found[:1]]
    )


def extensions(ev: OverloadSemantics, unit: Unit, name: str, context: int) -> list[list[Function]]:
    """The extension methods of this name that are in scope, in the groups in which they are tried."""
    return ev.get(unit.lookups, (name, context), [], _extensions, ev, unit, name, context)


def _extensions(ev: OverloadSemantics, unit: Unit, name: str, context: int) -> list[list[Function]]:
    groups, stand_ins = [], []
    for namespace, usings in levels(ev, unit, context):
        imported = [
            e
            for each in usings.namespaces
            for e in namespaces.extensions(ev, unit, each.literal, name)
        ]
        for holder in usings.statics:
            found = membership.declared(ev, holder, name) if isinstance(holder, Class) else ()
            imported += [
                Function(e.definition)
                for e in found
                if isinstance(e, Function) and e.definition.fact.flags & c.EXTENSION
            ]
        groups += [namespaces.extensions(ev, unit, namespace, name), list(dict.fromkeys(imported))]
    if any(each.definition.unit.is_prelude for group in groups for each in group):
        stand_ins = [
            each for group in groups for each in group if each.definition.fact.flags & c.FALLBACK
        ]
    return [kept for group in groups if (kept := [e for e in group if e not in stand_ins])] + [
        stand_ins
    ] * bool(stand_ins)
