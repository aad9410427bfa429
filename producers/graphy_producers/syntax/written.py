"""Reads arguments and assigned values so that a framework's rule can follow them.

    const url = BASE + "/orders";
    api.get(url);

The argument is the name `url`, which an assignment gives a string with the hole `BASE`. The callee
is the name `api.get`, whose one operand is `api`. Python has a reader of its own.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from graphy_producers import facts as f
from graphy_producers.syntax.literals import LiteralReader, Role
from graphy_producers.syntax.spellings import Spellings
from graphy_producers.syntax.trees import first_part, parts

if TYPE_CHECKING:
    from tree_sitter import Node

    from graphy_producers.syntax.builder import Builder

_MAX_DEPTH: Final = 10
_MAX_OPERANDS: Final = 50
_FORMAT: Final = re.compile(r'format!\(\s*"([^"\\]{0,500})"')
_PLACEHOLDER: Final = re.compile(r"\{[^{}]*\}")
_FALLBACK_SIGNS: Final = ("||", "??")


class WrittenReader(LiteralReader):
    def __init__(self, builder: Builder, roles: dict[str, Role], spellings: Spellings) -> None:
        super().__init__(builder, roles, _MAX_DEPTH)
        self.spellings = spellings
        self._sites_by_position: dict[tuple[int, int], list[f.Site]] = {}
        self._sites_seen = 0

    def read_lowered(
        self, node: Node, kind: str, term: int, keyword: str, depth: int = 0
    ) -> f.Expression:
        spellings, builder = self.spellings, self._builder
        if kind in spellings.names or kind in spellings.members:
            is_shorthand = self._roles.get(kind) is Role.SHORTHAND
            return self._name(node, term, builder.text(node) if is_shorthand else keyword, depth)
        if kind in spellings.calls:
            line, column = builder.position(self.name_of_call(node))
            return f.Expression(term, line, column, keyword, form=f.CALL)
        if kind in spellings.functions:
            line, column = builder.position(node)
            name = node.child_by_field_name("name")  # of a method in an object
            keyword = keyword or (builder.text(name) if name and depth else "")
            return f.Expression(term, line, column, keyword, form=f.Form.FUNCTION)
        if kind in spellings.wrappers and (inner := first_part(node)):
            return self.read(inner, depth, keyword)
        if kind in spellings.macros and (formatted := _FORMAT.match(builder.text(node))):
            texts = _PLACEHOLDER.split(formatted[1])
            shape = f.StringShape(tuple(texts), (f.NO_TERM,) * (len(texts) - 1))
            line, column = builder.position(node)
            return f.Expression(term, line, column, keyword, shape)
        plain = super().read_lowered(node, kind, term, keyword, depth)
        if self._roles.get(kind) not in (None, Role.STRING, Role.SUM):
            return plain
        return self._with_operands(node, plain, depth)

    def name_of_call(self, call: Node) -> Node:
        """Where its site stands: at the `c` of `a.b.c<T>()`."""
        callee = call.child_by_field_name(self.spellings.calls[call.type].first)
        return self._last_name(callee) if callee else call

    def sites_at(self, node: Node) -> list[f.Site]:
        sites = self._builder.sites
        for site in sites[self._sites_seen :]:
            self._sites_by_position.setdefault((site.line, site.column), []).append(site)
        self._sites_seen = len(sites)
        return self._sites_by_position.get(self._builder.position(node), [])

    def _last_name(self, node: Node) -> Node:
        spellings = self.spellings
        while True:
            inner = None
            if fields := spellings.members.get(node.type):
                inner = node.child_by_field_name(fields.second)
            elif node.type in spellings.last_names:
                inner = parts(node)[-1]
            elif node.type in spellings.wrappers:
                inner = first_part(node)
            if not inner:
                return node
            node = inner

    def _name(self, node: Node, term: int, keyword: str, depth: int) -> f.Expression:
        builder = self._builder
        line, column = builder.position(node)
        if not term and (sites := self.sites_at(self._last_name(node))):
            term = sites[0].term
        fields = self.spellings.members.get(node.type)
        base = node.child_by_field_name(fields.first) if fields else None
        operands = (self.read(base, depth + 1),) if base and depth < _MAX_DEPTH else ()
        name = builder.brief(node)
        return f.Expression(term, line, column, keyword, None, None, "", f.NAME, name, operands)

    def _with_operands(self, node: Node, plain: f.Expression, depth: int) -> f.Expression:
        if plain.string:
            if not plain.string.holes:
                return plain
            holes = [piece for piece in self._pieces(node) if not isinstance(piece, str)]
            return f.replace(plain, operands=self._read_operands(holes, depth))
        if node.type in self.spellings.choices:
            arms = self._read_operands(parts(node)[1:], depth)
            return f.replace(plain, form=f.EITHER, operands=arms)
        operator = node.child_by_field_name("operator")
        if operator and operator.type in _FALLBACK_SIGNS:
            return f.replace(plain, form=f.EITHER, operands=self._read_operands(parts(node), depth))
        if operator and operator.type == "+" and node.named_child_count == 2:
            return f.replace(plain, form=f.SUM, operands=self._read_operands(_terms(node), depth))
        return plain

    def _read_operands(self, nodes: list[Node], depth: int) -> tuple[f.Expression, ...]:
        if depth >= _MAX_DEPTH or len(nodes) > _MAX_OPERANDS:
            return ()
        return self.read_all(nodes, depth + 1)


def _terms(addition: Node) -> list[Node]:
    """Of `a + b + c`, which the grammar nests."""
    backwards = []
    while (sign := addition.child_by_field_name("operator")) and sign.type == "+":
        sides = parts(addition)
        if len(sides) != 2:
            break
        backwards.append(sides[1])
        addition = sides[0]
    return [addition, *backwards[::-1]]
