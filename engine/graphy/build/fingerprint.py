"""Identifies the code that makes rows: graphy's, its libraries' and its plugins'.

Nothing that other code made is reused, and an upgrade is a change.
"""

from __future__ import annotations

import hashlib
import os
import re
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import graphy
from graphy.build import entry_points
from graphy.build.disk import Disk
from graphy.build.entry_points import EntryPoint
from graphy.errors import GraphyError
from graphy.store import generation, home, stamps

PACKAGES = ("graphy", "graphy_producers", "graphy_resolvers")
# Those that parse, decode or choose files: each module, and its distribution.
LIBRARIES = {
    "bracex": "bracex",
    "chardet": "chardet",
    "dotenv": "python_dotenv",
    "msgspec": "msgspec",
    "packaging": "packaging",
    "pathspec": "pathspec",
    "rapidjson": "python_rapidjson",
    "sqlglot": "sqlglot",
    "tree_sitter": "tree_sitter",
    "tree_sitter_language_pack": "tree_sitter_language_pack",
    "wcmatch": "wcmatch",
    "yaml": "pyyaml",
}
_DAMAGED_METADATA = (OSError, ValueError, TypeError, LookupError)
_REQUIRED_NAME = re.compile(r"[\w.-]+")

_stamps: stamps.Seen = {}  # so that a process need not hash the code again for each repo
_first_found: list[str] = []


def fingerprint(disk: Disk) -> str:
    """The disk remembers each file that this rests on, so a query notices an upgrade."""
    files = [
        path for package in PACKAGES for path in _files_in(disk, _folder_of(package).as_posix())
    ]
    entries = entry_points.scan()
    for folder in entry_points.package_folders():
        disk.entries(folder)  # so that a plugin which is installed later is noticed
    for metadata in {each.metadata for each in entries}:
        disk.digest(Path(metadata, "entry_points.txt").as_posix())
    third_parties = [each for each in entries if not each.is_built_in]
    if third_parties:
        files += _files_of_plugins(disk, third_parties)
    digests = [disk.digest(path, _stamps) for path in files]
    _stamps.update({path: disk.seen[path] for path in files})
    libraries = [version for library in LIBRARIES for version in _versions_of(disk, library)]
    about = f"{graphy.__version__} {generation.FORMAT} {sys.version_info[:2]} {digests} {libraries}"
    about += ascii([(each.group, each.name, each.reference) for each in entries])
    if third_parties:
        about += ascii(_required_by(third_parties))
    found = hashlib.sha256(about.encode()).hexdigest()[:16]
    if not _first_found and not any(map(_is_newer_than_process, files)):
        _first_found.append(found)
    if _first_found != [found] or entries != entry_points.installed():
        # The code in memory would pass its rows off as the new code's.
        problem = "graphy was upgraded, or its plugins were changed, since this process started"
        raise GraphyError("upgraded", f"{problem}; start it again")
    return found


def _files_of_plugins(disk: Disk, entries: Sequence[EntryPoint]) -> list[str]:
    """The packages of their entry points, and any others that their distributions install."""
    from importlib.metadata import Distribution

    names = {each.package for each in entries}
    for metadata in {each.metadata for each in entries}:
        with suppress(*_DAMAGED_METADATA):
            installed = Distribution.at(metadata).files or ()
            names.update(path.parts[0].partition(".")[0] for path in installed)
    files: list[str] = []
    for name in sorted(filter(str.isidentifier, names - {"__pycache__", *PACKAGES})):
        with entry_points.own_imports_only():
            spec = find_spec(name)
        if spec and spec.submodule_search_locations:
            for folder in spec.submodule_search_locations:
                files += _files_in(disk, Path(folder).as_posix())
        elif spec and spec.has_location and spec.origin:
            files.append(Path(spec.origin).as_posix())
    return files


def _required_by(entries: Sequence[EntryPoint]) -> list[str]:
    """The installed versions of what the plugins require, such as a grammar, at any depth."""
    from importlib.metadata import Distribution

    installed = entry_points.distributions()
    pending = [each.metadata for each in entries]
    reached = set(pending)
    while pending:
        requirements: list[str] = []
        with suppress(*_DAMAGED_METADATA):
            requirements = Distribution.at(pending.pop()).requires or []
        for requirement in requirements:
            written = _REQUIRED_NAME.match(requirement)
            name = re.sub(r"[-_.]+", "_", written[0]).lower() if written else ""
            metadata = installed.get(name)
            if metadata and metadata not in reached and name != entry_points.OURS:
                reached.add(metadata)
                pending.append(metadata)
    return sorted(map(os.path.basename, reached))


def _folder_of(package: str) -> Path:
    spec = find_spec(package)
    return Path(spec.origin).parent if spec and spec.origin else Path(package)


def _files_in(disk: Disk, folder: str) -> Iterator[str]:
    """Of any kind: tables and compiled modules shape rows as source does."""
    for name, is_folder in disk.entries(folder).items():
        if is_folder:
            yield from _files_in(disk, f"{folder}/{name}")
        elif not name.startswith("."):
            yield f"{folder}/{name}"


def _versions_of(disk: Disk, library: str) -> list[str]:
    """As `sqlglot-30.1.0.dist-info`. Asking `importlib.metadata` would slow each update."""
    spec = find_spec(library)
    is_package = spec and spec.submodule_search_locations
    site_packages = _folder_of(library).parent if is_package else _folder_of(library)
    prefix = f"{LIBRARIES[library]}-"
    records = [
        name
        for name in disk.entries(site_packages.as_posix())
        if name.endswith(".dist-info") and name.lower().startswith(prefix)
    ]
    for name in records:
        disk.digest((site_packages / name / "WHEEL").as_posix())
    return records


def _is_newer_than_process(path: str) -> bool:
    try:
        return home.LOADED_AT < os.stat(path).st_mtime_ns <= time.time_ns()
    except OSError:
        return False
