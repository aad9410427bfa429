"""What a producer says about one file, in the same shape for every language.

The summary is all that another file can observe and holds no positions. Sites and spans hold the
positions, so moving a line changes nothing that another file has read.
"""

from __future__ import annotations

import marshal
import zlib
from typing import Any, Final, NamedTuple, TypeAlias

# A term is `(form, payload, *operands)`. Operands index the file's term table, so a local that is
# used twice is one entry, and a loop is a cycle. The payload is plain data.
Term: TypeAlias = tuple[Any, ...]

UNKNOWN: Final = 0  # reason
NAME: Final = 1  # name: in the file's top scope, else in its star imports, else a global
GLOBAL: Final = 2  # name: one that the language itself supplies
DEFINED: Final = 3  # key of a definition in this file
IMPORT: Final = 4  # specifier: the module that the locator found for it
MEMBER: Final = 5  # name; base
CALL: Final = 6  # keywords of the last arguments; callee, *arguments
APPLY: Final = 7  # None; base, *arguments: a subscript or a type application
SELF: Final = 8  # key of a class: that class, or whichever subclass received the call
SUPER: Final = 9  # None; receiver, the class after which the search starts
ELEMENT: Final = 10  # position, or None for any; container
AWAIT: Final = 11  # None; awaitable
JOIN: Final = 12  # None; *arms: a local slot, or one of several values
TYPED: Final = 13  # None; type: a value of that type
NARROW: Final = (
    14  # whether the test held; value, test: it narrows only if the test evaluates to a guard
)
DECLARED: Final = 15  # None; declared, assigned: the assigned value where it says more
BUILTIN: Final = 16  # path of a prelude class; *its type arguments, as values
TUPLE: Final = 17  # None; *items
LITERAL: Final = 18  # a string or an integer
ARGUMENT: Final = 19  # (argument's position, parameter's position); call: a callback's parameter
STAR: Final = 20  # name; module, fallback: what a star import binds, else the fallback
GUARD: Final = 21  # None; value: the result of a test which proves that its subject is such a value
SPECIAL: Final = 22  # (operation, data); *operands: evaluated by the language's rules
FIRST: Final = 23  # whether an unread place counts; *places where a name is sought, in order: the first that has it
CHOSEN: Final = (
    24  # keywords, as of a call; candidates, *arguments: the overloads that the arguments select
)
HELD: Final = 25  # None; value: a variable whose type is that of this value, and which may later hold a subclass
INSTANCE: Final = 26  # None; type, *its type arguments, as values: a value of that type
TYPE_OF: Final = 27  # None; value: its type
EXPECTED: Final = 28  # argument's position; call: what the callee declares there
PASSED: Final = (
    29  # parameter's position; a value of a function type: what such a function is given there
)
RETURNED: Final = 30  # None; a value of a function type: what such a function gives
BOTH: Final = 31  # None; *values: something that is of all their types

NO_TERM: Final = 0  # every table starts with an unknown value
NOTHING: Final = 1  # and the null value, on which no member is ever used
SPREAD: Final = "*"  # the keyword of an argument whose position cannot be known
# The keywords of operands that follow a call's arguments and are none.
TYPE_ARGUMENT: Final = "<>"
EXPECTED_RESULT: Final = "->"  # what the call's context wants of it

# A lookup is keyed by scope, namespace and name. The namespace is a prefix of the name.
TOP: Final = ""  # the key of the file's own scope
TYPE_SPACE: Final = "type "
QUALIFIER_SPACE: Final = "type in "  # of what holds types: the `a` of the type `a.B`
STATIC_SPACE: Final = "static "
METHOD_SPACE: Final = "method "  # where a method and a field may share a name
CONSTRUCTORS: Final = "<constructors>"  # an entry of a class's scope, where they are overloads
ARRAY: Final = (
    "Array"  # the class in a prelude that collects the arguments of a parameter for the rest
)
OWN_SCOPE: Final = (
    "<scope>"  # begins the specifier of a scope that a file shares with others, and does not import
)

# What a definition is to the binder. `Definition.kind` is what it is to the user.
FUNCTION: Final = 0
CLASS: Final = 1
VARIABLE: Final = 2
ALIAS: Final = 3
TYPE_PARAMETER: Final = 4
NAMESPACE: Final = 5

# Definition flags.
RECEIVES: Final = 1  # when bound to a receiver, its first parameter takes that receiver
RECEIVES_CLASS: Final = 2  # and a class as receiver binds it too
PROPERTY: Final = 4
ANNOTATED: Final = 8  # its type is declared, not inferred
FIELD: Final = 16  # set on instances, not in the class body
CAPTURES: Final = 32  # may mention the type parameters of what encloses it
CONSTRUCTOR: Final = 64
STRUCTURAL: Final = (
    128  # a type that any object with the right members has: an interface, a protocol
)
IS_GUARD: Final = 256  # a function whose result says what its first argument is
CONSTANT: Final = (
    512  # a variable or a declared member that is the only name which a function in it has
)
INFERRED: Final = 4096  # a type parameter that a pattern solves, and no call
# One of several blocks that feed a type's scope. Its value, if it has one, is the type that it extends.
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

# Site flags.
IMPLICIT: Final = 1
QUALIFIER: Final = 2  # the `a` of `a.b`: a module here is only a way to spell `b`
TYPE_ONLY: Final = 4
LAZY: Final = 8
REEXPORT: Final = 16
EVERY_EXPORT: Final = 32  # a star import
OPTIONAL: Final = 64  # may well denote nothing, and is then no use at all
WRITE: Final = 128

# How a parameter takes its argument.
POSITIONAL: Final = 0
KEYWORD_ONLY: Final = 1
REST: Final = 2
REST_KEYWORDS: Final = 3
RECEIVER_ONLY: Final = 4  # it takes no argument, and declares the receiver
RECEIVER_POSITION: Final = -1  # of such a parameter

Parameter: TypeAlias = tuple[
    str, int, int, bool
]  # name, how it is passed, its declared value, whether optional
Signature: TypeAlias = tuple[
    tuple[Parameter, ...], int, tuple[int, ...]
]  # parameters, result, type parameters
# owner's key, edge type, term, name, text as written, line, column, flags, the name that an import binds
Site: TypeAlias = tuple[str, str, int, str, str, int, int, int, str]
Span: TypeAlias = tuple[str, int, int, str, str]  # key, line of the name, last line, signature, doc


class Definition(NamedTuple):
    sort: int
    kind: str  # the node's kind; empty for what is not a node, such as a lambda
    name: str
    path: str  # the id's dotted path below the module; definitions that share kind and path are one node
    parent: str  # the enclosing definition's key
    flags: int = 0
    value: int = NO_TERM  # what a variable holds, an alias means, or a type parameter is bounded by
    bases: tuple[int, ...] = ()  # of a type parameter: its default
    decorators: tuple[int, ...] = ()
    type_parameters: tuple[int, ...] = ()
    signatures: tuple[Signature, ...] = ()


class Summary(NamedTuple):
    terms: list[Term]
    definitions: dict[str, Definition]
    scopes: dict[str, dict[str, int]]  # scope's key -> name -> term
    stars: tuple[int, ...]  # the modules whose exports the top scope takes in, strongest first


class Facts(NamedTuple):
    summary: Summary
    sites: list[Site]
    spans: list[Span]  # one for each node, the module first
    imports: tuple[str, ...]  # every specifier that the locator must find
    problem: str  # why the file was read only in part
    declares: tuple[
        str, ...
    ] = ()  # what its locator must know of it, such as its package and the names that it adds


class Unreadable(Exception):
    """The file gives no facts at all. The message says why."""


def written_name(name: str) -> str:
    """Without its namespace."""
    name = name.removeprefix(STATIC_SPACE).removeprefix(METHOD_SPACE)
    return name.removeprefix(QUALIFIER_SPACE).removeprefix(TYPE_SPACE)


def encode(facts: Facts) -> tuple[bytes, bytes]:
    """The summary and the rest, apart, because other files load only the first."""
    terms, definitions, scopes, stars = facts.summary
    plain = {key: tuple(definition) for key, definition in definitions.items()}
    return _pack((terms, plain, scopes, stars)), _pack((facts.sites, facts.spans))


def decode_summary(blob: bytes) -> Summary:
    terms, plain, scopes, stars = marshal.loads(zlib.decompress(blob))
    return Summary(
        terms, {key: Definition._make(fields) for key, fields in plain.items()}, scopes, stars
    )


def decode_positions(blob: bytes) -> tuple[list[Site], list[Span]]:
    sites, spans = marshal.loads(zlib.decompress(blob))
    return sites, spans


def _pack(data: Any) -> bytes:
    return zlib.compress(marshal.dumps(data), 1)
