"""Types as values: how they compare, and how two partial views of one type combine.

A trait as a type stands for `dyn` and `impl` alike. Its bindings hold its associated types too.
"""

from __future__ import annotations

from typing import Final

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    Atom,
    Composite,
    External,
    Instance,
    Parameter,
    Unknown,
    Value,
)
from graphy_resolvers.binding.world import Def

Solution = dict[Def, Value]

NO: Final = 0
MAYBE: Final = 1
YES: Final = 2

PROJECTION: Final = (
    "projection"  # an associated type that stays abstract: the subject, the trait, the type's name
)
REFERENCES: Final = (r.REFERENCE, r.MUTABLE)
OPTION: Final = "std.option.Option"
RESULT: Final = "std.result.Result"
MAX_NESTING: Final = 8
_INTEGERS = frozenset(
    {f"{sign}{size}" for sign in "iu" for size in ("8", "16", "32", "64", "128", "size")}
)
_ANY_INTEGER = "integer"


def one(value: Value) -> Atom:
    """A type has several atoms only where `cfg` gives it twins."""
    return value[0] if value else v.UNKNOWN[0]


def shaped(atom: Atom, *shapes: str) -> tuple[Value, ...]:
    """Its parts, if it has one of these shapes."""
    return atom.parts if type(atom) is Composite and atom.shape in shapes else ()


def peeled(value: Value) -> Value:
    """Without the references around it."""
    while parts := shaped(one(value), *REFERENCES):
        value = parts[0]
    return value


def principal(atom: Atom) -> Atom:
    """The `Read` of `dyn Read + Send`. Any other type is itself."""
    parts = shaped(atom, v.BOTH)
    return one(parts[0]) if parts else atom


def parameter_of(function: Composite | None, position: int) -> Value:
    """The parts of a function type are its result, and then its parameters."""
    parameters = function.parts[1:] if function else ()
    return parameters[position] if position < len(parameters) else v.UNKNOWN


def result_of(function: Composite | None) -> Value:
    return function.parts[0] if function else v.UNKNOWN


def is_trait(atom: Atom) -> bool:
    return isinstance(atom, Instance) and bool(atom.definition.fact.flags & r.IS_TRAIT)


def trait_arguments(trait: Instance) -> v.Bindings:
    """The `Rhs` of `Add<Rhs, Output = T>`."""
    return tuple([(key, value) for key, value in trait.bindings if key.fact.sort != f.ALIAS])


def associated_types(trait: Instance) -> v.Bindings:
    """The `Output` of `Add<Rhs, Output = T>`."""
    return tuple([(key, value) for key, value in trait.bindings if key.fact.sort == f.ALIAS])


def is_abstract(atom: Atom) -> bool:
    """Whether all that is known of it is its bounds."""
    if type(atom) is Composite:
        return atom.shape in (PROJECTION, v.BOTH)
    return type(atom) is Parameter or is_trait(atom)


def standard(atom: Atom) -> str:
    """The path of one of the prelude's types."""
    return (
        atom.definition.fact.path
        if isinstance(atom, Instance) and atom.definition.unit.is_prelude
        else ""
    )


def head(atom: Atom) -> str:
    """What a type must share with an impl's for that to apply. Empty for a type parameter."""
    if isinstance(atom, Instance):
        return _ANY_INTEGER if is_integer(atom) else atom.definition.id
    if isinstance(atom, Composite):
        return head(one(atom.parts[0])) if atom.shape == v.BOTH and atom.parts else atom.shape
    return atom.literal if isinstance(atom, External) else ""


def is_integer(atom: Atom) -> bool:
    return (path := standard(atom)) in _INTEGERS or path == _ANY_INTEGER


def is_any_integer(atom: Atom) -> bool:
    return standard(atom) == _ANY_INTEGER


def inner(atom: Atom) -> list[Value]:
    if isinstance(atom, Instance):
        return [value for _, value in atom.bindings]
    return list(atom.parts) if isinstance(atom, Composite) else []


def is_whole(value: Value) -> bool:
    atom = one(value)
    return type(atom) is not Unknown and all(map(is_whole, inner(atom)))


def merged(first: Value, second: Value) -> Value:
    """The first, with what it leaves unknown taken from the second."""
    a, b = one(first), one(second)
    if type(a) is Unknown or (is_any_integer(a) and is_integer(b)):
        return second or first
    if len(first) > 1 or a == b:
        return first
    if isinstance(a, Instance) and isinstance(b, Instance) and a.definition is b.definition:
        others = dict(b.bindings)
        return (
            Instance(
                a.definition,
                tuple([(each, merged(x, others.get(each, ()))) for each, x in a.bindings]),
            ),
        )
    if (
        isinstance(a, Composite)
        and isinstance(b, Composite)
        and a.shape == b.shape
        and len(a.parts) == len(b.parts)
    ):
        return (Composite(a.shape, tuple(map(merged, a.parts, b.parts))),)
    return first


def match(pattern: Value, given: Value, solution: Solution) -> int:
    """Whether a type is of an impl's pattern. The pattern's parameters are solved on the way."""
    wanted, atom = one(pattern), one(given)
    if type(wanted) is Parameter:
        earlier = solution.get(wanted.definition)
        solution[wanted.definition] = given if earlier is None else merged(earlier, given)
        return (
            YES if earlier is None or earlier == given else NO if _differ(earlier, given) else MAYBE
        )
    if type(wanted) is Unknown or type(atom) is Unknown or shaped(wanted, PROJECTION):
        return MAYBE
    wanted = next((each for each in pattern if head(each) == head(atom)), wanted)
    if head(wanted) != head(atom):
        return MAYBE if _may_be_alias(wanted, atom) else NO
    if is_integer(atom):
        return MAYBE if is_any_integer(atom) else YES if standard(wanted) == standard(atom) else NO
    wanted, atom = (one((shaped(each, v.BOTH) or [(each,)])[0]) for each in (wanted, atom))
    ours, theirs = inner(wanted), inner(atom)
    if isinstance(atom, Composite) and len(ours) != len(theirs):
        return NO
    return min([match(x, y, solution) for x, y in zip(ours, theirs, strict=False)], default=YES)


def _may_be_alias(a: Atom, b: Atom) -> bool:
    """A library that we cannot read may have one type under several paths."""
    if isinstance(a, External) and isinstance(b, External):
        return a.literal.rpartition(".")[2] == b.literal.rpartition(".")[2]
    return False


def _differ(first: Value, second: Value) -> bool:
    a, b = one(first), one(second)
    if type(a) is Unknown or type(b) is Unknown:
        return False
    return head(a) != head(b) or any(map(_differ, inner(a), inner(b)))
