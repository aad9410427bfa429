"""How Java differs from the other languages."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from graphy_producers import facts as f
from graphy_producers import java as j
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import UNKNOWN, Atom, Class, External, Function, Instance, Value
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import calls, descent, generics, members, overloads
from graphy_resolvers.kits.members import Ancestor
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.java import conversions, inference, platform


def _global_name(ev: OverloadSemantics, name: str) -> Value:
    path = f.written_name(name)  # the platform's own types name one another in full
    declared = name.startswith(f.TYPE_SPACE) and _in_prelude(
        ev, path if "." in path else f"java.lang.{path}"
    )
    return declared or (v.Unknown(reasons.UNDEFINED),)


def _in_prelude(ev: OverloadSemantics, path: str) -> Value | None:
    found = ev.library_class(path)
    return ev.named(found) if found and found.fact.sort == f.CLASS else None


def _declaration(ev: OverloadSemantics, atom: External) -> Value | None:
    # The prelude's own imports lead nowhere, so they have no such reason.
    is_outside = atom.reason in reasons.SETTLED or atom.literal.startswith("java.")
    return _in_prelude(ev, atom.literal) if is_outside and not atom.is_instance else None


def _prelude_reason(path: str) -> str:
    if platform.PACKAGES.match(path):
        return reasons.STDLIB
    # Where a library's sources are, they are read instead.
    return reasons.NOT_INSTALLED if path.startswith(("org.", "com.")) else reasons.BUILTIN


def _special(
    ev: OverloadSemantics, unit: Unit, operation: str, data: Any, operands: Sequence[int]
) -> Value:
    if operation == j.REFERRED:
        candidates, expected = operands
        named = ev.denoted(unit, candidates)
        return inference.referred(ev, named, ev.value(unit, expected) if len(named) > 1 else ())
    values = [ev.value(unit, operand) for operand in operands]
    if operation == j.ARITHMETIC:
        return conversions.promoted(ev, values, data)
    if operation == j.CAPTURED:
        return tuple([_captured(atom, data) for atom in values[0]])
    if operation == j.EITHER:
        arms = v.union(values)
        if len(arms) > 1 and any(map(conversions.primitive, arms)):
            promoted = conversions.promoted(ev, [(arm,) for arm in arms], False)
            arms = (
                promoted
                if v.is_known(promoted)
                else v.union([conversions.boxed(ev, arm) for arm in arms])
            )
        return descent.common(ev, arms)
    made, *solved = values
    return tuple([_built(atom, v.union(solved)) for atom in made])


def _captured(atom: Atom, positions: Sequence[int]) -> Atom:
    """A bare `?` is still within its parameter's bound."""
    if not isinstance(atom, Instance):
        return atom
    bindings = [
        (
            parameter,
            (v.Parameter(parameter),)
            if at in positions and any(parameter.fact.bases)
            else argument,
        )
        for at, (parameter, argument) in enumerate(atom.bindings)
    ]
    return atom._replace(bindings=tuple(bindings))


def _built(atom: Atom, solved: Value) -> Atom:
    if not isinstance(atom, Instance):
        return atom
    same = (
        each for each in solved if isinstance(each, Instance) and each.definition is atom.definition
    )
    return next(same, atom)._replace(mode=v.EXACT)


def _call(ev: OverloadSemantics, atom: Atom, arguments: calls.Arguments) -> Value | None:
    if atom == overloads.IF_HIDDEN:
        return (atom,)
    return UNKNOWN if isinstance(atom, External) else None


def _class_member(ev: OverloadSemantics, receiver: Class | Instance, name: str) -> Value | None:
    """An interface's static methods are not inherited."""
    if not name.startswith(f.METHOD_SPACE):
        return None
    found = members.of_class(ev, receiver.definition, name, receiver)
    own = [
        atom for atom in found if not _is_static_in_other_interface(ev, atom, receiver.definition)
    ]
    return tuple([_as_declared_here(ev, atom, receiver, name) for atom in own]) or (
        v.Unknown(reasons.NO_SUCH_MEMBER),
    )


def _missing_member(ev: OverloadSemantics, atom: Atom, name: str) -> Value | None:
    """Whatever an unread base is, it is an Object."""
    root = ev.library_class(j.OBJECT)
    if not isinstance(atom, Instance) or not root or not name.startswith(f.METHOD_SPACE):
        return None
    return (
        ev.member((Instance(root),), name)
        if ev.entry(root.unit, root.key, name) is not None
        else None
    )


def _as_declared_here(
    ev: OverloadSemantics, atom: Atom, receiver: Class | Instance, name: str
) -> Atom:
    """Of two abstract methods that are inherited side by side a call means both, and only one may be a node."""
    if not (
        isinstance(atom, Function)
        and atom.definition.unit.is_prelude
        and atom.definition.fact.flags & f.ABSTRACT
    ):
        return atom
    for each in members.lineage(ev, receiver.definition):
        owner = each.definition
        if (
            owner
            and not owner.unit.is_prelude
            and (term := ev.entry(owner.unit, owner.key, name)) is not None
        ):
            for other in members.received(
                ev.denoted(owner.unit, term), each, receiver, receiver.definition
            ):
                if isinstance(other, Function) and ev.have_same_parameters(other, atom):
                    return other
    return atom


def _is_static_in_other_interface(ev: OverloadSemantics, atom: Atom, cls: Def) -> bool:
    if not isinstance(atom, Function) or not atom.definition.fact.flags & f.STATIC:
        return False
    owner = ev.parent(atom.definition)
    return bool(owner and owner is not cls and owner.fact.kind == "interface")


def _described_by(ev: OverloadSemantics, atom: Atom) -> list[Function] | None:
    return conversions.abstract_method(ev, atom) if isinstance(atom, Instance) else None


def _element(ev: OverloadSemantics, atom: Atom, position: int | None) -> Value:
    if isinstance(atom, v.Parameter):
        return v.union([_element(ev, each, position) for each in generics.bound(ev, atom)])
    listed = descent.arguments_for(ev, atom, "java.lang.Iterable")
    return listed[0] if listed else conversions.items(ev, atom) or UNKNOWN


def _can_override(ev: OverloadSemantics, source: Def, target: Def) -> bool:
    return all(
        e.fact.sort == f.FUNCTION and not e.fact.flags & (f.STATIC | f.PRIVATE)
        for e in (source, target)
    )


class JavaSemantics(OverloadSemantics):
    family = "java"

    def global_name(self, name: str) -> Value:
        return _global_name(self, name)

    def declaration(self, outside: External) -> Value | None:
        return _declaration(self, outside)

    def prelude_reason(self, path: str) -> str:
        return _prelude_reason(path)

    def find_member(self, atom: Atom, name: str) -> Value:
        if (
            isinstance(atom, (Class, Instance))
            and (found := _class_member(self, atom, name)) is not None
        ):
            return found
        return super().find_member(atom, name)

    def special(self, unit: Unit, operation: str, data: Any, operands: Sequence[int]) -> Value:
        return _special(self, unit, operation, data, operands)

    def rule_of_special(self, unit: Unit, term: int) -> str:
        return "receiver"

    def functions_of(self, callee: Atom) -> list[Function]:
        found = _described_by(self, callee)
        return super().functions_of(callee) if found is None else found

    def missing_member(self, atom: Atom, name: str) -> Value | None:
        return _missing_member(self, atom, name)

    def linearize(self, lineages: Sequence[Sequence[Ancestor]]) -> list[Ancestor]:
        return members.heirs_first(lineages)

    def library_class(self, path: str) -> Def | None:
        return platform.library_class(self, path) or super().library_class(path)

    def element(self, container: Atom, position: int | None) -> Value:
        return _element(self, container, position)

    def call_result(self, callee: Atom, arguments: calls.Arguments) -> Value:
        found = _call(self, callee, arguments)
        return super().call_result(callee, arguments) if found is None else found

    def solve(
        self,
        function: Function,
        match: calls.Match,
        arguments: calls.Arguments,
        callbacks_before: int,
    ) -> calls.Solution:
        return inference.solve(self, function, match, arguments, callbacks_before)

    def conversion(self, wanted: Atom, given: Atom | None) -> int:
        return conversions.conversion(self, wanted, given)

    def can_override(self, source: Def, target: Def) -> bool:
        return _can_override(self, source, target)


SEMANTICS = JavaSemantics
