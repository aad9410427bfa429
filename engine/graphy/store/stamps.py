"""Whether anything that a generation was built from has changed. Stat is the hint, content the identity."""

from __future__ import annotations

import hashlib
import os
import stat
import time
from typing import NamedTuple

from graphy.store.home import Home

Seen = dict[str, tuple[int, str]]  # path -> stamp, digest. A folder's path ends in a slash.

FILE = "stamps"
MISSING = 0
RACY = 1  # written so lately that another write could leave the same stamp
_NOISE = frozenset(
    {"__pycache__", ".graphy", ".DS_Store", ".pytest_cache", ".mypy_cache", ".ruff_cache"}
)


class Comparison(NamedTuple):
    generation: str  # its name
    seen: Seen
    changed: list[str]


def stamp_of(status: os.stat_result) -> int:
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)) | 2


def stamp(path: str) -> tuple[int, os.stat_result | None]:
    """To be taken before the content is read."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return MISSING, None
    tick = 50_000_000 if status.st_mtime_ns % 10**9 or status.st_ctime_ns % 10**9 else 2_500_000_000
    now = time.time_ns()
    is_racy = abs(now - status.st_mtime_ns) < tick or abs(now - status.st_ctime_ns) < tick
    return RACY if is_racy else stamp_of(status), status


def file_digest(path: str) -> str:
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):  # reading a pipe would never end
            return ""
        with open(path, "rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except (OSError, ValueError):
        return ""


def listing(path: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(path) as entries:
            return sorted(
                (entry for entry in entries if entry.name not in _NOISE),
                key=lambda entry: entry.name,
            )
    except (OSError, ValueError):
        return []


def listing_digest(entries: list[os.DirEntry[str]]) -> str:
    names = [
        f"{entry.name}>{_link_target(entry)}"
        if entry.is_symlink()
        else f"{entry.name}{'/' * entry.is_dir()}"
        for entry in entries
    ]
    return hashlib.sha256(os.fsencode("\0".join(names))).hexdigest()[:16]


def _link_target(entry: os.DirEntry[str]) -> str:
    try:
        return os.readlink(entry.path)
    except OSError:
        return ""


def load(home: Home) -> tuple[str, Seen]:
    """The name of the generation that the stamps belong to, and the stamps."""
    generation, root, seen = home.recall(FILE) or ("", "", {})
    # A repo that was moved has other folders above it, and so perhaps other ignore files.
    return generation if root == str(home.root) else "", seen


def save(home: Home, generation: str, seen: Seen) -> None:
    home.note(FILE, (generation, str(home.root), seen))


def compare(home: Home, seen: Seen) -> tuple[list[str], Seen]:
    """The paths whose content differs, and new stamps for those that were only touched."""
    changed, touched = [], {}
    prefix, is_absolute = f"{home.root}/", os.path.isabs
    for path, (known, digest) in seen.items():
        full = path if path[0] == "/" or (path[1:2] == ":" and is_absolute(path)) else prefix + path
        try:
            if stamp_of(os.stat(full)) == known:
                continue
        except (OSError, ValueError):
            if known == MISSING:
                continue
        fresh, _ = stamp(full)
        if digest == (listing_digest(listing(full)) if path[-1] == "/" else file_digest(full)):
            touched[path] = (fresh, digest)
        else:
            changed.append(path)
    return changed, touched
