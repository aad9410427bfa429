"""Whether anything that a generation was built from has changed.

Each path has a stamp, which is a hash of its `stat`, and a digest of its content. While the stamp
is the same, the file is not read. After a `touch`, the stamp differs and the digest does not: so
nothing has changed, and the stamp is renewed. A folder's content is the names in it.
"""

import hashlib
import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from graphy.store.home import Home

# Each path's stamp and digest, in a plain tuple, which `marshal` can store and load at once.
# A folder's path ends in a slash.
Seen = dict[str, tuple[int, str]]

FILE = "stamps"
MISSING = 0
RACY = 1  # written so lately that another write could leave the same stamp
_NEVER_MISSING_OR_RACY = 2  # a bit that is set in every real stamp
_FINE_TICK, _COARSE_TICK = 50_000_000, 2_500_000_000  # of a file system's clock, in nanoseconds
NOISE = frozenset(
    {"__pycache__", ".graphy", ".DS_Store", ".pytest_cache", ".mypy_cache", ".ruff_cache"}
)


class Comparison(NamedTuple):
    generation: str  # its name
    seen: Seen
    changed: list[str]


def stamp_of(status: os.stat_result) -> int:
    identity = (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
    return hash(identity) | _NEVER_MISSING_OR_RACY


def stamp(path: str) -> tuple[int, os.stat_result | None]:
    """To be taken before the content is read."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return MISSING, None
    has_fractions = status.st_mtime_ns % 10**9 or status.st_ctime_ns % 10**9
    tick = _FINE_TICK if has_fractions else _COARSE_TICK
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
            telling = (entry for entry in entries if entry.name not in NOISE)
            return sorted(telling, key=lambda entry: entry.name)
    except (OSError, ValueError):
        return []


def listing_digest(entries: list[os.DirEntry[str]]) -> str:
    names = "\0".join(map(_described, entries))
    return hashlib.sha256(os.fsencode(names)).hexdigest()[:16]


def _described(entry: os.DirEntry[str]) -> str:
    if entry.is_symlink():
        return f"{entry.name}>{_link_target(entry)}"
    return f"{entry.name}/" if entry.is_dir() else entry.name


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


def look(path: str) -> tuple[int, str]:
    """The stamp and the digest of a file, or of a folder if its path ends in a slash."""
    taken, _ = stamp(path)
    return taken, listing_digest(listing(path)) if path.endswith("/") else file_digest(path)


def any_changed(home: Home, seen: Seen) -> bool:
    changed, _ = compare(home, seen)
    return bool(changed)


def compare(home: Home, seen: Seen) -> tuple[list[str], Seen]:
    """The paths whose content differs, and new stamps for those that were only touched."""
    changed = []
    touched = {}
    for path in _with_other_stamps(str(home.root), seen):
        _, digest = seen[path]
        fresh, now = look(os.path.join(home.root, path))
        if now == digest:
            touched[path] = (fresh, digest)
        else:
            changed.append(path)
    return changed, touched


def _with_other_stamps(root: str, seen: Seen) -> list[str]:
    """This loop runs over every file before every answer."""
    found = []
    with _opened(root) as folder:
        for path, (known, _) in seen.items():
            try:
                status = os.stat(path if folder else os.path.join(root, path), dir_fd=folder)
                if stamp_of(status) != known:
                    found.append(path)
            except (OSError, ValueError):
                if known != MISSING:
                    found.append(path)
    return found


@contextmanager
def _opened(root: str) -> Iterator[int | None]:
    """From an open folder, the system need not follow the whole path to each file."""
    try:
        folder = os.open(f"{root}/", os.O_RDONLY) if os.stat in os.supports_dir_fd else None
    except OSError:
        folder = None
    try:
        yield folder
    finally:
        if folder is not None:
            os.close(folder)
