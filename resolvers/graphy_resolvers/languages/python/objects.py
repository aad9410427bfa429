"""Python's object model: the order of bases, constructors, and what every object has."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Sequence

from graphy_producers.python import METACLASS
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    UNKNOWN,
    Atom,
    Class,
    External,
    Function,
    Instance,
    Value,
)
from graphy_resolvers.kits import generics, members
from graphy_resolvers.kits.members import Ancestor, nearest_base_first
from graphy_resolvers.kits.objects import ObjectSemantics

_OF_EVERY_OBJECT = frozenset(dir(object)) | {
    "__dict__",
    "__module__",
    "__weakref__",
    "__annotations__",
}
_OF_EVERY_CLASS = frozenset(dir(type))
_OF_EVERY_MODULE = frozenset(
    {"__name__", "__file__", "__doc__", "__path__", "__package__", "__dict__", "__spec__"}
)


def c3(lineages: Sequence[Sequence[Ancestor]]) -> list[Ancestor]:
    """Python's order of ancestors: each class comes before its bases, and bases keep their order.

    For `class D(B, C)`, where both derive from `A`, `[B, A]` and `[C, A]` merge to `[B, C, A]`.
    """
    if len(lineages) < 2:
        return nearest_base_first(lineages)
    unplaced = {each.identity: each for each in nearest_base_first(lineages)}
    queues = [deque([each.identity for each in lineage]) for lineage in lineages if lineage]
    queues.append(deque([queue[0] for queue in queues]))
    waiting = Counter(each for queue in queues for each in list(queue)[1:])  # behind some head
    order: list[Ancestor] = []
    while unplaced:
        heads = [queue[0] for queue in queues if queue]
        free = [head for head in heads if not waiting[head]]
        # Python refuses a class with no free head. So if none is, our view is incomplete: go on.
        order.append(unplaced.pop((free or heads)[0]))
        for queue in queues:
            while queue and queue[0] not in unplaced:
                queue.popleft()
                if queue:
                    waiting[queue[0]] -= 1
    return order


def constructors(ev: ObjectSemantics, cls: Class) -> Value:
    instance = Instance(cls.definition, cls.bindings, cls.mode)
    found = [atom for atom in ev.member((cls,), "__new__") if isinstance(atom, Function)]
    init = ev.member((instance,), "__init__")
    if v.Unknown(reasons.GENERATED) in init:
        init = ev.member((instance,), "__post_init__")
    elif not any(isinstance(atom, Function) for atom in init):
        init = ev.held(init)
    found += [atom for atom in init if isinstance(atom, Function)]
    is_doubtful = len(init) > 1 and v.Unknown(reasons.EXTERNAL_BASE) in init
    return (*UNKNOWN, *found) if is_doubtful else tuple(found)


def missing_member(ev: ObjectSemantics, atom: Atom, name: str) -> Value | None:
    if isinstance(atom, Instance):
        return _missing_from_instance(ev, atom, name)
    if isinstance(atom, Class):
        return _missing_from_class(ev, atom, name)
    if isinstance(atom, v.ModuleValue) and name in _OF_EVERY_MODULE:
        return (External(f"types.ModuleType.{name}", reasons.BUILTIN, is_opaque=True),)
    return None


def _missing_from_instance(ev: ObjectSemantics, instance: Instance, name: str) -> Value | None:
    if name == "__class__":
        return generics.classes_of((instance,))
    if name in _OF_EVERY_OBJECT:
        return _from_object(ev, instance, name)
    if not name.startswith("__") and members.find(ev, instance.definition, "__getattr__").owner:
        return (v.Unknown(reasons.DYNAMIC),)
    return None


def _missing_from_class(ev: ObjectSemantics, cls: Class, name: str) -> Value | None:
    if name == METACLASS:
        return None
    for metaclass in ev.held(members.find(ev, cls.definition, METACLASS).value):
        if isinstance(metaclass, Class) and members.find(ev, metaclass.definition, name).owner:
            return ev.member((Instance(metaclass.definition),), name)
    return _from_object(ev, cls, name) if name in _OF_EVERY_CLASS else None


def _from_object(ev: ObjectSemantics, atom: Class | Instance, name: str) -> Value | None:
    """A member of `object`, unless an ancestor that we cannot read may replace it."""
    if name == "__new__" and ev.prelude:
        return (Function(ev.definition(ev.prelude, "builtins.object.__new__"), atom),)
    if not members.has_unread_base(ev, atom.definition):
        return (External(f"builtins.object.{name}", reasons.BUILTIN, is_opaque=True),)
    return None
