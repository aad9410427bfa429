"""Reads an argument as it is written, so that the rule of a framework can use it.

    get(f"/orders/{id}", headers={"a": token})

has two arguments. The first is a string with the parts `"/orders/"` and `""` around a hole. The
second has the keyword `headers` and one item, whose keyword is `a`. Each also has the term that
the producer gave it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import TYPE_CHECKING, Final

from graphy_producers import facts as f
from graphy_producers.syntax.trees import first_part, parts

if TYPE_CHECKING:
    from tree_sitter import Node

    from graphy_producers.syntax.builder import Builder

# Past these limits an expression keeps only its term. It is then data, not a name or a setting.
MAX_STRING: Final = 2000  # bytes of source
MAX_ITEMS: Final = 300
MAX_DEPTH: Final = 3

_BLOCKS = ("block", "statement_block", "statement_list")
_MAX_COMMENTS = 3
_OPENING = re.compile(r"""(?P<prefix>[A-Za-z@$]*)(?P<fence>#*)(?P<quote>"{3}|'{3}|["'`])""")
# Most strings have no prefix, escape or hole, and need not be taken apart.
_PLAIN_STRING = re.compile(r"""'[^'\\\n]*'|"[^"\\\n]*\"""")
_ESCAPE = re.compile(r"""\\([\\"'`nrt\n])""")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "\n": ""}


class Role(Enum):
    """What a type of node is in an argument. Each language has a table of its own."""

    STRING = auto()
    RAW_STRING = auto()  # without escapes, though no prefix says so
    INTERPOLATION = auto()
    SUM = auto()  # a binary expression, which joins strings if its operator is `+`
    ADJACENT = auto()  # strings that are joined by standing side by side
    CONSTANT = auto()
    COLLECTION = auto()
    PAIR = auto()  # a keyword or a key and then a value; with one part, only the value
    SHORTHAND = auto()  # the `a` of `{a}`, which is both key and value
    WRAPPER = auto()  # stands for its first part, as parentheses do
    LAST = auto()  # stands for its last part, as `&mut a` does
    SPREAD = auto()


# Python 3.11 reads a module's name several times as fast as an enum's member.
_COLLECTION: Final = Role.COLLECTION
_CONSTANT: Final = Role.CONSTANT
_PAIR: Final = Role.PAIR
_SHORTHAND: Final = Role.SHORTHAND
_STRINGS: Final = (Role.STRING, Role.RAW_STRING, Role.SUM, Role.ADJACENT)


class LiteralReader:
    def __init__(
        self, builder: Builder, roles: dict[str, Role], max_depth: int = MAX_DEPTH
    ) -> None:
        self._builder = builder
        self._max_depth = max_depth
        self._roles = roles

    def read_all(self, nodes: Iterable[Node], depth: int = 0) -> tuple[f.Expression, ...]:
        return tuple([self.read(node, depth) for node in nodes if not node.is_extra])

    def read(self, node: Node, depth: int = 0, keyword: str = "") -> f.Expression:
        term = self._builder.lowered.get(node.byte_range, f.NO_TERM)
        return self.read_lowered(node, node.type, term, keyword, depth)

    def read_lowered(
        self, node: Node, kind: str, term: int, keyword: str, depth: int = 0
    ) -> f.Expression:
        """For a caller that has the node's type and its term at hand."""
        role = self._roles.get(kind)
        line, column = self._builder.position(node)
        if role is None:
            return f.Expression(term, line, column, keyword)
        if role in _STRINGS:
            return f.Expression(term, line, column, keyword, self._shape(node))
        if role is _CONSTANT:
            return f.Expression(term, line, column, keyword, constant=self._builder.brief(node))
        if role is _COLLECTION:
            is_small = depth < self._max_depth and node.named_child_count <= MAX_ITEMS
            items = self.read_all(node.named_children, depth + 1) if is_small else None
            return f.Expression(term, line, column, keyword, None, items)
        if role is _SHORTHAND:
            return f.Expression(term, line, column, self._builder.text(node))
        inner = parts(node)
        if not inner:
            return f.Expression(term, line, column, keyword)
        if role is _PAIR:
            return self.read(inner[-1], depth, self._key(inner[0]) if len(inner) > 1 else keyword)
        if role is Role.LAST:
            last = self.read(inner[-1], depth, keyword)
            return last if last.term else f.replace(last, term=term)
        return self.read(inner[0], depth, f.SPREAD if role is Role.SPREAD else keyword)

    def _key(self, node: Node) -> str:
        role = self._roles.get(node.type)
        if role is None:
            return self._builder.brief(node)
        shape = self._shape(node) if role in _STRINGS else self.read(node, self._max_depth).string
        return (shape.parts[0] if shape and not shape.holes else "") or self._builder.brief(node)

    def _shape(self, node: Node) -> f.StringShape | None:
        """None for a long string, and for a sum that has no string in it."""
        start, end = node.start_byte, node.end_byte
        if end - start > MAX_STRING:
            return None
        if _PLAIN_STRING.fullmatch(self._builder.bytewise, start, end):
            return f.StringShape((self._builder.between(start + 1, end - 1),))
        literal_parts, holes, has_text = [""], [], False
        for piece in self._pieces(node):
            if isinstance(piece, str):
                literal_parts[-1] += piece
                has_text = True
            else:
                holes.append(self._builder.lowered.get(piece.byte_range, f.NO_TERM))
                literal_parts.append("")
        return f.StringShape(tuple(literal_parts), tuple(holes)) if has_text else None

    def _pieces(self, node: Node) -> Iterator[str | Node]:
        """The literal text of an expression, and the nodes of its holes, in order."""
        role = self._roles.get(node.type)
        if role is Role.STRING or role is Role.RAW_STRING:
            yield from self._string_pieces(node, is_raw=role is Role.RAW_STRING)
        elif role is Role.ADJACENT or (role is Role.SUM and _is_addition(node)):
            for operand in parts(node):
                yield from self._pieces(operand)
        elif role is Role.WRAPPER and (inner := first_part(node)):
            yield from self._pieces(inner)
        else:
            yield node

    def _string_pieces(self, node: Node, is_raw: bool) -> Iterator[str | Node]:
        builder = self._builder
        opening = _OPENING.match(builder.text(node))
        if not opening:
            yield node
            return
        prefix = opening["prefix"].lower()
        is_raw = is_raw or "r" in prefix or "@" in prefix
        doubles_braces = "f" in prefix or "$" in prefix
        start = node.start_byte + opening.end()
        end = node.end_byte - len(opening["quote"]) - len(opening["fence"])
        if doubles_braces or opening["quote"] == "`":
            for child in node.named_children:
                if self._roles.get(child.type) is Role.INTERPOLATION:
                    yield _content(builder.between(start, child.start_byte), is_raw, doubles_braces)
                    yield _interpolated(child)
                    start = child.end_byte
        yield _content(builder.between(start, end), is_raw, doubles_braces)


def initial_value(declaration: Node) -> Node | None:
    """What a variable starts with, unless it takes only a part of that."""
    declarator = declaration.child_by_field_name("declarator") or declaration
    target = declarator.child_by_field_name("left") or declarator.child_by_field_name("name")
    if target and "pattern" in target.type:
        return None
    return _alone(
        declarator.child_by_field_name("right") or declarator.child_by_field_name("value")
    )


def returned_value(function: Node) -> Node | None:
    """Of a function whose body is one `return`."""
    statement = function.child_by_field_name("body")
    while statement and statement.type in _BLOCKS:
        inner = parts(statement) if statement.named_child_count <= _MAX_COMMENTS + 1 else []
        statement = inner[0] if len(inner) == 1 else None
    if statement and statement.type == "return_statement":
        return _alone(first_part(statement))
    return None


def _alone(value: Node | None) -> Node | None:
    """Go puts even one value in a list."""
    if value and value.type == "expression_list":
        return first_part(value) if value.named_child_count == 1 else None
    return value


def _is_addition(node: Node) -> bool:
    operator = node.child_by_field_name("operator")
    return operator is not None and operator.type == "+"


def _interpolated(interpolation: Node) -> Node:
    """The expression between the braces, which some grammars make named nodes."""
    inner = (each for each in parts(interpolation) if not each.type.endswith("_brace"))
    return next(inner, interpolation)


def _content(written: str, is_raw: bool, doubles_braces: bool) -> str:
    """An escape that only a regular expression knows, such as `\\d`, stays as it is written."""
    if doubles_braces:
        written = written.replace("{{", "{").replace("}}", "}")
    if is_raw or "\\" not in written:
        return written
    return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), written)
