"""A second look at a tree, for the rules of frameworks: its functions, and what names are given.

    app.get("/orders", (request, reply) => { const id = request.params.id; });

This has one body, with the parameters `request` and `reply`, and an assignment to `id` in it.
A lambda is no node, so bodies are told apart by where they begin.
"""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Final, NamedTuple
from zlib import crc32

from tree_sitter import Language, Node, Query, QueryCursor

from graphy_producers import facts as f
from graphy_producers.syntax.spellings import Fields
from graphy_producers.syntax.trees import first_part, parts
from graphy_producers.syntax.written import WrittenReader

if TYPE_CHECKING:
    from graphy_producers.syntax.builder import Builder

_BLOCKS: Final = ("block", "statement_block", "constructor_body")
_RECEIVERS: Final = ("self_parameter", "receiver_parameter")
_NO_VALUES: Final = ("let_declaration", "expression_statement")


class _Open(NamedTuple):
    """A body that the present node is in."""

    scope: str
    end_byte: int
    declared: set[str]


@cache
def _query(language: Language, kinds: tuple[str, ...]) -> Query:
    known = [kind for kind in kinds if language.id_for_node_kind(kind, True)]
    return Query(language, f"[{' '.join(f'({kind})' for kind in known)}] @node")


class BodyReader:
    def __init__(self, builder: Builder, reader: WrittenReader) -> None:
        self._builder, self._reader, self._spellings = builder, reader, reader.spellings
        self._open = [_Open(f.TOP, len(builder.source) + 1, set())]
        self._keys_by_end = {
            builder.wholes[key].end_byte: key
            for key in builder.spans
            if builder.definitions[key].sort == f.FUNCTION
        }

    def read(self, language: Language, root: Node) -> None:
        spellings = self._spellings
        kinds = (
            *(*spellings.calls, *spellings.functions, *spellings.returns, *spellings.branches),
            *(*spellings.declarations, *spellings.assignments, *spellings.loops),
        )
        query = _query(language, tuple(sorted(kinds)))
        nodes = QueryCursor(query).captures(root).get("node", [])
        for node in sorted(nodes, key=lambda node: (node.start_byte, -node.end_byte)):
            while node.start_byte >= self._open[-1].end_byte:
                self._open.pop()
            self._visit(node, node.type)

    def _visit(self, node: Node, kind: str) -> None:
        spellings = self._spellings
        if kind in spellings.calls:
            self._note_callee(node, spellings.calls[kind])
        elif kind in spellings.functions:
            self._enter(node)
        elif kind in spellings.declarations:
            self._declare(node, spellings.declarations[kind], f.Effect.SET)
        elif kind in spellings.loops:
            self._declare(node, spellings.loops[kind], f.Effect.ITERATE)
        elif kind in spellings.assignments:
            self._assign(node, spellings.assignments[kind])
        elif kind in spellings.returns:
            self._return(first_part(node))
        else:
            for field in ("consequence", "alternative"):
                if arm := node.child_by_field_name(field):
                    self._note_branch(arm)

    def _note_branch(self, node: Node) -> None:
        self._builder.branches.append(f.Branch(node.start_point.row + 1, node.end_point.row + 1))

    def _note_callee(self, call: Node, fields: Fields) -> None:
        """A plain name is left out, since its site says as much."""
        reader, callee = self._reader, call.child_by_field_name(fields.first)
        receiver = call.child_by_field_name(fields.second) if fields.second else None
        _share_arguments(reader.sites_at(reader.name_of_call(call)))
        if not callee or (not receiver and callee.type in self._spellings.names):
            return
        for site in reader.sites_at(reader.name_of_call(call)):
            if site.edge_type is not f.CALLS or site.flags & f.IMPLICIT or site.callee:
                continue
            if receiver:
                name = f.Expression(site.term, site.line, site.column, form=f.NAME, name=site.text)
                site.callee = f.replace(name, operands=(reader.read(receiver, 1),))
            else:
                site.callee = f.replace(reader.read(callee), term=site.term)

    def _enter(self, function: Node) -> None:
        builder, code = self._builder, function.child_by_field_name("body")
        if not code:
            return
        line, column = builder.position(function)
        end_line, end_column = self._end_of(function)
        parameters = tuple(self._parameters(function))
        # An arrow that returns an arrow ends where that does, and the outer one is the node.
        key = self._keys_by_end.pop(function.end_byte, "")
        checksum = crc32(builder.source[function.start_byte : function.end_byte])
        outer = self._open[-1].scope
        body = f.Body(key, outer, line, column, end_line, end_column, parameters, checksum)
        builder.bodies_read.append(body)
        names = {name for parameter in parameters for name in parameter.strip("{}").split(",")}
        self._open.append(_Open(body.scope, function.end_byte, names))
        if code.type not in _BLOCKS:
            self._return(first_part(code) if code.type == "arrow_expression_clause" else code)
        elif self._spellings.has_tail_value and (statements := parts(code)):
            self._return(None if statements[-1].type in _NO_VALUES else statements[-1])

    def _parameters(self, function: Node) -> list[str]:
        listed = function.child_by_field_name("parameters")
        if not listed:
            listed = function.child_by_field_name("parameter")
            return [self._builder.text(listed)] if listed else []
        if not listed.named_child_count and listed.child_count == 0:
            return [self._builder.text(listed)]
        found = []
        for parameter in parts(listed):
            if parameter.type in _RECEIVERS:
                continue
            targets = (
                parameter.children_by_field_name("name")
                or parameter.children_by_field_name("pattern")
                or parameter.children_by_field_name("left")
            )
            found += [self._spelled_parameter(each) for each in targets or [parameter]]
        return found

    def _spelled_parameter(self, target: Node) -> str:
        if target.type != "object_pattern":
            return self._builder.brief(target)
        plain = [name for name, key in self._unpacked(target).items() if name == key]
        return "{" + ",".join(plain) + "}"

    def _unpacked(self, pattern: Node) -> dict[str, str]:
        """Of `{get, post: send}`: by each name, its key."""
        found = {}
        for item in parts(pattern):
            plain = item.child_by_field_name("left") or item
            name, key = item.child_by_field_name("value"), item.child_by_field_name("key")
            found[self._builder.brief(name or plain)] = self._builder.brief(key or plain)
        return found

    def _sides(self, node: Node, fields: Fields) -> list[tuple[Node, Node | None]]:
        """Each target with its value. Go's `a, b := f()` gives `a` the call."""
        target = node.child_by_field_name(fields.first)
        value = node.child_by_field_name(fields.second) if fields.second else parts(node)[-1]
        if not target:
            return []
        values = _listed(value) if value and value != target else []
        targets = _listed(target)
        return [(each, values[at] if at < len(values) else None) for at, each in enumerate(targets)]

    def _declare(self, node: Node, fields: Fields, effect: f.Effect) -> None:
        here = self._open[-1]
        for target, value in self._sides(node, fields):
            if target.type == "object_pattern":
                for name, key in self._unpacked(target).items():
                    here.declared.add(name)
                    self._note(here.scope, name, f.Effect.UNPACK, value, key)
            else:
                name = self._builder.brief(target)
                here.declared.add(name)
                self._note(here.scope, name, effect, value)

    def _assign(self, node: Node, fields: Fields) -> None:
        operator = node.child_by_field_name("operator")
        sign = operator.type if operator else "="
        if sign not in ("=", "+="):
            return
        for target, value in self._sides(node, fields):
            name = self._builder.brief(target)
            variable = name.partition(".")[0]
            home = next((e for e in self._open[::-1] if variable in e.declared), self._open[0])
            self._note(home.scope, name, f.Effect.SET if sign == "=" else f.Effect.ADD, value)

    def _return(self, value: Node | None) -> None:
        if value and len(self._open) > 1 and (values := _listed(value)):
            self._note(self._open[-1].scope, "", f.Effect.RETURN, values[0])

    def _note(
        self, scope: str, target: str, effect: f.Effect, value: Node | None, key: str = ""
    ) -> None:
        if value:
            written = self._reader.read(value, 0, key)
            line, column = self._end_of(value)
            self._builder.assignments.append(
                f.Assignment(scope, target, effect, written, line, column)
            )

    def _end_of(self, node: Node) -> tuple[int, int]:
        row, column = node.end_point
        if row in self._builder.wide_rows:
            column = len(self._builder.between(node.end_byte - column, node.end_byte))
        return row + 1, column + 1


def _share_arguments(sites: list[f.Site]) -> None:
    """C#'s `new Cart(1)` has a site for the type, and one with arguments for the constructor."""
    given = next((site.arguments for site in sites if site.arguments), ())
    for site in sites:
        if site.edge_type is f.CALLS and not site.flags & f.IMPLICIT:
            site.arguments = site.arguments or given


def _listed(node: Node) -> list[Node]:
    return parts(node) if node.type == "expression_list" else [node]
