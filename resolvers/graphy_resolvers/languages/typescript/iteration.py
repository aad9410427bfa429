"""What iterating and awaiting give."""

from __future__ import annotations

from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import UNKNOWN, Atom, Composite, External, Instance, Value
from graphy_resolvers.kits import generics, members
from graphy_resolvers.kits.members import Ancestor
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.typescript.atoms import builtin_name

_PROMISES = frozenset({"Promise", "PromiseLike"})

_MAX_PROMISE_DEPTH = 3
# The positions of the type arguments in `Iterator<Yielded, Returned>` and `PromiseLike<Resolved>`.
_YIELDED = 0
_RETURNED = 1
_RESOLVED = 0


def element(ev: ObjectSemantics, atom: Atom, position: int | None) -> Value:
    if isinstance(atom, Composite) and atom.shape == v.TUPLE:
        if position is None:
            return v.union(atom.parts)
        return atom.parts[position] if position < len(atom.parts) else UNKNOWN
    if isinstance(atom, v.Unknown | External):
        return UNKNOWN
    if isinstance(atom, Instance) and builtin_name(atom) == "Array":
        return v.union([argument for _, argument in atom.bindings]) if atom.bindings else UNKNOWN
    return v.union(
        [_type_argument(ev, each, "Iterator", _YIELDED) for each in _iterators(ev, atom)]
    )


def delegated(ev: ObjectSemantics, atom: Atom) -> Value:
    return v.union(
        [_type_argument(ev, each, "Iterator", _RETURNED) for each in _iterators(ev, atom)]
    )


def _iterators(ev: ObjectSemantics, atom: Atom) -> Value:
    found = ev.call_member((atom,), "[Symbol.iterator]")
    return ev.held(
        found if v.is_known(found) else ev.call_member((atom,), "[Symbol.asyncIterator]")
    )


def _type_argument(ev: ObjectSemantics, atom: Atom, builtin: str, position: int) -> Value:
    """One type argument of the prelude's class that this object derives from."""
    if not isinstance(atom, Instance):
        return UNKNOWN
    for ancestor in members.lineage(ev, atom.definition):
        if _prelude_path(ancestor) == builtin:
            bindings = generics.rebound(ancestor.bindings, dict(atom.bindings))
            arguments = [value for _, value in bindings]
            return arguments[position] if position < len(arguments) else UNKNOWN
    return UNKNOWN


def _prelude_path(ancestor: Ancestor) -> str:
    cls = ancestor.definition
    return cls.fact.path if cls and cls.unit.is_prelude else ""


def awaited(ev: ObjectSemantics, atom: Atom, depth: int = _MAX_PROMISE_DEPTH) -> Value:
    """`Promise<Promise<Cart>>` gives a `Cart`, and so does a plain `Cart`."""
    if not isinstance(atom, Instance) or depth == 0:
        return (atom,)
    if not any(_prelude_path(each) in _PROMISES for each in members.lineage(ev, atom.definition)):
        return (atom,)
    resolved = ev.held(_type_argument(ev, atom, "PromiseLike", _RESOLVED))
    return v.union([awaited(ev, each, depth - 1) for each in resolved])


def all_awaited(ev: ObjectSemantics, promises: Atom) -> Value:
    """What `Promise.all(promises)` resolves to. A tuple keeps its positions."""

    def each_awaited(value: Value) -> Value:
        return v.union([awaited(ev, each) for each in value])

    if isinstance(promises, Composite) and promises.shape == v.TUPLE:
        return (Composite(v.TUPLE, tuple([each_awaited(part) for part in promises.parts])),)
    return ev.builtin("Array", each_awaited(ev.held(element(ev, promises, None))))
