"""How a `.graphy/` came to be in a repo, for where no seal tells."""

from __future__ import annotations

import marshal
import os
import struct
from contextlib import suppress
from pathlib import Path

from graphy import worktrees
from graphy.store import stamps
from graphy.store.home import FOLDER, Home, read_file

# Later versions shorten the paths, so that they cannot be searched.
_PLAIN_INDEX_HEADERS = (b"DIRC\0\0\0\2", b"DIRC\0\0\0\3")


def is_tracked(root: Path) -> bool:
    """Whether git tracks `.graphy`, or anything in it. Yes, too, where that cannot be ruled out."""
    top = worktrees.top_of(root)
    if not top or not (index := _index_of(top).lower()):
        return False
    is_named = f"{FOLDER}/".encode() in index or f"{FOLDER}\0".encode() in index
    is_split = any(
        name.startswith("sharedindex.") for name in os.listdir(worktrees.git_folder(top))
    )
    if not is_named and not is_split and index[:8].upper() in _PLAIN_INDEX_HEADERS:
        return False

    from graphy import git

    try:
        return bool(git.run(root, "ls-files", "-z", "--", f":(icase){FOLDER}"))
    except git.Failed:
        return True


def is_checked_out_here(root: Path) -> bool:
    """Whether git wrote these files on this machine, so that whatever it does not track is the user's.

    Git's index holds the change time that each file had when it was checked out. A file from an
    archive or a copy has another. `git status` would bring the index up to date, so the file must
    also be as a checkout leaves it: last changed when it was last written.
    """
    top = worktrees.top_of(root)
    index = _index_of(top) if top else b""
    for entry in stamps.listing(str(root)):
        with suppress(OSError, struct.error):
            status = entry.stat(follow_symlinks=False)
            moment = struct.pack(">II", *divmod(status.st_mtime_ns, 10**9))
            if entry.is_file() and status.st_ctime_ns == status.st_mtime_ns and moment * 2 in index:
                return True
    return False


def was_built_here(home: Home) -> bool:
    """Whether a release that made no seals built the estate in this very folder.

    Its stamps then hold that of some file here, which rests on an inode and a change time. They are
    searched as bytes, since they may be a stranger's.
    """
    with suppress(OSError):
        saved = read_file(home.path / stamps.FILE)
        for path in (*home.root.iterdir(), *home.path.glob("*/*")):
            # The first byte says which type follows, and varies.
            if marshal.dumps(stamps.stamp_of(path.lstat()))[1:] in saved:
                return True
    return False


def _index_of(top: Path) -> bytes:
    try:
        return read_file(worktrees.git_folder(top) / "index")
    except OSError:
        return b""
