"""`estate --export`: sends the shards that the place lacks, and then the manifest."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Sequence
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
_STAGED_FILE = re.compile(r"_part-[0-9a-f]{24}(\.tmp)?$")


class _Shard(NamedTuple):
    table: str
    path: str  # in the export
    blob: str  # in the estate
    selection: str  # the SQL that makes the one from the other


class _Source(NamedTuple):
    group: str
    blob: str


def publish(view: View, location: str) -> ExportResult:
    generation, place = view.generation, Place(location)
    if place.is_local and f"{place.root}/".startswith(f"{generation.home.path.as_posix()}/"):
        raise GraphyError("refused", f"{location} is inside the estate; export it elsewhere")
    before = manifest.read(place)
    answer = envelope(view, len(manifest.TABLES), 0)
    with place.explaining("write"):
        shards = list(_shards(generation))
        present = {
            path: size for table in manifest.TABLES for path, size in place.sizes(table).items()
        }
        listed = manifest.files_of(before) if before else []
        kept = {file["path"]: file for file in listed if present.get(file["path"]) == file["bytes"]}
        sent = _send(generation, place, [shard for shard in shards if shard.path not in kept])
        available = kept | sent
        files = {
            table: [available[shard.path] for shard in shards if shard.table == table]
            for table in manifest.TABLES
        }
        after = Manifest(
            kind=manifest.KIND,
            format=manifest.FORMAT,
            version=__version__,
            generation=generation.id,
            stale=answer["stale"],
            repos=list(generation.members) or [generation.home.root.name],
            tables=files,
        )
        if after != before:
            place.write(manifest.NAME, json.dumps(after, indent=1).encode() + b"\n")
        removed = _tidy(place, unlisted=present.keys() - {shard.path for shard in shards})
    counts = [
        ExportRow(
            table=table,
            files=len(held),
            sent=sum(file["path"] in sent for file in held),
            rows=sum(file["rows"] for file in held),
        )
        for table, held in files.items()
    ]
    return ExportResult(
        rows=counts,
        location=location,
        sent=len(sent),
        bytes_sent=sum(file["bytes"] for file in sent.values()),
        removed=removed,
        **answer,
    )


def _send(generation: Generation, place: Place, shards: Sequence[_Shard]) -> dict[str, File]:
    """The files wait apart until all are there, so a table's folder is mixed only for a moment."""
    sent = {}
    with database.selecting() as selected:
        for shard in shards:
            rows = selected(shard.selection, tables.read(generation.home, shard.blob))
            data = tables.encoded(rows.cast(_portable(rows.schema)))
            place.write(_staged(shard.path), data)
            sent[shard.path] = File(path=shard.path, rows=rows.num_rows, bytes=len(data))
    for path in sent:
        place.move(_staged(path), path)
    return sent


def _shards(generation: Generation) -> Iterator[_Shard]:
    """A file is named by what it is made from, so that one which is there need not even be made."""
    for table in manifest.TABLES:
        selection = database.selection(generation, VIEWS[table].columns.split())
        for source in _sources(generation, table):
            recipe = ascii((manifest.FORMAT, source.blob, selection))
            digest = hashlib.sha256(recipe.encode()).hexdigest()[:24]
            folder = re.sub(r"[^\w.-]+", "-", source.group, flags=re.ASCII)[:120]
            path = f"{table}/shard={folder}/part-{digest}.parquet"
            yield _Shard(table, path, source.blob, selection)


def _sources(generation: Generation, table: str) -> list[_Source]:
    if table not in TABLES:
        return [_Source("all", generation.manifest["blobs"][table])]
    parts = generation.manifest["parts"]
    names = sorted(parts)
    with_rows = [name for name in names if parts[name]["rows"][table]]
    chosen = with_rows or names[:1]  # a table without rows still needs a file, for its columns
    return [_Source(split_name(name).group, parts[name]["blobs"][table]) for name in chosen]


def _portable(schema: pa.Schema) -> pa.Schema:
    """With text as the one type that every reader knows."""
    fields = []
    for field in schema:
        is_kept = pa.types.is_integer(field.type) or pa.types.is_boolean(field.type)
        fields.append(pa.field(field.name, field.type if is_kept else pa.string()))
    return pa.schema(fields)


def _staged(path: str) -> str:
    """Where a file waits, without the suffix by which a reader would take it for data."""
    return f"{_STAGING}/{path.replace('/', '_').removesuffix('.parquet')}"


def _tidy(place: Place, unlisted: Iterable[str]) -> int:
    """Removes only what an export wrote, and says how many shards that was."""
    outdated = sorted(filter(manifest.FILE.fullmatch, unlisted))
    abandoned = filter(_STAGED_FILE.search, place.sizes(_STAGING))
    for path in (*outdated, *abandoned):
        place.remove(path)
    for folder in (*manifest.TABLES, _STAGING):
        place.prune(folder)
    return len(outdated)
