"""Strings, and the ways in which Go's ORMs name a table."""

from __future__ import annotations

import re

from tree_sitter import Node

from graphy_producers.go.walk import Walk
from graphy_producers.syntax import bridges
from graphy_producers.syntax.trees import first_part, parts

STRINGS = ("interpreted_string_literal", "raw_string_literal")
_BUN_TAG = re.compile(r'\bbun:"(?:[^"]*,)?table:([\w.]+)')
_PG_TAG = re.compile(r'\b(?:pg|sql):"([\w.]+)')
_NAME = re.compile(r"\s*(?:(\w+)\.)?(\w+)(?:\s+(?:as\s+)?\w+)?\s*", re.IGNORECASE)


def content(w: Walk, node: Node | None) -> str | None:
    if not node or node.type not in STRINGS:
        return None
    inner = w.text(node)[1:-1]
    return inner if node.type == "raw_string_literal" else bridges.unescaped(inner)


def from_tag(w: Walk, field: Node, struct: str) -> None:
    """bun and go-pg name the table in the tag of one field."""
    tag, name = field.child_by_field_name("tag"), field.child_by_field_name("name")
    pattern = _PG_TAG if name and w.text(name) == "tableName" else _BUN_TAG
    if tag and (found := pattern.search(content(w, tag) or "")):
        _report(w, found[1], tag, struct)


def from_method(w: Walk, body: Node, block: str) -> None:
    """GORM, XORM and Beego ask a model's `TableName` method."""
    for statement in (each for listed in parts(body) for each in parts(listed)):
        values = first_part(statement) if statement.type == "return_statement" else None
        if values and (value := first_part(values)):
            _report(w, content(w, value), value, block)


def from_call(w: Walk, argument: Node) -> None:
    """As in `db.Table("orders")`."""
    _report(w, content(w, argument), argument, w.owner)


def _report(w: Walk, text: str | None, at: Node, owner: str) -> None:
    if text and (found := _NAME.fullmatch(text)):
        bridges.table(w, found[2], at, found[1] or "", owner)
