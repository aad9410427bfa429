"""Tells what the user put in a repo from what came with it, by a clone or by unpacking an archive.

There are three kinds of evidence:

- git: what it tracks came with the repo;
- the register, in the user's own data folder: a digest of each thing that a hook wrote or
  accepted. It holds wherever the repo is moved or copied;
- the times of a file, for what is older than the register. Writing sets the time of modification
  and the time of change alike. An unpacker then sets the first back, and cannot set the second.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress

from graphy.git_index import GitIndex
from graphy.user_folders import data_folder

_ARCHIVE_FOLDERS = (".claude/recovery", ".claude-recovery")
_AGENTS_FOLDER_AS_SUBMODULE = ".claude\0"


def register(data: bytes) -> None:
    with suppress(OSError):  # then the other evidence must do
        path = _entry(data)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        open(path, "ab").close()


def is_registered(data: bytes) -> bool:
    return os.path.exists(_entry(data))


def _entry(data: bytes) -> str:
    return os.path.join(data_folder(), "captured", hashlib.sha256(data).hexdigest()[:32])


def is_as_written(path: str) -> bool:
    """Whether nothing has set its time back, as `tar` and `unzip` do."""
    try:
        status = os.lstat(path)
    except OSError:
        return False
    return status.st_mtime_ns == status.st_ctime_ns


class Checkout:
    """What git knows of the files below a root. Hooks must be quick, so git is seldom asked."""

    def __init__(self, root: str) -> None:
        self.root = os.path.realpath(root)
        self._marker = next(filter(os.path.exists, _git_markers(self.root)), None)
        self._tracked: dict[str, frozenset[str]] = {}
        self._has_git_failed = False

    def has_inside(self, path: str) -> bool:
        """Whether a path is in the repo, and not in `.git`. It must have no links above it."""
        inside = os.path.join(self.root, "")
        return path.startswith(inside) and ".git" not in path[len(inside) :].lower().split(os.sep)

    def tracked(self, path: str) -> frozenset[str]:
        """The files at or below a path that git tracks, from the root and in lower case."""
        if not self._marker or not self.has_inside(path):
            return frozenset()
        if path not in self._tracked:
            self._tracked[path] = self._listed(self.relative(path))
        return self._tracked[path]

    def relative(self, path: str) -> str:
        return path[len(os.path.join(self.root, "")) :].replace(os.sep, "/").lower()

    def was_added_by_user(self, path: str) -> bool:
        """Whether it is newer than the clone or `git init` here, and git did not bring it."""
        if not self._marker or self.relative(path) in self.tracked(path) or self._has_git_failed:
            return False
        # Git writes this once. A linked worktree has only the marker.
        made = self._marker
        if os.path.isdir(made):
            made = os.path.join(made, "description")
        return is_as_written(made) and os.lstat(made).st_ctime_ns <= os.lstat(path).st_ctime_ns

    def was_ever_committed(self, path: str) -> bool:
        """A file that a clone brought is not the user's because they have untracked it."""
        from graphy import git

        exactly = f":(icase,literal){self.relative(path)}"
        try:
            return bool(git.run(self.root, "rev-list", "-1", "--all", "--", exactly))
        except git.Failed:
            return True

    def _listed(self, relative: str) -> frozenset[str]:
        if relative.startswith(_ARCHIVE_FOLDERS) and not self._may_track_archive():
            return frozenset()
        from graphy import git

        exactly = f":(icase,literal){relative}"
        try:
            listed = git.run(self.root, "ls-files", "-z", "--recurse-submodules", "--", exactly)
        except git.Failed:
            self._has_git_failed = True
            return frozenset()
        return frozenset(os.fsdecode(listed).lower().split("\0")[:-1])

    def _may_track_archive(self) -> bool:
        index = GitIndex(self._marker or "")
        return index.may_hold(*_ARCHIVE_FOLDERS, _AGENTS_FOLDER_AS_SUBMODULE)


def _git_markers(folder: str) -> Iterator[str]:
    while folder != os.path.dirname(folder):
        yield os.path.join(folder, ".git")
        folder = os.path.dirname(folder)
