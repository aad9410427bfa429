"""The walk index: the graph as memory-mapped arrays, opened with the standard library alone.

Say `pay` calls `rate` and `total`, and `total` calls `rate`. Strings are kept once, in sorted
tables, and every other section is a column of 32-bit numbers, most of them positions in a table:

    ids        pay  rate  total    at the positions 0, 1 and 2
    node_line  10   3     7        like each node_ column, one number for each id
    edge_dst   1    1     2        the edges are sorted by this, so a node's users are found
    edge_src   0    2     0        by bisection: those of `rate` are the rows 0 and 1
    by_src     0    2     1        the same rows in the order of edge_src, for the other way

Labels are sorted by `label_kind`, a string that begins with their name. `by_name` has the ids in
the order of their last segments, and `by_place` in that of their files and lines.

The index is derived from the shards, and has up to two layers. The first holds all rows as they
once were. The second holds the files that have changed since, whose rows in the first are dead.
"""

import json
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, repeat, takewhile
from typing import NamedTuple

from graphy.store.frames import FIELD, Strings, mapped, sections_of
from graphy.store.generation import Layer as LayerEntry
from graphy.store.home import Home
from graphy_producers.ids import bare, split_id, unsegment
from graphy_resolvers.binding.roles import PRODUCT, ROLES

NO_FILE = 0xFFFFFFFF  # the file of an id that is only the end of an edge in this layer
STRING_TABLES = ("ids", "files", "edge_kinds", "label_kinds")
_MOST_SAMPLED = 10_000  # edges


class Node(NamedTuple):
    id: str
    origin: str
    file: str
    line: int
    end_line: int
    is_test: bool
    role: str = PRODUCT

    @property
    def is_own(self) -> bool:
        return self.origin == "own"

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
        """As it is spelled in an id, without what tells overloads or same-named modules apart."""
        last = self.dotted.rpartition(".")[2]
        if self.kind == "module":  # a file's name may have brackets in it, which mark no overload
            return last.partition("%23")[0]
        return bare(last)

    @property
    def name(self) -> str:
        return unsegment(self.last_name)


def innermost(nodes: Sequence[Node]) -> Node:
    # A line that sets a field is in a method, and that is what someone who points at it means.
    if any(node.kind in ("func", "method") for node in nodes):
        nodes = [node for node in nodes if node.kind != "var"]
    return min(nodes, key=lambda n: (n.kind == "module", n.end_line - n.line, -len(n.dotted), n.id))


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
    binds: str  # the name that an import binds, or a route's name
    framework: str
    is_inline: bool = False  # of a route, whose handler has no name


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


class _File(NamedTuple):
    origin: str
    path: str


@lru_cache(maxsize=50_000)
def _parse_edge_kind(text: str) -> EdgeKind:
    edge_type, rule, certainty, implicit, attrs_json = text.split(FIELD)
    attrs = json.loads(attrs_json)
    return EdgeKind(
        edge_type=edge_type,
        rule=rule,
        is_sure=certainty == "sure",
        implicit=implicit == "true",
        receiver=attrs.get("receiver", ""),
        is_exact=attrs.get("exact", False),
        is_reexport=attrs.get("reexport", False),
        binds=attrs.get("binds", ""),
        framework=attrs.get("framework", ""),
        is_inline=attrs.get("inline", False),
    )


class _Layer:
    def __init__(self, home: Home, entry: LayerEntry) -> None:
        sections = sections_of(mapped(home.path / entry["blob"]))
        self.columns = {
            name: data.cast("I") for name, data in sections.items() if name not in STRING_TABLES
        }
        self.ids = Strings(sections, "ids")
        self.files = Strings(sections, "files")
        self.edge_kinds = Strings(sections, "edge_kinds")
        self.label_kinds = Strings(sections, "label_kinds")
        self.dead_files = {NO_FILE, *map(self.files.find, entry["replaced"])}
        # What has been searched for or decoded once is remembered.
        self._positions: dict[str, int | None] = {}
        self._ids: dict[int, str] = {}
        self._files: dict[int, _File] = {}
        self._edge_kinds: dict[int, EdgeKind] = {}
        self._kinds_of_type: dict[str, range] = {}
        self._file_keys: bytes | None = None

    def position(self, id: str) -> int | None:
        if id not in self._positions:
            self._positions[id] = self.ids.find(id)
        return self._positions[id]

    def id(self, position: int) -> str:
        id = self._ids.get(position)
        if id is None:
            id = self._ids[position] = self.ids[position]
            self._positions[id] = position
        return id

    def file(self, position: int) -> _File:
        if position not in self._files:
            origin, _corpus, path = self.files[position].split(FIELD)
            self._files[position] = _File(origin, path)
        return self._files[position]

    def node(self, position: int) -> Node | None:
        columns = self.columns
        file = columns["node_file"][position]
        if file in self.dead_files:
            return None
        origin, path = self.file(file)
        line = columns["node_line"][position]
        end_line = columns["node_end"][position]
        is_test = bool(columns["node_test"][position])
        role = ROLES[columns["node_role"][position]]
        return Node(self.id(position), origin, path, line, end_line, is_test, role)

    def edge_rows(self, id: str, inward: bool) -> Sequence[int]:
        """The dead ones too."""
        position = self.position(id)
        if position is None:
            return ()
        if inward:
            return _rows_equal_to(position, self.columns["edge_dst"])
        rows, src_of = self.columns["by_src"], self.columns["edge_src"].__getitem__
        start = bisect_left(rows, position, key=src_of)
        return rows[start : bisect_right(rows, position, start, key=src_of)]

    def edges(self, id: str, inward: bool, edge_type: str | None) -> list[Edge]:
        rows = self.edge_rows(id, inward)
        if not rows:
            return []
        columns = self.columns
        others = columns["edge_src" if inward else "edge_dst"]
        files, lines, kinds = columns["edge_file"], columns["edge_line"], columns["edge_kind"]
        if edge_type:
            wanted = self._kinds_of(edge_type)
            rows = [row for row in rows if kinds[row] in wanted]
        edges = []
        for row in rows:
            file = files[row]
            if file not in self.dead_files:
                kind = self._edge_kinds.get(kinds[row]) or self._decode_edge_kind(kinds[row])
                edges.append(Edge(self.id(others[row]), kind, self.file(file).path, lines[row]))
        return edges

    def _decode_edge_kind(self, position: int) -> EdgeKind:
        kind = self._edge_kinds[position] = _parse_edge_kind(self.edge_kinds[position])
        return kind

    def _kinds_of(self, edge_type: str) -> range:
        """A kind's string begins with its type, so those of one type lie together."""
        if edge_type not in self._kinds_of_type:
            self._kinds_of_type[edge_type] = self.edge_kinds.between(edge_type)
        return self._kinds_of_type[edge_type]

    def named(self, segment: str) -> Iterator[int]:
        """For `add`, the positions of `Cart.add` and of overloads such as `Cart.add(int)`."""

        def last_segment(position: int) -> str:
            return dotted_of(self.ids[position]).rpartition(".")[2]

        past_overloads = f"{segment})"  # `)` is the character after `(`
        positions = self.columns["by_name"]
        for position in positions[bisect_left(positions, segment, key=last_segment) :]:
            found = last_segment(position)
            if not found.startswith(segment) or found >= past_overloads:
                return
            if found == segment or bare(found) == segment:
                yield position

    def in_file(self, tail: str) -> Iterator[Node]:
        for file in self.files.containing(tail):
            if f"/{self.file(file).path}".endswith(f"/{tail}"):
                yield from filter(None, map(self.node, sorted(self._positions_in(file))))

    def below(self, origin: str, corpus: str, folder: str) -> Iterator[Node]:
        start = FIELD.join((origin, corpus, folder))
        for file in range(
            self.files.first_from(start), self.files.first_from(f"{start}\U0010ffff")
        ):
            on_first_line = takewhile(self._is_on_first_line, self._positions_in(file))
            nodes = filter(None, map(self.node, on_first_line))
            yield from (node for node in nodes if node.kind == "module")

    def around(self, origin: str, path: str, line: int) -> Iterator[Node]:
        starts, ends = self.columns["node_line"], self.columns["node_end"]
        for file in self._files_at(origin, path):
            holders = [at for at in self._positions_in(file) if starts[at] <= line <= ends[at]]
            yield from filter(None, map(self.node, holders))

    def _files_at(self, origin: str, path: str) -> Iterator[int]:
        """In whichever corpus."""
        if self._file_keys is None:
            self._file_keys = bytes(self.files.data)
        ending, offsets = (FIELD + path).encode("utf-8", "replace"), self.files.offsets
        found = self._file_keys.find(ending)
        while found >= 0:
            file = bisect_right(offsets, found) - 1
            if self.file(file) == (origin, path):
                yield file
            found = self._file_keys.find(ending, found + 1)

    def _positions_in(self, file: int) -> Sequence[int]:
        """Of its nodes, in the order of their lines."""
        positions, file_of = self.columns["by_place"], self.columns["node_file"].__getitem__
        start = bisect_left(positions, file, key=file_of)
        return positions[start : bisect_right(positions, file, start, key=file_of)]

    def _is_on_first_line(self, position: int) -> bool:
        return self.columns["node_line"][position] <= 1

    def labels(self, kind: int) -> Iterator[Label]:
        columns = self.columns
        name, literal, reason, edge_type, text = self.label_kinds[kind].split(FIELD)
        for row in _rows_equal_to(kind, columns["label_kind"]):
            file = columns["label_file"][row]
            if file not in self.dead_files:
                src = self.id(columns["label_src"][row])
                path, line = self.file(file).path, columns["label_line"][row]
                yield Label(src, name, literal, reason, edge_type, text, path, line)


def _rows_equal_to(value: int, sorted_column: Sequence[int]) -> range:
    return range(bisect_left(sorted_column, value), bisect_right(sorted_column, value))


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
        """Lets a caller pass over a hub without loading its edges."""
        live = (
            row
            for layer in self._layers
            for row in layer.edge_rows(id, inward)
            if layer.columns["edge_file"][row] not in layer.dead_files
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

    def written_name(self, node: Node) -> str:
        """As the code spells it: a function's second `next` has an id that ends in `next-2`."""
        first, _, number = node.last_name.rpartition("-")
        if node.kind == "module" or not number.isdigit():
            return node.name
        is_numbered = any(each.file == node.file for each in self.named(first))
        return unsegment(first) if is_numbered else node.name

    def containing(self, text: str) -> Iterator[Node]:
        """The nodes whose id may hold this text, in any case of the ASCII letters."""
        for layer in self._layers:
            yield from filter(None, map(layer.node, layer.ids.containing(text, fold_case=True)))

    def in_file(self, tail: str) -> list[Node]:
        """The nodes of each file whose path is, or ends in, this one."""
        return [node for layer in self._layers for node in layer.in_file(tail)]

    def modules_beside(self, module: Node) -> list[Node]:
        """Those of its package that lie in its folder, or below it."""
        folder = module.file[: module.file.rfind("/") + 1]
        where = (module.origin, module.corpus, folder)
        return [node for layer in self._layers for node in layer.below(*where)]

    def around(self, origin: str, file: str, line: int) -> Node | None:
        """The innermost definition that holds a line."""
        nodes = [node for layer in self._layers for node in layer.around(origin, file, line)]
        return innermost(nodes) if nodes else None

    def labels_named(self, name: str) -> Iterator[Label]:
        for layer in self._layers:
            for kind in layer.label_kinds.between(name):
                yield from layer.labels(kind)

    def labels_under(self, literal: str) -> Iterator[Label]:
        """The labels whose literal is this one or one of its members."""
        for layer in self._layers:
            for kind in layer.label_kinds.containing(FIELD + literal):
                for label in layer.labels(kind):
                    if f"{label.literal}.".startswith(f"{literal}."):
                        yield label

    def labels_with_reason(self, reason: str) -> Iterator[Label]:
        for layer in self._layers:
            for kind in layer.label_kinds.containing(FIELD + reason + FIELD):
                yield from (each for each in layer.labels(kind) if each.reason == reason)

    def labels_of_type(self, edge_type: str) -> Iterator[Label]:
        for layer in self._layers:
            for kind in layer.label_kinds.containing(FIELD + edge_type + FIELD):
                yield from (each for each in layer.labels(kind) if each.edge_type == edge_type)

    def most_used(self, count: int) -> Iterator[Node]:
        """Some of the nodes with the most edges into them, found by sampling."""
        tally: Counter[tuple[_Layer, int]] = Counter()
        stride = 1 + sum(len(each.columns["edge_dst"]) for each in self._layers) // _MOST_SAMPLED
        for layer in self._layers:
            tally.update(zip(repeat(layer), layer.columns["edge_dst"][::stride]))
        ids = (layer.id(position) for (layer, position), _ in tally.most_common(count))
        return filter(None, map(self.node, ids))
