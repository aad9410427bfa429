"""Builds a layer of the walk index. `index.py` shows the format and reads it.

A worker turns the rows that it binds into a piece, whose strings are numbered as they come:

    ids       total  rate
    edge_src  0
    edge_dst  1

`merged` numbers the strings of all pieces anew, in sorted order, and then sorts the rows. An old
layer can be taken as a piece too, so an update never reads a shard.
"""

from __future__ import annotations

import itertools
import marshal
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, count, pairwise
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from graphy.store.frames import FIELD, Strings, framed, mapped, sections_of, string_sections
from graphy.store.index import NO_FILE, STRING_TABLES
from graphy_producers.compression import compress, decompress
from graphy_resolvers.binding.reasons import SETTLED

Numbers: TypeAlias = "array[int]"

# Each column, and the table of strings that its numbers are positions in, if any.
_NODES = {"node_id": "ids", "node_file": "files", "node_line": "", "node_end": "", "node_test": ""}
_EDGES = {
    "edge_src": "ids",
    "edge_dst": "ids",
    "edge_file": "files",
    "edge_line": "",
    "edge_kind": "edge_kinds",
}
_LABELS = {"label_kind": "label_kinds", "label_src": "ids", "label_file": "files", "label_line": ""}
_COLUMNS = _NODES | _EDGES | _LABELS
_BY_FILE_COLUMN = {"node_file": _NODES, "edge_file": _EDGES, "label_file": _LABELS}


class Piece(NamedTuple):
    strings: dict[str, list[str]]  # by table
    numbers: dict[str, bytes]  # by column

    def column(self, name: str) -> Numbers:
        return array("I", self.numbers[name])

    def packed(self) -> bytes:
        return compress(marshal.dumps(tuple(self)))

    @staticmethod
    def unpacked(data: bytes) -> Piece:
        return Piece(*marshal.loads(decompress(data)))


def file_key(origin: str, corpus: str, file: str) -> str:
    """A path is not enough: two packages of the ring may each have a file at the same one."""
    return FIELD.join((origin, corpus, file))


def piece_of_rows(tables: Mapping[str, Mapping[str, Sequence[Any]]]) -> Piece:
    nodes, adj, labels = tables["nodes"], tables["adj"], tables["labels"]
    told = zip(labels["reason"], labels["text"], strict=True)
    texts = ["" if reason in SETTLED else text for reason, text in told]
    values: dict[str, Iterable[Any]] = {
        "node_id": nodes["id"],
        "node_file": _fields(nodes, "origin corpus file"),
        "node_line": nodes["line"],
        "node_end": nodes["end_line"],
        "node_test": nodes["is_test"],
        "edge_src": adj["src"],
        "edge_dst": adj["dst"],
        "edge_file": _fields(adj, "origin corpus file"),
        "edge_line": adj["line"],
        "edge_kind": _fields(adj, "edge_type rule certainty implicit attrs"),
        "label_kind": _fields({**labels, "text": texts}, "name literal reason edge_type text"),
        "label_src": labels["src"],
        "label_file": _fields(labels, "origin corpus file"),
        "label_line": labels["line"],
    }
    # A key that is not there yet gets the next number.
    positions: dict[str, dict[Any, int]] = {
        table: defaultdict(count().__next__) for table in STRING_TABLES
    }
    numbers = {}
    for name, table in _COLUMNS.items():
        column = map(positions[table].__getitem__, values[name]) if table else values[name]
        numbers[name] = array("I", column).tobytes()
    strings = {table: list(map(_as_text, found)) for table, found in positions.items()}
    return Piece(strings, numbers)


def _fields(columns: Mapping[str, Sequence[Any]], names: str) -> Iterable[tuple[Any, ...]]:
    return zip(*(columns[name] for name in names.split()), strict=True)


_SPELLED = {None: "", True: "true", False: "false"}


def _as_text(key: str | tuple[Any, ...]) -> str:
    return key if isinstance(key, str) else FIELD.join(map(_SPELLED.get, key, key))


def piece_of_layer(path: Path, without_files: Collection[str]) -> Piece:
    sections = sections_of(mapped(path))
    strings = {table: _all_of(Strings(sections, table)) for table in STRING_TABLES}
    columns: dict[str, Sequence[int]] = {
        name: sections[name].cast("I") for name in _COLUMNS if name != "node_id"
    }
    columns["node_id"] = range(len(strings["ids"]))
    living = {at for at, file in enumerate(strings["files"]) if file not in without_files}
    for file_column, names in _BY_FILE_COLUMN.items():
        is_kept = list(map(living.__contains__, columns[file_column]))
        for name in names:
            columns[name] = list(itertools.compress(columns[name], is_kept))
    return _without_unused_strings(strings, columns)


def _all_of(strings: Strings) -> list[str]:
    data = bytes(strings.data)
    return [data[start:end].decode() for start, end in pairwise(strings.offsets)]


def _without_unused_strings(
    strings: Mapping[str, list[str]], columns: Mapping[str, Sequence[int]]
) -> Piece:
    used: dict[str, dict[int, int]] = {table: defaultdict(count().__next__) for table in strings}
    numbers = {}
    for name, table in _COLUMNS.items():
        column = map(used[table].__getitem__, columns[name]) if table else columns[name]
        numbers[name] = array("I", column).tobytes()
    return Piece({table: [strings[table][at] for at in used[table]] for table in strings}, numbers)


def merged(pieces: Sequence[Piece]) -> bytes:
    sections: dict[str, bytes] = {}
    columns: dict[str, Numbers] = {name: array("I") for name in _COLUMNS}
    strings = {}
    for table in STRING_TABLES:
        strings[table] = _merge_table(table, pieces, columns)
        sections |= string_sections(table, strings[table])
    for name, table in _COLUMNS.items():
        if not table:
            columns[name].frombytes(b"".join(piece.numbers[name] for piece in pieces))
    numbers = _nodes_by_id(columns, len(strings["ids"]))
    numbers |= _sorted_rows(columns, _EDGES, by="edge_dst")
    numbers |= _sorted_rows(columns, _LABELS, by="label_kind")
    numbers["by_src"] = array("I", _order_of(numbers["edge_src"].tolist()))
    last_segments = [id.rpartition(".")[2].rpartition("/")[2] for id in strings["ids"]]
    numbers["by_name"] = array("I", _order_of(last_segments))
    return framed({name: column.tobytes() for name, column in numbers.items()} | sections)


def _merge_table(table: str, pieces: Sequence[Piece], columns: dict[str, Numbers]) -> list[str]:
    """Gives the table's sorted strings, and fills the columns that hold positions in it."""
    distinct = sorted(dict.fromkeys(chain.from_iterable(each.strings[table] for each in pieces)))
    position_of = dict(zip(distinct, count(), strict=False))
    names = [name for name, its_table in _COLUMNS.items() if its_table == table]
    for piece in pieces:
        renumbered = [position_of[text] for text in piece.strings[table]]
        for name in names:
            columns[name].fromlist([renumbered[old] for old in piece.column(name)])
    return distinct


def _nodes_by_id(columns: Mapping[str, Numbers], ids: int) -> dict[str, Numbers]:
    by_id = {}
    for name in ("node_file", "node_line", "node_end", "node_test"):
        column = by_id[name] = array("I", [NO_FILE if name == "node_file" else 0]) * ids
        for id, value in zip(columns["node_id"], columns[name], strict=True):
            column[id] = value
    return by_id


def _sorted_rows(
    columns: Mapping[str, Numbers], names: Iterable[str], by: str
) -> dict[str, Numbers]:
    order = _order_of(columns[by].tolist())
    return {name: _taken(columns[name], order) for name in names}


def _order_of(keys: list[Any]) -> list[int]:
    return sorted(range(len(keys)), key=keys.__getitem__)


def _taken(column: Numbers, rows: list[int]) -> Numbers:
    return array("I", [column[row] for row in rows])
