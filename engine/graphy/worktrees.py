"""Where git's working trees are, read from their `.git` entries: starting git is too slow."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path


def top_of(start: Path) -> Path | None:
    """The root of the working tree that holds this path."""
    return next((folder for folder in (start, *start.parents) if (folder / ".git").exists()), None)


def git_folder(top: Path) -> Path:
    """`.git` itself or, in a submodule or a linked worktree, the folder that it names."""
    if named := first_line(top / ".git").removeprefix("gitdir: "):
        return Path(os.path.normpath(top / named))
    return top / ".git"


def is_linked(top: Path) -> bool:
    """Whether `git worktree add` made it. Its git folder is then `.git/worktrees/NAME`."""
    return (top / ".git").is_file() and git_folder(top).parent.name == "worktrees"


def is_submodule(top: Path) -> bool:
    return (top / ".git").is_file() and not is_linked(top) and "modules" in git_folder(top).parts


def of_same_repo(top: Path) -> list[Path]:
    """Every checkout of the repo that this one belongs to, the main one first."""
    shared = git_folder(top).parent.parent if is_linked(top) else git_folder(top)
    found = [shared.parent] if shared.name == ".git" else []
    for record in sorted(shared.glob("worktrees/*/gitdir")):
        linked = (record.parent / first_line(record)).parent
        # The record is only the repo's word, so the worktree must point back.
        if is_linked(linked) and git_folder(linked).resolve() == record.parent.resolve():
            found.append(linked)
    return list(dict.fromkeys(each.resolve() for each in (*found, top)))


def first_line(path: Path) -> str:
    with suppress(OSError):
        if path.is_file():
            line = os.fsdecode(path.read_bytes()).partition("\n")[0]
            return line.rstrip("\r").replace("\0", "")
    return ""
