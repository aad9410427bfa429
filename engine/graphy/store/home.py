"""The `.graphy/` folder: finding it, and writing files into it whole or not at all."""

from __future__ import annotations

import hashlib
import marshal
import os
import sys
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from graphy.errors import GraphyError

FOLDER = ".graphy"
BLOB_FOLDERS = ("shards", "derived", "generations")
_NAME_DIGITS = 24


class Home:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.path = root / FOLDER
        self.manifest = self.path / "manifest.json"
        self.tenant = self.path / "tenant.json"
        self.stamps = self.path / "stamps"
        self.report = self.path / "report"
        self.lock = self.path / "lock"

    def create(self) -> None:
        for folder in (self.path, *(self.path / name for name in BLOB_FOLDERS)):
            if folder.is_symlink() and folder != self.path:  # a clone could aim our clean-up at any folder
                folder.unlink()
            folder.mkdir(exist_ok=True)
        self.hide()

    def members(self) -> set[Path]:
        """The folders of a tenant's repos."""
        import json

        try:
            return {self.root / each["path"] for each in json.loads(self.manifest.read_bytes())["members"].values()}
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return set()

    def hide(self) -> None:
        """From git."""
        replace(self.path / ".gitignore", b"*\n")

    def aside(self, name: str) -> Path:
        """A folder for what one verb derives and tidies itself. Raises `OSError` where there can be none."""
        folder = self.path / name
        folder.mkdir(exist_ok=True)
        if folder.is_symlink():  # a clone could aim that tidying at any folder
            raise NotADirectoryError(folder)
        return folder

    def put(self, prefix: str, data: bytes, suffix: str = "") -> str:
        """Stores a file under a name that comes from its content. Returns that name, relative to the folder."""
        name = f"{prefix}-{hashlib.sha256(data).hexdigest()[:_NAME_DIGITS]}{suffix}"
        replace(self.path / name, data)
        return name


def holds_its_name(name: str, sha256: str) -> bool:
    return name.rpartition("-")[2].partition(".")[0] == sha256[:_NAME_DIGITS]


def replace(path: Path, data: bytes) -> None:
    with suppress(OSError):
        if path.stat().st_size == len(data) and path.read_bytes() == data:
            return
    scratch = path.with_name(f"{path.name}.{os.getpid()}.{os.urandom(4).hex()}.tmp")
    try:
        scratch.write_bytes(data)
        scratch.replace(path)
    except BaseException:
        scratch.unlink(missing_ok=True)
        raise


def newest_first(folder: Path, suffix: str) -> list[os.DirEntry[str]]:
    dated = []
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):  # another process may have dropped it
                dated.append((entry.stat().st_mtime_ns, entry.name, entry))
    return [entry for _, name, entry in sorted(dated, reverse=True) if name.endswith(suffix)]


def note(path: Path, value: Any) -> None:
    """Saves a hint, which may be lost or damaged without harm."""
    data = marshal.dumps(value)
    replace(path, _checksum(data) + data)


def recall(path: Path) -> Any:
    with suppress(OSError, ValueError, EOFError, TypeError):
        data = path.read_bytes()
        if _checksum(data[4:]) == data[:4]:
            return marshal.loads(data[4:])
    return None


def _checksum(data: bytes) -> bytes:
    """It covers which installation of graphy this is, since another's hints may mean something else."""
    installation = f"{__file__} {os.stat(__file__).st_mtime_ns} {sys.version}"
    return zlib.crc32(data, zlib.crc32(os.fsencode(installation))).to_bytes(4)


def nearest(start: Path) -> Home | None:
    """The estate at or above a folder. A worktree's root ends the search: one further up must have it as a member."""
    for folder in (start, *start.parents):
        home = Home(folder)
        if home.tenant.exists() or home.manifest.exists() or home.lock.exists():
            return home
        if (folder / ".git").exists() and not _is_part_of_outer_estate(folder):
            return next((outer for outer in map(Home, folder.parents) if folder in outer.members()), None)
    return None


def worktree_of(start: Path) -> Path | None:
    return next((folder for folder in (start, *start.parents) if (folder / ".git").exists()), None)


def _is_part_of_outer_estate(folder: Path) -> bool:
    """A submodule, or a clone directly inside a folder that only holds clones."""
    marker = folder / ".git"
    if marker.is_dir():
        return not (folder.parent / ".git").exists() and (folder.parent / FOLDER / "tenant.json").exists()
    return "/modules/" in (text := marker.read_text("utf-8", "replace")) and "/worktrees/" not in text


def find(path: str | os.PathLike[str]) -> Home:
    start = Path(path).resolve()
    if not start.exists():
        raise GraphyError("no-such-path", f"{path} does not exist")
    if start.name == "tenant.json" or start.name == FOLDER:
        start = start.parent if start.name == FOLDER else start.parent.parent
    if home := nearest(start):
        return home
    raise GraphyError("no-estate", f"no estate in or above {start}; run `graphy eat .` in the repo's root first")
