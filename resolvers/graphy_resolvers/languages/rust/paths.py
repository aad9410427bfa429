"""Evaluates paths, and the types that are written with them."""

from __future__ import annotations

from collections.abc import Sequence

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import UNKNOWN, Atom, Class, Composite, External, Instance, Unknown, Value, Variable
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import generics
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.rust import inference, library, methods, names, traits, unread
from graphy_resolvers.languages.rust import types as t
from graphy_resolvers.languages.rust.names import Scope
from graphy_resolvers.languages.rust.types import one

Operands = Sequence[int]


def name(
    ev: ObjectSemantics, unit: Unit, data: tuple[str | None, str, int | None], operands: Operands
) -> Value:
    return names.lexical(ev, unit, *data, ev.denoted(unit, operands[0]) if operands else v.NOTHING)


def is_module(atom: Atom) -> bool:
    return isinstance(atom, v.ModuleValue) or (
        isinstance(atom, Class) and atom.definition.fact.sort == f.NAMESPACE
    )


def path(ev: ObjectSemantics, unit: Unit, data: tuple[str, str], operands: Operands) -> Value:
    context, entry = data
    bases = library.entered(ev, ev.denoted(unit, operands[0]))
    found = v.union([_member(ev, Scope(unit, context), atom, entry) for atom in bases])
    return (names.present(found) or found[:1]) if len(bases) > 1 else found


def _member(ev: ObjectSemantics, scope: Scope, atom: Atom, entry: str) -> Value:
    if is_module(atom):
        return names.in_module(ev, atom, entry)
    if isinstance(atom, Unknown):
        return (
            Unknown(
                reasons.UNKNOWN_RECEIVER if atom.reason == reasons.UNKNOWN_VALUE else atom.reason
            ),
        )
    is_type = not isinstance(atom, External) or atom.literal.rpartition(".")[2][:1].isupper()
    if isinstance(atom, External) and (
        not is_type or atom.is_opaque or entry.startswith((f.TYPE_SPACE, r.MACRO_SPACE))
    ):
        return (atom._replace(literal=f"{atom.literal}.{names.written(entry)}"),)
    if entry.startswith(r.MACRO_SPACE):
        return UNKNOWN
    found = []
    for each in as_type(ev, atom, None, ()):
        owner = (
            traits.owner_of(ev, UNKNOWN, each, entry)
            if isinstance(each, Instance) and t.is_trait(each)
            else None
        )
        found.append(
            tuple(methods.declared(ev, UNKNOWN, owner, entry))
            if owner
            else methods.item(ev, scope, each, entry)
        )
    return v.union(found)


def qualified(ev: ObjectSemantics, unit: Unit, entry: str, operands: Operands) -> Value:
    subject, trait = typed(ev, unit, operands[0]), one(ev.value(unit, operands[1]))
    if isinstance(trait, Instance):
        trait = one(
            traits.instantiated(
                ev, (trait,), {traits.implementer(ev, trait.definition): subject}, True
            )
        )
    if isinstance(trait, Instance) and (owner := traits.owner_of(ev, subject, trait, entry)):
        return tuple(methods.declared(ev, subject, owner, entry))
    if isinstance(trait, External) and (
        found := unread.members_for(ev, names.crate_of(ev, unit), trait.literal, subject, entry)
    ):
        return tuple(found)
    return (methods.missing(ev, [trait], f.written_name(entry)),)


def imported(ev: ObjectSemantics, unit: Unit, purpose: str | None, operands: Operands) -> Value:
    """What a name is in any of its namespaces."""
    values = [library.entered(ev, ev.denoted(unit, each)) for each in operands]
    found = [value for value in values if names.is_found(value)]
    if purpose == "module":
        return v.union(found) or values[-1]
    if purpose or len(set(found)) == 1:
        found = found[:1]
    if len(found) > 1:
        parts = tuple([value for value in found if not is_module(value[0])])
        is_ours = not any(
            isinstance(atom, methods.Member | Class) and atom.definition.unit.is_prelude
            for atom in parts[0]
        )
        return (Composite(v.EACH, parts),) if len(parts) > 1 and is_ours else parts[0]
    value = found[0] if found else next(filter(names.present, values), values[0])
    if purpose in ("attribute", "derive") and value == (Unknown(reasons.UNDEFINED),):
        _, entry, *_ = unit.term(operands[0], f.Special).data
        return (
            (External(names.written(entry), reasons.BUILTIN),) if purpose == "attribute" else value
        )
    return value


def typed(ev: ObjectSemantics, unit: Unit, term: int) -> Value:
    """A term's type. A string keeps its content, for the bridges, until its type is asked for."""
    value = ev.value(unit, term)
    atom = one(value)
    if (
        type(atom) is External and not atom.is_instance
    ):  # a constant, a function or a field that we cannot read
        return UNKNOWN
    return library.text(ev) if type(atom) is v.Literal else value


def type_(
    ev: ObjectSemantics, unit: Unit, associated: tuple[str, ...] | None, operands: Operands
) -> Value:
    arguments = [typed(ev, unit, each) for each in operands[1:]]
    found = v.union(
        [as_type(ev, atom, associated, arguments) for atom in ev.denoted(unit, operands[0])]
    )
    return v.trimmed(found, t.MAX_NESTING) if arguments else found


def as_type(
    ev: ObjectSemantics, atom: Atom, associated: tuple[str, ...] | None, arguments: Sequence[Value]
) -> Value:
    """Without names of associated types, arguments that are left out are unknown and not their defaults."""
    count = len(arguments) - len(associated or ())
    if isinstance(atom, Class) and atom.definition.fact.sort == f.CLASS:
        own = _bindings(ev, atom.definition, arguments[:count], associated is not None)
        made = Instance(atom.definition, own)
        for each, value in zip(associated or (), arguments[count:], strict=True):
            owner = traits.owner_of(ev, UNKNOWN, made, f.TYPE_SPACE + each)
            if owner and isinstance(
                alias := one(names.entry(ev, owner.definition, f.TYPE_SPACE + each)), Variable
            ):
                own += ((alias.definition, value),)
        return (Instance(atom.definition, own),)
    if isinstance(atom, Variable) and atom.definition.fact.sort == f.TYPE_PARAMETER:
        return (v.Parameter(atom.definition),)
    if isinstance(atom, Variable) and atom.definition.fact.sort == f.ALIAS:
        definition = atom.definition
        if asked := methods.trait_of(ev, atom):
            return traits.projected(ev, *asked, f.TYPE_SPACE + definition.fact.name)
        meaning = ev.value(definition.unit, ev.body(definition).value)
        own = _bindings(ev, definition, arguments[:count], associated is not None)
        return (
            traits.instantiated(ev, meaning, dict(own), keeps_others=True)
            if own
            else meaning or UNKNOWN
        )
    if isinstance(atom, External):
        if arguments and atom.literal.endswith(
            ".Result"
        ):  # by a firm convention, an alias that fixes the error's type
            return as_type(ev, one(library.named(ev, "std.result.Result")), (), arguments[:2])
        return (atom._replace(is_instance=True),) if atom.reason in reasons.SETTLED else UNKNOWN
    return (t.shaped(atom, v.TYPE) or (UNKNOWN,))[0]


def _bindings(
    ev: ObjectSemantics, owner: Def, given: Sequence[Value], has_defaults: bool
) -> v.Bindings:
    own = generics.parameters(ev, owner)
    found = dict(zip(own, given, strict=False))
    for parameter in own[len(given) :]:
        defaults = [
            ev.value(parameter.unit, term) for term in parameter.fact.bases if has_defaults or given
        ]
        found[parameter] = generics.substitute(defaults[0], found) if defaults else UNKNOWN
    return tuple(found.items())


def constructor(ev: ObjectSemantics, value: Value) -> Value:
    """The struct or the variant that a path builds or matches, through `Self` and aliases."""
    found: list[Atom] = []
    for atom in value:
        is_type = t.shaped(atom, v.TYPE) or (
            isinstance(atom, Variable) and atom.definition.fact.sort == f.ALIAS
        )
        for each in as_type(ev, atom, None, ()) if is_type else (atom,):
            found.append(
                Class(each.definition, each.bindings)
                if is_type and isinstance(each, Instance)
                else each
            )
    return tuple(found)


def value(ev: ObjectSemantics, unit: Unit, data: None, operands: Operands) -> Value:
    """A path as an expression. A struct or a variant without fields is then a value of its type."""
    call = inference.Call(0, lambda _: UNKNOWN, lambda: typed(ev, unit, operands[1]))
    found = []
    for atom in constructor(ev, ev.denoted(unit, operands[0])):
        is_unit = isinstance(atom, Class) and not ev.body(atom.definition).signatures
        found.append(inference.result(ev, (atom,), call) if is_unit else (atom,))
    return v.union(found)


def local_type(ev: ObjectSemantics, unit: Unit, data: None, operands: Operands) -> Value:
    found = t.peeled(ev.value(unit, operands[0]))
    atom = one((t.shaped(one(found), v.BOTH) or [found])[0])
    is_local = isinstance(atom, Instance) and atom.definition.unit.place.corpus == unit.place.corpus
    return (atom,) if is_local else v.NOTHING


def implemented(ev: ObjectSemantics, unit: Unit, must_be_local: bool, operands: Operands) -> Value:
    local, trait = operands
    return (
        ev.denoted(unit, trait)
        if bool(ev.value(unit, local)) == must_be_local
        else (Composite(v.EACH, ()),)
    )
