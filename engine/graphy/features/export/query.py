"""`estate --from`: SQL over an export, with no repo at hand."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from graphy.errors import GraphyError
from graphy.features.export import manifest
from graphy.features.export.manifest import Manifest
from graphy.features.export.places import Place
from graphy.query.results import Envelope
from graphy.query.table import SqlResult
from graphy.store import database


def sql(location: str, query: str) -> SqlResult:
    place = Place(location)
    listed = _manifest(place)
    while True:
        try:
            return _answer(place, listed, query)
        except GraphyError:
            if (now := _manifest(place)) == listed:
                raise
            listed = now  # a newer export has removed some of its files


def _manifest(place: Place) -> Manifest:
    if not (found := manifest.read(place)):
        message = f"there is no export at {place.location}; make one with `graphy estate --export`"
        raise GraphyError("no-estate", message)
    return found


def _answer(place: Place, listed: Manifest, query: str) -> SqlResult:
    import pyarrow.dataset

    with _naming_damage(listed), place.explaining("read"):
        sources = {
            table: pyarrow.dataset.dataset(
                [place.path(f["path"]) for f in files], format="parquet", filesystem=place.system
            )
            for table in manifest.TABLES
            if (files := listed["tables"][table])
        }
    with _naming_damage(listed), database.connect_to_export(sources) as connection:
        rows = database.select(connection, query)
    answer = Envelope(
        total=rows.num_rows,
        truncated=False,
        generation=listed["generation"],
        stale=bool(listed.get("stale")),
    )
    return SqlResult(answer, rows)


@contextmanager
def _naming_damage(listed: Manifest) -> Iterator[None]:
    try:
        yield
    except GraphyError as error:
        for path in (file["path"] for table in manifest.TABLES for file in listed["tables"][table]):
            if path in error.message:
                message = f"the export's file {path} is missing or damaged; remove it if it is there, and export again"
                raise GraphyError("damaged", message) from None
        if absent := re.search(r"Table with name (\w+) does not exist", error.message):
            message = (
                f"an export has no view {absent[1]}; there are only {', '.join(manifest.TABLES)}"
            )
            raise GraphyError(error.code, message) from None
        raise
