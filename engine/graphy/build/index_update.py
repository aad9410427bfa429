"""Brings the walk index up to date. After a small edit, it lays a second layer over the first."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from graphy.build.state import Record
from graphy.store import index_build
from graphy.store.generation import Layer
from graphy.store.home import Home
from graphy.store.index_build import Piece

_MAX_REPLACED_FILES = 150  # past this, the layers are merged into one


def updated(
    home: Home, layers: Sequence[Layer], changed: Iterable[Record], fresh: Sequence[Piece]
) -> list[Layer]:
    """`changed` has old and new records. `fresh` has the rows of those that are still there."""
    if not layers:
        return [_layer(home, fresh)]
    first, *later = layers
    outdated = {_file_key(record) for record in changed if record.has_rows}
    replaced = outdated.union(first["replaced"])
    pieces = [index_build.piece_of_layer(home.path / each["blob"], outdated) for each in later]
    pieces += fresh
    if len(replaced) <= _MAX_REPLACED_FILES:
        return [Layer(blob=first["blob"], replaced=sorted(replaced)), _layer(home, pieces)]
    return [
        _layer(home, [index_build.piece_of_layer(home.path / first["blob"], replaced), *pieces])
    ]


def _layer(home: Home, pieces: Sequence[Piece]) -> Layer:
    return Layer(blob=home.put("derived/index", index_build.merged(pieces)), replaced=[])


def _file_key(record: Record) -> str:
    return index_build.file_key(record.place.origin, record.place.corpus, record.place.file)
