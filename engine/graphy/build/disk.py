"""Every look that a build takes at the file system, remembered so that a change is noticed."""

from __future__ import annotations

import hashlib
import os
import posixpath
import stat
from pathlib import Path
from typing import NamedTuple

from graphy.build import archives
from graphy.store import stamps
from graphy_producers.syntax.text import MAX_BYTES, decode
from graphy_resolvers.binding.layout import IN_ARCHIVE


class FileContent(NamedTuple):
    data: bytes | None  # None if the file is over the limit
    size: int
    sha256: str


class Disk:
    def __init__(self, root: Path, hints: stamps.Seen) -> None:
        self.root = root
        self.seen: stamps.Seen = {}
        self.variables: dict[str, str] = {}
        self._hints = hints
        self._listings: dict[str, list[os.DirEntry[str]]] = {}
        self._entries: dict[str, dict[str, bool]] = {}
        self._with_git_entry: set[str] = set()

    def of_member(self, root: Path) -> Disk:
        """The same file system, as one repo of a tenant sees it."""
        return Disk(root, {})

    def full(self, path: str) -> str:
        return os.path.join(self.root, path)

    def listing(self, folder: str) -> list[os.DirEntry[str]]:
        if folder not in self._listings:
            stamp, _ = stamps.stamp(self.full(folder))
            entries = stamps.listing(self.full(folder))
            # That a folder is a git repo counts, but what git keeps there is never read.
            self._listings[folder] = [entry for entry in entries if entry.name != ".git"]
            if len(self._listings[folder]) < len(entries):
                self._with_git_entry.add(folder)
            self.seen[f"{folder or '.'}/"] = (stamp, stamps.listing_digest(entries))
        return self._listings[folder]

    def has_git_entry(self, folder: str) -> bool:
        self.listing(folder)
        return folder in self._with_git_entry

    def entries(self, folder: str) -> dict[str, bool]:
        if folder not in self._entries:
            self._entries[folder] = {entry.name: is_folder(entry) for entry in self.listing(folder)}
        return self._entries[folder]

    def digest(self, path: str, hints: stamps.Seen | None = None) -> str:
        """The file's SHA-256, which is empty if it cannot be read."""
        if self._in_archive(path):
            try:
                content = self.read(path)
            except OSError:
                return ""
            return content.sha256
        stamp, status = stamps.stamp(self.full(path))
        known, digest = (hints or self._hints).get(path, (None, ""))
        if not status or stamps.stamp_of(status) != known:
            digest = stamps.file_digest(self.full(path))
        self.seen[path] = (stamp, digest)
        return digest

    def read(self, path: str, limit: int = MAX_BYTES) -> FileContent:
        if self._in_archive(path):  # which is watched since it was listed
            data = archives.read(*archives.split(self.full(path)), limit)
            digest = hashlib.sha256(data).hexdigest()
            return FileContent(data if len(data) <= limit else None, len(data), digest)
        stamp, status = stamps.stamp(self.full(path))
        self.seen[path] = (stamp, "")
        if status and not stat.S_ISREG(status.st_mode):
            raise OSError(0, "not a regular file")
        if status and status.st_size > limit:
            return FileContent(None, status.st_size, self.digest(path))
        with open(self.full(path), "rb") as stream:
            data = stream.read()
        digest = hashlib.sha256(data).hexdigest()
        self.seen[path] = (stamp, digest)
        return FileContent(data, len(data), digest)

    def text(self, path: str) -> str | None:
        try:
            data = self.read(path, 16 * MAX_BYTES).data
        except (OSError, ValueError):
            return None
        return None if data is None else decode(data)

    def data(self, path: str) -> bytes:
        try:
            return self.read(path).data or b""
        except (OSError, ValueError):
            return b""

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(self.full(path))

    def real(self, path: str) -> str:
        return os.path.realpath(self.full(path))

    def resolve(self, path: str) -> str:
        try:
            return self.shortest(Path(self.real(path)))
        except ValueError:  # no file can have this name, such as one with a NUL in it
            return path

    def variable(self, name: str) -> str:
        return self.variables.get(name, "")

    def members(self, archive: str) -> list[str]:
        return archives.members(self.full(archive)) if self.digest(archive) else []

    def shortest(self, path: Path) -> str:
        """Paths into the repo are relative, so that the estate can move with it."""
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()

    def _in_archive(self, path: str) -> bool:
        if IN_ARCHIVE not in path:
            return False
        _, member = archives.split(self.full(path))
        return bool(member)


def joined(folder: str, path: str) -> str:
    return path if os.path.isabs(path) else posixpath.normpath(posixpath.join(folder, path))


def is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link that leads to itself
        return False
