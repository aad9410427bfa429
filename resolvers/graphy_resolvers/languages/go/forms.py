"""What each of Go's own forms of term evaluates to."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_producers import go as g
from graphy_producers.go import terms
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.evaluator import Form
from graphy_resolvers.binding.values import (
    UNKNOWN,
    Atom,
    Class,
    Composite,
    External,
    Function,
    Instance,
    Value,
)
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits import generics
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.go import inference, names, selectors, types

_LISTS = (g.SLICE, g.ARRAY)
# Among the parts of a map or a list. A list has only the element.
_KEY = 0
_ELEMENT = -1
_FIRST_PARAMETER = 1  # among the parts of a function type, which begin with the result


def _operand(ev: ObjectSemantics, unit: Unit, index: int) -> Atom:
    return types.only(ev.value(unit, index))


def _container(ev: ObjectSemantics, atom: Atom) -> Atom:
    """A pointer to an array is used as the array."""
    core = types.core(ev, atom)
    return types.core(ev, types.pointed_at(core)) if types.has_shape(core, g.POINTER) else core


def _free_name(ev: ObjectSemantics, unit: Unit, term: terms.FreeName) -> Value:
    return names.in_file(ev, unit, term.name)


def _shaped(ev: ObjectSemantics, unit: Unit, term: terms.Shaped) -> Value:
    parts = tuple([ev.value(unit, part) for part in term.parts])
    return (Composite(term.shape, parts),)


def _arithmetic(ev: ObjectSemantics, unit: Unit, term: terms.Arithmetic) -> Value:
    """`2 * time.Second` is a `Duration`: an untyped constant takes the other operand's type."""
    for operand in term.operands:
        value = ev.value(unit, operand)
        if not isinstance(types.only(value), (v.Unknown, v.Literal)):
            return value
    return UNKNOWN


def _reassigned(ev: ObjectSemantics, unit: Unit, term: terms.Reassigned) -> Value:
    """After `run := start; run = stop`, `run` may be either. Any other value keeps its type."""
    value = ev.value(unit, term.first)
    first = types.only(value)
    if not isinstance(first, Function) and not types.has_shape(first, g.FUNCTION):
        return value
    later = [atom for assigned in term.later for atom in ev.value(unit, assigned) or UNKNOWN]
    any_function = types.of_function(ev, first) if isinstance(first, Function) else first
    functions = [atom if isinstance(atom, Function) else any_function for atom in later]
    return v.distinct([*value, *functions])


def _keyed(ev: ObjectSemantics, unit: Unit, term: terms.Keyed) -> Value:
    literal = ev.value(unit, term.literal)
    if types.has_shape(types.core(ev, types.only(literal)), g.MAP, *_LISTS):
        return (Composite(selectors.KEY, (ev.denoted(unit, term.key),)),)
    return literal


def _indexed(ev: ObjectSemantics, unit: Unit, term: terms.Indexed) -> Value:
    base = _operand(ev, unit, term.base)
    if types.is_type(base) or isinstance(base, Function):
        return _instantiated(ev, base, [ev.value(unit, index) for index in term.indices])
    is_unread_name = isinstance(base, External) and not base.is_instance
    if is_unread_name and not v.is_known(types.taken_from(base)):
        return (base,)  # a generic type or function that we cannot read
    return types.part(_container(ev, base), _ELEMENT, g.MAP, *_LISTS)


def _instantiated(ev: ObjectSemantics, generic: Atom, arguments: list[Value]) -> Value:
    if not isinstance(generic, Function):
        return generics.apply(ev, generic, arguments)
    parameters = inference.own_parameters(ev, generic)
    written = zip(parameters, map(ev.instances, arguments), strict=False)
    return (generic._replace(bindings=(*generic.bindings, *written)),)


def _sliced(ev: ObjectSemantics, unit: Unit, term: terms.Sliced) -> Value:
    base = _operand(ev, unit, term.base)
    container = _container(ev, base)
    if isinstance(container, Composite) and container.shape == g.ARRAY:
        return (Composite(g.SLICE, container.parts),)
    return (base,)


def _starred(ev: ObjectSemantics, unit: Unit, term: terms.Starred) -> Value:
    operand = _operand(ev, unit, term.operand)
    if types.is_type(operand):
        pointer = Composite(g.POINTER, (ev.instances((operand,)),))
        return v.type_of((pointer,))
    if isinstance(operand, External):
        return (operand,)
    return types.part(types.core(ev, operand), 0, g.POINTER)


def _received(ev: ObjectSemantics, unit: Unit, term: terms.Received) -> Value:
    channel = types.core(ev, _operand(ev, unit, term.channel))
    return types.part(channel, 0, *types.CHANNELS)


def _ranged(ev: ObjectSemantics, unit: Unit, term: terms.Ranged) -> Value:
    subject = _operand(ev, unit, term.subject)
    if isinstance(subject, Function):
        container: Atom = types.of_function(ev, subject)
    else:
        container = _container(ev, subject)
    if types.has_shape(container, g.FUNCTION):  # `func(yield func(K, V) bool)`
        callback = types.only(types.part(container, _FIRST_PARAMETER, g.FUNCTION))
        return types.part(types.core(ev, callback), _FIRST_PARAMETER + term.position, g.FUNCTION)
    is_first = term.position == 0
    if types.has_shape(container, *_LISTS):
        return UNKNOWN if is_first else types.part(container, 0, *_LISTS)
    if isinstance(container, Instance):  # an integer counts in its own type
        return (subject,) if is_first and container.definition.key != "string" else UNKNOWN
    return types.part(container, term.position, g.MAP, *types.CHANNELS)


def _elided(ev: ObjectSemantics, unit: Unit, term: terms.Elided) -> Value:
    outer = types.core(ev, _operand(ev, unit, term.outer))
    inner = types.part(outer, _KEY if term.is_key else _ELEMENT, g.MAP, *_LISTS)
    return (types.pointed_at(types.only(inner)),)


def _receiver_parameter(ev: ObjectSemantics, unit: Unit, term: terms.ReceiverParameter) -> Value:
    cls = _operand(ev, unit, term.type)
    parameters = generics.parameters(ev, cls.definition) if isinstance(cls, Class) else ()
    return ev.named(parameters[term.position]) if term.position < len(parameters) else UNKNOWN


FORMS: dict[type[f.Term], Form] = {
    terms.FreeName: _free_name,
    terms.Shaped: _shaped,
    terms.Arithmetic: _arithmetic,
    terms.Reassigned: _reassigned,
    terms.Keyed: _keyed,
    terms.Indexed: _indexed,
    terms.Sliced: _sliced,
    terms.Starred: _starred,
    terms.Received: _received,
    terms.Ranged: _ranged,
    terms.Elided: _elided,
    terms.ReceiverParameter: _receiver_parameter,
}
