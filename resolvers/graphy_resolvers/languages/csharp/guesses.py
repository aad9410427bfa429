"""What a name is labelled with if nothing readable declares it. No guess ever makes an edge.

It belongs to whatever is in scope and cannot be read. If `using Serilog;` is the only such thing,
`Log` is labelled `Serilog.Log`. If there are several, it is only `Log`.
"""

from __future__ import annotations

from graphy_producers.csharp import terms as t
from graphy_producers.csharp.terms import Sought
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.reasons import Reason
from graphy_resolvers.binding.values import NOTHING, Atom, Class, External, Instance, Unknown, Value
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.csharp import contexts, membership, namespaces


def of_name(ev: OverloadSemantics, unit: Unit, term: t.Named) -> Value:
    name = namespaces.plain(term.name)
    levels = contexts.levels(ev, unit, term.context)
    if term.sought is Sought.NAMESPACE:
        reason = namespaces.supplier_reason(ev, unit, name) or namespaces.package_reason(ev, unit)
        return (External(name, reason),)
    may_be_namespace = term.sought is not Sought.CALLEE
    if may_be_namespace and namespaces.supplier_reason(ev, unit, name) == reasons.EXCLUDED:
        return (External(name, reasons.EXCLUDED),)
    holders: dict[str, Reason] = {}  # what may hold the name, and why that cannot be read
    inherited = NOTHING
    if term.sought is Sought.TYPE or term.following:
        holders |= _unread_namespaces(ev, unit, levels, name)
    if term.sought is not Sought.TYPE:
        inherited = _from_unread_bases(ev, unit, term.context, name)
        holders |= _unread_statics(ev, levels, name)
    if inherited and not (term.following and holders):
        return inherited
    if not holders:
        return (Unknown(reasons.UNDEFINED),)
    if len(holders) == 1 and not inherited:
        ((holder, reason),) = holders.items()
        return (External(f"{holder}.{name}".removeprefix("."), reason),)
    of_packages = (reason for reason in holders.values() if reason != reasons.STDLIB)
    return (External(name, next(of_packages, reasons.STDLIB)),)


def _unread_namespaces(
    ev: OverloadSemantics, unit: Unit, levels: list[contexts.Level], name: str
) -> dict[str, Reason]:
    in_scope = [External(level.namespace, reasons.NAMESPACE_PACKAGE) for level in levels]
    in_scope += [namespace for level in levels for namespace in level.used_namespaces]
    found = {
        namespace.literal: reason
        for namespace in in_scope
        if (reason := namespaces.unread_reason(ev, unit, namespace))
    }
    if reason := namespaces.supplier_reason(ev, unit, name):
        found[""] = reason  # the name itself begins a package's namespace
    return found


def _from_unread_bases(ev: OverloadSemantics, unit: Unit, context: int, name: str) -> Value:
    for cls in contexts.enclosing_types(ev, unit, context):
        if found := membership.unread(ev, Instance(cls), name):
            return found
    return NOTHING


def _unread_statics(
    ev: OverloadSemantics, levels: list[contexts.Level], name: str
) -> dict[str, Reason]:
    atoms: list[Atom] = []
    for level in levels:
        for used in level.used_statics:
            atoms += membership.unread(ev, used, name) if isinstance(used, Class) else (used,)
    return {
        atom.literal.removesuffix(f".{name}"): atom.reason
        for atom in atoms
        if isinstance(atom, External)
    }
