"""What is only a matter of spelling in Python."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from graphy_producers.python.produce import lower
from graphy_producers.syntax.directives import Comment, Directive, matching
from graphy_producers.syntax.shapes import FileShape, Style, shapes_of, unquoted

_PLAIN_DECORATOR = re.compile(
    rb"@(?:\w+\.)*(?:\w*property|staticmethod|classmethod|abstractmethod|setter|overr?\w+)\s*"
)
# These only mark or wrap. Any other may register what it decorates.
_WRAPPING_DECORATOR = re.compile(
    rb"@(?:pytest\.|(?:\w+\.)*(?:dataclass|final|unique|total_ordering|runtime_checkable|wraps"
    rb"|cache|lru_cache|\w*contextmanager|deprecated|deleter|fixture|patch|skip\w*)\b)"
)
_FILE_DIRECTIVE = re.compile(
    r"\A#!/.*|^# /// script\s(?:#.*\n)*?# ///|^# *(?:cython|distutils):.*", re.MULTILINE
)


def _literal(node: Node, text: str) -> str | None:
    if node.type in ("integer", "float"):
        return text.lower().replace("_", "")
    if node.type == "string_start":
        return "".join(sorted(text.rstrip("'\"").lower().replace("u", "")))
    if node.type == "string_end":
        return '"'
    return unquoted((node.text or b"").decode()) if node.type == "string_content" else None


def _is_inert(node: Node, text: str) -> bool:
    return node.type == "line_continuation" or _is_unread_docstring(node)


def _is_unread_docstring(node: Node) -> bool:
    """A doctest runs, and the decorators of command lines and web APIs read their docstrings."""
    string: Node | None = node
    if node.type == "expression_statement" and node.child_count == 1:
        string = node.named_child(0)
    if not string or string.type != "string":
        return False
    block = node.parent
    if not block or block.type not in ("block", "module") or b">>>" in (string.text or b""):
        return False
    if any(child.type == "interpolation" for child in string.children):
        return False
    outer = block.parent and block.parent.parent
    decorators = [child for child in outer.children if child.type == "decorator"] if outer else []
    return all(_PLAIN_DECORATOR.fullmatch(decorator.text or b"") for decorator in decorators)


def _registers(definition: Node) -> bool:
    decorators = [child.text or b"" for child in definition.children if child.type == "decorator"]
    return not all(
        _PLAIN_DECORATOR.fullmatch(text) or _WRAPPING_DECORATOR.match(text) for text in decorators
    )


def _has_position(variable: Node) -> bool:
    """It takes a base or a decorator to make fields of a class's variables."""
    holder = variable.parent
    while holder and holder.type != "class_definition":
        holder = holder.parent
    if not holder or not holder.parent:
        return False
    has_bases = holder.child_by_field_name("superclasses") is not None
    return has_bases or holder.parent.type == "decorated_definition"


def _directives(comment: Comment) -> Iterator[Directive]:
    return matching(_FILE_DIRECTIVE, comment, is_for_file=True)


STYLE = Style(
    transparent=frozenset(
        {"parenthesized_expression", "expression_statement", "decorated_definition"}
    ),
    synonyms={"expression_list": "tuple", "pattern_list": "tuple", "tuple_pattern": "tuple"},
    wrappers=frozenset({"decorated_definition", "expression_statement"}),
    imports=frozenset({"import_statement", "import_from_statement"}),
    literal=_literal,
    is_inert=_is_inert,
    directives=_directives,
    calls=frozenset({"call"}),
    runs_in_order=True,
    runs_heads=True,
    registers=_registers,
    has_position=_has_position,
)


def shapes(data: bytes, path: str) -> FileShape:
    return shapes_of(*lower(data, path), STYLE)
