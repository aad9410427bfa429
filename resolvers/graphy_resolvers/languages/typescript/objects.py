"""The members that an object has although its class does not declare them."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_producers import typescript as t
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
    Value,
)
from graphy_resolvers.kits import generics, members
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.typescript import ambient
from graphy_resolvers.languages.typescript.atoms import builtin_name, is_found

_OF_EVERY_OBJECT = frozenset(
    {
        "hasOwnProperty",
        "isPrototypeOf",
        "propertyIsEnumerable",
        "toLocaleString",
        "toString",
        "valueOf",
        "__proto__",
    }
)
_OF_EVERY_FUNCTION = frozenset({"apply", "bind", "call", "length", "name"})


def undeclared_member(ev: ObjectSemantics, atom: Class | Instance, name: str) -> Value | None:
    if t.is_internal(name) or name.startswith(f.TYPE_SPACE):
        return None
    name, cls = name.removeprefix(f.STATIC_SPACE), atom.definition
    if isinstance(atom, Class) and name == "prototype":
        return (Instance(cls, atom.bindings, v.EXACT),)
    if isinstance(atom, Instance) and name == "constructor":
        return generics.classes_of((atom,))
    if name in _OF_EVERY_FUNCTION and _is_function(ev, atom):
        found = ev.member(ev.builtin("Function"), name)
        return tuple([a._replace(receiver=atom) if isinstance(a, Function) else a for a in found])
    if name in _OF_EVERY_OBJECT and not members.has_unread_base(ev, cls):
        return (External(f"Object.{name}", reasons.BUILTIN, is_opaque=True),)
    if isinstance(atom, Class):
        return None
    if found := _from_elsewhere(ev, atom, name):
        return found
    if _is_closed_to(atom, name):
        return (v.Unknown(reasons.NO_SUCH_MEMBER),)
    if not name.startswith("[") and _is_table(ev, atom):
        return indexed(ev, atom) or UNKNOWN
    return None


def _is_function(ev: ObjectSemantics, atom: Class | Instance) -> bool:
    return isinstance(atom, Class) or members.find(ev, atom.definition, t.CALL).owner is not None


def _is_closed_to(atom: Instance, name: str) -> bool:
    """`Record<"id" | "name", string>` has only those members."""
    if builtin_name(atom) != "Record" or not atom.bindings or not name.isidentifier():
        return False
    (_, keys), *_ = atom.bindings
    names = [str(each.value) for each in keys if isinstance(each, v.Literal)]
    return 0 < len(names) == len(keys) and all(map(str.isidentifier, names)) and name not in names


def _is_table(ev: ObjectSemantics, atom: Instance) -> bool:
    """Whether an index signature gives it a member of any name. An array's gives only numbers."""
    if atom.definition.unit.is_prelude and builtin_name(atom) != "Record":
        return False
    owner = members.find(ev, atom.definition, t.INDEX).owner
    return bool(owner and owner.definition and owner.definition.fact.path != "Array")


def _from_elsewhere(ev: ObjectSemantics, atom: Instance, name: str) -> Value:
    """A member that an object literal takes in, or that another file adds to its type."""
    cls = atom.definition
    sources = [] if cls.id else _taken_into_literal(ev, atom)
    for ancestor in members.lineage(ev, cls):
        owner = ancestor.definition
        if not owner or not owner.id:
            continue
        for part in ambient.parts_added_to(ev, owner):
            if members.find(ev, part.definition, name).owner:
                sources.append(ev.instances((part,)))
    for source in sources:
        if is_found(found := ev.member(source, name)):
            return found
    return NOTHING


def _taken_into_literal(ev: ObjectSemantics, literal: Instance) -> list[Value]:
    """The objects that are spread into it, and then the type that its context promises."""
    cls = literal.definition
    spread = [ev.instances(ev.value(cls.unit, term)) for term in cls.fact.bases]
    promised = ev.value(cls.unit, ev.body(cls).value)
    bindings = dict(literal.bindings)
    return [generics.substitute(each, bindings) for each in (*spread, promised)]


def under_computed_keys(ev: ObjectSemantics, atom: Atom) -> Value:
    """Any value of `{ [Kind.A]: a, [Kind.B]: b }`, which is written to be looked up."""
    if not isinstance(atom, Instance) or atom.definition.id or atom.definition.fact.bases:
        return NOTHING
    names = ev.names(atom.definition.unit, atom.definition.key)
    if not all(name.startswith("[") for name in names):
        return NOTHING
    return v.union([ev.held(ev.member((atom,), name)) for name in names])


def indexed(ev: ObjectSemantics, atom: Atom) -> Value:
    """What an index signature gives. It has no name, so it is never an edge's target."""
    found = [each for each in ev.member((atom,), t.INDEX) if isinstance(each, v.Variable)]
    return ev.held(tuple(found)) if found else UNKNOWN
