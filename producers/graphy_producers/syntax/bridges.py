"""Where code may reach a database: what any language's producer reports about strings.

A producer only passes on what it sees, and a cheap test drops nearly all of it. Whether a string really is SQL, and
which table it names, is decided at binding, and only in a repo that has a schema.

    "SELECT * FROM orders"                 string(builder, "SELECT * FROM orders", node)
    "DELETE FROM orders WHERE id = " + id  string(builder, f"DELETE FROM orders WHERE id = {HOLE}", whole_sum)
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from graphy_producers import facts as f

if TYPE_CHECKING:
    from tree_sitter import Node

    from graphy_producers.syntax.builder import Builder

HOLE: Final = "\0"  # stands for an interpolated or concatenated value. No source text holds it.


_MAX_QUERY = 50_000
_LOOK_BACK = 80
VERBS: Final = "select|insert|update|delete|with|replace|merge|truncate|alter|drop|create|call|copy|lock|refresh|explain|begin"
_OPENING = re.compile(
    rf"(?:[\s(\0]|--[^\n]*+|/\*.*?\*/)*+(?:{VERBS})[\s;(*\0]", re.IGNORECASE | re.DOTALL
)
# What stands before a string that is only shown to someone.
_SHOWN = re.compile(
    rb"(?:\b(?:_*log(?:ger|ging)?|console|warnings|slog)(?:\(\))?\.\w+|\b(?:e?print(?:ln|f)?|writeline|errorf|fatalf)!?"
    rb"|\b(?:trace|debug|info|warn|error|panic)!|(?:error|exception|warning)|\berrors\.new|\b(?:it|test|describe))\(\s*\Z",
    re.IGNORECASE,
)
# As JDBC and ODBC call a routine.
_ESCAPED_CALL = re.compile(
    r"\{\s*+(?:\?\s*+=\s*+)?call\s++([^\s(}]++)\s*+(\(.*\))?\s*+}", re.IGNORECASE | re.DOTALL
)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPED = {"n": "\n", "r": "\n", "t": "\t", "\n": ""}


def may_be_sql(content: str) -> bool:
    """The cheap test. It looks only at the start, so a producer may ask it of the first piece of a long sum."""
    return _OPENING.match(content, 0, 2000) is not None


def unescaped(written: str) -> str:
    """The content of a string with C-like escapes, near enough for SQL. Raw strings need no such step."""
    return (
        _ESCAPE.sub(lambda match: _ESCAPED.get(match[1], match[1]), written)
        if "\\" in written
        else written
    )


def string(
    builder: Builder, content: str, at: Node, holes: Sequence[int] = (), owner: str | None = None
) -> None:
    """Reports a string that is a value: not a comment or a docstring. A log's or an error's message is dropped here.

    `content` has no quotes and no escapes. A concatenation is reported once, as a whole, and not piece by piece.
    HOLE marks each operand or interpolation that is not a literal. Placeholders (`?`, `$1`, `:id`, `@id`, `%s`, `{}`,
    `#{id}`) stay as they are. `at` is the whole expression. `holes` may give each hole's term, in order, so that a
    constant which holds a table's name is seen through. The use belongs to `owner`, by default `builder.owner`.
    """
    if content[:1] == "{" and (escaped := _ESCAPED_CALL.fullmatch(content)):
        content = f"CALL {escaped[1]}{escaped[2] or '()'}"
    if len(content) <= _MAX_QUERY and may_be_sql(content):
        start = at.start_byte
        if not _SHOWN.search(builder.source, max(0, start - _LOOK_BACK), start):
            owner = builder.owner if owner is None else owner
            source = builder.text(at)[: 2 * _MAX_QUERY]
            line, column = builder.position(at)
            query = f.Bridge(owner, f.BridgeKind.QUERY, content, tuple(holes), source, line, column)
            builder.bridges.append(query)
