"""Every look that a build takes at the file system, remembered so that any change to it is noticed later."""

from __future__ import annotations

import hashlib
import os
import posixpath
import stat
from pathlib import Path

from graphy.build import archives
from graphy.store import stamps
from graphy_producers.syntax.text import MAX_BYTES, decode
from graphy_resolvers.binding.layout import IN_ARCHIVE


class Disk:
    def __init__(self, root: Path, hints: stamps.Seen) -> None:
        self.root = root
        self.seen: stamps.Seen = {}
        self.variables: dict[str, str] = {}
        self._hints = hints
        self._listings: dict[str, list[os.DirEntry[str]]] = {}
        self._entries: dict[str, dict[str, bool]] = {}

    def full(self, path: str) -> str:
        return os.path.join(self.root, path)

    def listing(self, folder: str) -> list[os.DirEntry[str]]:
        if folder not in self._listings:
            stamp, _ = stamps.stamp(self.full(folder))
            entries = stamps.listing(self.full(folder))
            # That a folder is a git repo counts, but what git keeps there is never read.
            self._listings[folder] = [entry for entry in entries if entry.name != ".git"]
            self.seen[f"{folder or '.'}/"] = (stamp, stamps.listing_digest(entries))
        return self._listings[folder]

    def entries(self, folder: str) -> dict[str, bool]:
        if folder not in self._entries:
            self._entries[folder] = {entry.name: is_folder(entry) for entry in self.listing(folder)}
        return self._entries[folder]

    def digest(self, path: str, hints: stamps.Seen | None = None) -> str:
        """The file's SHA-256, which is empty if it cannot be read."""
        if IN_ARCHIVE in path and archives.split(self.full(path))[1]:
            try:
                return self.read(path)[2]
            except OSError:
                return ""
        stamp, status = stamps.stamp(self.full(path))
        known, digest = (hints or self._hints).get(path, (None, ""))
        if not status or stamps.stamp_of(status) != known:
            digest = stamps.file_digest(self.full(path))
        self.seen[path] = (stamp, digest)
        return digest

    def read(self, path: str, limit: int = MAX_BYTES) -> tuple[bytes | None, int, str]:
        """The content, unless the file is over the limit; its size; and its SHA-256."""
        archive, member = archives.split(self.full(path)) if IN_ARCHIVE in path else (path, "")
        if member:  # the archive is watched since it was listed
            data = archives.read(archive, member, limit)
            return data if len(data) <= limit else None, len(data), hashlib.sha256(data).hexdigest()
        stamp, status = stamps.stamp(self.full(path))
        self.seen[path] = (stamp, "")
        if status and not stat.S_ISREG(status.st_mode):
            raise OSError(0, "not a regular file")
        if status and status.st_size > limit:
            return None, status.st_size, self.digest(path)
        with open(self.full(path), "rb") as stream:
            data = stream.read()
        self.seen[path] = (stamp, digest := hashlib.sha256(data).hexdigest())
        return data, len(data), digest

    def text(self, path: str) -> str | None:
        try:
            data, _, _ = self.read(path, 16 * MAX_BYTES)
        except (OSError, ValueError):
            return None
        return None if data is None else decode(data)

    def data(self, path: str) -> bytes:
        try:
            data, _, _ = self.read(path)
        except (OSError, ValueError):
            return b""
        return data or b""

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


def joined(folder: str, path: str) -> str:
    return path if os.path.isabs(path) else posixpath.normpath(posixpath.join(folder, path))


def is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link that leads to itself
        return False
