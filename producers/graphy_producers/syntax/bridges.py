"""How any language's producer reports a string that may be SQL.

    "SELECT * FROM orders"             string(builder, "SELECT * FROM orders", node)
    "DELETE FROM t WHERE id = " + id   string(builder, f"DELETE FROM t WHERE id = {HOLE}", the_sum)

A producer only passes on what it sees, and a cheap test drops nearly all of it. Whether a string
really is SQL, and which table it names, is decided at binding, and only in a repo with a schema.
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
VERBS: Final = (
    "select|insert|update|delete|with|replace|merge|truncate"
    "|alter|drop|create|call|copy|lock|refresh|explain|begin"
)

_MAX_QUERY = 50_000
_MAX_OPENING = 2000  # how far into a string its verb may be
_LOOK_BACK = 80
# Spaces, brackets, holes and comments, and then a verb.
_OPENING = re.compile(
    rf"(?:[\s(\0]|--[^\n]*+|/\*.*?\*/)*+(?:{VERBS})[\s;(*\0]", re.IGNORECASE | re.DOTALL
)
# What stands before a string that is only shown to someone.
_SHOWN = re.compile(
    rb"""(?:
        \b(?:_*log(?:ger|ging)?|console|warnings|slog)(?:\(\))?\.\w+  # a logger's method
      | \b(?:e?print(?:ln|f)?|writeline|errorf|fatalf)!?
      | \b(?:trace|debug|info|warn|error|panic)!                      # Rust's macros
      | (?:error|exception|warning) | \berrors\.new
      | \b(?:it|test|describe)                                        # a test's title
    )\(\s*\Z""",
    re.IGNORECASE | re.VERBOSE,
)
# As JDBC and ODBC call a routine.
_ESCAPED_CALL = re.compile(
    r"\{\s*+(?:\?\s*+=\s*+)?call\s++([^\s(}]++)\s*+(\(.*\))?\s*+}", re.IGNORECASE | re.DOTALL
)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPED = {"n": "\n", "r": "\n", "t": "\t", "\n": ""}


def may_be_sql(content: str) -> bool:
    """The cheap test. It looks only at the start, so the first piece of a long sum will do."""
    return _OPENING.match(content, 0, _MAX_OPENING) is not None


def unescaped(written: str) -> str:
    """The content of a string with C-like escapes, near enough for SQL."""
    if "\\" not in written:
        return written
    return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), written)


def string(
    builder: Builder, content: str, at: Node, holes: Sequence[int] = (), owner: str | None = None
) -> None:
    """Reports a string that is a value, not a comment or a docstring. A message is dropped here.

    - `content` has no quotes and no escapes, and `HOLE` for each piece that is not a literal.
      Placeholders (`?`, `$1`, `:id`, `@id`, `%s`, `{}`, `#{id}`) stay as they are.
    - `at` is the whole expression. A concatenation is reported once, not piece by piece.
    - `holes` may give each hole's term, so that a constant with a table's name is seen through.
    - The use belongs to `owner`, by default `builder.owner`.
    """
    if content[:1] == "{" and (call := _ESCAPED_CALL.fullmatch(content)):
        routine, arguments = call.groups(default="()")
        content = f"CALL {routine}{arguments}"
    if len(content) > _MAX_QUERY or not may_be_sql(content):
        return
    if _SHOWN.search(builder.source, max(0, at.start_byte - _LOOK_BACK), at.start_byte):
        return
    owner = builder.owner if owner is None else owner
    source = builder.text(at)[: 2 * _MAX_QUERY]
    line, column = builder.position(at)
    query = f.Bridge(owner, f.BridgeKind.QUERY, content, tuple(holes), source, line, column)
    builder.bridges.append(query)
