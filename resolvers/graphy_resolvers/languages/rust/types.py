"""Types as values: how they compare, and how two partial views of one type combine.

A trait as a type stands for `dyn` and `impl` alike. Its bindings hold its associated types too.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    Atom,
    Class,
    Composite,
    External,
    Instance,
    Parameter,
    Unknown,
    Value,
)
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits.verdicts import MAYBE, NO, YES, Verdict

Solution = dict[Def, Value]

PROJECTION: Final = "projection"  # the shape of a `Projection`
REFERENCES: Final = (r.REFERENCE, r.MUTABLE)
OPTION: Final = "std.option.Option"
RESULT: Final = "std.result.Result"
MAX_NESTING: Final = 8
_INTEGERS = frozenset(
    {f"{sign}{size}" for sign in "iu" for size in ("8", "16", "32", "64", "128", "size")}
)
_ANY_INTEGER = "integer"


class Projection(NamedTuple):
    """`<subject as trait>::name` where that stays abstract, as `I::Item` does for a parameter."""

    subject: Value
    trait: Instance
    name: str  # with its namespace

    def as_atom(self) -> Composite:
        return Composite(PROJECTION, (self.subject, (self.trait,), (v.Literal(self.name),)))

    @staticmethod
    def of(parts: tuple[Value, ...]) -> Projection | None:
        """None if it lay so deep in a type that its parts were trimmed away."""
        subject, (trait,), (name,) = parts
        if isinstance(trait, Instance) and isinstance(name, v.Literal):
            return Projection(subject, trait, str(name.value))
        return None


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


def traits_among(named: Value) -> list[Def]:
    """The traits among what a name denotes."""
    classes = [atom.definition for atom in named if isinstance(atom, Class)]
    return [cls for cls in classes if cls.fact.flags & r.IS_TRAIT]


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
    """The path of one of the prelude's types. Empty for any other."""
    if isinstance(atom, Instance) and atom.definition.unit.is_prelude:
        return atom.definition.fact.path
    return ""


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
    """Whether it is the type of a literal without a suffix, which its context must choose."""
    return standard(atom) == _ANY_INTEGER


def inner(atom: Atom) -> list[Value]:
    """Its type arguments, or its parts."""
    if isinstance(atom, Instance):
        return [value for _, value in atom.bindings]
    return list(atom.parts) if isinstance(atom, Composite) else []


def is_whole(value: Value) -> bool:
    """Whether no part of it is unknown."""
    atom = one(value)
    return type(atom) is not Unknown and all(map(is_whole, inner(atom)))


def merged(first: Value, second: Value) -> Value:
    """`Result<u8, _>` and `Result<_, Error>` give `Result<u8, Error>`. The first wins a clash."""
    ours, theirs = one(first), one(second)
    if type(ours) is Unknown or (is_any_integer(ours) and is_integer(theirs)):
        return second or first
    if len(first) > 1 or ours == theirs:
        return first
    if isinstance(ours, Instance) and isinstance(theirs, Instance):
        if ours.definition is not theirs.definition:
            return first
        others = dict(theirs.bindings)
        bindings = [(key, merged(value, others.get(key, ()))) for key, value in ours.bindings]
        return (Instance(ours.definition, tuple(bindings)),)
    if isinstance(ours, Composite) and isinstance(theirs, Composite):
        if ours.shape != theirs.shape or len(ours.parts) != len(theirs.parts):
            return first
        return (Composite(ours.shape, tuple(map(merged, ours.parts, theirs.parts))),)
    return first


def match(pattern: Value, given: Value, solution: Solution) -> Verdict:
    """`Vec<u8>` matches the `Vec<T>` of an impl, and adds to the solution that `T` is `u8`."""
    wanted, atom = one(pattern), one(given)
    if type(wanted) is Parameter:
        return _match_parameter(wanted.definition, given, solution)
    if type(wanted) is Unknown or type(atom) is Unknown or shaped(wanted, PROJECTION):
        return MAYBE
    given_head = head(atom)
    twin = next((each for each in pattern if head(each) == given_head), None)
    if twin is None:
        return MAYBE if _may_be_alias(wanted, atom) else NO
    if is_any_integer(atom):
        return MAYBE
    if is_integer(atom):
        return YES if standard(twin) == standard(atom) else NO
    atom = principal(atom)
    ours, theirs = inner(principal(twin)), inner(atom)
    if isinstance(atom, Composite) and len(ours) != len(theirs):
        return NO
    pairs = zip(ours, theirs, strict=False)
    return min(
        [match(our_part, their_part, solution) for our_part, their_part in pairs], default=YES
    )


def _match_parameter(parameter: Def, given: Value, solution: Solution) -> Verdict:
    earlier = solution.get(parameter)
    solution[parameter] = given if earlier is None else merged(earlier, given)
    if earlier is None or earlier == given:
        return YES
    return NO if _differ(earlier, given) else MAYBE


def _may_be_alias(first: Atom, second: Atom) -> bool:
    """A library that we cannot read may have one type under several paths."""
    if isinstance(first, External) and isinstance(second, External):
        return first.literal.rpartition(".")[2] == second.literal.rpartition(".")[2]
    return False


def _differ(first: Value, second: Value) -> bool:
    ours, theirs = one(first), one(second)
    if type(ours) is Unknown or type(theirs) is Unknown:
        return False
    return head(ours) != head(theirs) or any(map(_differ, inner(ours), inner(theirs)))
