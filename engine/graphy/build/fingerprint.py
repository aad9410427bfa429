"""Identifies the code that makes rows. Nothing that other code made is reused, and an upgrade is a change."""

from __future__ import annotations

import hashlib
import os
import sys
import time
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import graphy
from graphy.build.disk import Disk
from graphy.errors import GraphyError
from graphy.store import generation, home, stamps

PACKAGES = ("graphy", "graphy_producers", "graphy_resolvers")
# Those that parse, decode or choose files: each module, and its distribution.
LIBRARIES = {
    "bracex": "bracex",
    "chardet": "chardet",
    "packaging": "packaging",
    "pathspec": "pathspec",
    "rapidjson": "python_rapidjson",
    "sqlglot": "sqlglot",
    "tree_sitter": "tree_sitter",
    "tree_sitter_language_pack": "tree_sitter_language_pack",
    "wcmatch": "wcmatch",
    "yaml": "pyyaml",
}

_stamps: stamps.Seen = {}  # so that a process need not hash the code again for each repo
_first_found: list[str] = []


def fingerprint(disk: Disk) -> str:
    """The disk remembers each file that this rests on, so a query notices an upgrade."""
    files = [path for package in PACKAGES for path in _files_in(disk, _folder_of(package))]
    digests = [disk.digest(path, _stamps) for path in files]
    _stamps.update({path: disk.seen[path] for path in files})
    libraries = [version for library in LIBRARIES for version in _versions_of(disk, library)]
    about = f"{graphy.__version__} {generation.FORMAT} {sys.version_info[:2]} {digests} {libraries}"
    found = hashlib.sha256(about.encode()).hexdigest()[:16]
    if not _first_found and not any(map(_is_newer_than_process, files)):
        _first_found.append(found)
    if _first_found != [found]:  # the code in memory would pass its rows off as the new code's
        raise GraphyError(
            "upgraded", "graphy was upgraded since this process started; start it again"
        )
    return found


def _folder_of(package: str) -> Path:
    spec = find_spec(package)
    return Path(spec.origin).parent if spec and spec.origin else Path(package)


def _files_in(disk: Disk, folder: Path) -> Iterator[str]:
    """Of any kind: tables and compiled modules shape rows as source does."""
    for name, is_folder in disk.entries(folder.as_posix()).items():
        if is_folder:
            yield from _files_in(disk, folder / name)
        elif not name.startswith("."):
            yield (folder / name).as_posix()


def _versions_of(disk: Disk, library: str) -> list[str]:
    """As `sqlglot-30.1.0.dist-info`. Asking `importlib.metadata` would slow each update."""
    spec = find_spec(library)
    is_package = spec and spec.submodule_search_locations
    site_packages = _folder_of(library).parent if is_package else _folder_of(library)
    prefix = f"{LIBRARIES[library]}-"
    records = [
        entry.name
        for entry in stamps.listing(str(site_packages))
        if entry.name.lower().startswith(prefix) and entry.name.endswith(".dist-info")
    ]
    for name in records:
        disk.digest((site_packages / name / "WHEEL").as_posix())
    return records


def _is_newer_than_process(path: str) -> bool:
    try:
        return home.LOADED_AT < os.stat(path).st_mtime_ns <= time.time_ns()
    except OSError:
        return False
