"""What a simple name means.

In a method of `Shop.Carts.Cart`, `Tax` is sought among the members of `Cart` and its bases. Then it
is sought in `Shop.Carts` and the usings written there, then in `Shop`, and so on outward.
"""

from __future__ import annotations

from collections.abc import Iterator

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import terms as t
from graphy_producers.csharp.terms import Sought
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    NOTHING,
    Atom,
    Class,
    External,
    Function,
    Instance,
    Value,
    Variable,
)
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import generics, members
from graphy_resolvers.kits.descent import path_in_prelude
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.csharp import contexts, guesses, membership, namespaces, types

_MAY_BE_MEMBER = (Sought.VALUE, Sought.CALLEE)


def named(ev: OverloadSemantics, unit: Unit, term: t.Named) -> Value:
    if term.sought is not Sought.ATTRIBUTE:
        return _declared(ev, unit, term) or guesses.of_name(ev, unit, term)
    # `[Route]` means `RouteAttribute`, if there is one.
    bare_name = namespaces.plain(term.name)
    arity = term.name.removeprefix(bare_name)
    as_written = t.Named(term.name, Sought.TYPE, term.context)
    with_suffix = _declared(ev, unit, f.replace(as_written, name=f"{bare_name}Attribute{arity}"))
    without_suffix = _declared(ev, unit, as_written)
    return with_suffix or without_suffix or guesses.of_name(ev, unit, as_written)


def _declared(ev: OverloadSemantics, unit: Unit, term: t.Named) -> Value:
    return _in_types(ev, unit, term) or _in_namespaces(ev, unit, term)


def _entry(term: t.Named) -> str:
    return term.name if term.sought in _MAY_BE_MEMBER else f.TYPE_SPACE + term.name


def _in_types(ev: OverloadSemantics, unit: Unit, term: t.Named) -> Value:
    for cls in contexts.enclosing_types(ev, unit, term.context):
        this = Instance(cls, generics.identity(ev, cls), v.RECEIVER)
        declared = membership.declared(ev, this, _entry(term))
        if found := tuple([atom for atom in declared if _is_usable(ev, cls, atom, term.sought)]):
            return _namesake_type(ev, found, term) or found
        if term.sought in _MAY_BE_MEMBER and (found := _primary_parameter(ev, cls, term.name)):
            return found
    return NOTHING


def _primary_parameter(ev: OverloadSemantics, cls: Def, name: str) -> Value:
    """The `oven` of `partial class Baker(Oven oven)`, as the other parts see it."""
    if not cls.fact.flags & f.IS_PART:
        return NOTHING
    key = members.key_of(cls)
    for ancestor in members.searched(ev, members.lineage(ev, cls), c.PARAMETER_SPACE + name):
        part = ancestor.definition
        if not part or ancestor.key != key:
            continue
        if (term := ev.entry(part.unit, part.key, c.PARAMETER_SPACE + name)) is not None:
            return generics.substitute(ev.value(part.unit, term), dict(ancestor.bindings))
    return NOTHING


def _is_usable(ev: OverloadSemantics, cls: Def, member: Atom, sought: Sought) -> bool:
    if not isinstance(member, (Function, Variable, Class)):
        return False
    definition = member.definition
    if membership.is_private(definition) and not cls.is_same(ev.parent(definition) or cls):
        return False
    return sought is not Sought.CALLEE or membership.can_be_called(ev, member)


def _namesake_type(ev: OverloadSemantics, found: Value, term: t.Named) -> Value:
    """In `Color.Red`, a property `Color` of the type `Color` gives way to that type."""
    if not term.following:
        return NOTHING
    for atom in ev.held(found):
        if not isinstance(atom, Instance) or atom.definition.fact.name != term.name:
            continue
        declared = membership.declared(ev, atom, term.following)
        following = [each for each in declared if isinstance(each, Function | Variable | Class)]
        is_unlisted_constant = path_in_prelude(atom) and types.is_enum(atom)
        if (following or is_unlisted_constant) and all(map(membership.is_static, following)):
            return (Class(atom.definition),)
    return NOTHING


def _in_namespaces(ev: OverloadSemantics, unit: Unit, term: t.Named) -> Value:
    """The nearest. But a stand-in for old platforms gives way to the framework's own type."""
    stand_in = NOTHING
    for found in _nearest_first(ev, unit, term):
        if not _is_stand_in(unit, found[0]):
            return found if not stand_in or _is_framework_type(found[0]) else stand_in
        stand_in = stand_in or found
    return stand_in


def _is_stand_in(unit: Unit, atom: Atom) -> bool:
    if not isinstance(atom, Class) or atom.definition.unit is unit:
        return False
    return bool(atom.definition.fact.flags & c.FALLBACK)


def _is_framework_type(atom: Atom) -> bool:
    if isinstance(atom, External):
        return atom.reason == reasons.STDLIB
    return isinstance(atom, Class) and atom.definition.unit.is_prelude


def _nearest_first(ev: OverloadSemantics, unit: Unit, term: t.Named) -> Iterator[Value]:
    name = term.name
    for level in contexts.levels(ev, unit, term.context):
        if term.sought is not Sought.CALLEE:
            own = namespaces.type_in(ev, unit, level.namespace, name)
            if own := own or namespaces.namespace_in(ev, unit, level.namespace, name):
                yield own
            if aliased := level.aliases.get(name):
                yield aliased
            yield from _in_used_namespaces(ev, unit, level, name)
        if statics := _in_used_statics(ev, level, _entry(term)):
            yield statics


def _in_used_namespaces(
    ev: OverloadSemantics, unit: Unit, level: contexts.Level, name: str
) -> list[Value]:
    """Those that are internal to another project come last."""
    if not level.used_namespaces:
        return []
    used = tuple([namespace.literal for namespace in level.used_namespaces])
    having = namespaces.having_type(ev, unit, used, name)
    found = [namespaces.type_in(ev, unit, namespace, name) for namespace in having]
    return sorted(filter(None, found), key=lambda value: _is_internal_elsewhere(unit, value[0]))


def _is_internal_elsewhere(unit: Unit, atom: Atom) -> bool:
    if not isinstance(atom, Class) or atom.definition.unit.is_prelude:
        return False
    is_elsewhere = atom.definition.unit.place.corpus != unit.place.corpus
    return is_elsewhere and not atom.definition.fact.flags & c.PUBLIC


def _in_used_statics(ev: OverloadSemantics, level: contexts.Level, entry: str) -> Value:
    holders = [atom for atom in level.used_statics if isinstance(atom, Class)]
    found = [member for holder in holders for member in membership.declared(ev, holder, entry)]
    return tuple(filter(membership.is_static, found))
