"""What the forms of term for paths evaluate to, and the types that are written with them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import terms
from graphy_producers.rust.terms import Purpose
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.evaluator import Form
from graphy_resolvers.binding.values import (
    UNKNOWN,
    Atom,
    Class,
    Composite,
    External,
    Instance,
    Unknown,
    Value,
    Variable,
)
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import generics
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.rust import absence, library, methods, names, traits, unread
from graphy_resolvers.languages.rust import types as t
from graphy_resolvers.languages.rust.names import Scope
from graphy_resolvers.languages.rust.types import one


class TypeArguments(NamedTuple):
    """What stands between a type's angle brackets."""

    positional: Sequence[Value] = ()
    associated: Sequence[tuple[str, Value]] = ()  # by name
    is_inferred: bool = True  # whether missing ones are unknown, and not their defaults


_LEFT_OUT = TypeArguments()


def is_module(atom: Atom) -> bool:
    if isinstance(atom, Class):
        return atom.definition.fact.sort == f.NAMESPACE
    return isinstance(atom, v.ModuleValue)


def typed(ev: ObjectSemantics, unit: Unit, term: int) -> Value:
    """A term's type. A string keeps its content, for the bridges, until its type is asked for."""
    value = ev.value(unit, term)
    atom = one(value)
    if type(atom) is External and not atom.is_instance:
        return UNKNOWN  # a constant, a function or a field that we cannot read
    return library.text(ev) if type(atom) is v.Literal else value


def constructor(ev: ObjectSemantics, value: Value) -> Value:
    """The struct or the variant that a path builds or matches, through `Self` and aliases."""
    found: list[Atom] = []
    for atom in value:
        is_alias = isinstance(atom, Variable) and atom.definition.fact.sort == f.ALIAS
        if not is_alias and not t.shaped(atom, v.TYPE):
            found.append(atom)
            continue
        for meant in as_type(ev, atom):
            if isinstance(meant, Instance):
                meant = Class(meant.definition, meant.bindings)
            found.append(meant)
    return tuple(found)


def as_type(ev: ObjectSemantics, atom: Atom, arguments: TypeArguments = _LEFT_OUT) -> Value:
    """A value of the type that a path denotes: `Vec` with `<u8>` gives an instance of `Vec<u8>`."""
    if isinstance(atom, Class) and atom.definition.fact.sort == f.CLASS:
        return (_instance(ev, atom.definition, arguments),)
    if isinstance(atom, Variable) and atom.definition.fact.sort == f.TYPE_PARAMETER:
        return (v.Parameter(atom.definition),)
    if isinstance(atom, Variable) and atom.definition.fact.sort == f.ALIAS:
        return _aliased(ev, atom, arguments)
    if isinstance(atom, External):
        # By a firm convention, a library's `Result` is an alias that fixes the error's type.
        if arguments.positional and atom.literal.endswith(".Result"):
            result = one(library.named(ev, t.RESULT))
            return as_type(ev, result, TypeArguments(arguments.positional))
        return (atom._replace(is_instance=True),) if atom.reason in reasons.SETTLED else UNKNOWN
    parts = t.shaped(atom, v.TYPE)
    return parts[0] if parts else UNKNOWN


def _instance(ev: ObjectSemantics, cls: Def, arguments: TypeArguments) -> Instance:
    bindings = _bindings(ev, cls, arguments)
    plain = Instance(cls, bindings)
    for name, value in arguments.associated:
        if owner := traits.owner_of(ev, UNKNOWN, plain, f.TYPE_SPACE + name):
            alias = one(names.entry(ev, owner.definition, f.TYPE_SPACE + name))
            if isinstance(alias, Variable):
                bindings += ((alias.definition, value),)
    return Instance(cls, bindings) if arguments.associated else plain


def _aliased(ev: ObjectSemantics, alias: Variable, arguments: TypeArguments) -> Value:
    definition = alias.definition
    if asked := methods.trait_of(ev, alias):
        name = f.TYPE_SPACE + definition.fact.name
        return traits.projected(ev, asked.subject, asked.trait, name)
    meaning = names.declared(ev, definition)
    if bindings := _bindings(ev, definition, arguments):
        return traits.instantiated(ev, meaning, dict(bindings), keeps_others=True)
    return meaning or UNKNOWN


def _bindings(ev: ObjectSemantics, owner: Def, arguments: TypeArguments) -> v.Bindings:
    parameters = generics.parameters(ev, owner)
    given = arguments.positional
    found = dict(zip(parameters, given, strict=False))
    for parameter in parameters[len(given) :]:
        defaults = parameter.fact.bases
        if defaults and (given or not arguments.is_inferred):
            found[parameter] = generics.substitute(ev.value(parameter.unit, defaults[0]), found)
        else:
            found[parameter] = UNKNOWN
    return tuple(found.items())


def spelled(ev: ObjectSemantics, scope: Scope, path: str, space: str) -> Value:
    """What a path would name in a scope, where no term stands for it. Its crate must be this one,
    or one that the scope imports a name from."""
    words = path.split("::")
    anchors = list(takewhile(("crate", "self", "super").__contains__, words))
    steps = [f.TYPE_SPACE + word for word in words[:-1]] + [space + words[-1]]
    if anchors:
        levels = terms.CRATE_ROOT if "crate" in anchors else anchors.count("super")
        found = names.module(ev, scope, levels)
    else:
        found = names.lexical(ev, scope.unit, terms.Name(scope.key, steps[0]))
    for step in steps[len(anchors) or 1 :]:
        found = v.union([_member(ev, scope, base, step) for base in library.entered(ev, found)])
    return found


def _name(ev: ObjectSemantics, unit: Unit, term: terms.Name) -> Value:
    return names.lexical(ev, unit, term)


def _module(ev: ObjectSemantics, unit: Unit, term: terms.Module) -> Value:
    return names.module(ev, Scope(unit, term.scope), term.levels)


def _path(ev: ObjectSemantics, unit: Unit, term: terms.Path) -> Value:
    scope = Scope(unit, term.context)
    bases = library.entered(ev, ev.denoted(unit, term.base))
    found = v.union([_member(ev, scope, base, term.name) for base in bases])
    if len(bases) > 1:  # one for each `cfg`, and only some may have the name
        return names.present(found) or found[:1]
    return found


def _member(ev: ObjectSemantics, scope: Scope, base: Atom, name: str) -> Value:
    if is_module(base):
        return names.in_module(ev, base, name)
    if isinstance(base, Unknown):
        is_value = base.reason == reasons.UNKNOWN_VALUE
        return (Unknown(reasons.UNKNOWN_RECEIVER if is_value else base.reason),)
    if isinstance(base, External):
        is_type = base.literal.rpartition(".")[2][:1].isupper()
        if not is_type or base.is_opaque or name.startswith((f.TYPE_SPACE, r.MACRO_SPACE)):
            return (base._replace(literal=f"{base.literal}.{names.written(name)}"),)
    if name.startswith(r.MACRO_SPACE):
        return UNKNOWN
    return v.union([_member_of_type(ev, scope, meant, name) for meant in as_type(ev, base)])


def _member_of_type(ev: ObjectSemantics, scope: Scope, base: Atom, name: str) -> Value:
    if isinstance(base, Instance) and t.is_trait(base):
        owner = traits.owner_of(ev, UNKNOWN, base, name)
        if owner:
            return tuple(methods.declared(ev, UNKNOWN, owner, name))
    return methods.item(ev, scope, base, name)


def _qualified(ev: ObjectSemantics, unit: Unit, term: terms.Qualified) -> Value:
    subject = typed(ev, unit, term.type)
    trait = one(ev.value(unit, term.trait))
    if isinstance(trait, Instance):
        known = {traits.implementer(ev, trait.definition): subject}
        trait = one(traits.instantiated(ev, (trait,), known, keeps_others=True))
    if isinstance(trait, Instance) and (owner := traits.owner_of(ev, subject, trait, term.name)):
        return tuple(methods.declared(ev, subject, owner, term.name))
    if isinstance(trait, External):
        crate = names.crate_of(ev, unit)
        if found := unread.members_for(ev, crate, trait.literal, subject, term.name):
            return tuple(found)
    return (absence.missing(ev, [trait], f.written_name(term.name)),)


def _imported(ev: ObjectSemantics, unit: Unit, term: terms.Imported) -> Value:
    values = [library.entered(ev, ev.denoted(unit, meaning)) for meaning in term.meanings]
    found = [value for value in values if names.is_found(value)]
    if term.purpose is Purpose.MODULE:
        return v.union(found) or values[-1]
    if term.purpose is Purpose.USE and len(set(found)) > 1:
        return _namesakes(found)
    if found:
        return found[0]
    value = next(filter(names.present, values), values[0])
    if term.purpose is Purpose.ATTRIBUTE and value == (Unknown(reasons.UNDEFINED),):
        path = unit.terms[term.meanings[0]]
        if isinstance(path, (terms.Name, terms.Path)):
            return (External(names.written(path.name), reasons.BUILTIN),)
    return value


def _namesakes(found: list[Value]) -> Value:
    """A `use` of both a trait and its derive macro uses each. A module yields to its namesake."""
    parts = tuple([value for value in found if not is_module(value[0])])
    is_standard = any(
        isinstance(atom, methods.Member | Class) and atom.definition.unit.is_prelude
        for atom in parts[0]
    )
    return (Composite(v.EACH, parts),) if len(parts) > 1 and not is_standard else parts[0]


def _type(ev: ObjectSemantics, unit: Unit, term: terms.Type) -> Value:
    positional = [typed(ev, unit, argument) for argument in term.arguments]
    associated = [(each.name, typed(ev, unit, each.value)) for each in term.associated]
    arguments = TypeArguments(positional, associated, term.is_inferred)
    found = v.union([as_type(ev, atom, arguments) for atom in ev.denoted(unit, term.path)])
    return v.trimmed(found, t.MAX_NESTING) if positional or associated else found


def _local_type(ev: ObjectSemantics, unit: Unit, term: terms.LocalType) -> Value:
    atom = t.principal(one(t.peeled(ev.value(unit, term.type))))
    is_local = isinstance(atom, Instance) and atom.definition.unit.place.corpus == unit.place.corpus
    return (atom,) if is_local else v.NOTHING


def _implemented(ev: ObjectSemantics, unit: Unit, term: terms.Implemented) -> Value:
    is_local = bool(ev.value(unit, term.local_type))
    if is_local == term.must_be_local:
        return ev.denoted(unit, term.trait)
    return (Composite(v.EACH, ()),)  # neither an edge nor a label


FORMS: dict[type[f.Term], Form] = {
    terms.Name: _name,
    terms.Module: _module,
    terms.Path: _path,
    terms.Qualified: _qualified,
    terms.Imported: _imported,
    terms.Type: _type,
    terms.LocalType: _local_type,
    terms.Implemented: _implemented,
}
