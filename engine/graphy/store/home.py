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
    """Nearly always the repo's `.graphy/`; `finding.home_of` decides."""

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
        """Also removes any link in it, which could aim our writing and tidying at any folder."""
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
        """A subfolder that one verb fills and tidies. Raises `OSError` if it cannot be made."""
        folder = self.path / name
        folder.mkdir(exist_ok=True)
        if folder.is_symlink():
            raise NotADirectoryError(folder)
        return folder

    def put(self, prefix: str, data: bytes, suffix: str = "") -> str:
        """Stores a file under a name that comes from its content, and returns that name."""
        name = f"{prefix}-{hashlib.sha256(data).hexdigest()[:_NAME_DIGITS]}{suffix}"
        replace(self.path / name, data)
        return name

    def note(self, name: str, value: Any) -> None:
        """Saves a hint, which may be lost or damaged without harm. It holds only in this place."""
        if key := seals.place_key(self.path):
            data = marshal.dumps(value)
            replace(self.path / name, _hint_seal(key, data) + data)

    def recall(self, name: str) -> Any:
        """What `note` saved, or None. The seal keeps a stranger's bytes from `marshal`."""
        with suppress(OSError):
            sealed = read_file(self.path / name)
            seal, data = sealed[: seals.SIZE], sealed[seals.SIZE :]
            key = seals.place_key(self.path)
            if key and _hint_seal(key, data) == seal:
                return marshal.loads(data)
        return None


def _hint_seal(key: bytes, data: bytes) -> bytes:
    return seals.seal(key + _INSTALLATION, data)


def holds_its_name(name: str, sha256: str) -> bool:
    """Whether a file that `put` named still has the content with this digest."""
    digits = name.rpartition("-")[2].partition(".")[0]
    return digits == sha256[:_NAME_DIGITS]


def read_file(path: Path) -> bytes:
    """Refuses a pipe or a device, whose reading would never end."""
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise OSError(0, "not a regular file", str(path))
    return path.read_bytes()


def replace(path: Path, data: bytes) -> None:
    """Writes a file whole or not at all. One that has these bytes already is left alone."""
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
