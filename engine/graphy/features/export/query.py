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
    from pyarrow.dataset import dataset

    with _naming_damage(listed), place.explaining("read"):
        sources = {}
        for table in manifest.TABLES:
            if paths := [place.path(file["path"]) for file in listed["tables"][table]]:
                sources[table] = dataset(paths, format="parquet", filesystem=place.system)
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
        for file in manifest.files_of(listed):
            if file["path"] in error.message:
                fault = f"the export's file {file['path']} is missing or damaged"
                remedy = "remove it if it is there, and export again"
                raise GraphyError("damaged", f"{fault}; {remedy}") from None
        if absent := re.search(r"Table with name (\w+) does not exist", error.message):
            views = ", ".join(manifest.TABLES)
            message = f"an export has no view {absent[1]}; there are only {views}"
            raise GraphyError(error.code, message) from None
        raise
