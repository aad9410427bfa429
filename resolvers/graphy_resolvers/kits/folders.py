"""Paths as locators spell them: POSIX, and relative to the repo, whose root is the empty path."""

from __future__ import annotations

import posixpath
from collections.abc import Container, Iterator


def joined(folder: str, path: str) -> str:
    """`joined("app", "..\\lib")` is `lib`: project files that were written on Windows count too."""
    whole = posixpath.normpath(posixpath.join(folder, path.replace("\\", "/")))
    return "" if whole == "." else whole


def upward(folder: str) -> Iterator[str]:
    """For `app/src`: itself, `app`, and the repo's root."""
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]
    yield ""


def nearest(folder: str, among: Container[str]) -> str:
    """The folder or the first above it that is among these. Failing that, the repo's root."""
    return next((above for above in upward(folder) if above in among), "")


def below(folder: str, path: str) -> str:
    """`below("app", "app/src/a.ts")` is `src/a.ts`. The path must lie in the folder."""
    return path[len(folder) + 1 :] if folder else path


def outermost_first(path: str) -> tuple[int, str]:
    """A key for sorting."""
    return path.count("/"), path


def shared_depth(one: str, other: str) -> int:
    """How many folders, from the top, the paths of two files have in common."""
    return len(posixpath.commonprefix([one.split("/")[:-1], other.split("/")[:-1]]))
