"""The facts that have a position: each use of a name, and where each definition is.

They are apart from the summary, so moving a line or editing a string changes nothing that
another file has read.
"""

from __future__ import annotations

from enum import IntEnum, StrEnum
from typing import Final

from msgspec import Struct

from graphy_producers.edges import EdgeType
from graphy_producers.facts.records import Record, TermId

# The bits of `Site.flags`. They are plain integers, as arithmetic on an IntFlag is slow.
IMPLICIT: Final = 1  # the language makes this call without it being written
QUALIFIER: Final = 1 << 1  # the `a` of `a.b`: a module here is only a way to spell `b`
TYPE_ONLY: Final = 1 << 2
LAZY: Final = 1 << 3
REEXPORT: Final = 1 << 4
EVERY_EXPORT: Final = 1 << 5  # a star import
OPTIONAL: Final = 1 << 6  # may well denote nothing, and is then no use at all
WRITE: Final = 1 << 7
LISTS_ARGUMENTS: Final = 1 << 8  # `arguments` has all that it passes, as is not so of `<Cart />`


class StringShape(Record, frozen=True):
    """`f"/orders/{id}/pay"` has the parts `("/orders/", "/pay")` around one hole, `id`."""

    parts: tuple[str, ...]  # always one more than the holes
    holes: tuple[TermId, ...] = ()


class Form(IntEnum):
    """How an expression is put together, where a rule can follow it further."""

    OTHER = 0
    NAME = 1  # `url` or `self.url`
    CALL = 2  # its position is that of the call's site
    SUM = 3  # operands that `+`, `|`, `&` or `~` combines, of which none is a string literal
    EITHER = 4  # one of its operands
    PERCENT = 5  # the first operand, with the second in place of its `%s`
    BRACES = 6  # the first operand, with the others in place of its `{}`
    FUNCTION = 7  # its position is that of its `Body`


NAME: Final = Form.NAME
CALL: Final = Form.CALL
SUM: Final = Form.SUM
EITHER: Final = Form.EITHER
PERCENT: Final = Form.PERCENT
BRACES: Final = Form.BRACES


class Expression(Record, frozen=True, omit_defaults=True):
    """An argument or an initial value as it is written, for the rules of frameworks to read."""

    term: TermId
    line: int
    column: int
    keyword: str = ""  # an argument's name or an entry's key; `SPREAD` for `*rest` and the like
    string: StringShape | None = None
    items: tuple[Expression, ...] | None = None  # of a list, a tuple, a map or an object
    constant: str = ""  # a number, a truth value or null, as written
    form: Form = Form.OTHER
    name: str = ""  # of the form `NAME`
    operands: tuple[Expression, ...] = ()  # of its form or its string's holes; a member's base

    @property
    def text(self) -> str | None:
        """The content of a string that has no holes."""
        return self.string.parts[0] if self.string and not self.string.holes else None


class Site(Struct, array_like=True, gc=False):
    """One use of a name. A producer may amend it until the file ends."""

    owner: str  # the key of the definition that it is written in
    edge_type: EdgeType
    term: TermId
    name: str
    text: str  # the expression that ends with the name
    line: int
    column: int  # counts characters, from 1
    flags: int = 0
    alias: str = ""  # the name that an import binds
    arguments: tuple[Expression, ...] = ()  # of a call, a decorator or an annotation
    callee: Expression | None = None  # where it is more than a name, and the file has `bodies`


class Span(Struct, array_like=True, gc=False):
    """Where a definition that is a node stands."""

    key: str
    line: int  # of its name
    end_line: int
    signature: str
    doc: str
    value: Expression | None = None  # what a variable starts with, or a getter returns
    checksum: int = 0  # of a function's text


class Header(Record, frozen=True):
    """More of how a definition is written, kept only where a framework's rule may want it."""

    line: int  # of its name
    column: int
    parameters: tuple[Expression, ...] = ()  # each has its name as its keyword
    arguments: tuple[Expression, ...] = ()  # a class's keywords, or a field's tag


class Effect(IntEnum):
    """What an assignment does with its value."""

    SET = 0
    ADD = 1  # `x += value`
    ENTER = 2  # `x["key"] = value`, where the value has that keyword
    ITERATE = 3  # `for x in value`
    RETURN = 4
    UNPACK = 5  # `{key: x} = value`, where the value has that keyword


class Assignment(Record, frozen=True):
    """In Python, what a variable that is a node starts with is not one. Its span has that."""

    scope: str  # the key of the function, class or file whose code it is, or a body's `scope`
    target: str  # as written: `url`, or `self.url`
    effect: Effect
    value: Expression
    end_line: int
    end_column: int = 0


class Body(Record, frozen=True):
    """Of a function or a lambda."""

    key: str  # empty unless it is a node
    outer: str  # the `scope` of the body around it, or the file's
    line: int
    column: int
    end_line: int
    end_column: int
    parameters: tuple[str, ...]  # one that is unpacked is `{url,method}`
    checksum: int  # of its text

    @property
    def scope(self) -> str:
        return f"{self.line}:{self.column}"

    def holds(self, line: int, column: int) -> bool:
        return (self.line, self.column) <= (line, column) < (self.end_line, self.end_column)


class Branch(Record, frozen=True):
    """Lines that run only under a condition."""

    line: int
    end_line: int


class BridgeKind(StrEnum):
    QUERY = "query"
    TABLE = "table"
    ROUTINE = "routine"
    COLUMN = "column"  # as `orders.total`
    COLUMNS = "columns"  # PostgREST's list, in which `items(*)` names a related table


class Bridge(Record, frozen=True):
    """A string that may reach another language's definitions, as a query does a table."""

    owner: str
    kind: BridgeKind
    content: str  # without quotes and escapes, and with a mark for each hole
    holes: tuple[TermId, ...]
    source: str  # as written, so that a name's position can be found again
    line: int
    column: int
    schema: str = ""  # of a table or a routine, where the code names it apart


class Positions(Record, frozen=True):
    sites: list[Site]
    spans: list[Span]  # one for each node, the module first
    bridges: list[Bridge] = []  # noqa: RUF012 (msgspec copies an empty default)
    headers: dict[str, Header] = {}  # noqa: RUF012
    assignments: list[Assignment] = []  # noqa: RUF012
    branches: list[Branch] = []  # noqa: RUF012
    outline: int = 0
    """A checksum of the text outside the bodies of functions. Zero if the producer makes none."""
    bodies: list[Body] | None = None
    """In the order in which they begin. None where scopes go by keys, as Python's do."""
