"""Keeps the history shard current. It lies beside the generations, so minting it leaves the code's shards alone.

Its records follow the log and the archive. Its links follow the code too, so they are made again only when read.
"""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from graphy.eat import options
from graphy.eat.disk import Disk
from graphy.errors import GraphyError
from graphy.memory import folders
from graphy.store.generation import Generation
from graphy.store.home import Home, note, recall, worktree_of

FOLDER, LOG = "history", "log"
DEFAULT_DEPTH = 1000


class Sources(NamedTuple):
    """What the records are made from."""

    head: str
    depth: int
    conversations: dict[str, tuple[int, int]]  # each file's size and time


def sources_of(home: Home) -> Sources:
    depth = options.table(Disk(home.root, {}), lambda problem: None)[1].get("history-depth", DEFAULT_DEPTH)
    if type(depth) is not int or depth < 0:
        raise GraphyError("bad-setting", f"the setting `history-depth` must be a number of commits, not {depth!r}")
    head = ""
    if depth and worktree_of(home.root):
        from graphy.history import log

        head = log.head(home.root)
    root = folders.root_of(str(home.root))
    statuses = {os.path.relpath(each, root): each.stat() for each in folders.conversations(root)}
    return Sources(head, depth if head else 0, {file: (s.st_size, s.st_mtime_ns) for file, s in statuses.items()})


def outgrown(home: Home) -> list[str]:
    """Which of the log and the archive hold more than the shard does."""
    now, (then, _, _) = sources_of(home), _state(home)
    return ["the log"] * (now[:2] != then[:2]) + ["the archive"] * (now.conversations != then.conversations)


def current(generation: Generation, with_links: bool, anew: bool = False) -> dict[str, list[str]]:
    """The files of each table, brought up to date where the estate can be written."""
    home, now = generation.home, sources_of(generation.home)
    then, linked, files = (Sources("", 0, {}), "", {}) if anew else _state(home)
    if now != then or anew or (with_links and linked != generation.id and (now.head or now.conversations)):
        from graphy.history import minting

        with suppress(OSError):
            folder = home.aside(FOLDER)
            if anew:
                (folder / LOG).unlink(missing_ok=True)
            names = minting.records(home, folder, now, then, list(files))
            names += [minting.links(generation, folder, now)] if with_links and names else []
            linked = generation.id if with_links else ""
            files = {name: _stamp(folder / name) for name in names}
            note(folder / "state", (tuple(now), linked, files))
    tables: dict[str, list[str]] = {}
    for name in sorted(files):
        tables.setdefault(name.partition(".")[0].partition("-")[0], []).append(str(home.path / FOLDER / name))
    return tables


def _state(home: Home) -> tuple[Sources, str, dict[str, Any]]:
    sources, linked, files = recall(home.path / FOLDER / "state") or (("", 0, {}), "", {})
    if any(_stamp(home.path / FOLDER / name) != stamp for name, stamp in files.items()):
        return Sources("", 0, {}), "", {}
    return Sources(*sources), linked, files


def _stamp(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        return (status := os.stat(path)).st_size, status.st_mtime_ns
    return None
