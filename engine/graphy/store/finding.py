"""Finds the estate that a path belongs to, and the folder in which it is kept."""

from __future__ import annotations

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from graphy import worktrees
from graphy.errors import GraphyError
from graphy.store import generation, provenance
from graphy.store.home import BLOB_FOLDERS, FOLDER, Home, read_file
from graphy.user_folders import cache_folder


def home_of(root: Path) -> Home:
    """The repo's `.graphy`, or where that cannot be trusted or used, one in the user's cache."""
    if not why_elsewhere(root):
        return Home(root)
    name = hashlib.sha256(os.fsencode(root)).hexdigest()[:24]
    return Home(root, Path(cache_folder(), "estates", name).absolute())


def why_elsewhere(root: Path) -> str:
    """Empty where the repo's `.graphy` can be used."""
    folder = root / FOLDER
    if not os.path.lexists(folder):
        return "" if os.access(root, os.W_OK) else "the repo cannot be written"
    if provenance.is_tracked(root):
        return f"git tracks {FOLDER}"
    if not os.path.exists(folder):
        return f"{FOLDER} is a link to {os.readlink(folder)}, which is missing"
    if not os.path.isdir(folder):
        return f"{FOLDER} is not a folder"
    if folder.is_symlink() and not _may_follow(root, folder.resolve()):
        return f"{FOLDER} is a link to a folder that is neither empty nor this repo's estate"
    if not os.access(folder, os.W_OK) and not generation.current(Home(root)):
        return f"{FOLDER} can be neither used nor written"
    return ""


def _may_follow(root: Path, target: Path) -> bool:
    """A user may keep the estate on another disk. An archive's link may lead anywhere."""
    with suppress(OSError):
        names = set(os.listdir(target)) - {"lost+found"}
        if not names:
            return True
        is_estate = names >= set(BLOB_FOLDERS) and read_file(target / ".gitignore") == b"*\n"
        is_another_repos = target.name == FOLDER and len(os.listdir(target.parent)) > 1
        return is_estate and (not is_another_repos or provenance.is_checked_out_here(root))
    return False


def nearest(start: Path) -> Home | None:
    """The estate at or above a folder.

    The root of a git repo ends the search, unless an estate further up has that repo as a member.
    """
    for folder in (start, *start.parents):
        if (home := home_of(folder)).holds_estate():
            return home
        if (folder / ".git").exists() and not _is_part_of_outer_estate(folder):
            outer = map(home_of, folder.parents)
            return next((each for each in outer if folder in each.members()), None)
    return None


def _is_part_of_outer_estate(folder: Path) -> bool:
    """A submodule, or a clone directly inside a folder that only holds clones."""
    if (folder / ".git").is_dir():
        return not (folder.parent / ".git").exists() and Home(folder.parent).tenant.exists()
    return worktrees.is_submodule(folder)


def find(path: str | os.PathLike[str]) -> Home:
    if not os.path.exists(path):
        raise GraphyError("no-such-path", f"{path} does not exist")
    start = _folder_meant(path)
    if home := nearest(start):
        return home
    remedy = "`graphy eat .` in the repo's root"
    if cause := why_elsewhere(worktrees.top_of(start) or start):
        raise GraphyError("no-estate", f"{cause}; {remedy} builds an estate elsewhere")
    raise GraphyError("no-estate", f"no estate in or above {start}; run {remedy} first")


def _folder_meant(path: str | os.PathLike[str]) -> Path:
    """`shop/.graphy/tenant.json` and `shop/.graphy` mean `shop`, even if `.graphy` is a link."""
    as_written = Path(os.path.abspath(path))
    if as_written.name == "tenant.json":
        return as_written.parent.parent.resolve()
    if as_written.name == FOLDER:
        return as_written.parent.resolve()
    return Path(path).resolve()
