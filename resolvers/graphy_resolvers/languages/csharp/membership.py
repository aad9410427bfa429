"""The members of a type. A class does not have its interfaces' members, and all the parts of a type are one."""

from __future__ import annotations

import re
from collections.abc import Sequence

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import NOTHING, Atom, Class, Composite, External, Function, Instance, Value, Variable
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import members
from graphy_resolvers.kits.members import Ancestor
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.csharp import namespaces

_INTERFACE = re.compile(r"(?:^|\.)I[A-Z][a-z]\w*$")
_ITEM = re.compile(r"Item(\d+)")


def parts(ev: OverloadSemantics, cls: Def) -> list[Def]:
    key = ev.link(cls.unit, c.PROJECT) if cls.fact.flags & f.IS_PART else None
    entry = c.PART_SPACE + cls.fact.path
    return [
        atom.definition
        for unit in (ev.holders(key, entry) if isinstance(key, str) else ())
        for atom in ev.denoted(unit, ev.entry(unit, c.PROJECT, entry) or f.NOTHING)
        if isinstance(atom, Class)
    ]


def linearize(lineages: Sequence[Sequence[Ancestor]]) -> list[Ancestor]:
    """Heirs first. An interface is there once for each list of type arguments that it is given."""
    last = {
        (each.identity, each.bindings): each
        for lineage in reversed(lineages)
        for each in reversed(lineage)
    }
    return list(reversed(last.values()))


def is_interface(ancestor: Ancestor) -> bool:
    if ancestor.definition:
        return ancestor.definition.fact.kind == "interface"
    return isinstance(ancestor.outside, External) and is_named_as_interface(ancestor.outside)


def is_named_as_interface(outside: External) -> bool:
    """The convention is all that we have for a type without source. It only ever rules an edge out."""
    return _INTERFACE.search(outside.literal) is not None


def is_method(atom: Atom) -> bool:
    return isinstance(atom, Function) and not atom.definition.fact.flags & f.PROPERTY


def is_private(definition: Def) -> bool:
    """The prelude writes no modifiers."""
    return bool(definition.fact.flags & c.HIDDEN) and not definition.unit.is_prelude


def is_static(atom: Atom) -> bool:
    return isinstance(atom, Class) or (
        isinstance(atom, Function | Variable) and bool(atom.definition.fact.flags & f.STATIC)
    )


def can_be_called(ev: OverloadSemantics, atom: Atom) -> bool:
    if is_method(atom) or isinstance(atom, Class):
        return not isinstance(atom, Class)
    return not all(
        isinstance(e, Instance) and not e.definition.fact.flags & c.DELEGATE
        for e in ev.held((atom,))
    )


def _searched(ev: OverloadSemantics, cls: Def, after: Def | None) -> list[Ancestor]:
    order = [
        e for e in members.lineage(ev, cls) if cls.fact.kind == "interface" or not is_interface(e)
    ]
    return [
        each for each in order if not (after and each.definition and each.definition.is_same(after))
    ]


def declared(
    ev: OverloadSemantics, receiver: Class | Instance, name: str, after: Def | None = None
) -> Value:
    """The nearest member of this name, or all its overloads. A name without a namespace may be a type's too."""
    cls = receiver.definition
    if name.startswith(f.TYPE_SPACE) and (term := ev.entry(cls.unit, cls.key, name)) is not None:
        return _types(
            ev.denoted(cls.unit, term), receiver
        )  # without asking for bases, which may mention it
    return ev.get(cls.memos, (receiver, name, after), NOTHING, _declared, ev, receiver, name, after)


def _declared(
    ev: OverloadSemantics, receiver: Class | Instance, name: str, after: Def | None
) -> Value:
    cls, methods, private = receiver.definition, list[Function](), NOTHING
    for each in _searched(ev, cls, after):
        if not (owner := each.definition):
            continue
        if (term := ev.entry(owner.unit, owner.key, name)) is None and not methods:
            term = ev.entry(owner.unit, owner.key, f.TYPE_SPACE + name)
        found = members.received(ev.denoted(owner.unit, term), each, receiver, cls) if term else []
        if (
            found
            and isinstance(first := found[0], Function | Variable | Class)
            and not any(map(is_method, found))
        ):
            value = _types((first,), receiver) if isinstance(first, Class) else (first,)
            if not methods and (owner.is_same(cls) or not is_private(first.definition)):
                return value
            private = private or value
        overriding = [
            e for e in methods if e.definition.fact.flags & c.OVERRIDE or _is_in(ev, e, owner)
        ]
        for method in found:
            if isinstance(method, Function) and is_method(method):
                methods += [method] * (
                    not any(ev.have_same_parameters(e, method) for e in overriding)
                )
    return tuple(methods) or private


def _is_in(ev: OverloadSemantics, method: Function, part: Def) -> bool:
    return part.is_same(ev.parent(method.definition) or part)


def _types(found: Value, holder: Class | Instance) -> Value:
    """A type in a generic type is given that type's arguments, unless it is about to be given its own."""
    first = found[0]
    if (
        isinstance(first, Class)
        and first.definition.fact.flags & f.CAPTURES
        and not first.definition.fact.type_parameters
    ):
        return (first._replace(bindings=holder.bindings if isinstance(holder, Class) else ()),)
    return (first,)


def unread(
    ev: OverloadSemantics, receiver: Class | Instance, name: str, after: Def | None = None
) -> Value:
    """What a member is if it belongs to an ancestor that we cannot read in full. Nothing if there is none."""
    passed = tuple(filter(members.is_partly_read, _searched(ev, receiver.definition, after)))
    return (
        members.not_found(ev, receiver.definition, namespaces.plain(name), passed)
        if passed
        else NOTHING
    )


def member(
    ev: OverloadSemantics, receiver: Class | Instance, name: str, after: Def | None = None
) -> Value:
    if name == f.CONSTRUCTORS:
        return _constructors(ev, receiver)
    found = declared(ev, receiver, name, after) or unread(ev, receiver, name, after)
    return found or members.not_found(ev, receiver.definition, namespaces.plain(name), ())


def _constructors(ev: OverloadSemantics, made: Class | Instance) -> Value:
    """Where it declares none, `base()` calls the type itself. `new` has its own edge to the type already."""
    cls = made.definition
    own = [
        each
        for each in members.lineage(ev, cls)
        if each.definition and each.definition.is_same(cls)
    ]
    found = [
        atom
        for part in own
        if part.definition
        and (term := ev.entry(part.definition.unit, part.definition.key, f.CONSTRUCTORS))
        for atom in members.received(ev.denoted(part.definition.unit, term), part, made, cls)
    ]
    return tuple(found) or (Class(cls) if made.mode == v.RECEIVER else made,)


def base_of(ev: OverloadSemantics, cls: Def) -> Value:
    """A value of its base class."""
    for each in _searched(ev, cls, cls)[:1]:
        return (
            (Instance(each.definition, each.bindings),)
            if each.definition
            else (each.outside or v.UNKNOWN[0],)
        )
    return v.UNKNOWN


def select(ev: OverloadSemantics, unit: Unit, value: Value, name: str) -> Value:
    if (
        len(value) != 1
    ):  # overloads give a lambda's parameter several types, and its body rules some out
        found = v.union([select(ev, unit, (atom,), name) for atom in value])
        return (
            tuple(
                [
                    e
                    for e in found
                    if not (isinstance(e, v.Unknown) and e.reason == reasons.NO_SUCH_MEMBER)
                ]
            )
            or found
        )
    (atom,) = value
    if isinstance(atom, External) and not atom.is_opaque:
        if name == f.CONSTRUCTORS:
            return (atom._replace(is_instance=False),)
        if not atom.is_instance:
            return namespaces.member(ev, unit, atom, f.written_name(name))
    if isinstance(atom, v.Super) and isinstance(atom.receiver, Instance):
        if name == f.CONSTRUCTORS:
            bases = [
                e._replace(mode=v.RECEIVER) if isinstance(e, Instance) else e
                for e in base_of(ev, atom.after)
            ]
            return select(ev, unit, tuple(bases), name)
        return member(ev, atom.receiver, name, atom.after)
    if isinstance(atom, v.Parameter) and name == f.CONSTRUCTORS:
        return NOTHING
    return ev.member(value, name)


def of_record(ev: OverloadSemantics, atom: Composite, name: str) -> Value | None:
    """An item of a tuple or an anonymous type, whose shape lists their names."""
    kind, *names = atom.shape.split(" ")
    if kind == v.TYPE:
        return ev.member(atom.parts[0], name)
    if kind == c.TUPLE and name not in names and (item := _ITEM.fullmatch(name)):
        names = [name * (at == int(item[1])) for at in range(1, len(names) + 1)]
    if name in names:
        return atom.parts[names.index(name)] or v.UNKNOWN
    found = ev.member(ev.builtin(c.OBJECT), name)
    return found if is_method(found[0]) else (v.Unknown(reasons.UNKNOWN_RECEIVER),)
