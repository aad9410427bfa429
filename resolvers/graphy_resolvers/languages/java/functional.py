"""Functional interfaces: their one method, and which lambdas and references can stand for it."""

from __future__ import annotations

from typing import NamedTuple

from graphy_producers import facts as f
from graphy_producers import java as j
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    UNKNOWN,
    Atom,
    Class,
    Function,
    Instance,
    Parameter,
    Value,
)
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import expectations, matching, members, overloads
from graphy_resolvers.kits.matching import Arguments
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.kits.overloads import MAYBE, NEVER, SAME, WIDENED, Rank
from graphy_resolvers.languages.java import primitives

_METHODS_OF_OBJECT = frozenset(f.METHOD_SPACE + name for name in ("equals", "hashCode", "toString"))


class _Method(NamedTuple):
    entry: str
    definition: Def


def abstract_method(ev: OverloadSemantics, interface: Instance) -> list[Function]:
    """The one method that a lambda implements, if this is such an interface."""
    cls = interface.definition
    method = ev.get(cls.memos, "abstract method", None, _only_abstract_method, ev, cls)
    if not method:
        return []
    return [
        atom
        for atom in ev.member((interface,), method.entry)
        if isinstance(atom, Function) and atom.definition is method.definition
    ]


def _only_abstract_method(ev: OverloadSemantics, cls: Def) -> _Method | None:
    is_partly_listed = cls.unit.is_prelude and not cls.fact.decorators
    if cls.fact.kind != "interface" or is_partly_listed:
        return None
    owners = [each.definition for each in members.lineage(ev, cls) if each.definition]
    entries = {
        entry
        for owner in owners
        for entry in ev.names(owner.unit, owner.key)
        if entry.startswith(f.METHOD_SPACE)
    }
    abstract = [
        _Method(entry, atom.definition)
        for entry in sorted(entries - _METHODS_OF_OBJECT)
        for atom in ev.member((Instance(cls),), entry)
        if isinstance(atom, Function) and atom.definition.fact.flags & f.ABSTRACT
    ]
    return abstract[0] if len(abstract) == 1 else None


def passed_to(ev: OverloadSemantics, interface: Value) -> list[Value]:
    """What a function is given when it stands for this: a `Cart` for a `Predicate<Cart>`."""
    methods = [method for atom in interface for method in ev.functions_of(atom)]
    if len(methods) != 1:
        return []
    count = len(signature_of(ev, methods[0]).parameters)
    return [
        expectations.parameter_of(ev, methods[0], position) or UNKNOWN for position in range(count)
    ]


def signature_of(ev: OverloadSemantics, function: Function) -> f.Signature:
    return ev.body(function.definition).signatures[0]


def conversion(ev: OverloadSemantics, wanted: Atom, given: Function | Class) -> Rank:
    """The rank of passing a lambda, `Cart::total` or `Cart::new`, which is given as its class."""
    if not isinstance(wanted, Instance):
        return NEVER if isinstance(wanted, Parameter) else MAYBE
    methods = abstract_method(ev, wanted)
    if not methods:
        has_unread_base = any(each.outside for each in members.lineage(ev, wanted.definition))
        return MAYBE if has_unread_base and wanted.definition.fact.kind == "interface" else NEVER
    if isinstance(given, Class):
        return WIDENED if signature_of(ev, methods[0]).result == f.NOTHING else SAME
    if given.definition.fact.name:
        return _of_reference(ev, methods[0], given)
    return _of_lambda(ev, methods[0], given)


def _of_reference(ev: OverloadSemantics, method: Function, given: Function) -> Rank:
    required, offered = signature_of(ev, method), signature_of(ev, given)
    count = len(required.parameters)
    counts = [count]
    is_static = given.definition.fact.flags & f.STATIC
    if count and isinstance(given.receiver, Class) and not is_static:
        counts.insert(0, count - 1)  # the first argument is its receiver
    if not any(matching.takes(ev, given, Arguments.of(*[UNKNOWN] * each)) for each in counts):
        return NEVER
    if required.result == f.NOTHING:
        return WIDENED
    return NEVER if offered.result == f.NOTHING else _by_result(ev, method, given)


def _of_lambda(ev: OverloadSemantics, method: Function, given: Function) -> Rank:
    required, offered = signature_of(ev, method), signature_of(ev, given)
    flags = given.definition.fact.flags
    is_void = required.result == f.NOTHING
    unfit_body = f.GIVES_VALUE if is_void else j.GIVES_NOTHING
    if len(offered.parameters) != len(required.parameters) or flags & unfit_body:
        return NEVER
    # The body of a lambda with parameters cannot be typed before the overload is chosen.
    if offered.parameters or is_void:
        return WIDENED
    if not flags & f.GIVES_VALUE:
        result = ev.value(given.definition.unit, offered.result)
        if not v.is_known(result):
            return MAYBE if result else NEVER
    return _by_result(ev, method, given)


def _by_result(ev: OverloadSemantics, method: Function, given: Function) -> Rank:
    """`Cart::size` suits a `ToIntFunction` better than a `Function`, as both give a primitive."""
    wanted = expectations.declared_result(ev, (method,))
    result = ev.value(given.definition.unit, signature_of(ev, given).result)
    wants_primitive = primitives.has_primitive(wanted)
    if wants_primitive and overloads.rank(ev, wanted, result) == NEVER:
        return NEVER
    is_alike = wants_primitive == primitives.has_primitive(result) and v.is_known(result)
    return SAME if is_alike else WIDENED
