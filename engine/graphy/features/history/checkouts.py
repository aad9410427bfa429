"""The git checkouts whose commits make up an estate's history: its folder's, and its members'."""

from __future__ import annotations

import os
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

from graphy import worktrees

if TYPE_CHECKING:
    from graphy.store.generation import Generation


class Checkout(NamedTuple):
    name: str  # its member's. If it has several or none, its folder's
    folder: Path  # where git is run, and so where the paths of its diffs start
    prefixes: dict[str, str]  # for each repo in it: how its paths begin here, and in the estate
    suffix: str = ""  # of the names of what is stored about it

    def file_of(self, path: str) -> str:
        """What the estate calls a file of a diff. Empty if that is in no member."""
        starts = [start for start in self.prefixes if path.startswith(start)]
        if not starts:
            return ""
        start = max(starts, key=len)
        return self.prefixes[start] + path.removeprefix(start)


def of(generation: Generation) -> list[Checkout]:
    """Members that lie in one checkout share its log, which is then read once."""
    root = generation.home.root
    if not generation.members:
        return [Checkout(root.name, root, {"": ""})] if worktrees.top_of(root) else []
    by_top: dict[Path, dict[str, Path]] = defaultdict(dict)
    for prefix, folder in generation.repos.items():
        if os.path.isdir(folder) and (top := worktrees.top_of(folder.resolve())):
            by_top[top][prefix] = folder.resolve()
    if top := worktrees.top_of(root.resolve()):
        by_top.setdefault(top, {})
    return [_holding(top, members) for top, members in by_top.items()]


def _holding(top: Path, members: dict[str, Path]) -> Checkout:
    folder = Path(os.path.commonpath(list(members.values()))) if members else top
    name = next(iter(members)).rstrip("/") if len(members) == 1 else top.name
    prefixes = {
        "".join(f"{part}/" for part in path.relative_to(folder).parts): prefix
        for prefix, path in members.items()
    }
    return Checkout(name, folder, prefixes, suffix=f"-{crc32(os.fsencode(folder)):08x}")
