"""Whether a value is of a type, as far as is needed to choose an overload, a branch or an arm.

`{ kind: "circle", radius: 1 }` fits `Circle` if it has each member that `Circle` requires, and
its `kind` is the literal that `Circle` declares. The types of other members are not compared.
"""

from __future__ import annotations

from collections.abc import Iterable

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    Atom,
    Class,
    Composite,
    Function,
    Instance,
    Literal,
    Parameter,
    Value,
)
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import generics, members
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.kits.sieve import Answers, Demand
from graphy_resolvers.kits.verdicts import MAYBE, NO, YES, Verdict
from graphy_resolvers.languages.typescript.atoms import builtin_name, is_array, is_shaped

_PRIMITIVES = {
    "String": "string",
    "Number": "number",
    "Boolean": "boolean",
    "Symbol": "symbol",
    "BigInt": "bigint",
}
_MAX_DEPTH = 3  # of the wanted type's structure
# What a sieve asks of an argument.
_LITERAL = "literal"
_MEMBERS = "members"
_TAG = "tag "  # followed by a member's name


def _any(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, default=NO)


def _all(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, default=YES)


def fits(ev: ObjectSemantics, wanted: Value, given: Atom, depth: int = _MAX_DEPTH) -> Verdict:
    return _any(accepts(ev, each, given, depth) for each in wanted)


def accepts(ev: ObjectSemantics, wanted: Atom, given: Atom, depth: int = _MAX_DEPTH) -> Verdict:
    if isinstance(wanted, v.Unknown) or wanted == given:
        return YES
    if depth == 0:
        return MAYBE
    if isinstance(wanted, Parameter):
        return fits(ev, generics.bound(ev, wanted), given, depth - 1)
    if isinstance(given, Parameter):
        return _all(accepts(ev, wanted, each, depth - 1) for each in generics.bound(ev, given))
    if isinstance(wanted, Composite) and wanted.shape == v.BOTH:
        return _all(fits(ev, part, given, depth) for part in wanted.parts)
    if (
        isinstance(given, v.Unknown | v.External)
        or isinstance(wanted, v.External)
        or is_shaped(given, v.DEFERRED)
    ):
        return MAYBE
    if isinstance(wanted, Literal):
        is_wider = isinstance(given, Instance) and type_name(ev, given) == type_name(ev, wanted)
        return MAYBE if is_wider else NO
    if isinstance(wanted, Function):
        if wanted.definition.fact.flags & t.CONSTRUCTS:
            return YES if isinstance(given, Class) else has_member(ev, given, t.NEW)
        return Verdict.of(not isinstance(given, Class) and bool(ev.functions_of(given)))
    if is_shaped(wanted, v.TUPLE):
        return MAYBE if is_array(given) else NO
    if isinstance(wanted, Instance):
        return _is_instance(ev, wanted, ev.as_object(given) or given, depth)
    return MAYBE


def _is_instance(ev: ObjectSemantics, wanted: Instance, given: Atom, depth: int) -> Verdict:
    cls = wanted.definition
    if isinstance(given, Instance) and members.ancestor(ev, given.definition, cls):
        return YES
    if isinstance(given, Composite) and given.shape == v.BOTH:
        if any(accepts(ev, wanted, each, depth - 1) is YES for each in v.union(given.parts)):
            return YES
    elif builtin_name(wanted) == "Function":
        return Verdict.of(isinstance(given, Class) or bool(ev.functions_of(given)))
    if cls.unit.is_prelude and not cls.fact.flags & f.STRUCTURAL:
        return MAYBE if _has_unread_base(ev, given) else Verdict.of(cls.fact.path == "Object")
    required = _required(ev, cls)
    if not required:
        is_object = type_name(ev, given) == "object"
        return Verdict.of(is_object or (not cls.id and not ev.names(cls.unit, cls.key)))
    for name in required:
        if (verdict := has_member(ev, given, name)) is not YES:
            return verdict
    return _all(_has_tag(ev, wanted, given, name) for name in required)


def _has_tag(ev: ObjectSemantics, wanted: Instance, given: Atom, name: str) -> Verdict:
    tag = _tag(ev, wanted, name)
    if tag is None:
        return YES
    return _any(fits(ev, tag, each, 1) for each in ev.held(ev.member((given,), name)))


def _tag(ev: ObjectSemantics, wanted: Instance, name: str) -> Value | None:
    """Only a member that is written as a literal is a tag. Evaluating others costs too much."""
    found = ev.member((wanted,), name)
    if len(found) != 1 or not isinstance(member := found[0], v.Variable):
        return None
    terms = member.definition.unit.terms
    return ev.held(found) if type(terms[ev.body(member.definition).value]) is f.Literal else None


def demands(ev: ObjectSemantics, wanted: Atom) -> list[Demand]:
    """Without which `accepts` says no. An heir of a class fits it, whatever its members are."""
    if isinstance(wanted, Literal):
        return [Demand(_LITERAL, (wanted,))]
    if not isinstance(wanted, Instance) or wanted.definition.unit.is_prelude:
        return []
    found = []
    as_heir = members.key_of(wanted.definition)
    for name in _required(ev, wanted.definition):
        found.append(Demand(_MEMBERS, (name, as_heir)))
        tag = _tag(ev, wanted, name)
        if tag and all(isinstance(atom, Literal) for atom in tag):
            found.append(Demand(_TAG + name, (*tag, as_heir)))
    return found


def answers(ev: ObjectSemantics, given: Atom, question: str) -> Answers:
    if question == _LITERAL:
        return (given,) if isinstance(given, Literal) else None
    given = ev.as_object(given) or given
    if not isinstance(given, Instance) or _has_unread_base(ev, given):
        return None
    found: list[object] = [*members.ancestor_keys(ev, given.definition)]
    if question == _MEMBERS:
        return [*found, *_member_names(ev, given.definition)]
    name = question.removeprefix(_TAG)
    if has_member(ev, given, name) is NO:
        return found
    tag = ev.held(ev.member((given,), name))
    return [*found, *tag] if all(isinstance(atom, Literal) for atom in tag) else None


def _member_names(ev: ObjectSemantics, cls: Def) -> list[str]:
    owners = [each.definition for each in members.lineage(ev, cls) if each.definition]
    return [name for owner in owners for name in ev.names(owner.unit, owner.key)]


def _required(ev: ObjectSemantics, cls: Def) -> tuple[str, ...]:
    return ev.get(cls.memos, "required", (), _required_names, ev, cls)


def _required_names(ev: ObjectSemantics, cls: Def) -> tuple[str, ...]:
    names = dict.fromkeys(_member_names(ev, cls))
    own = [
        name
        for name in names
        if name not in (t.INDEX, t.CONSTRUCTOR, t.STATE, t.MIXINS)
        if not name.startswith((f.STATIC_SPACE, t.BOUND))
    ]
    return tuple([name for name in own if not may_be_absent(members.find(ev, cls, name).value)])


def may_be_absent(member: Value) -> bool:
    return any(
        isinstance(a, Function | v.Variable) and a.definition.fact.flags & t.MAY_BE_ABSENT
        for a in member
    )


def _has_unread_base(ev: ObjectSemantics, atom: Atom) -> bool:
    return isinstance(atom, Instance) and members.has_unread_base(ev, atom.definition)


def has_member(ev: ObjectSemantics, atom: Atom, name: str) -> Verdict:
    atom = ev.as_object(atom) or atom
    if isinstance(atom, Composite) and atom.shape == v.BOTH:
        return _any(has_member(ev, each, name) for each in v.union(atom.parts))
    if isinstance(atom, Instance):
        if members.find(ev, atom.definition, name).owner:
            return YES
        return MAYBE if _has_unread_base(ev, atom) else NO
    if isinstance(atom, Function | Class):
        is_signature = name == (t.CALL if isinstance(atom, Function) else t.NEW)
        return Verdict.of(
            is_signature
            or members.find(ev, atom.definition, f.STATIC_SPACE + name).owner is not None
        )
    return MAYBE


def type_name(ev: ObjectSemantics, atom: Atom) -> str:
    """What `typeof` gives, or nothing if we cannot tell."""
    atom = ev.as_object(atom) or atom
    if isinstance(atom, Function | Class):
        return "function"
    if not isinstance(atom, Instance):
        return ""
    is_callable = (
        builtin_name(atom) == "Function"
        or has_member(ev, atom, t.CALL) is YES
        or has_member(ev, atom, t.NEW) is YES
    )
    return "function" if is_callable else _PRIMITIVES.get(builtin_name(atom), "object")
