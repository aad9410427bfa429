"""Terms: what an expression means, as far as one file can tell.

`Client().send` is `Member("send", base)`, where `base` is the index of `Call(callee)` in the
file's table, and `callee` that of `Name("Client")`. A local that is used twice is one entry, and
a loop is a cycle of indexes.
"""

from __future__ import annotations

from typing import Final

from msgspec.structs import astuple

from graphy_producers.facts.records import Record, TermId

NO_TERM: Final = 0  # every table starts with an unknown value
NOTHING: Final = 1  # and the null value, on which no member is ever used
SPREAD: Final = "*"  # the keyword of an argument whose position cannot be known


class Term(Record, frozen=True, tag=True, tag_field="_form"):
    """Each subclass is one form of term. Equal terms of a file share one index."""


def _language_tag(name: str) -> str:
    return f"+{name}"


class LanguageTerm(Term, frozen=True, tag=_language_tag):
    """The base of the forms that one language adds, and evaluates in its `Semantics.forms`.

    Define them all in one module that is cheap to import, since whoever reads a summary imports it.
    """

    def import_step(self) -> str:
        """What this adds to the description of an import that leads through its first operand.

        The digests that notes keep of definitions cover that description, so it must never change.
        """
        texts = tuple(field for field in astuple(self) if isinstance(field, str))
        return str((type(self).__name__.lower(), texts or None))


# Names


class Unknown(Term, frozen=True):
    reason: str = ""


class Name(Term, frozen=True):
    """Sought in the file's top scope, then in its star imports, then among the globals."""

    name: str


class Global(Term, frozen=True):
    """A name that the language itself supplies."""

    name: str


class Defined(Term, frozen=True):
    """A definition in this file."""

    key: str


class Import(Term, frozen=True):
    """The module that the locator found for a specifier."""

    specifier: str


class Member(Term, frozen=True):
    name: str
    base: TermId


class Star(Term, frozen=True):
    """What a star import of the module binds to the name, or else the fallback."""

    name: str
    module: TermId
    fallback: TermId


class First(Term, frozen=True):
    """A name that is sought in several places, in order."""

    places: tuple[TermId, ...]
    unread_counts: bool = False  # whether a place that has no source here ends the search


# Values


class Literal(Term, frozen=True):
    """A short word or a small integer, which may choose an overload or a key.

    Never a bool, which would share the index of 0 or 1. Other strings are kept with the sites.
    """

    value: str | int


class Builtin(Term, frozen=True):
    """An instance of a class in the prelude, with a value of each of its type arguments."""

    path: str
    arguments: tuple[TermId, ...] = ()


class Tuple(Term, frozen=True):
    items: tuple[TermId, ...] = ()


class Join(Term, frozen=True):
    """One of several values, such as a local that two branches assign."""

    arms: tuple[TermId, ...] = ()


class Element(Term, frozen=True):
    container: TermId
    position: int | None = None  # None for any


class Await(Term, frozen=True):
    awaitable: TermId


class Super(Term, frozen=True):
    receiver: TermId
    after: TermId  # the class after which the search for a member starts


class Held(Term, frozen=True):
    """A variable that has the type of its first value, and may later hold a subclass."""

    initial: TermId


class Declared(Term, frozen=True):
    """The assigned value where that says more than the declared one."""

    declared: TermId
    assigned: TermId


class Narrow(Term, frozen=True):
    """A value after a test of it. It narrows only if the test evaluates to a guard."""

    held: bool
    subject: TermId
    test: TermId


class Guard(Term, frozen=True):
    """The result of a test which proves that its subject is such a value."""

    proven: TermId


# Calls


class Call(Term, frozen=True):
    callee: TermId
    arguments: tuple[TermId, ...] = ()
    keywords: tuple[str, ...] = ()  # of the last arguments
    type_arguments: tuple[TermId, ...] = ()
    expected: TermId = NO_TERM  # what the call's context wants of it


class Chosen(Term, frozen=True):
    """The overloads that the arguments select."""

    candidates: TermId
    arguments: tuple[TermId, ...] = ()


class Expected(Term, frozen=True):
    """What the callee declares for the argument at this position."""

    position: int
    call: TermId


class CallbackParameter(Term, frozen=True):
    """A parameter of a function that is written as an argument: `x` in `map(lambda x: ...)`."""

    argument_position: int
    parameter_position: int
    call: TermId


class Supplied(Term, frozen=True):
    """An untyped parameter. A framework's rule may say what it is."""

    function: str  # its key
    parameter: str
    passed: TermId = NO_TERM  # by the calls in this file


class Provided(Term, frozen=True):
    """A name in a scope that a framework keeps, such as a template's filters."""

    scope: str
    name: str


class Passed(Term, frozen=True):
    """What a value of a function type is given at this position."""

    position: int
    function: TermId


class Returned(Term, frozen=True):
    """What a value of a function type gives."""

    function: TermId


# Types


class Apply(Term, frozen=True):
    """A subscript, or a type with its arguments."""

    base: TermId
    arguments: tuple[TermId, ...] = ()


class SelfType(Term, frozen=True):
    """The class with this key, or whichever subclass received the call."""

    key: str


class Typed(Term, frozen=True):
    """A value of the type that an annotation spells."""

    annotation: TermId


class Instance(Term, frozen=True):
    """A value of a named type, given a value of each of its type arguments."""

    type: TermId
    arguments: tuple[TermId, ...] = ()


class TypeOf(Term, frozen=True):
    value: TermId


class Both(Term, frozen=True):
    """Something that has the types of all these values."""

    values: tuple[TermId, ...] = ()


def is_value(term: int) -> bool:
    """Whether it is neither `NO_TERM` nor `NOTHING`, which are the first two of every table."""
    return term > NOTHING


def first_terms() -> list[Term]:
    """A new table, with `NO_TERM` and `NOTHING` in their places."""
    return [Unknown(), Join()]
