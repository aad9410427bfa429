"""Brings the walk index up to date. After a small edit, it lays a second layer over the first."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from graphy.build.state import Record
from graphy.build.work import Work
from graphy.store import index_build
from graphy.store.frames import framed
from graphy.store.generation import Layer
from graphy.store.home import Home

_MAX_REPLACED_FILES = 150  # past this, the layers are merged into one


def updated(
    home: Home, work: Work, layers: Sequence[Layer], changed: Iterable[Record], fresh: list[bytes]
) -> list[Layer]:
    """`changed` has old and new records. `fresh` has pieces with those that are still there."""

    def layer_of(pieces: list[bytes]) -> Layer:
        return Layer(blob=home.put("derived/index", framed(work.merge(pieces))), replaced=[])

    def piece_of(layer: Layer, without_files: set[str]) -> bytes:
        return index_build.piece_of_layer(home.path / layer["blob"], without_files).packed()

    if not layers:
        return [layer_of(fresh)]
    first, *later = layers
    outdated = {_file_key(record) for record in changed if record.has_rows}
    replaced = outdated.union(first["replaced"])
    recent = [*(piece_of(layer, outdated) for layer in later), *fresh]
    if len(replaced) > _MAX_REPLACED_FILES:
        return [layer_of([piece_of(first, replaced), *recent])]
    return [Layer(blob=first["blob"], replaced=sorted(replaced)), layer_of(recent)]


def _file_key(record: Record) -> str:
    return index_build.file_key(record.place.origin, record.place.corpus, record.place.file)
