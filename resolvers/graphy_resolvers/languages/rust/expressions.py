"""Evaluates the operations of expressions and patterns."""

from __future__ import annotations

from collections.abc import Sequence

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import NOTHING, UNKNOWN, Class, Composite, External, Function, Instance, Value, Variable
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.rust import inference, library, methods, names, paths, traits
from graphy_resolvers.languages.rust import types as t
from graphy_resolvers.languages.rust.inference import Call
from graphy_resolvers.languages.rust.names import Scope
from graphy_resolvers.languages.rust.paths import typed
from graphy_resolvers.languages.rust.types import one

Operands = Sequence[int]
_RESULT = "std.result.Result"
_CONVERSIONS = {
    "?": ("std.convert.From", "from"),
    "into": ("std.convert.From", "from"),
    "try_into": ("std.convert.TryFrom", "try_from"),
    "parse": ("std.str.FromStr", "from_str"),
}


def _parts_of_call(
    ev: ObjectSemantics, unit: Unit, size: int, operands: Operands
) -> tuple[Value, Call]:
    callee, expected, *rest = operands
    written = [typed(ev, unit, each) for each in rest[size:]]
    home = names.crate_of(ev, unit)
    call = Call(
        size, lambda at: typed(ev, unit, rest[at]), lambda: typed(ev, unit, expected), written, home
    )
    return paths.constructor(ev, ev.denoted(unit, callee)), call


def _call_at(ev: ObjectSemantics, unit: Unit, term: int) -> tuple[Value, Call]:
    made = unit.term(term, f.Special)
    return _parts_of_call(ev, unit, made.data, made.operands)


def call(ev: ObjectSemantics, unit: Unit, size: int, operands: Operands) -> Value:
    return inference.result(ev, *_parts_of_call(ev, unit, size, operands))


def target(ev: ObjectSemantics, unit: Unit, data: None, operands: Operands) -> Value:
    if type(unit.terms[operands[0]]) is not f.Special:  # `Self { .. }`
        found = paths.constructor(ev, ev.denoted(unit, operands[0]))
    else:
        found = tuple(
            [
                _unless_written(ev, each)
                for each in inference.targets(ev, *_call_at(ev, unit, operands[0]))
            ]
        )
    is_named = (Function, Class, External, v.Unknown)
    return tuple([atom if isinstance(atom, is_named) else v.UNKNOWN[0] for atom in found])


def _unless_written(ev: ObjectSemantics, atom: v.Atom) -> v.Atom:
    """A trait's method is not what runs, if a macro writes the impl's."""
    if not isinstance(atom, Function) or not (asked := methods.trait_of(ev, atom)):
        return atom
    subject, name = one(asked[0]), atom.definition.fact.name
    for each in traits.witnesses(ev, subject, asked[1]) if isinstance(subject, Instance) else ():
        if (
            each.macro
            and isinstance(subject, Instance)
            and names.entry(ev, each.macro, r.WRITTEN_SPACE + name)
        ):
            return v.Unknown(reasons.GENERATED, literal=f"{subject.definition.fact.name}.{name}")
    return atom


def expected(ev: ObjectSemantics, unit: Unit, position: int, operands: Operands) -> Value:
    return inference.expected(ev, *_call_at(ev, unit, operands[0]), position)


def filled(ev: ObjectSemantics, unit: Unit, data: None, operands: Operands) -> Value:
    return inference.filled(ev, *_call_at(ev, unit, operands[0]))


def method(ev: ObjectSemantics, unit: Unit, data: tuple[str, str], operands: Operands) -> Value:
    context, name = data
    receivers = typed(ev, unit, operands[0]) or UNKNOWN
    return v.union([methods.method(ev, Scope(unit, context), atom, name) for atom in receivers])


def field(ev: ObjectSemantics, unit: Unit, name: str, operands: Operands) -> Value:
    return v.union(
        [methods.field(ev, atom, name) for atom in typed(ev, unit, operands[0]) or UNKNOWN]
    )


def built(ev: ObjectSemantics, unit: Unit, fields: tuple[str, ...], operands: Operands) -> Value:
    path, wanted, *values = operands
    found = []
    for atom in paths.constructor(ev, ev.denoted(unit, path)):
        if not isinstance(atom, Class):
            found.append(paths.as_type(ev, atom, None, ()))
            continue
        made, solution = names.entry(ev, atom.definition, r.SELF_TYPE), dict(atom.bindings)
        for name, term in (
            zip(fields, values, strict=True) if inference.is_open(made, solution) else ()
        ):
            member = one(names.entry(ev, atom.definition, r.FIELD_SPACE + name))
            if isinstance(member, Variable):
                declared = ev.value(member.definition.unit, ev.body(member.definition).value)
                if inference.is_open(declared, solution):
                    inference.infer(ev, declared, typed(ev, unit, term), solution)
        if inference.is_open(made, solution):
            inference.infer(ev, made, typed(ev, unit, wanted), solution)
        found.append(traits.instantiated(ev, made, solution))
    return v.trimmed(v.union(found), t.MAX_NESTING) or UNKNOWN


def member(ev: ObjectSemantics, unit: Unit, name: str | int, operands: Operands) -> Value:
    found: list[Value] = []
    for atom in paths.constructor(ev, ev.denoted(unit, operands[0])):
        if not isinstance(atom, Class):
            found.append((methods.missing(ev, list(paths.as_type(ev, atom, None, ())), str(name)),))
            continue
        made, solution = names.entry(ev, atom.definition, r.SELF_TYPE), dict(atom.bindings)
        if inference.is_open(made, solution):
            inference.infer(ev, made, t.peeled(typed(ev, unit, operands[1])), solution)
        entry = (
            name + len(inference.signature(ev, atom).parameters)
            if isinstance(name, int) and name < 0
            else name
        )
        fields = names.entry(ev, atom.definition, f"{r.FIELD_SPACE}{entry}")
        own = [
            each._replace(bindings=tuple(solution.items()))
            for each in fields
            if isinstance(each, Variable)
        ]
        found.append(tuple(own) or (methods.missing(ev, [Instance(atom.definition)], str(name)),))
    return v.union(found)


def _as_matched(subject: Value, part: Value) -> Value:
    """Matching through a reference borrows the parts."""
    atom = one(subject)
    is_borrowed = isinstance(atom, Composite) and atom.shape in t.REFERENCES and v.is_known(part)
    return (
        (Composite(atom.shape, (part,)),) if is_borrowed and isinstance(atom, Composite) else part
    )


def matched(ev: ObjectSemantics, unit: Unit, data: None, operands: Operands) -> Value:
    subject, part = operands
    return _as_matched(typed(ev, unit, subject), typed(ev, unit, part))


def part(ev: ObjectSemantics, unit: Unit, position: int | None, operands: Operands) -> Value:
    subject = typed(ev, unit, operands[0])
    atom = one(t.peeled(subject))
    if position is None:
        items = (
            t.inner(atom) if t.standard(atom) == "std.vec.Vec" else t.shaped(atom, r.SLICE, r.ARRAY)
        )
    else:
        items = t.shaped(atom, v.TUPLE)
    return (
        _as_matched(subject, items[position or 0])
        if -len(items) <= (position or 0) < len(items)
        else UNKNOWN
    )


def parameter(ev: ObjectSemantics, unit: Unit, position: int, operands: Operands) -> Value:
    function = traits.signature_of(ev, one(typed(ev, unit, operands[0])))
    return (
        function.parts[position + 1] if function and position + 1 < len(function.parts) else UNKNOWN
    )


def either(ev: ObjectSemantics, unit: Unit, data: None, operands: Operands) -> Value:
    found = NOTHING
    for term in operands:
        found = t.merged(found, typed(ev, unit, term))
        if t.is_whole(found) and not t.is_any_integer(one(found)):
            break
    return found or UNKNOWN


def shape(ev: ObjectSemantics, unit: Unit, name: str, operands: Operands) -> Value:
    parts = tuple([typed(ev, unit, each) or UNKNOWN for each in operands])
    return v.trimmed((Composite(name, parts),), t.MAX_NESTING)


def tried(ev: ObjectSemantics, unit: Unit, data: None, operands: Operands) -> Value:
    atom = one(typed(ev, unit, operands[0]))
    return (
        t.inner(atom)[0]
        if t.standard(atom) in (_RESULT, "std.option.Option", "std.task.Poll")
        else UNKNOWN
    )


def expanded(ev: ObjectSemantics, unit: Unit, data: None, operands: Operands) -> Value:
    macro = one(ev.denoted(unit, operands[0]))
    flags = macro.definition.fact.flags if isinstance(macro, Function) else 0
    return (
        tried(ev, unit, None, operands[1:])
        if flags & r.UNWRAPS
        else NOTHING
        if flags & r.RETURNS
        else UNKNOWN
    )


def deref(ev: ObjectSemantics, unit: Unit, data: None, operands: Operands) -> Value:
    atom = one(typed(ev, unit, operands[0]))
    return (t.shaped(atom, r.POINTER) or (traits.dereferenced(ev, atom) or UNKNOWN,))[0]


def index(ev: ObjectSemantics, unit: Unit, data: None, operands: Operands) -> Value:
    container, position = (typed(ev, unit, each) for each in operands)
    is_range = t.standard(one(position)).startswith("std.ops.Range")
    for step in methods.steps(ev, one(container)):
        if parts := t.shaped(step, r.SLICE):
            return (step,) if is_range else parts[0]
        if t.standard(step) == "str":
            return (step,)
        if v.is_known(
            found := traits.standard_projection(ev, (step,), "std.ops.Index", "Output", position)
        ):
            return found
    return UNKNOWN


def operator(ev: ObjectSemantics, unit: Unit, trait: str, operands: Operands) -> Value:
    left = typed(ev, unit, operands[0])
    if t.standard(atom := one(t.peeled(left))) and not t.is_any_integer(atom):
        return (atom,)
    others = [typed(ev, unit, each) for each in operands[1:]]
    if t.is_any_integer(atom):
        return (atom,) if trait.endswith(("Shl", "Shr")) or not others else t.peeled(others[0])
    return traits.standard_projection(ev, left, trait, "Output", *others)


def _implementation(
    ev: ObjectSemantics, path: str, name: str, subject: Value, *arguments: Value
) -> Value:
    """The one impl's method that an unwritten call runs. Nothing, if it is not certain."""
    trait = library.find(ev, path)
    found = (
        traits.witnesses(ev, one(subject), traits.applied(ev, trait, *arguments)) if trait else []
    )
    if len(found) > 1 or (found and not found[0].is_sure):
        return NOTHING
    return v.union([names.entry(ev, each.impl, name) for each in found if each.impl])


def protocol(ev: ObjectSemantics, unit: Unit, data: tuple[str, str], operands: Operands) -> Value:
    trait, name = data
    subject = typed(ev, unit, operands[0])
    core = one(t.peeled(subject))
    if not isinstance(core, Instance) or t.is_integer(core):
        return NOTHING
    arguments = [typed(ev, unit, each) for each in operands[1:]]
    if trait.startswith("std.cmp"):
        return _implementation(ev, trait, name, (core,), *map(t.peeled, arguments))
    is_forwarded = (
        trait.startswith("std.fmt") or name in ("index", "next") or name.endswith("_assign")
    )
    for step in methods.steps(ev, one(subject)) if is_forwarded else subject:
        if found := _implementation(ev, trait, name, (step,), *arguments):
            return found
    return NOTHING


def conversion(ev: ObjectSemantics, unit: Unit, method: str, operands: Operands) -> Value:
    source, wanted = (typed(ev, unit, each) for each in operands)
    if method == "?":
        if not t.standard(one(source)) == t.standard(one(wanted)) == _RESULT:
            return NOTHING
        source, wanted = t.inner(one(source))[1], t.inner(one(wanted))[1]
    elif method != "into":
        is_wrapped = t.shaped(one(wanted), r.TRIED) or t.standard(one(wanted)) == _RESULT
        wanted = t.inner(one(wanted))[0] if is_wrapped else UNKNOWN
    if not v.is_known(t.peeled(source)) or source == wanted:
        return NOTHING
    if method == "parse" and t.standard(one(t.peeled(source))) not in ("str", "std.string.String"):
        return NOTHING
    return _implementation(ev, *_CONVERSIONS[method], wanted, source)
