"""An export's `manifest.json`, which names the files that make it up. This is a stored format."""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING, TypedDict

from graphy.errors import GraphyError

if TYPE_CHECKING:
    from graphy.features.export.places import Place

NAME = "manifest.json"
KIND, FORMAT = "graphy-export", 1
TABLES = ("nodes", "adj", "labels", "files", "shards")
FILE = re.compile(rf"(?:{'|'.join(TABLES)})/shard=[\w.-]+/part-[0-9a-f]{{24}}\.parquet", re.ASCII)


class File(TypedDict):
    path: str
    rows: int
    bytes: int


class Manifest(TypedDict):
    kind: str
    format: int
    version: str  # of graphy
    generation: str
    stale: bool
    repos: list[str]
    tables: dict[str, list[File]]


def read(place: Place) -> Manifest | None:
    with place.explaining("read"):
        data = place.read(NAME)
    if data is None:
        return None
    try:
        manifest: Manifest = json.loads(data)
        if manifest["kind"] == KIND and manifest["format"] > FORMAT:
            found = f"the export at {place.location} has format {manifest['format']}"
            raise GraphyError("newer-format", f"{found}; upgrade graphy to read it")
        if _is_sound(manifest):
            return manifest
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    message = f"{place.location}/{NAME} is damaged, or is not graphy's; name another place"
    raise GraphyError("damaged", message)


def files_of(manifest: Manifest) -> list[File]:
    return [file for table in TABLES for file in manifest["tables"][table]]


def _is_sound(manifest: Manifest) -> bool:
    if manifest["kind"] != KIND or not isinstance(manifest["generation"], str):
        return False
    return all(
        FILE.fullmatch(file["path"]) and file["rows"] >= 0 and file["bytes"] > 0
        for file in files_of(manifest)
    )
