"""What the forms of term for calls evaluate to, including the calls that syntax stands for."""

from __future__ import annotations

from typing import NamedTuple

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import terms
from graphy_producers.rust.terms import Converter
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.evaluator import Form
from graphy_resolvers.binding.values import (
    NOTHING,
    UNKNOWN,
    Atom,
    Class,
    External,
    Function,
    Instance,
    Value,
)
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.rust import inference, library, methods, names, paths, traits
from graphy_resolvers.languages.rust import types as t
from graphy_resolvers.languages.rust.names import Scope
from graphy_resolvers.languages.rust.paths import typed
from graphy_resolvers.languages.rust.types import one


class _TraitMethod(NamedTuple):
    trait: str  # its path in the prelude
    name: str


_CONVERSIONS = {
    Converter.QUESTION_MARK: _TraitMethod("std.convert.From", "from"),
    Converter.INTO: _TraitMethod("std.convert.From", "from"),
    Converter.TRY_INTO: _TraitMethod("std.convert.TryFrom", "try_from"),
    Converter.PARSE: _TraitMethod("std.str.FromStr", "from_str"),
}
_STRINGS = ("str", "std.string.String")
_NAMED_ATOMS = (Function, Class, External, v.Unknown)


def _prepared(ev: ObjectSemantics, unit: Unit, term: terms.Call) -> tuple[Value, inference.Call]:
    """The candidates, and the call with its arguments still to be evaluated."""
    call = inference.Call(
        size=len(term.arguments),
        argument=lambda position: typed(ev, unit, term.arguments[position]),
        expected=lambda: typed(ev, unit, term.expected),
        types=[typed(ev, unit, argument) for argument in term.type_arguments],
        home=names.crate_of(ev, unit),
    )
    return paths.constructor(ev, ev.denoted(unit, term.candidates)), call


def _method(ev: ObjectSemantics, unit: Unit, term: terms.Method) -> Value:
    scope = Scope(unit, term.context)
    receivers = typed(ev, unit, term.receiver) or UNKNOWN
    return v.union([methods.method(ev, scope, receiver, term.name) for receiver in receivers])


def _call(ev: ObjectSemantics, unit: Unit, term: terms.Call) -> Value:
    candidates, call = _prepared(ev, unit, term)
    return inference.result(ev, candidates, call)


def _expected(ev: ObjectSemantics, unit: Unit, term: terms.Expected) -> Value:
    candidates, call = _prepared(ev, unit, unit.term(term.call, terms.Call))
    return inference.expected(ev, candidates, call, term.position)


def _filled(ev: ObjectSemantics, unit: Unit, term: terms.Filled) -> Value:
    candidates, call = _prepared(ev, unit, unit.term(term.call, terms.Call))
    return inference.filled(ev, candidates, call)


def _target(ev: ObjectSemantics, unit: Unit, term: terms.Target) -> Value:
    written = unit.terms[term.call]
    if type(written) is terms.Call:
        candidates, call = _prepared(ev, unit, written)
        targets = inference.targets(ev, candidates, call)
        found = tuple([_unless_generated(ev, target) for target in targets])
    else:  # `Self { .. }`
        found = paths.constructor(ev, ev.denoted(unit, term.call))
    return tuple([atom if isinstance(atom, _NAMED_ATOMS) else UNKNOWN[0] for atom in found])


def _unless_generated(ev: ObjectSemantics, target: Atom) -> Atom:
    """A trait's method is not what runs, if a macro writes the impl's."""
    if not isinstance(target, Function) or not (asked := methods.trait_of(ev, target)):
        return target
    subject = one(asked.subject)
    if not isinstance(subject, Instance):
        return target
    name = target.definition.fact.name
    for witness in traits.witnesses(ev, subject, asked.trait):
        if witness.macro and names.entry(ev, witness.macro, r.WRITTEN_SPACE + name):
            return v.Unknown(reasons.GENERATED, literal=f"{subject.definition.fact.name}.{name}")
    return target


def _implicit_call(ev: ObjectSemantics, unit: Unit, term: terms.ImplicitCall) -> Value:
    subject = typed(ev, unit, term.subject)
    referent = one(t.peeled(subject))
    if not isinstance(referent, Instance) or t.is_integer(referent):
        return NOTHING
    method = _TraitMethod(term.trait, term.method)
    arguments = [typed(ev, unit, argument) for argument in term.trait_arguments]
    if method.trait.startswith("std.cmp"):  # references compare as what they refer to
        return _implementation(ev, method, (referent,), *map(t.peeled, arguments))
    receivers = methods.deref_chain(ev, one(subject)) if _dereferences(method) else subject
    for receiver in receivers:
        if found := _implementation(ev, method, (receiver,), *arguments):
            return found
    return NOTHING


def _dereferences(method: _TraitMethod) -> bool:
    """Whether it passes through pointers, as printing a `Box<Cart>` prints the `Cart`."""
    if method.trait.startswith("std.fmt"):
        return True
    return method.name in ("index", "next") or method.name.endswith("_assign")


def _conversion(ev: ObjectSemantics, unit: Unit, term: terms.Conversion) -> Value:
    source = typed(ev, unit, term.value)
    wanted = typed(ev, unit, term.wanted)
    if term.converter is Converter.QUESTION_MARK:  # it converts the error
        if not t.standard(one(source)) == t.standard(one(wanted)) == t.RESULT:
            return NOTHING
        _, source = t.inner(one(source))
        _, wanted = t.inner(one(wanted))
    elif term.converter is not Converter.INTO:  # it may fail, so its result is wrapped
        wrapper = one(wanted)
        is_wrapped = t.shaped(wrapper, r.TRIED) or t.standard(wrapper) == t.RESULT
        wanted = t.inner(wrapper)[0] if is_wrapped else UNKNOWN
    referent = t.peeled(source)
    if not v.is_known(referent) or source == wanted:
        return NOTHING
    if term.converter is Converter.PARSE and t.standard(one(referent)) not in _STRINGS:
        return NOTHING
    return _implementation(ev, _CONVERSIONS[term.converter], wanted, source)


def _implementation(
    ev: ObjectSemantics, method: _TraitMethod, subject: Value, *trait_arguments: Value
) -> Value:
    """The one impl's method that an unwritten call runs. Nothing, if it is not certain."""
    trait = library.find(ev, method.trait)
    if not trait:
        return NOTHING
    found = traits.witnesses(ev, one(subject), traits.applied(ev, trait, *trait_arguments))
    if len(found) != 1:
        return NOTHING
    (witness,) = found
    if not witness.is_sure or not witness.impl:
        return NOTHING
    return names.entry(ev, witness.impl, method.name)


FORMS: dict[type[f.Term], Form] = {
    terms.Method: _method,
    terms.Call: _call,
    terms.Expected: _expected,
    terms.Filled: _filled,
    terms.Target: _target,
    terms.ImplicitCall: _implicit_call,
    terms.Conversion: _conversion,
}
