"""`estate --export`: sends the shards that the place lacks, and then the manifest."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterator
from typing import NamedTuple

import pyarrow as pa

from graphy import __version__
from graphy.build.freshness import View
from graphy.errors import GraphyError
from graphy.features.export import manifest
from graphy.features.export.manifest import File, Manifest
from graphy.features.export.places import Place
from graphy.features.export.results import ExportResult, ExportRow
from graphy.query.results import envelope
from graphy.store import database, tables
from graphy.store.generation import TABLES, Generation
from graphy.store.parts import split_name
from graphy.store.views import VIEWS

_STAGING = "_staging"  # Spark, Trino and Hive pass over such a name


class _Shard(NamedTuple):
    table: str
    path: str
    blob: str
    selection: str


def publish(view: View, location: str) -> ExportResult:
    generation, place = view.generation, Place(location)
    if place.is_local and f"{place.root}/".startswith(f"{generation.home.path.as_posix()}/"):
        raise GraphyError("refused", f"{location} is inside the estate; export it elsewhere")
    before = manifest.read(place)
    known = (
        {file["path"]: file for files in before["tables"].values() for file in files}
        if before
        else {}
    )
    files: dict[str, list[File]] = {table: [] for table in manifest.TABLES}
    staged: list[str] = []
    sent = dict.fromkeys(manifest.TABLES, 0)
    with place.explaining("write"), database.selecting() as selected:
        present = {
            path: size for table in manifest.TABLES for path, size in place.sizes(table).items()
        }
        # New files wait apart, so that a reader who lists a table's folder sees one export for all but a moment.
        for shard in _shards(generation):
            file = known.get(shard.path)
            if not file or present.get(shard.path) != file["bytes"]:
                rows = selected(shard.selection, tables.read(generation.home, shard.blob))
                data = tables.encoded(rows.cast(_plain(rows.schema)))
                place.write(f"{_STAGING}/{_flat(shard.path)}", data)
                file = File(path=shard.path, rows=rows.num_rows, bytes=len(data))
                staged.append(shard.path)
                sent[shard.table] += 1
            files[shard.table].append(file)
        for path in staged:
            place.move(f"{_STAGING}/{_flat(path)}", path)
        answer = envelope(view, len(files), 0)
        written = Manifest(
            kind=manifest.KIND,
            format=manifest.FORMAT,
            version=__version__,
            generation=generation.id,
            stale=answer["stale"],
            repos=list(generation.members) or [generation.home.root.name],
            tables=files,
        )
        if written != before:
            place.write(manifest.NAME, json.dumps(written, indent=1).encode() + b"\n")
        removed = _tidy(
            place, present.keys() - {file["path"] for each in files.values() for file in each}
        )
    counts = [
        ExportRow(
            table=name, files=len(each), sent=sent[name], rows=sum(file["rows"] for file in each)
        )
        for name, each in files.items()
    ]
    size = sum(
        file["bytes"] for each in files.values() for file in each if file["path"] in set(staged)
    )
    return ExportResult(
        rows=counts, location=location, sent=len(staged), bytes_sent=size, removed=removed, **answer
    )


def _shards(generation: Generation) -> Iterator[_Shard]:
    """A file is named by what it is made from, so that one which is there need not even be made."""
    parts = sorted(generation.manifest["parts"].items())
    for table in manifest.TABLES:
        selection = database.selection(generation, VIEWS[table].columns.split())
        if table in TABLES:
            blobs = [
                (split_name(name)[0], part["blobs"][table])
                for name, part in parts
                if part["rows"][table]
            ]
        else:
            blobs = [("all", generation.manifest["blobs"][table])]
        # A table without rows still needs a file, for its columns.
        for group, blob in blobs or [
            (split_name(name)[0], part["blobs"][table]) for name, part in parts[:1]
        ]:
            digest = hashlib.sha256(ascii((manifest.FORMAT, blob, selection)).encode()).hexdigest()[
                :24
            ]
            shard = re.sub(r"[^\w.-]+", "-", group, flags=re.ASCII)[:120]
            yield _Shard(table, f"{table}/shard={shard}/part-{digest}.parquet", blob, selection)


def _plain(schema: pa.Schema) -> pa.Schema:
    """With text as the one type that every reader knows."""
    is_kept = (pa.types.is_integer, pa.types.is_boolean)
    return pa.schema(
        [(f.name, f.type if any(test(f.type) for test in is_kept) else pa.string()) for f in schema]
    )


def _flat(path: str) -> str:
    """Without the suffix by which a reader would take it for data."""
    return path.replace("/", "_").removesuffix(".parquet")


def _tidy(place: Place, unlisted: set[str]) -> int:
    """Removes only what an export wrote."""
    ours = sorted(filter(manifest.FILE.fullmatch, unlisted))
    for path in (
        *ours,
        *(
            path
            for path in place.sizes(_STAGING)
            if re.search(r"_part-[0-9a-f]{24}(\.tmp)?$", path)
        ),
    ):
        place.remove(path)
    for folder in (*manifest.TABLES, _STAGING):
        place.prune(folder)
    return len(ours)
