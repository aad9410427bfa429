"""Tells a long-lived process on Linux that nothing has changed, without a stat of every file.

The kernel queues an inotify event before the write that caused it returns, so an empty queue is
proof. A watcher library reports from a thread, a moment later, and a query could slip through
that moment.
"""

from __future__ import annotations

import ctypes
import errno
import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress

# inotify's events: modify, attrib, close_write, moved_from, moved_to, create, delete, delete_self
# and move_self.
_EVERY_CHANGE = 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200 | 0x400 | 0x800
_LOCAL = frozenset(
    {"ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "tmpfs", "overlay"}
)


class Sentinel:
    def __init__(self) -> None:
        self._descriptor = -1
        self._outermost: dict[str, tuple[int, int] | None] = {}
        self.is_trusted = False
        self._pid = os.getpid()
        if sys.platform == "linux":
            with suppress(OSError, AttributeError):
                self._libc = ctypes.CDLL(None, use_errno=True)
                self._descriptor = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)

    def __del__(self) -> None:
        self._close()

    def is_quiet(self) -> bool:
        """Whether nothing has happened since `watch`, as far back as `trust` vouched for."""
        is_listening = self.is_trusted and self._pid == os.getpid()
        self.is_trusted = is_listening and not self._drain() and not self._has_moved()
        return self.is_trusted

    def watch(self, root: str, paths: Iterable[str]) -> None:
        """Call this, then compare the paths, then `trust` if they were as expected."""
        self.is_trusted = False
        if self._descriptor < 0 or self._pid != os.getpid():
            return
        self._drain()
        wanted: set[str] = set()
        for path in paths:
            full = os.path.join(root, path).rstrip("/")
            wanted.add(full.rpartition("/")[0])
            if path.endswith("/") or _has_other_names(full):
                wanted.add(full)
        outermost = (path for path in wanted if path.rpartition("/")[0] not in wanted)
        self._outermost = {path: _identity(path) for path in outermost}
        if not _are_local(wanted) or not all(map(self._add, wanted)):
            self._close()

    def trust(self) -> None:
        self.is_trusted = self._descriptor >= 0

    def _has_moved(self) -> bool:
        """A watch moves with its folder, and is silent if one above is renamed or relinked."""
        return any(_identity(path) != known for path, known in self._outermost.items())

    def _add(self, path: str) -> bool:
        """For a path that does not exist, watches the folder in which it would begin to."""
        add_watch = self._libc.inotify_add_watch
        while add_watch(self._descriptor, os.fsencode(path or "/"), _EVERY_CHANGE) < 0:
            if ctypes.get_errno() not in (errno.ENOENT, errno.ENOTDIR) or not path:
                return False
            path = path.rpartition("/")[0]
        return True

    def _drain(self) -> bool:
        had_events = False
        with suppress(BlockingIOError):
            while os.read(self._descriptor, 65536):
                had_events = True
        return had_events

    def _close(self) -> None:
        if self._descriptor >= 0:
            os.close(self._descriptor)
        self._descriptor, self.is_trusted = -1, False


def _identity(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


def _has_other_names(path: str) -> bool:
    """A write through another name makes no event in this name's folder."""
    try:
        status = os.lstat(path)
    except (OSError, ValueError):
        return False
    return status.st_nlink > 1 or stat.S_ISLNK(status.st_mode)


def _are_local(paths: set[str]) -> bool:
    """A network or shared folder can change without this kernel knowing."""
    try:
        kinds = _file_systems()
    except (OSError, ValueError):
        return False
    innermost_first = sorted(kinds, key=len, reverse=True)
    foreign = tuple(point for point, kind in kinds.items() if kind not in _LOCAL)
    for path in paths:
        if f"{path}/".startswith(foreign):  # though a local one may be mounted inside that
            point = next(point for point in innermost_first if f"{path}/".startswith(point))
            if kinds[point] not in _LOCAL:
                return False
    return True


def _file_systems() -> dict[str, str]:
    """The kind of each, by its mount point with a final slash."""
    kinds = {}
    with open("/proc/self/mounts", encoding="unicode_escape") as table:
        for line in table:
            point, kind = line.split()[-5:-3]  # the options and two numbers follow
            kinds[f"{point.rstrip('/')}/"] = kind
    return kinds
