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
            message = f"the export at {place.location} has format {manifest['format']}; upgrade graphy to read it"
            raise GraphyError("newer-format", message)
        files = [file for table in TABLES for file in manifest["tables"][table]]
        is_sound = all(
            FILE.fullmatch(file["path"]) and file["rows"] >= 0 and file["bytes"] > 0
            for file in files
        )
        if manifest["kind"] == KIND and is_sound and isinstance(manifest["generation"], str):
            return manifest
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    raise GraphyError(
        "damaged", f"{place.location}/{NAME} is damaged, or is not graphy's; name another place"
    )
