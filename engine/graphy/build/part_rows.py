"""The rows of one part, gathered file by file, and then encoded where they were bound."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from graphy.store import index_build, shards
from graphy_resolvers.binding.layout import Place
from graphy_resolvers.binding.rows import COLUMNS, Rows, column

_COLUMNS_OF_PLACE = ("corpus", "origin", "file")


class Encoded(NamedTuple):
    parquet: dict[str, bytes]  # by table
    counts: dict[str, int]


class PartRows:
    def __init__(self) -> None:
        self._tables: dict[str, dict[str, list[Any]]] = {
            table: {name: [] for name in (*names, *_COLUMNS_OF_PLACE)}
            for table, names in COLUMNS.items()
        }
        self._tables["nodes"] |= {"language": [], "is_test": [], "role": []}

    def add(self, rows: Rows, place: Place) -> None:
        """Files must come in the order of their names."""
        for table, names in COLUMNS.items():
            made, columns = getattr(rows, table), self._tables[table]
            for name in names:
                columns[name] += column(made, name)
            for name in _COLUMNS_OF_PLACE:
                columns[name] += [getattr(place, name)] * len(made)
        nodes = self._tables["nodes"]
        nodes["language"] += [place.language] * len(rows.nodes)
        are_tests = [place.is_test or node.id in rows.tests for node in rows.nodes]
        nodes["is_test"] += are_tests
        nodes["role"] += map(place.role_of, are_tests)

    def index_piece(self) -> index_build.Piece:
        return index_build.piece_of_rows(self._tables)

    def encoded(self, before: Mapping[str, bytes], outdated: Sequence[str]) -> Encoded:
        """With the rows of the part's old Parquet files, if any, but for the outdated files'."""
        encoded = Encoded({}, {})
        for table, columns in self._tables.items():
            fresh = shards.from_columns(table, columns)
            rows = shards.spliced(fresh, before[table], outdated) if before else fresh
            encoded.parquet[table] = shards.encoded(rows)
            encoded.counts[table] = rows.num_rows
        return encoded
