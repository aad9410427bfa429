"""Brings the walk index up to date. After a small edit, it lays a second layer over the first."""

from __future__ import annotations

from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from graphy.build.state import Record
from graphy.store import index_build, tables
from graphy.store.frames import FIELD
from graphy.store.generation import TABLES, Layer, Part
from graphy.store.home import Home

_MAX_REPLACED_FILES = 150  # past this, the index is built whole again


class IndexUpdate:
    def __init__(self, home: Home, first: Layer | None, changed: Iterable[Record]) -> None:
        """`first` is the last generation's first layer. `changed` has old and new records."""
        self._home = home
        self._rows = index_build.Rows()
        # The files whose rows in the first layer are out of date.
        self._replaced: set[str] = set()
        if first:
            self._replaced = {_file_key(record) for record in changed if record.has_rows}
            self._replaced.update(first["replaced"])
        self._first = first if len(self._replaced) <= _MAX_REPLACED_FILES else None

    def add(self, rows: dict[str, pa.Table]) -> None:
        """The rows of a part that has just been written."""
        if self._first:
            wanted = pa.array(sorted(self._replaced), pa.string())
            rows = {
                table: made.filter(pc.is_in(index_build.file_keys(made), wanted))
                for table, made in rows.items()
            }
        self._rows.add(rows)

    def add_stored(self, part: Part, records: Iterable[Record]) -> None:
        """Any other part, which is read only if the new layer needs some of it."""
        if self._first and self._replaced.isdisjoint(map(_file_key, records)):
            return
        blobs, columns = part["blobs"], index_build.COLUMNS
        self.add({table: tables.read(self._home, blobs[table], columns[table]) for table in TABLES})

    def write(self) -> list[Layer]:
        blob = self._home.put("derived/index", index_build.build(self._rows))
        new = Layer(blob=blob, replaced=[])
        if not self._first:
            return [new]
        return [Layer(blob=self._first["blob"], replaced=sorted(self._replaced)), new]


def _file_key(record: Record) -> str:
    return FIELD.join((record.place.origin, record.place.corpus, record.place.file))
