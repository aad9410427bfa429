"""Whether a call may use a method, given where it is written and what it is called on."""

from __future__ import annotations

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_resolvers.binding.values import NOTHING, Class, Function, Parameter, Value
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import members
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.csharp import contexts


def can_call(
    ev: OverloadSemantics, unit: Unit, context: int, method: Function, receivers: Value = NOTHING
) -> bool:
    """`receivers` is empty unless the call is made on a value."""
    if method.definition.fact.flags & f.STATIC:
        # `T.Parse()` names a type, though we have a value of it.
        if receivers and not any(isinstance(atom, Parameter) for atom in receivers):
            return False
    elif isinstance(method.receiver, Class):
        return False
    return _is_accessible(ev, unit, context, method.definition)


def _is_accessible(ev: OverloadSemantics, unit: Unit, context: int, member: Def) -> bool:
    owner, flags = ev.parent(member), member.fact.flags
    if not owner:
        return True
    if member.unit.is_prelude or not flags & (c.HIDDEN | c.PROTECTED):
        is_file_local = owner.fact.flags & f.PRIVATE
        return not is_file_local or member.unit is unit
    enclosing = contexts.enclosing_types(ev, unit, context)
    if flags & c.HIDDEN:
        return any(cls.is_same(owner) for cls in enclosing)
    return any(members.ancestor(ev, cls, owner) for cls in enclosing)
