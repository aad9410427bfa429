"""Builds one layer of the walk index from rows. `index.py` shows the format and reads it."""

from __future__ import annotations

from collections.abc import Mapping

import pyarrow as pa
import pyarrow.compute as pc

from graphy.store.frames import FIELD, framed
from graphy.store.index import NO_FILE
from graphy_resolvers.binding.reasons import SETTLED

_FILE = ("origin", "corpus", "file")
_EDGE_KIND = ("edge_type", "rule", "certainty", "implicit", "attrs")
_LABEL_KIND = ("name", "literal", "reason", "edge_type")  # and the text, unless it is settled
COLUMNS = {
    "nodes": ["id", *_FILE, "line", "end_line", "is_test"],
    "adj": ["src", "dst", *_FILE, "line", *_EDGE_KIND],
    "labels": ["src", *_FILE, "line", *_LABEL_KIND, "text"],
}


def file_keys(rows: pa.Table) -> pa.Array:
    """A path is not enough: two packages of the ring may each have a file at the same one."""
    return _joined(*(rows[name] for name in _FILE))


class Rows:
    """Takes the parts one by one. To save memory, it keeps only integers and distinct strings."""

    def __init__(self) -> None:
        self._columns: dict[str, list[pa.Array]] = {}

    def add(self, tables: Mapping[str, pa.Table]) -> None:
        nodes, adj, labels = (tables[name] for name in COLUMNS)
        is_settled = pc.is_in(labels["reason"], pa.array(sorted(SETTLED)))
        text = pc.if_else(is_settled, "", labels["text"])
        strings = {
            "node_id": nodes["id"],
            "node_file": file_keys(nodes),
            "edge_src": adj["src"],
            "edge_dst": adj["dst"],
            "edge_file": file_keys(adj),
            "edge_kind": _joined(*(adj[name] for name in _EDGE_KIND)),
            "label_src": labels["src"],
            "label_file": file_keys(labels),
            "label_kind": _joined(*(labels[name] for name in _LABEL_KIND), text),
        }
        numbers = {
            "node_line": nodes["line"],
            "node_end": nodes["end_line"],
            "node_test": nodes["is_test"],
            "edge_line": adj["line"],
            "label_line": labels["line"],
        }
        for name, column in strings.items():
            self._columns.setdefault(name, []).append(pc.dictionary_encode(column.combine_chunks()))
        for name, column in numbers.items():
            self._columns.setdefault(name, []).append(column.combine_chunks().cast(pa.uint32()))

    def numbers(self, name: str) -> pa.Array:
        return pa.concat_arrays(self._columns.get(name) or [pa.array([], pa.uint32())])

    def strings(self, *names: str) -> tuple[pa.Array, list[pa.Array]]:
        """The sorted distinct strings of these columns, and each column as positions among them."""
        columns = [self._columns.get(name, []) for name in names]
        dictionaries = [chunk.dictionary for column in columns for chunk in column]
        everything = pa.concat_arrays([*dictionaries, pa.array([], pa.string())])
        distinct = pc.unique(everything)
        distinct = distinct.take(pc.sort_indices(distinct))
        positions = pc.index_in(everything, distinct).cast(pa.uint32())
        start = 0
        coded = []
        for column in columns:
            chunks = [pa.array([], pa.uint32())]
            for chunk in column:
                chunks.append(positions.slice(start, len(chunk.dictionary)).take(chunk.indices))
                start += len(chunk.dictionary)
            coded.append(pa.concat_arrays(chunks))
        return distinct, coded


def build(rows: Rows) -> bytes:
    ids, (node_id, edge_src, edge_dst, label_src) = rows.strings(
        "node_id", "edge_src", "edge_dst", "label_src"
    )
    files, (node_file, edge_file, label_file) = rows.strings("node_file", "edge_file", "label_file")
    edge_kinds, (edge_kind,) = rows.strings("edge_kind")
    label_kinds, (label_kind,) = rows.strings("label_kind")
    every_position = pc.index_in(ids, ids).cast(pa.uint32())  # 0, 1, 2, ...
    row_of_id = pc.index_in(every_position, node_id)  # null for an id with no node here
    by_dst, by_kind = pc.sort_indices(edge_dst), pc.sort_indices(label_kind)
    edge_src = edge_src.take(by_dst)
    numbers = {
        "node_file": node_file.take(row_of_id).fill_null(NO_FILE),
        "node_line": rows.numbers("node_line").take(row_of_id).fill_null(0),
        "node_end": rows.numbers("node_end").take(row_of_id).fill_null(0),
        "node_test": rows.numbers("node_test").take(row_of_id).fill_null(0),
        "by_name": pc.sort_indices(pc.replace_substring_regex(ids, r"^.*[./]", "")),
        "edge_src": edge_src,
        "edge_dst": edge_dst.take(by_dst),
        "edge_file": edge_file.take(by_dst),
        "edge_line": rows.numbers("edge_line").take(by_dst),
        "edge_kind": edge_kind.take(by_dst),
        "by_src": pc.sort_indices(edge_src),
        "label_kind": label_kind.take(by_kind),
        "label_src": label_src.take(by_kind),
        "label_file": label_file.take(by_kind),
        "label_line": rows.numbers("label_line").take(by_kind),
    }
    sections = {name: _number_section(column) for name, column in numbers.items()}
    sections |= _string_sections("ids", ids)
    sections |= _string_sections("files", files)
    sections |= _string_sections("edge_kinds", edge_kinds)
    sections |= _string_sections("label_kinds", label_kinds)
    return framed(sections)


def _joined(*columns: pa.ChunkedArray) -> pa.ChunkedArray:
    texts = [column.cast(pa.string()) for column in columns]
    return pc.binary_join_element_wise(*texts, FIELD, null_handling="replace")


def _number_section(column: pa.Array) -> bytes:
    if not len(column):
        return b""
    column = column.cast(pa.uint32())
    _validity, data = column.buffers()
    return bytes(data.slice(4 * column.offset, 4 * len(column)).to_pybytes())


def _string_sections(name: str, strings: pa.Array) -> dict[str, bytes]:
    """Arrow lays strings out just as `frames.Strings` does, though its buffers may be longer."""
    if not len(strings):
        return {f"{name}_offsets": bytes(4), name: b""}
    _validity, offsets, data = strings.buffers()
    size = pc.sum(pc.binary_length(strings)).as_py()
    return {
        f"{name}_offsets": offsets.to_pybytes()[: 4 * (len(strings) + 1)],
        name: data.to_pybytes()[:size],
    }
