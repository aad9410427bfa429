"""A file as the rule of a framework sees it. Every look is recorded."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from graphy_producers import facts as f
from graphy_producers.ids import node_id, segment
from graphy_producers.syntax.bridges import HOLE
from graphy_resolvers.binding import bridges, frameworks_in_use, outcomes, qualified_names
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.qualified_names import Identity
from graphy_resolvers.binding.reasons import UNKNOWN_RECEIVER
from graphy_resolvers.binding.rows import EdgeRow, LabelRow, NodeRow, containing
from graphy_resolvers.binding.values import Value
from graphy_resolvers.binding.world import Def, Unit

if TYPE_CHECKING:
    from graphy_resolvers.binding.file_rows import FileRows
    from graphy_resolvers.binding.reasons import Reason
    from graphy_resolvers.binding.rules import NameSet, Registry
    from graphy_resolvers.binding.semantics import Semantics

_Answer = TypeVar("_Answer")
_MAX_CONSTANT_HOPS = 5
_DONE_BY_CODE = (f.CALLS, f.REFERENCES)


class Placed(Protocol):
    """A site, an expression or a header."""

    @property
    def line(self) -> int: ...

    @property
    def column(self) -> int: ...


class SourceFile:
    """Any of the repo's files, to read."""

    def __init__(self, ev: Semantics, unit: Unit) -> None:
        self.ev = ev
        self.unit = unit

    @property
    def positions(self) -> f.Positions:
        """Whoever reads this is bound again after any edit of the file. Prefer its summary."""
        return self.ev.positions(self.unit)

    def definition(self, key: str) -> Def:
        return self.ev.definition(self.unit, key)

    def span(self, key: str) -> f.Span | None:
        spans: dict[str, f.Span] = self.remembered("spans", {}, self._spans_by_key)
        return spans.get(key)

    def member(self, owner: str, path: str) -> f.Span | None:
        """What is written inside a definition: `member("Order", "Meta.db_table")`."""
        above = self.definition(owner).fact.path
        spans: dict[str, f.Span] = self.remembered("members", {}, self._spans_by_path)
        return spans.get(f"{above}.{path}")

    def sites_of(self, owner: str) -> list[f.Site]:
        """The calls and decorators that are written directly in a definition."""
        sites: dict[str, list[f.Site]] = self.remembered("sites", {}, self._calls_by_owner)
        return sites.get(owner, [])

    def calls_of(self, names: NameSet) -> Iterator[f.Site]:
        for site in self.positions.sites:
            if site.edge_type is f.CALLS and self.identity(site.term).is_among(names):
                yield site

    def identity(self, term: int) -> Identity:
        """The qualified names of what a site or an expression refers to."""
        return qualified_names.of_value(self.ev, self.ev.denoted(self.unit, term))

    def value(self, expression: f.Expression) -> Value:
        return self.ev.value(self.unit, expression.term)

    def text(self, expression: f.Expression, hops: int = _MAX_CONSTANT_HOPS) -> str | None:
        """The string that an expression is, with constants put in. None if a piece is unknown."""
        shape = expression.string or f.StringShape(("", ""), (expression.term,))
        text, *later_parts = shape.parts
        for hole, part in zip(shape.holes, later_parts, strict=True):
            constant = self._constant(hole, hops)
            if constant is None:
                return None
            text += constant + part
        return text

    def registered(self, registry: Registry, name: str) -> Value:
        """What this file's repo has put in a registry under a name."""
        key = frameworks_in_use.key_of(self.unit.place, registry.framework)
        ev = self.ev
        entries: dict[str, Value] = ev.settled((registry, key), {}, _fill, ev, registry, key)
        return entries.get(name, v.NOTHING)

    def remembered(
        self, key: Hashable, in_cycle: _Answer, compute: Callable[..., _Answer], *arguments: Any
    ) -> _Answer:
        """`compute(*arguments)`, once for this file and key. Later askers inherit its reads."""
        return self.ev.get(self.unit.lookups, (SourceFile, key), in_cycle, compute, *arguments)

    def forget(self) -> None:
        """Drops what was remembered, most of which holds the file's positions."""
        lookups = self.unit.lookups
        for key in [key for key in lookups if type(key) is tuple and key[0] is SourceFile]:
            del lookups[key]

    def shared(self, compute: Callable[[SourceFile], _Answer], in_cycle: Any) -> _Answer:
        """`compute(self)`, once for all of this repo's files. It must not matter which asks."""
        answer: _Answer = self.ev.settled(
            (compute, self.unit.place.member), in_cycle, compute, self
        )
        return answer

    def importers_of(self, framework: str, with_tests: bool = True) -> list[SourceFile]:
        """The repo's files that import it, or get its objects within its `hops`."""
        return self.files(self.importer_keys(framework), with_tests)

    def importer_keys(self, framework: str) -> tuple[str, ...]:
        key = frameworks_in_use.key_of(self.unit.place, framework)
        return self.ev.holder_keys(frameworks_in_use.IN_USE, key)

    def uses_framework(self, framework: str) -> bool:
        key = frameworks_in_use.key_of(self.unit.place, framework)
        return self.ev.child(frameworks_in_use.IN_USE, key) is not None

    def files(self, keys: Iterable[str], with_tests: bool = True) -> list[SourceFile]:
        ev = self.ev
        kept = [key for key in keys if with_tests or not ev.place(key).is_test]
        return [SourceFile(ev, unit) for key in kept if (unit := ev.unit(key))]

    def _constant(self, term: int, hops: int) -> str | None:
        ev = self.ev
        denoted = ev.denoted(self.unit, term)
        if len(denoted) != 1 or not hops:
            return None
        (atom,) = denoted
        if isinstance(atom, v.Variable) and not atom.definition.unit.is_prelude:
            home = SourceFile(ev, atom.definition.unit)
            span = home.span(atom.definition.key)
            is_field = atom.definition.fact.flags & f.FIELD
            if span and span.value and not is_field:
                return home.text(span.value, hops - 1)
        match ev.held(denoted):
            case (v.Literal(str(word)),) if word.isidentifier():
                return word
        return None

    def _spans_by_key(self) -> dict[str, f.Span]:
        return {span.key: span for span in self.positions.spans}

    def _spans_by_path(self) -> dict[str, f.Span]:
        definitions = self.unit.summary.definitions
        return {definitions[span.key].path: span for span in self.positions.spans if span.key}

    def _calls_by_owner(self) -> dict[str, list[f.Site]]:
        by_owner: dict[str, list[f.Site]] = {}
        for site in self.positions.sites:
            if site.edge_type in (f.CALLS, f.DECORATES):
                by_owner.setdefault(site.owner, []).append(site)
        return by_owner


def _fill(ev: Semantics, registry: Registry, key: str) -> dict[str, Value]:
    entries: dict[str, Value] = {}
    for unit in ev.holders(frameworks_in_use.IN_USE, key):
        for name, value in registry.entries(SourceFile(ev, unit)):
            entries[name] = v.union([entries.get(name, v.NOTHING), value])
    return entries


class BoundFile(SourceFile):
    """The file that is being bound. A row belongs to the file where it is written, so a rule adds
    rows only here. An `owner` is the key of a definition, or an id that `add_node` gave."""

    def __init__(self, file_rows: FileRows) -> None:
        super().__init__(file_rows.ev, file_rows.unit)
        self._file_rows = file_rows
        self._rows = file_rows.rows

    def add_node(
        self,
        kind: str,
        name: str,
        at: Placed,
        signature: str = "",
        *,
        is_sure: bool = True,
        attrs: str = "{}",
        end_line: int = 0,
    ) -> str:
        """A node that the module contains, such as a route. Gives its id.

        Whether it surely exists, and any more about it as JSON, go on the `contains` edge.
        """
        place = self.unit.place
        dotted = f"{place.dotted}.{segment(name)}"
        id = node_id(place.corpus, kind, dotted)
        if id not in self._node_ids:
            self._node_ids.add(id)
            self._rows.nodes.append(
                NodeRow(id, kind, name, dotted, at.line, end_line or at.line, signature, None)
            )
            edge = containing(self._id_of(f.TOP), id, name, at.line)
            self._rows.adj.append(f.replace(edge, certainty=f.Certainty.of(is_sure), attrs=attrs))
        return id

    def add_edge(
        self,
        owner: str,
        dst: str,
        at: Placed,
        *,
        rule: str,
        text: str = "",
        edge_type: f.EdgeType = f.CALLS,
        is_sure: bool = True,
        attrs: str = "{}",
    ) -> None:
        """To the node with this id, such as a route or a template. A call is `implicit`."""
        src, certainty = self._id_of(owner), f.Certainty.of(is_sure)
        is_call = edge_type is f.CALLS
        edge = EdgeRow(
            src, dst, edge_type, at.line, at.column, rule, certainty, is_call, attrs, text
        )
        self._rows.adj.append(edge)

    def has_edge(self, owner: str, dst: str) -> bool:
        src = self._id_of(owner)
        return any(row.dst == dst and row.src == src for row in self._rows.adj)

    def add_label(
        self, owner: str, reason: Reason, at: Placed, text: str, edge_type: f.EdgeType = f.CALLS
    ) -> None:
        """For a use that a rule sees and cannot follow."""
        src = self._id_of(owner)
        self._rows.labels.append(
            LabelRow(src, edge_type, text, text, None, reason, at.line, at.column)
        )

    def add_unknown_member(self, owner: str, name: str, at: Placed) -> None:
        """A use of a field of some class that is not known. It is a lead for any of that name."""
        self.add_label(owner, UNKNOWN_RECEIVER, at, name, f.REFERENCES)

    def add_outside_use(
        self, owner: str, literal: str, reason: Reason, at: Placed, text: str
    ) -> None:
        """A use of a qualified name that is no node. `blast` finds it by that name."""
        src, name = self._id_of(owner), literal.rpartition(".")[2]
        self._rows.labels.append(
            LabelRow(src, f.REFERENCES, name, text, literal, reason, at.line, at.column)
        )

    def drop_labels(self, sites: Iterable[f.Site]) -> None:
        """Of sites that the language could not follow, and a rule has given their edges."""
        if explained := {(site.line, site.column, site.name) for site in sites}:
            labels = self._rows.labels
            labels[:] = [x for x in labels if (x.line, x.col, x.name) not in explained]

    def add_possible_call(
        self, owner: str, dst: str, at: Placed, *, rule: str, text: str = ""
    ) -> None:
        """A `may` edge to the node with this id, where no value stands for that node."""
        src = self._id_of(owner)
        edge = EdgeRow(src, dst, f.CALLS, at.line, at.column, rule, f.MAY, dst_repr=text)
        self._rows.adj.append(edge)

    def add_use(
        self,
        owner: str,
        target: Value,
        at: Placed,
        *,
        rule: str,
        text: str = "",
        edge_type: f.EdgeType = f.REFERENCES,
        is_sure: bool = True,
    ) -> None:
        """Edges to what a value names, as if the code spelled it here. A call is `implicit`.

        Where the value is unknown, or outside what was read, the use is a label.
        """
        src = self._id_of(owner)
        found = outcomes.of_value(self.ev, target, edge_type, rule)
        for edge in found.edges:
            certainty = f.Certainty.of(is_sure and edge.is_sure)
            self._rows.adj.append(
                EdgeRow(
                    src,
                    edge.dst,
                    edge.edge_type,
                    at.line,
                    at.column,
                    rule,
                    certainty,
                    implicit=edge.edge_type is f.CALLS,
                    dst_repr=text,
                )
            )
        if found.reason:
            self._rows.labels.append(
                LabelRow(
                    src, edge_type, text, text, found.literal, found.reason, at.line, at.column
                )
            )

    def hand_over(self, body: f.Body, ids: list[str]) -> None:
        """What a lambda does becomes the work of the nodes that run it, not of its owner."""
        inner = self.positions.bodies or []
        named = [each for each in inner if each.key and body.holds(each.line, each.column)]

        def is_in_body(row: EdgeRow | LabelRow) -> bool:
            if not body.holds(row.line, row.col or 0) or row.edge_type not in _DONE_BY_CODE:
                return False
            return not any(each.holds(row.line, row.col or 0) for each in named)

        edges, labels = self._rows.adj, self._rows.labels
        moved = [f.replace(row, src=id) for row in edges if is_in_body(row) for id in ids]
        edges[:] = [*(row for row in edges if not is_in_body(row)), *moved]
        unbound = [f.replace(row, src=id) for row in labels if is_in_body(row) for id in ids]
        labels[:] = [*(row for row in labels if not is_in_body(row)), *unbound]

    def add_bridge(
        self,
        owner: str,
        kind: f.BridgeKind,
        written: f.Expression,
        schema: str = "",
        content: str | None = None,
    ) -> None:
        """`may` edges to the table or routine that an expression names.

        Give the `content` where the name is only a part of the string.
        """
        if not bridges.has_schema(self.ev):
            return
        content = content or self.text(written)
        if content is None and written.string:
            content = HOLE.join(written.string.parts)
        if content:
            # A name's column is found in the source, where a quote stands before it.
            source = '"' + HOLE.join(written.string.parts) if written.string else ""
            bridge = f.Bridge(
                owner, kind, content, (), source, written.line, written.column, schema
            )
            bridges.add(self.ev, self.unit, self._id_of(owner), bridge, self._rows)

    def _id_of(self, owner: str) -> str:
        return owner if "://" in owner else self._file_rows.owner(owner)

    @cached_property
    def _node_ids(self) -> set[str]:
        return {node.id for node in self._rows.nodes}
