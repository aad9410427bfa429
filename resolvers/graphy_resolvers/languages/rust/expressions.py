"""What the forms of term for expressions and patterns evaluate to. Calls are in `calls.py`."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import terms
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.evaluator import Form
from graphy_resolvers.binding.values import (
    NOTHING,
    UNKNOWN,
    Class,
    Composite,
    Function,
    Instance,
    Value,
    Variable,
)
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.rust import absence, inference, methods, names, paths, traits
from graphy_resolvers.languages.rust import types as t
from graphy_resolvers.languages.rust.paths import typed
from graphy_resolvers.languages.rust.types import one

_UNWRAPPED_BY_TRY = (t.RESULT, t.OPTION, "std.task.Poll")


def _path_value(ev: ObjectSemantics, unit: Unit, term: terms.PathValue) -> Value:
    """A struct or a variant without fields, such as `None`, is a value of its type."""
    call = inference.Call(0, lambda _: UNKNOWN, lambda: typed(ev, unit, term.expected))
    found = []
    for atom in paths.constructor(ev, ev.denoted(unit, term.path)):
        is_unit = isinstance(atom, Class) and not ev.body(atom.definition).signatures
        found.append(inference.result(ev, (atom,), call) if is_unit else (atom,))
    return v.union(found)


def _field(ev: ObjectSemantics, unit: Unit, term: terms.Field) -> Value:
    receivers = typed(ev, unit, term.receiver) or UNKNOWN
    return v.union([methods.field(ev, receiver, term.name) for receiver in receivers])


def _built(ev: ObjectSemantics, unit: Unit, term: terms.Built) -> Value:
    found = []
    for atom in paths.constructor(ev, ev.denoted(unit, term.path)):
        if isinstance(atom, Class):
            found.append(_built_struct(ev, unit, term, atom))
        else:
            found.append(paths.as_type(ev, atom))
    return v.trimmed(v.union(found), t.MAX_NESTING) or UNKNOWN


def _built_struct(ev: ObjectSemantics, unit: Unit, term: terms.Built, struct: Class) -> Value:
    """`Pair { left: 1u8 }` is a `Pair<u8>`. The context tells what the fields leave open."""
    made = names.entry(ev, struct.definition, r.SELF_TYPE)
    solution = dict(struct.bindings)
    if inference.is_open(made, solution):
        for given in term.fields:
            field = one(names.entry(ev, struct.definition, r.FIELD_SPACE + given.name))
            if isinstance(field, Variable):
                declared = names.declared(ev, field.definition)
                if inference.is_open(declared, solution):
                    inference.infer(ev, declared, typed(ev, unit, given.value), solution)
    if inference.is_open(made, solution):
        inference.infer(ev, made, typed(ev, unit, term.expected), solution)
    return traits.instantiated(ev, made, solution)


def _named_field(ev: ObjectSemantics, unit: Unit, term: terms.NamedField) -> Value:
    found = []
    for atom in paths.constructor(ev, ev.denoted(unit, term.path)):
        if isinstance(atom, Class):
            found.append(_field_of_struct(ev, unit, term, atom))
        else:
            found.append((absence.missing(ev, paths.as_type(ev, atom), str(term.name)),))
    return v.union(found)


def _field_of_struct(
    ev: ObjectSemantics, unit: Unit, term: terms.NamedField, struct: Class
) -> Value:
    made = names.entry(ev, struct.definition, r.SELF_TYPE)
    solution = dict(struct.bindings)
    if inference.is_open(made, solution):
        inference.infer(ev, made, t.peeled(typed(ev, unit, term.subject)), solution)
    name = term.name
    if isinstance(name, int) and name < 0:
        name += len(inference.signature(ev, struct).parameters)
    fields = methods.fields_of(ev, struct.definition, str(name), tuple(solution.items()))
    return fields or (absence.missing(ev, [Instance(struct.definition)], str(term.name)),)


def _as_matched(subject: Value, part: Value) -> Value:
    """Matching through a reference borrows the parts."""
    atom = one(subject)
    if isinstance(atom, Composite) and atom.shape in t.REFERENCES and v.is_known(part):
        return (Composite(atom.shape, (part,)),)
    return part


def _matched(ev: ObjectSemantics, unit: Unit, term: terms.Matched) -> Value:
    return _as_matched(typed(ev, unit, term.subject), typed(ev, unit, term.field))


def _part(ev: ObjectSemantics, unit: Unit, term: terms.Part) -> Value:
    subject = typed(ev, unit, term.subject)
    whole = one(t.peeled(subject))
    if term.position is not None:
        items = t.shaped(whole, v.TUPLE)
    elif t.standard(whole) == "std.vec.Vec":
        items = tuple(t.inner(whole))
    else:
        items = t.shaped(whole, r.SLICE, r.ARRAY)
    position = term.position or 0
    if -len(items) <= position < len(items):
        return _as_matched(subject, items[position])
    return UNKNOWN


def _parameter_of(ev: ObjectSemantics, unit: Unit, term: terms.ParameterOf) -> Value:
    function = traits.signature_of(ev, one(typed(ev, unit, term.function)))
    return t.parameter_of(function, term.position)


def _result_of(ev: ObjectSemantics, unit: Unit, term: terms.ResultOf) -> Value:
    return t.result_of(traits.signature_of(ev, one(typed(ev, unit, term.function))))


def _either(ev: ObjectSemantics, unit: Unit, term: terms.Either) -> Value:
    found = NOTHING
    for arm in term.arms:
        found = t.merged(found, typed(ev, unit, arm))
        if t.is_whole(found) and not t.is_any_integer(one(found)):
            break
    return found or UNKNOWN


def _shaped(ev: ObjectSemantics, unit: Unit, term: terms.Shaped) -> Value:
    parts = tuple([typed(ev, unit, part) or UNKNOWN for part in term.parts])
    return v.trimmed((Composite(term.shape, parts),), t.MAX_NESTING)


def _unwrapped(value: Value) -> Value:
    wrapper = one(value)
    return t.inner(wrapper)[0] if t.standard(wrapper) in _UNWRAPPED_BY_TRY else UNKNOWN


def _try(ev: ObjectSemantics, unit: Unit, term: terms.Try) -> Value:
    return _unwrapped(typed(ev, unit, term.value))


def _expanded(ev: ObjectSemantics, unit: Unit, term: terms.Expanded) -> Value:
    macro = one(ev.denoted(unit, term.macro))
    flags = macro.definition.fact.flags if isinstance(macro, Function) else 0
    if flags & r.UNWRAPS:
        return _unwrapped(typed(ev, unit, term.first_argument))
    return NOTHING if flags & r.RETURNS else UNKNOWN


def _deref(ev: ObjectSemantics, unit: Unit, term: terms.Deref) -> Value:
    pointer = one(typed(ev, unit, term.value))
    if parts := t.shaped(pointer, r.POINTER):
        return parts[0]
    return traits.dereferenced(ev, pointer) or UNKNOWN


def _index(ev: ObjectSemantics, unit: Unit, term: terms.Index) -> Value:
    container = typed(ev, unit, term.container)
    index = typed(ev, unit, term.index)
    is_range = t.standard(one(index)).startswith("std.ops.Range")
    for step in methods.deref_chain(ev, one(container)):
        if parts := t.shaped(step, r.SLICE):
            return (step,) if is_range else parts[0]
        if t.standard(step) == "str":
            return (step,)
        output = traits.standard_projection(ev, (step,), "std.ops.Index", "Output", index)
        if v.is_known(output):
            return output
    return UNKNOWN


def _operator(ev: ObjectSemantics, unit: Unit, term: terms.Operator) -> Value:
    left = typed(ev, unit, term.left)
    referent = one(t.peeled(left))
    is_untyped = t.is_any_integer(referent)
    if t.standard(referent) and not is_untyped:
        return (referent,)
    if term.right is None:
        if is_untyped:
            return (referent,)
        return traits.standard_projection(ev, left, term.trait, "Output")
    right = typed(ev, unit, term.right)
    if is_untyped:  # `2 * n` has the type of `n`, but `2 << n` does not
        return (referent,) if term.trait.endswith(("Shl", "Shr")) else t.peeled(right)
    return traits.standard_projection(ev, left, term.trait, "Output", right)


FORMS: dict[type[f.Term], Form] = {
    terms.PathValue: _path_value,
    terms.Field: _field,
    terms.Built: _built,
    terms.NamedField: _named_field,
    terms.Matched: _matched,
    terms.Part: _part,
    terms.ParameterOf: _parameter_of,
    terms.ResultOf: _result_of,
    terms.Either: _either,
    terms.Shaped: _shaped,
    terms.Try: _try,
    terms.Expanded: _expanded,
    terms.Deref: _deref,
    terms.Index: _index,
    terms.Operator: _operator,
}
