"""The summary of a file: all that another file can observe, with no positions."""

from __future__ import annotations

from enum import IntEnum
from typing import Final, NamedTuple

from graphy_producers.facts.records import Record, TermId
from graphy_producers.facts.terms import NO_TERM, Term

# A lookup is keyed by scope, namespace and name. The namespace is a prefix of the name.
TOP: Final = ""  # the key of the file's own scope
TYPE_SPACE: Final = "type "
QUALIFIER_SPACE: Final = "type in "  # of what holds types: the `a` of the type `a.B`
STATIC_SPACE: Final = "static "
METHOD_SPACE: Final = "method "  # where a method and a field may share a name
CONSTRUCTORS: Final = "<constructors>"  # an entry of a class's scope, where they are overloads
# The class in a prelude that collects the arguments of a parameter for the rest.
ARRAY: Final = "Array"
# Begins the specifier of a scope that a file shares with others, and does not import.
OWN_SCOPE: Final = "<scope>"


def written_name(name: str) -> str:
    """Without its namespace."""
    name = name.removeprefix(STATIC_SPACE).removeprefix(METHOD_SPACE)
    return name.removeprefix(QUALIFIER_SPACE).removeprefix(TYPE_SPACE)


class Sort(IntEnum):
    """What a definition is to the binder. `Definition.kind` is what it is to the user."""

    FUNCTION = 0
    CLASS = 1
    VARIABLE = 2
    ALIAS = 3
    TYPE_PARAMETER = 4
    NAMESPACE = 5


class Passing(IntEnum):
    """How a parameter takes its argument. Those from `REST` on need none."""

    POSITIONAL = 0
    KEYWORD_ONLY = 1
    REST = 2
    REST_KEYWORDS = 3
    RECEIVER_ONLY = 4  # it only declares the receiver, as TypeScript's `this` does


# Python 3.11 reads a module's name several times as fast as an enum's member.
FUNCTION = Sort.FUNCTION
CLASS = Sort.CLASS
VARIABLE = Sort.VARIABLE
ALIAS = Sort.ALIAS
TYPE_PARAMETER = Sort.TYPE_PARAMETER
NAMESPACE = Sort.NAMESPACE
POSITIONAL = Passing.POSITIONAL
KEYWORD_ONLY = Passing.KEYWORD_ONLY
REST = Passing.REST
REST_KEYWORDS = Passing.REST_KEYWORDS
RECEIVER_ONLY = Passing.RECEIVER_ONLY

RECEIVER_POSITION: Final = -1  # of a parameter that is `RECEIVER_ONLY`

# The bits of `Definition.flags`. They are plain integers, as arithmetic on an IntFlag is slow.
RECEIVES: Final = 1  # when bound to a receiver, its first parameter takes that receiver
RECEIVES_CLASS: Final = 1 << 1  # and a class as receiver binds it too
PROPERTY: Final = 1 << 2
ANNOTATED: Final = 1 << 3  # its type is declared, not inferred
FIELD: Final = 1 << 4  # set on instances, not in the class body
CAPTURES: Final = 1 << 5  # may mention the type parameters of what encloses it
CONSTRUCTOR: Final = 1 << 6
STRUCTURAL: Final = 1 << 7  # any object with the right members has this type: an interface
IS_GUARD: Final = 1 << 8  # a function whose result says what its first argument is
CONSTANT: Final = 1 << 9  # a variable or a member that is the only name of the function in it
INFERRED: Final = 1 << 12  # a type parameter that a pattern solves, and no call
# One of several blocks that feed a type's scope. Its value, if any, is the type that it extends.
IS_PART: Final = 1 << 13
PRIVATE: Final = 1 << 14  # no other file can use it
STATIC: Final = 1 << 15
GENERATED: Final = 1 << 16  # the compiler writes it, so it is no node
ABSTRACT: Final = 1 << 17
GIVES_VALUE: Final = 1 << 18  # a lambda that cannot stand for a function without a result
FINAL: Final = 1 << 19  # a class that nothing can derive from
OVERLOADED: Final = 1 << 20  # its scope has other functions of its name
IS_TEST: Final = 1 << 21  # it is a test, or serves only tests, in a file that is not one
FIRST_OWN_FLAG: Final = 1 << 24  # this and those above are each language's to define


class Parameter(Record, frozen=True):
    name: str
    passing: Passing
    value: TermId  # a value of its declared type
    is_optional: bool = False


class Signature(Record, frozen=True):
    parameters: tuple[Parameter, ...]
    result: TermId
    type_parameters: tuple[TermId, ...] = ()


class Definition(Record, frozen=True):
    sort: Sort
    kind: str  # the node's kind; empty for what is not a node, such as a lambda
    name: str
    path: str  # the id's dotted path below the module; those that share kind and path are one node
    parent: str  # the enclosing definition's key
    flags: int = 0
    value: TermId = NO_TERM  # what a variable holds, an alias means, or bounds a type parameter
    bases: tuple[TermId, ...] = ()  # of a type parameter: its default
    decorators: tuple[TermId, ...] = ()
    type_parameters: tuple[TermId, ...] = ()
    signatures: tuple[Signature, ...] = ()


class WarningCall(Record, frozen=True):
    """A call that may warn whoever runs the code around it."""

    callee: TermId
    category: TermId
    says_deprecated: bool  # in its message


class Deprecation(Record, frozen=True):
    """Signs that a definition is deprecated. Unless it is stated, the binder judges them."""

    is_stated: bool = False
    warnings: tuple[WarningCall, ...] = ()
    overloads: tuple[tuple[TermId, ...], ...] = ()  # the decorators of each
    implementation: tuple[TermId, ...] = ()  # the decorators of what is behind the overloads


NO_DEPRECATION: Final = Deprecation()


class Summary(NamedTuple):
    terms: list[Term]
    definitions: dict[str, Definition]  # by key
    scopes: dict[str, dict[str, TermId]]  # by the scope's key, then by name
    stars: tuple[TermId, ...]  # the modules whose exports the top scope takes in, strongest first
    deprecations: dict[str, Deprecation] = {}  # noqa: RUF012 (by key, the file's own at `TOP`)
