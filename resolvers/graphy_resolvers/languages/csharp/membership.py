"""The members of a type.

A class does not have its interfaces' members, and all the parts of a `partial` type are one.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    NOTHING,
    UNKNOWN,
    Atom,
    Class,
    External,
    Function,
    Instance,
    Parameter,
    Unknown,
    Value,
    Variable,
)
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import members, namesakes
from graphy_resolvers.kits.members import Ancestor
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.csharp import namespaces

_INTERFACE_NAME = re.compile(r"(?:^|\.)I[A-Z][a-z]\w*$")


def is_interface(ancestor: Ancestor) -> bool:
    if ancestor.definition:
        return ancestor.definition.fact.kind == "interface"
    return isinstance(ancestor.outside, External) and is_named_as_interface(ancestor.outside)


def is_named_as_interface(outside: External) -> bool:
    """The convention is all that we have for a type without source. It only rules edges out."""
    return _INTERFACE_NAME.search(outside.literal) is not None


def is_method(atom: Atom) -> bool:
    return isinstance(atom, Function) and not atom.definition.fact.flags & f.PROPERTY


def is_private(definition: Def) -> bool:
    """The prelude writes no modifiers."""
    return bool(definition.fact.flags & c.HIDDEN) and not definition.unit.is_prelude


def is_static(atom: Atom) -> bool:
    if isinstance(atom, Function | Variable):
        return bool(atom.definition.fact.flags & f.STATIC)
    return isinstance(atom, Class)


def can_be_called(ev: OverloadSemantics, member: Atom) -> bool:
    """A method can, and so can a field or a property that may hold a delegate."""
    if isinstance(member, Class):
        return False
    if is_method(member):
        return True
    held = ev.held((member,))
    return any(
        not isinstance(atom, Instance) or atom.definition.fact.flags & c.DELEGATE for atom in held
    )


def select(ev: OverloadSemantics, unit: Unit, value: Value, name: str) -> Value:
    """`value.name`, where the value may also be a namespace or `base`."""
    if len(value) != 1:
        # Overloads give a lambda's parameter several types, and its body rules some out.
        found = v.union([select(ev, unit, (atom,), name) for atom in value])
        return tuple([atom for atom in found if not _is_missing(atom)]) or found
    (atom,) = value
    is_built = name == f.CONSTRUCTORS
    if isinstance(atom, External) and not atom.is_opaque:
        if is_built:
            return (atom._replace(is_instance=False),)
        if not atom.is_instance:
            return namespaces.member(ev, unit, atom, f.written_name(name))
    if isinstance(atom, v.Super) and isinstance(atom.receiver, Instance):
        if is_built:
            (base,) = base_of(ev, atom.after)
            base = base._replace(mode=v.RECEIVER) if isinstance(base, Instance) else base
            return select(ev, unit, (base,), name)
        return member(ev, atom.receiver, name, atom.after)
    if isinstance(atom, Parameter) and is_built:
        return NOTHING
    return ev.member(value, name)


def _is_missing(atom: Atom) -> bool:
    return isinstance(atom, Unknown) and atom.reason == reasons.NO_SUCH_MEMBER


def member(
    ev: OverloadSemantics, receiver: Class | Instance, name: str, after: Def | None = None
) -> Value:
    """A member, or else why there is none. With `after`, that class itself is not searched."""
    if name == f.CONSTRUCTORS:
        return _constructors(ev, receiver)
    found = declared(ev, receiver, name, after) or unread(ev, receiver, name, after)
    return found or members.not_found(ev, receiver.definition, namespaces.plain(name), ())


def declared(
    ev: OverloadSemantics, receiver: Class | Instance, name: str, after: Def | None = None
) -> Value:
    """The nearest member of this name, or all its overloads. A plain name may be a type's too."""
    cls = receiver.definition
    if name.startswith(f.TYPE_SPACE) and (term := ev.entry(cls.unit, cls.key, name)) is not None:
        # Its bases are not asked for, as they may mention this very type.
        return (_as_member_of(receiver, ev.denoted(cls.unit, term)[0]),)
    return ev.get(cls.memos, (receiver, name, after), NOTHING, _declared, ev, receiver, name, after)


def _declared(
    ev: OverloadSemantics, receiver: Class | Instance, name: str, after: Def | None
) -> Value:
    cls = receiver.definition
    methods: list[Function] = []
    inaccessible = NOTHING  # such as a base's private field, which hides nothing
    order = members.lineage(ev, cls)
    if after:
        key = members.key_of(after)
        order = [each for each in order if each.key != key]
    for ancestor in _searched(cls, namesakes.unrepeated(ev, order, name, f.TYPE_SPACE + name)):
        owner = ancestor.definition
        if not owner:
            continue
        term = ev.entry(owner.unit, owner.key, name)
        if term is None and not methods:
            term = ev.entry(owner.unit, owner.key, f.TYPE_SPACE + name)
        if not term:
            continue
        found = members.received(ev.denoted(owner.unit, term), ancestor, receiver, cls)
        if overloads := [atom for atom in found if isinstance(atom, Function) and is_method(atom)]:
            methods += _not_replaced(ev, overloads, owner, methods)
        elif found and isinstance(first := found[0], Function | Variable | Class):
            value = (_as_member_of(receiver, first),)
            if not methods and (owner.is_same(cls) or not is_private(first.definition)):
                return value
            inaccessible = inaccessible or value
    return tuple(methods) or inaccessible


def _not_replaced(
    ev: OverloadSemantics, overloads: list[Function], owner: Def, nearer: list[Function]
) -> list[Function]:
    """Without those that a nearer method overrides, or declares in another part of the type."""
    replacing = [
        method
        for method in nearer
        if method.definition.fact.flags & c.OVERRIDE
        or owner.is_same(ev.parent(method.definition) or owner)
    ]
    return namesakes.unreplaced(ev, overloads, replacing)


def _as_member_of(holder: Class | Instance, atom: Atom) -> Atom:
    """`Tree<int>.Node` is given the `int`, unless it is about to be given arguments of its own."""
    if not isinstance(atom, Class):
        return atom
    fact = atom.definition.fact
    if not fact.flags & f.CAPTURES or fact.type_parameters:
        return atom
    return atom._replace(bindings=holder.bindings if isinstance(holder, Class) else ())


def _searched(cls: Def, order: Iterable[Ancestor], after: Def | None = None) -> Iterator[Ancestor]:
    """Those whose members the class has."""
    has_members_of_interfaces = cls.fact.kind == "interface"
    for ancestor in order:
        is_left_out = after and ancestor.definition and ancestor.definition.is_same(after)
        if not is_left_out and (has_members_of_interfaces or not is_interface(ancestor)):
            yield ancestor


def unread(
    ev: OverloadSemantics, receiver: Class | Instance, name: str, after: Def | None = None
) -> Value:
    """What a member is if an ancestor has it that we cannot read in full. Else nothing."""
    cls = receiver.definition
    partly_read = tuple(_searched(cls, members.partly_read(ev, cls), after))
    if not partly_read:
        return NOTHING
    return members.not_found(ev, receiver.definition, namespaces.plain(name), partly_read)


def _constructors(ev: OverloadSemantics, built: Class | Instance) -> Value:
    cls = built.definition
    found: list[Atom] = []
    key = members.key_of(cls)
    for ancestor in members.lineage(ev, cls):
        part = ancestor.definition
        if part and ancestor.key == key and (term := ev.entry(part.unit, part.key, f.CONSTRUCTORS)):
            found += members.received(ev.denoted(part.unit, term), ancestor, built, cls)
    if found:
        return tuple(found)
    # `base()` then calls the type itself. `new` has its own edge to the type already.
    return (Class(cls) if built.mode == v.RECEIVER else built,)


def base_of(ev: OverloadSemantics, cls: Def) -> Value:
    """A value of its base class."""
    base = next(_searched(cls, members.lineage(ev, cls), after=cls), None)
    if not base:
        return UNKNOWN
    if base.definition:
        return (Instance(base.definition, base.bindings),)
    return (base.outside,) if base.outside else UNKNOWN
