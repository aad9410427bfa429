"""The estate's folder, and writing files into it whole or not at all."""

from __future__ import annotations

import hashlib
import marshal
import os
import stat
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from graphy.store import seals

FOLDER = ".graphy"
BLOB_FOLDERS = ("shards", "derived", "generations")
LOADED_AT = time.time_ns()
_NAME_DIGITS = 24
# Another installation's hints may mean something else.
_INSTALLATION = os.fsencode(f"{__file__} {os.stat(__file__).st_mtime_ns} {sys.version}")


class Home:
    """`finding.home_of` says which folder a repo's estate has. It is nearly always `.graphy/`."""

    def __init__(self, root: Path, elsewhere: Path | None = None) -> None:
        self.root = root
        self.is_in_repo = elsewhere is None
        self.path = elsewhere or root / FOLDER
        self.manifest = self.path / "manifest.json"
        self.tenant = self.path / "tenant.json"
        self.lock = self.path / "lock"

    def from_root(self, name: str) -> str:
        """The path of one of its files, as a build remembers it."""
        return f"{FOLDER}/{name}" if self.is_in_repo else (self.path / name).as_posix()

    def holds_estate(self) -> bool:
        return any(map(os.path.exists, (self.tenant, self.manifest, self.lock)))

    def create(self) -> None:
        """A link in it could aim our writing and tidying at any folder, so it may have none."""
        self.path.mkdir(exist_ok=True, parents=not self.is_in_repo)
        for pattern in ("*", "env/*", "clones/*"):
            for path in self.path.glob(pattern):
                if path.is_symlink():
                    path.unlink(missing_ok=True)
        for name in BLOB_FOLDERS:
            (self.path / name).mkdir(exist_ok=True)
        replace(self.path / ".gitignore", b"*\n")
        if not seals.place_key(self.path):
            (self.path / seals.MARKER).touch()

    def members(self) -> set[Path]:
        """The folders of a tenant's repos."""
        import json

        try:
            members = json.loads(read_file(self.manifest))["members"]
            return {self.root / each["path"] for each in members.values()}
        except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return set()

    def aside(self, name: str) -> Path:
        """A folder for what one verb derives and tidies itself. Raises `OSError` where there can be none."""
        folder = self.path / name
        folder.mkdir(exist_ok=True)
        if folder.is_symlink():
            raise NotADirectoryError(folder)
        return folder

    def put(self, prefix: str, data: bytes, suffix: str = "") -> str:
        """Stores a file under a name that comes from its content. Returns that name, relative to the folder."""
        name = f"{prefix}-{hashlib.sha256(data).hexdigest()[:_NAME_DIGITS]}{suffix}"
        replace(self.path / name, data)
        return name

    def note(self, name: str, value: Any) -> None:
        """Saves a hint, which may be lost or damaged without harm. It holds only in this place."""
        if key := seals.place_key(self.path):
            data = marshal.dumps(value)
            replace(self.path / name, _hint_seal(key, data) + data)

    def recall(self, name: str) -> Any:
        with suppress(OSError):
            sealed, key = read_file(self.path / name), seals.place_key(self.path)
            data = sealed[seals.SIZE :]
            if key and _hint_seal(key, data) == sealed[: seals.SIZE]:
                return marshal.loads(data)
        return None


def _hint_seal(key: bytes, data: bytes) -> bytes:
    return seals.seal(key + _INSTALLATION, data)


def holds_its_name(name: str, sha256: str) -> bool:
    return name.rpartition("-")[2].partition(".")[0] == sha256[:_NAME_DIGITS]


def read_file(path: Path) -> bytes:
    """Refuses a pipe or a device, whose reading would never end."""
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise OSError(0, "not a regular file", str(path))
    return path.read_bytes()


def replace(path: Path, data: bytes) -> None:
    with suppress(OSError):
        if path.lstat().st_size == len(data) and read_file(path) == data:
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
