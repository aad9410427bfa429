"""Reads Python's arguments and assigned values so that a framework's rule can follow them.

    url = BASE + "/orders/%d" % number
    client.get(url)

The argument is the name `url`, and an assignment gives that name a sum of two operands.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from graphy_producers import facts as f
from graphy_producers.python.roles import ROLES
from graphy_producers.syntax.literals import LiteralReader
from graphy_producers.syntax.trees import parts

if TYPE_CHECKING:
    from tree_sitter import Node

    from graphy_producers.syntax.builder import Builder

_MAX_DEPTH: Final = 6  # Django's settings name code four collections deep
_MAX_OPERANDS: Final = 50


class PythonReader(LiteralReader):
    def __init__(self, builder: Builder) -> None:
        super().__init__(builder, ROLES, _MAX_DEPTH)

    def read_lowered(
        self, node: Node, kind: str, term: int, keyword: str, depth: int = 0
    ) -> f.Expression:
        builder = self._builder
        if kind in ("identifier", "attribute"):
            line, column = builder.position(node)
            name = builder.brief(node)
            return f.Expression(term, line, column, keyword, None, None, "", f.NAME, name)
        if kind == "call":
            return self._call(node, term, keyword, depth)
        plain = super().read_lowered(node, kind, term, keyword, depth)
        if plain.string:
            if not plain.string.holes:
                return plain
            holes = [piece for piece in self._pieces(node) if not isinstance(piece, str)]
            return f.replace(plain, operands=self._read_operands(holes, depth))
        if kind == "binary_operator":
            return self._operation(node, plain, depth)
        if kind == "unary_operator" and builder.source[node.start_byte] == ord("~"):
            return f.replace(plain, form=f.SUM, operands=self._read_operands(parts(node), depth))
        if kind in ("conditional_expression", "boolean_operator"):
            # The test of `a if test else b` stands between the two values.
            arms = parts(node)
            operands = self._read_operands([arms[0], arms[-1]], depth)
            return f.replace(plain, form=f.EITHER, operands=operands)
        return plain

    def _call(self, node: Node, term: int, keyword: str, depth: int) -> f.Expression:
        builder = self._builder
        callee = name = node.named_children[0]
        if callee.type == "attribute":
            inner = callee.named_children
            name = inner[-1]
            if builder.source.endswith(b".format", 0, callee.end_byte):
                filled = [inner[0], *parts(node.named_children[-1])]
                line, column = builder.position(node)
                operands = self._read_operands(filled, depth)
                return f.Expression(term, line, column, keyword, form=f.BRACES, operands=operands)
        line, column = builder.position(name)
        return f.Expression(term, line, column, keyword, None, None, "", f.CALL)

    def _operation(self, node: Node, plain: f.Expression, depth: int) -> f.Expression:
        sign = _sign_of(node)
        if sign == "%":
            return f.replace(
                plain, form=f.PERCENT, operands=self._read_operands(parts(node), depth)
            )
        if sign not in ("+", "|", "&"):
            return plain
        backwards = []
        while node.type == "binary_operator" and _sign_of(node) == sign:
            sides = parts(node)
            backwards.append(sides[-1])
            node = sides[0]
        operands = self._read_operands([node, *backwards[::-1]], depth)
        return f.replace(plain, form=f.SUM, operands=operands) if operands else plain

    def _read_operands(self, nodes: list[Node], depth: int) -> tuple[f.Expression, ...]:
        if depth >= _MAX_DEPTH or len(nodes) > _MAX_OPERANDS:
            return ()
        return self.read_all(nodes, depth + 1)


def _sign_of(operation: Node) -> str:
    operator = operation.child_by_field_name("operator")
    return operator.type if operator else ""
