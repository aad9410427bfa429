"""Builds one layer of the walk index from rows. `index.py` describes the format and reads it."""

from __future__ import annotations

from collections.abc import Mapping

import pyarrow as pa
import pyarrow.compute as pc

from graphy.store.frames import FIELD, framed
from graphy.store.index import NO_FILE
from graphy_resolvers.binding.reasons import SETTLED

COLUMNS = {
    "nodes": ["id", "corpus", "origin", "file", "is_test", "line", "end_line"],
    "adj": [
        "src",
        "dst",
        "corpus",
        "origin",
        "file",
        "line",
        "edge_type",
        "rule",
        "certainty",
        "implicit",
        "attrs",
    ],
    "labels": [
        "src",
        "corpus",
        "origin",
        "file",
        "line",
        "name",
        "literal",
        "reason",
        "edge_type",
        "text",
    ],
}


def file_keys(rows: pa.Table) -> pa.Array:
    """Two packages of the ring may each have a file at one path, so a file is known by these three."""
    return _joined(rows["origin"], rows["corpus"], rows["file"])


class Rows:
    """Takes the parts one by one and keeps only integers and distinct strings, so that memory stays small."""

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
            "edge_kind": _joined(
                adj["edge_type"], adj["rule"], adj["certainty"], adj["implicit"], adj["attrs"]
            ),
            "label_src": labels["src"],
            "label_file": file_keys(labels),
            "label_kind": _joined(
                labels["name"], labels["literal"], labels["reason"], labels["edge_type"], text
            ),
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
        positions, start = pc.index_in(everything, distinct).cast(pa.uint32()), 0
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
    row_of_id = pc.index_in(pc.index_in(ids, ids).cast(pa.uint32()), node_id)
    by_dst, by_kind = pc.sort_indices(edge_dst), pc.sort_indices(label_kind)
    edge_src = edge_src.take(by_dst)
    numbers = {
        "node_file": node_file.take(row_of_id).fill_null(NO_FILE),
        **{
            name: rows.numbers(name).take(row_of_id).fill_null(0)
            for name in ("node_line", "node_end", "node_test")
        },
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
    sections = {
        name: _bytes(column.cast(pa.uint32()), 4 * len(column)) for name, column in numbers.items()
    }
    for name, strings in {
        "ids": ids,
        "files": files,
        "edge_kinds": edge_kinds,
        "label_kinds": label_kinds,
    }.items():
        _, offsets, data = strings.buffers()
        sections[f"{name}_offsets"] = (
            offsets.to_pybytes()[: 4 * (len(strings) + 1)] if len(strings) else bytes(4)
        )
        sections[name] = (
            data.to_pybytes()[: pc.sum(pc.binary_length(strings)).as_py()] if len(strings) else b""
        )
    return framed(sections)


def _joined(*columns: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(
        *[column.cast(pa.string()) for column in columns], FIELD, null_handling="replace"
    )


def _bytes(column: pa.Array, size: int) -> bytes:
    _, data = column.buffers()
    return bytes(data.to_pybytes()[4 * column.offset :][:size]) if size else b""
