"""How a `.graphy/` came to be in a repo, where no seal can tell."""

from __future__ import annotations

import marshal
import struct
from contextlib import suppress
from pathlib import Path

from graphy import worktrees
from graphy.git_index import GitIndex
from graphy.store import stamps
from graphy.store.home import FOLDER, Home, read_file


def is_tracked(root: Path) -> bool:
    """Whether git tracks `.graphy`, or anything in it. Yes, too, where that cannot be ruled out."""
    index = _index_above(root)
    if not index or not index.data or not index.may_hold(f"{FOLDER}/", f"{FOLDER}\0"):
        return False

    from graphy import git

    try:
        return bool(git.run(root, "ls-files", "-z", "--", f":(icase){FOLDER}"))
    except git.Failed:
        return True


def is_checked_out_here(root: Path) -> bool:
    """Whether git wrote these files on this machine. Whatever it does not track is the user's.

    Git's index holds the change time that each file had when it was checked out. A file from an
    archive or a copy has another. `git status` would bring the index up to date, so the file must
    also be as a checkout leaves it: last changed when it was last written.
    """
    index = _index_above(root)
    if not index:
        return False
    for entry in stamps.listing(str(root)):
        with suppress(OSError, struct.error):
            status = entry.stat(follow_symlinks=False)
            is_as_written = entry.is_file() and status.st_ctime_ns == status.st_mtime_ns
            # An entry begins with the times of change and of writing, in seconds and nanoseconds.
            moment = struct.pack(">II", *divmod(status.st_mtime_ns, 10**9))
            if is_as_written and moment + moment in index.data:
                return True
    return False


def was_built_here(home: Home) -> bool:
    """Whether a release that made no seals built the estate in this very folder.

    If so, the saved stamps include that of some file here. A stamp rests on an inode and a change
    time, which no copy keeps. They are searched as bytes, since they may be a stranger's.
    """
    with suppress(OSError):
        saved = read_file(home.path / stamps.FILE)
        for path in (*home.root.iterdir(), *home.path.glob("*/*")):
            # The first byte says which type follows, and varies.
            if marshal.dumps(stamps.stamp_of(path.lstat()))[1:] in saved:
                return True
    return False


def _index_above(root: Path) -> GitIndex | None:
    top = worktrees.top_of(root)
    return GitIndex(worktrees.git_folder(top)) if top else None
