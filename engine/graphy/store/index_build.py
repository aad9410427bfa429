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

from graphy.store.frames import FIELD, Strings, mapped, sections_of, string_sections
from graphy.store.index import NO_FILE, STRING_TABLES
from graphy_producers.compression import compress, decompress
from graphy_resolvers.binding.reasons import SETTLED
from graphy_resolvers.binding.roles import ROLES

_Fields: TypeAlias = tuple[str | bool | None, ...]  # some of a row's, kept as one string

# Each column, and the table of strings that its numbers are positions in, if any.
_NODES = {
    "node_id": "ids",
    "node_file": "files",
    "node_line": "",
    "node_end": "",
    "node_test": "",
    "node_role": "",
}
_EDGES = {
    "edge_src": "ids",
    "edge_dst": "ids",
    "edge_file": "files",
    "edge_line": "",
    "edge_kind": "edge_kinds",
}
_LABELS = {"label_kind": "label_kinds", "label_src": "ids", "label_file": "files", "label_line": ""}
_COLUMNS = _NODES | _EDGES | _LABELS
_BY_TABLE = {"nodes": _NODES, "adj": _EDGES, "labels": _LABELS}
_BY_FILE_COLUMN = {"node_file": _NODES, "edge_file": _EDGES, "label_file": _LABELS}


class Piece(NamedTuple):
    strings: dict[str, list[str]]  # by table
    numbers: dict[str, bytes]  # by column

    def column(self, name: str) -> Sequence[int]:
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
        "node_role": map(ROLES.index, nodes["role"]),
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


def _fields(columns: Mapping[str, Sequence[Any]], names: str) -> Iterable[_Fields]:
    return zip(*(columns[name] for name in names.split()), strict=True)


_SPELLED = {None: "", True: "true", False: "false"}


def _as_text(key: str | _Fields) -> str:
    if isinstance(key, str):
        return key
    return FIELD.join([each if isinstance(each, str) else _SPELLED[each] for each in key])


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


def merged(table: str, pieces: Sequence[Piece]) -> dict[str, bytes]:
    """The sections of a layer that one table's rows give. Workers make the three at once."""
    names = _BY_TABLE[table]
    strings = {each: _distinct(each, pieces) for each in set(names.values()) if each}
    positions = {each: dict(zip(strings[each], count(), strict=False)) for each in strings}
    columns = {name: _joined(name, pieces, positions) for name in names}
    if table == "nodes":
        numbers, written = _of_nodes(columns, strings["ids"]), ["ids", "files"]
    elif table == "adj":
        numbers, written = _sorted_rows(columns, by="edge_dst"), ["edge_kinds"]
        numbers["by_src"] = _order_of(numbers["edge_src"])
    else:
        numbers, written = _sorted_rows(columns, by="label_kind"), ["label_kinds"]
    sections = {name: array("I", column).tobytes() for name, column in numbers.items()}
    for each in written:
        sections |= string_sections(each, strings[each])
    return sections


def _distinct(strings: str, pieces: Sequence[Piece]) -> list[str]:
    return sorted(dict.fromkeys(chain.from_iterable(piece.strings[strings] for piece in pieces)))


def _joined(
    name: str, pieces: Sequence[Piece], positions: Mapping[str, dict[str, int]]
) -> list[int]:
    """One column of all the pieces, with the new positions of its strings."""
    joined: list[int] = []
    for piece in pieces:
        if strings := _COLUMNS[name]:
            renumbered = list(map(positions[strings].__getitem__, piece.strings[strings]))
            joined += map(renumbered.__getitem__, piece.column(name))
        else:
            joined += piece.column(name)
    return joined


def _of_nodes(columns: Mapping[str, list[int]], ids: list[str]) -> dict[str, list[int]]:
    last_segments = [id.rpartition(".")[2].rpartition("/")[2] for id in ids]
    numbers = {"by_name": _order_of(last_segments)}
    for name in ("node_file", "node_line", "node_end", "node_test", "node_role"):
        by_id = numbers[name] = [NO_FILE if name == "node_file" else 0] * len(ids)
        for id, value in zip(columns["node_id"], columns[name], strict=True):
            by_id[id] = value
    numbers["by_place"] = _order_of(
        list(zip(numbers["node_file"], numbers["node_line"], strict=True))
    )
    return numbers


def _sorted_rows(columns: Mapping[str, list[int]], by: str) -> dict[str, list[int]]:
    order = _order_of(columns[by])
    return {name: list(map(column.__getitem__, order)) for name, column in columns.items()}


def _order_of(keys: list[Any]) -> list[int]:
    return sorted(range(len(keys)), key=keys.__getitem__)
