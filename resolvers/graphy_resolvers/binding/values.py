"""What a term evaluates to. A value is a tuple of atoms: one for each thing that it may be.

The value of `Cart() if fresh else load()` is `(Instance(Cart), Unknown(...))`, where nothing is
known of `load`. That of `None` is empty, since no member is ever used on it.
"""

from __future__ import annotations

from collections.abc import Iterable
from enum import IntEnum
from typing import TYPE_CHECKING, Final, NamedTuple, TypeAlias

from graphy_producers.facts import OVERLOADED
from graphy_resolvers.binding.reasons import UNKNOWN_VALUE, Reason

if TYPE_CHECKING:
    from graphy_resolvers.binding.world import Def

MAX_ARMS: Final = 24
MAX_NESTING: Final = 5


class Mode(IntEnum):
    """How much is known about an object's class."""

    OPEN = 0  # this class or a subclass
    EXACT = 1  # this very class
    RECEIVER = 2  # the class of whatever received the call: `self`


# Python 3.11 reads a module's name several times as fast as an enum's member.
OPEN: Final = Mode.OPEN
EXACT: Final = Mode.EXACT
RECEIVER: Final = Mode.RECEIVER

# Named tuples compare by content alone, so atoms with like fields end in a tag of their own.


class Unknown(NamedTuple):
    reason: Reason
    tag: int = 0
    literal: str | None = None  # what was looked for in vain


class External(NamedTuple):
    """Something that has a name but no source here, such as `subprocess.run`."""

    literal: str
    reason: Reason
    is_instance: bool = False
    is_opaque: bool = False  # even the names of its members would be guesses


class ModuleValue(NamedTuple):
    key: str
    tag: int = 1


class Class(NamedTuple):
    definition: Def
    bindings: Bindings = ()
    mode: Mode = EXACT
    tag: int = 2


class Instance(NamedTuple):
    definition: Def
    bindings: Bindings = ()
    mode: Mode = OPEN
    tag: int = 3


class Function(NamedTuple):
    definition: Def
    receiver: Atom | None = None
    bindings: Bindings = ()
    tag: int = 4


class Variable(NamedTuple):
    """A name that is itself a node or an alias. What it holds is evaluated only when needed."""

    definition: Def
    receiver: Atom | None = None
    bindings: Bindings = ()
    tag: int = 5


class Parameter(NamedTuple):
    """A value of a type parameter's type or, with `is_class`, that type's class."""

    definition: Def
    is_class: bool = False
    tag: int = 6


class Super(NamedTuple):
    after: Def
    receiver: Atom
    tag: int = 7


class Literal(NamedTuple):
    value: str | int
    tag: int = 8


class Composite(NamedTuple):
    """A value made of others. Its `shape` is one of the names below, or one of a language's."""

    shape: str
    parts: tuple[Value, ...]


TYPE: Final = "type"  # a type, whose values are the one part
TUPLE: Final = "tuple"
CALLABLE: Final = "callable"  # the result, then the parameters
BOTH: Final = "both"  # all of the parts at once
GUARD: Final = "guard"
SPLIT: Final = "split"  # the result of a test: what its subject is if it held, and if it failed
DEFERRED: Final = "deferred"  # a type that the language's rules compute once its parts are known
EACH: Final = "each"  # a site that uses every one of the parts
# A library's container, such as a query: the library's own object, its items, and whatever else
# a rule knows of it. Any instances among that are of the repo's classes, and add their members.
HOLDING: Final = "holding"
STANDS_IN: Final = "stands in"  # what a use names, and what a rule says that reading it gives

Atom: TypeAlias = (
    Unknown
    | External
    | ModuleValue
    | Class
    | Instance
    | Function
    | Variable
    | Parameter
    | Super
    | Literal
    | Composite
)
Value: TypeAlias = tuple[Atom, ...]
Bindings: TypeAlias = tuple[tuple["Def", Value], ...]  # type parameter -> its argument, as a value

_FLAT: Final = frozenset({Unknown, External, ModuleValue, Parameter, Super, Literal})

NOTHING: Final[Value] = ()
UNKNOWN: Final[Value] = (Unknown(UNKNOWN_VALUE),)


def union(values: Iterable[Value]) -> Value:
    atoms: list[Atom] = []
    for value in values:
        atoms += value
    return distinct(atoms)


def distinct(atoms: list[Atom]) -> Value:
    """Without repeats. A value with too many arms is unknown."""
    if len(atoms) < 2:
        return tuple(atoms)
    unique = tuple(dict.fromkeys(atoms))
    if len(unique) <= MAX_ARMS:
        return unique
    overloads = sum(
        type(atom) is Function and bool(atom.definition.fact.flags & OVERLOADED) for atom in unique
    )
    if len(unique) - overloads <= MAX_ARMS:  # they are one name, and a call will choose among them
        return unique
    # A long list of literals must not cost the other arms.
    unique = tuple([atom for atom in unique if type(atom) is not Literal]) + UNKNOWN
    return unique if len(unique) <= MAX_ARMS else UNKNOWN


def is_known(value: Value) -> bool:
    return any(type(atom) is not Unknown for atom in value)


def type_of(value: Value) -> Value:
    return (Composite(TYPE, (value,)),)


def holding(container: Value, items: Value, extensions: Value = NOTHING) -> Value:
    return (Composite(HOLDING, (container, items, extensions)),)


def standing_for(named: Value, value: Value) -> Value:
    """`order.buyer_id` is a use of the field `buyer`, though it does not give a buyer."""
    return (Composite(STANDS_IN, (named, value)),)


def trimmed(value: Value, depth: int = MAX_NESTING) -> Value:
    """Caps how deep a value nests, so that a type which keeps wrapping itself stays finite."""
    if depth == 0:
        return UNKNOWN
    atoms: list[Atom] = []
    for atom in value:
        if type(atom) in _FLAT or (type(atom) is Instance and not atom.bindings):
            pass  # nearly all are so
        elif isinstance(atom, Composite):
            atom = Composite(atom.shape, tuple([trimmed(part, depth - 1) for part in atom.parts]))
        elif isinstance(atom, (Class, Instance, Function, Variable)):
            if atom.bindings:
                bindings = [(name, trimmed(given, depth - 1)) for name, given in atom.bindings]
                atom = atom._replace(bindings=tuple(bindings))
            if isinstance(atom, (Function, Variable)) and atom.receiver:
                (receiver,) = trimmed((atom.receiver,), depth - 1)
                atom = atom._replace(receiver=receiver)
        atoms.append(atom)
    return tuple(atoms)
