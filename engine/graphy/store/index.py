"""The walk index: the graph as memory-mapped arrays, opened with the standard library alone.

It is derived from the shards. The first layer holds all rows as they once were. A second holds the files that
have changed since, whose rows in the first no longer count. A layer's sections are sorted string tables, and
columns of 32-bit positions in them.
"""

from __future__ import annotations

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from graphy.store.frames import FIELD, Strings, mapped, sections_of
from graphy.store.generation import Layer as LayerEntry
from graphy.store.home import Home
from graphy_producers.ids import bare, split_id, unsegment

NO_FILE = 0xFFFFFFFF


class Node(NamedTuple):
    id: str
    origin: str
    file: str
    line: int
    end_line: int
    is_test: bool

    @property
    def corpus(self) -> str:
        return self.id.partition("://")[0]

    @property
    def kind(self) -> str:
        return kind_of(self.id)

    @property
    def dotted(self) -> str:
        return dotted_of(self.id)

    @property
    def last_name(self) -> str:
        """As it is spelled in an id. A file's name may have anything in it, and a module has no overloads."""
        last = self.dotted.rpartition(".")[2]
        return last.partition("%23")[0] if self.kind == "module" else bare(last)

    @property
    def name(self) -> str:
        return unsegment(self.last_name)


def kind_of(id: str) -> str:
    _, kind, _ = split_id(id)
    return kind


def dotted_of(id: str) -> str:
    _, _, dotted = split_id(id)
    return dotted


class EdgeKind(NamedTuple):
    edge_type: str
    rule: str
    is_sure: bool
    implicit: bool
    receiver: str
    is_exact: bool
    is_reexport: bool
    binds: str


class Edge(NamedTuple):
    other: str  # the id at the end that was not asked for
    kind: EdgeKind
    file: str
    line: int


class Label(NamedTuple):
    src: str
    name: str
    literal: str
    reason: str
    edge_type: str
    text: str
    file: str
    line: int


@lru_cache(maxsize=50_000)
def _edge_kind(text: str) -> EdgeKind:
    edge_type, rule, certainty, implicit, attrs = text.split(FIELD)
    get = json.loads(attrs).get
    details = get("receiver", ""), get("exact", False), get("reexport", False), get("binds", "")
    return EdgeKind(edge_type, rule, certainty == "sure", implicit == "true", *details)


class _Layer:
    def __init__(self, home: Home, entry: LayerEntry) -> None:
        sections = sections_of(mapped(home.path / entry["blob"]))
        tables = ("ids", "files", "edge_kinds", "label_kinds")
        self.columns = {
            name: data.cast("I") for name, data in sections.items() if name not in tables
        }
        self.ids, self.files, self.edge_kinds, self.label_kinds = (
            Strings(sections, name) for name in tables
        )
        self.dead = {NO_FILE} | {
            at for key in entry["replaced"] if (at := self.files.find(key)) is not None
        }
        self._positions: dict[str, int | None] = {}
        self._names: dict[int, str] = {}
        self._kinds: dict[int, EdgeKind] = {}
        self._ranges: dict[str, tuple[int, int]] = {}
        self._paths: dict[int, tuple[str, str]] = {}

    def position(self, id: str) -> int | None:
        if id not in self._positions:
            self._positions[id] = self.ids.find(id)
        return self._positions[id]

    def id(self, position: int) -> str:
        id = self._names.get(position)
        if id is None:
            id = self._names[position] = self.ids[position]
            self._positions[id] = position
        return id

    def file(self, position: int) -> tuple[str, str]:
        """Its origin and its path."""
        if position not in self._paths:
            origin, _, path = self.files[position].split(FIELD)
            self._paths[position] = origin, path
        return self._paths[position]

    def node(self, position: int) -> Node | None:
        columns = self.columns
        if (file := columns["node_file"][position]) in self.dead:
            return None
        line, end, is_test = (
            columns[name][position] for name in ("node_line", "node_end", "node_test")
        )
        return Node(self.id(position), *self.file(file), line, end, bool(is_test))

    def rows(self, id: str, inward: bool) -> Sequence[int]:
        position, columns = self.position(id), self.columns
        if position is None:
            return ()
        if inward:
            return range(
                bisect_left(columns["edge_dst"], position),
                bisect_right(columns["edge_dst"], position),
            )
        order, key = columns["by_src"], columns["edge_src"].__getitem__
        return order[bisect_left(order, position, key=key) : bisect_right(order, position, key=key)]

    def edges(self, id: str, inward: bool, edge_type: str | None) -> list[Edge]:
        rows, columns = self.rows(id, inward), self.columns
        if not rows:
            return []
        others = columns["edge_src" if inward else "edge_dst"]
        files, lines, kinds, known = (
            columns["edge_file"],
            columns["edge_line"],
            columns["edge_kind"],
            self._kinds,
        )
        if edge_type:  # kinds are sorted by their type first
            low, high = self._kind_range(edge_type)
            rows = [row for row in rows if low <= kinds[row] < high]
        edges = []
        for row in rows:
            if (file := files[row]) not in self.dead:
                kind = known.get(kinds[row]) or known.setdefault(
                    kinds[row], _edge_kind(self.edge_kinds[kinds[row]])
                )
                _, path = self.file(file)
                edges.append(Edge(self.id(others[row]), kind, path, lines[row]))
        return edges

    def _kind_range(self, edge_type: str) -> tuple[int, int]:
        if edge_type not in self._ranges:
            self._ranges[edge_type] = self.edge_kinds.between(edge_type)
        return self._ranges[edge_type]

    def named(self, segment: str) -> Iterator[int]:
        def last_segment(position: int) -> str:
            return dotted_of(self.ids[position]).rpartition(".")[2]

        order = self.columns["by_name"]
        for position in order[bisect_left(order, segment, key=last_segment) :]:
            found = last_segment(position)
            if not found.startswith(segment) or found >= f"{segment})":
                return
            if found == segment or bare(found) == segment:
                yield position

    def labels(self, kind: int) -> Iterator[Label]:
        columns = self.columns
        name, literal, reason, edge_type, text = self.label_kinds[kind].split(FIELD)
        for row in range(
            bisect_left(columns["label_kind"], kind), bisect_right(columns["label_kind"], kind)
        ):
            if (file := columns["label_file"][row]) not in self.dead:
                src, (_, path) = self.id(columns["label_src"][row]), self.file(file)
                yield Label(
                    src, name, literal, reason, edge_type, text, path, columns["label_line"][row]
                )


class Index:
    def __init__(self, home: Home, layers: Sequence[LayerEntry]) -> None:
        self._layers = [_Layer(home, entry) for entry in layers]

    def node(self, id: str) -> Node | None:
        for layer in self._layers:
            if (position := layer.position(id)) is not None and (node := layer.node(position)):
                return node
        return None

    def edges(self, id: str, inward: bool, edge_type: str | None = None) -> list[Edge]:
        return [edge for layer in self._layers for edge in layer.edges(id, inward, edge_type)]

    def has_more_edges(self, id: str, inward: bool, than: int) -> bool:
        """Cheap where the answer is yes, so that a caller can pass over a hub without loading its edges."""
        live = (
            row
            for layer in self._layers
            for row in layer.rows(id, inward)
            if layer.columns["edge_file"][row] not in layer.dead
        )
        return next(islice(live, than, None), None) is not None

    def named(self, segment: str) -> list[Node]:
        """The nodes whose id ends in this segment."""
        return [
            node
            for layer in self._layers
            for at in layer.named(segment)
            if (node := layer.node(at))
        ]

    def containing(self, text: str) -> Iterator[Node]:
        """The nodes whose id may hold this text, in any case of the ASCII letters."""
        for layer in self._layers:
            yield from filter(None, map(layer.node, layer.ids.containing(text, fold_case=True)))

    def in_file(self, tail: str) -> list[Node]:
        """The nodes of each file whose path is, or ends in, this one."""
        nodes = []
        for layer in self._layers:
            paths = {at: layer.file(at) for at in layer.files.containing(tail)}
            wanted = {at for at, (_, path) in paths.items() if f"/{path}".endswith(f"/{tail}")}
            files = enumerate(layer.columns["node_file"]) if wanted else ()
            nodes += [node for at, file in files if file in wanted and (node := layer.node(at))]
        return nodes

    def labels_named(self, name: str) -> Iterator[Label]:
        for layer in self._layers:
            for kind in range(*layer.label_kinds.between(name)):
                yield from layer.labels(kind)

    def labels_under(self, literal: str) -> Iterator[Label]:
        """The labels whose literal is this one or one of its members."""
        for layer in self._layers:
            for kind in layer.label_kinds.containing(FIELD + literal):
                yield from (
                    each
                    for each in layer.labels(kind)
                    if f"{each.literal}.".startswith(f"{literal}.")
                )

    def labels_with_reason(self, reason: str) -> Iterator[Label]:
        for layer in self._layers:
            for kind in layer.label_kinds.containing(FIELD + reason + FIELD):
                yield from (each for each in layer.labels(kind) if each.reason == reason)

    def most_used(self, count: int) -> list[Node]:
        """Some of the nodes with the most edges into them, found by sampling."""
        tally: dict[tuple[int, _Layer], int] = {}
        for layer in self._layers:
            ends = layer.columns["edge_dst"]
            for position in ends[:: 1 + len(ends) // 20_000]:
                tally[position, layer] = tally.get((position, layer), 0) + 1
        ranked = sorted(tally, key=tally.__getitem__, reverse=True)[:count]
        return [node for position, layer in ranked if (node := self.node(layer.id(position)))]
