"""How Go differs from the other languages."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from graphy_producers import facts as f
from graphy_producers import go as g
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.evaluator import Readable
from graphy_resolvers.binding.semantics import Derived
from graphy_resolvers.binding.values import UNKNOWN, Atom, Class, Composite, External, Function, Instance, Value, Variable
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import calls, generics, members, overrides
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.go import inference, interfaces, names, selectors, types

_LISTS = (g.SLICE, g.ARRAY)


def _special(
    ev: ObjectSemantics, unit: Unit, operation: str, data: Any, operands: Sequence[int]
) -> Value:
    if operation == g.NAME:
        return names.in_file(ev, unit, data)
    if operation == g.SHAPED:
        return (Composite(data, tuple([ev.value(unit, operand) for operand in operands])),)
    if operation == g.ARITHMETIC:  # an untyped constant takes the type of the other operand
        values = (ev.value(unit, operand) for operand in operands)
        return next(
            (each for each in values if not isinstance(types.only(each), (v.Unknown, v.Literal))),
            UNKNOWN,
        )
    if not operands:
        return UNKNOWN
    first, *rest = operands
    value = ev.value(unit, first)
    atom = types.only(value)
    if (
        operation == g.REASSIGNED
    ):  # only the identity of a function can change: any other value keeps its type
        if not isinstance(atom, Function) and not types.has_shape(atom, g.FUNCTION):
            return value
        later = [each for operand in rest for each in ev.value(unit, operand) or UNKNOWN]
        unnamed = types.of_function(ev, atom) if isinstance(atom, Function) else atom
        return v.distinct(
            [*value, *[each if isinstance(each, Function) else unnamed for each in later]]
        )
    if operation == g.KEYED:
        has_fields = not types.has_shape(types.core(ev, atom), g.MAP, *_LISTS)
        return value if has_fields else (Composite(selectors.KEY, (ev.denoted(unit, rest[0]),)),)
    if operation == g.INDEX and (types.is_type(atom) or isinstance(atom, Function)):
        return _instantiated(ev, atom, [ev.value(unit, operand) for operand in rest])
    return _OPERATIONS[operation](ev, atom, data)


def _instantiated(ev: ObjectSemantics, atom: Atom, arguments: list[Value]) -> Value:
    if not isinstance(atom, Function):
        return generics.apply(ev, atom, arguments)
    written = zip(inference.own_parameters(ev, atom), map(ev.instances, arguments), strict=False)
    return (atom._replace(bindings=(*atom.bindings, *written)),)


def _container(ev: ObjectSemantics, atom: Atom) -> Atom:
    """A pointer to an array is used as the array."""
    shape = types.core(ev, atom)
    return types.core(ev, types.pointed_at(shape)) if types.has_shape(shape, g.POINTER) else shape


def _part(atom: Atom, position: int, *shapes: str) -> Value:
    if (
        isinstance(atom, Composite)
        and atom.shape in shapes
        and -len(atom.parts) <= position < len(atom.parts)
    ):
        return atom.parts[position]
    return types.taken_from(atom)


def _indexed(ev: ObjectSemantics, atom: Atom, data: None) -> Value:
    if (
        isinstance(atom, External)
        and not atom.is_instance
        and not v.is_known(types.taken_from(atom))
    ):
        return (atom,)  # a generic type or function that we cannot read
    return _part(_container(ev, atom), -1, g.MAP, *_LISTS)


def _sliced(ev: ObjectSemantics, atom: Atom, data: None) -> Value:
    shape = _container(ev, atom)
    return (
        Composite(g.SLICE, shape.parts)
        if isinstance(shape, Composite) and shape.shape == g.ARRAY
        else atom,
    )


def _starred(ev: ObjectSemantics, atom: Atom, data: None) -> Value:
    if types.is_type(atom):
        return v.type_of((Composite(g.POINTER, (ev.instances((atom,)),)),))
    return (atom,) if isinstance(atom, External) else _part(types.core(ev, atom), 0, g.POINTER)


def _ranged(ev: ObjectSemantics, atom: Atom, position: int) -> Value:
    shape = types.of_function(ev, atom) if isinstance(atom, Function) else _container(ev, atom)
    if types.has_shape(shape, g.FUNCTION):
        return _part(
            types.core(ev, types.only(_part(shape, 1, g.FUNCTION))), position + 1, g.FUNCTION
        )
    if types.has_shape(shape, *_LISTS):
        return _part(shape, 0, *_LISTS) if position else UNKNOWN
    if isinstance(shape, Instance):  # an integer counts in its own type
        return (atom,) if position == 0 and shape.definition.key != "string" else UNKNOWN
    return _part(shape, position, g.MAP, *types.CHANNELS)


def _elided(ev: ObjectSemantics, atom: Atom, is_key: bool) -> Value:
    return (
        types.pointed_at(
            types.only(_part(types.core(ev, atom), 0 if is_key else -1, g.MAP, *_LISTS))
        ),
    )


def _receiver_parameter(ev: ObjectSemantics, atom: Atom, position: int) -> Value:
    own = generics.parameters(ev, atom.definition) if isinstance(atom, Class) else ()
    return ev.named(own[position]) if position < len(own) else UNKNOWN


_OPERATIONS: dict[str, Callable[[ObjectSemantics, Atom, Any], Value]] = {
    g.INDEX: _indexed,
    g.SLICED: _sliced,
    g.STAR: _starred,
    g.RECEIVED: lambda ev, atom, data: _part(types.core(ev, atom), 0, *types.CHANNELS),
    g.RANGED: _ranged,
    g.ELIDED: _elided,
    g.RECEIVER_PARAMETER: _receiver_parameter,
}


def _declaration(ev: ObjectSemantics, atom: External) -> Value | None:
    is_named = atom.reason == reasons.STDLIB and not atom.is_instance and "." in atom.literal
    return (ev.held(names.in_prelude(ev, atom.literal)) or None) if is_named else None


def _see_through(ev: ObjectSemantics, atom: Function | Variable | Class) -> Value | None:
    """Any file may put another function in a package's variable."""
    if not isinstance(atom, Variable) or atom.definition.fact.sort != f.VARIABLE:
        return None
    held = ev.read_plainly(atom)
    return (
        (*held, types.of_function(ev, first))
        if isinstance(first := types.only(held), Function)
        else held
    )


def _can_override(ev: ObjectSemantics, source: Def, target: Def) -> bool:
    """An interface may repeat a method of one that it embeds. A struct's method only hides its namesake."""
    below, above = ev.parent(source), ev.parent(target)
    are_listed = source.fact.flags & target.fact.flags & f.ABSTRACT
    return bool(are_listed and below and above and members.ancestor(ev, below, above))


def _is_type(atom: Atom) -> bool:
    return isinstance(atom, Class) or (
        isinstance(atom, Variable) and atom.definition.fact.sort != f.VARIABLE
    )


class GoSemantics(ObjectSemantics):
    family = "go"

    def global_name(self, name: str) -> Value:
        return names.in_library(self, name)

    def declaration(self, outside: External) -> Value | None:
        return _declaration(self, outside)

    def prelude_reason(self, path: str) -> str:
        return reasons.STDLIB if "." in path and not path.startswith("error.") else reasons.BUILTIN

    def select(self, asker: Unit, value: Value, name: str) -> Value:
        return selectors.select(self, asker, value, name)

    def read(self, atom: Readable) -> Value:
        if (
            isinstance(atom, (Function, Variable, Class))
            and (seen := _see_through(self, atom)) is not None
        ):
            return seen
        return super().read(atom)

    def special(self, unit: Unit, operation: str, data: Any, operands: Sequence[int]) -> Value:
        return _special(self, unit, operation, data, operands)

    def rule_of_special(self, unit: Unit, term: int) -> str:
        return "scope"

    def functions_of(self, callee: Atom) -> list[Function]:
        return []

    def runs_code(self, callee: Value) -> bool:
        """`T(x)` converts."""
        return not all(map(_is_type, callee))

    def derived_edges(self, unit: Unit) -> Iterable[Derived]:
        return interfaces.derived(self, unit)

    def replaces(self, source: overrides.Member, target: overrides.Member) -> bool:
        return _can_override(self, source.definition, target.definition)

    def element(self, container: Atom, position: int | None) -> Value:
        return _part(container, position or 0, v.TUPLE)

    def call_result(self, callee: Atom, arguments: calls.Arguments) -> Value:
        found = inference.result(self, callee, arguments)
        return super().call_result(callee, arguments) if found is None else found


SEMANTICS = GoSemantics
