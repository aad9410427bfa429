"""Keeps the history shard current. It lies beside the generations, and changes none of them.

Its records follow the log and the archive. Its links follow the code too, so they are made again
only when they are read.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from graphy.build import options
from graphy.errors import GraphyError
from graphy.features.history import checkouts
from graphy.features.history.checkouts import Checkout
from graphy.features.memory import folders
from graphy.query.layout import some
from graphy.store.generation import Generation
from graphy.store.home import Home

FOLDER, LINKS = "history", "links.parquet"
LOG, _STATE = f"{FOLDER}/log", f"{FOLDER}/sources"
SHALLOW = "this clone is shallow; `git fetch --unshallow` brings the older commits"
DEFAULT_DEPTH = 1000


class Sources(NamedTuple):
    """What the records are made from."""

    heads: dict[str, str]
    """By each checkout's suffix: its name, its commit, and how much of the past it holds."""
    depth: int
    conversations: dict[str, tuple[int, int]]  # each file's size and time

    def log_key(self, checkout: Checkout) -> tuple[str, int]:
        """Differs whenever its commits do."""
        return self.heads.get(checkout.suffix, ""), self.depth

    def with_commits(self, generation: Generation) -> list[Checkout]:
        return [each for each in checkouts.of(generation) if each.suffix in self.heads]


class Shard(NamedTuple):
    tables: dict[str, list[str]]  # the files of each
    gap: str  # why the history is partial, if it is


class _State(NamedTuple):
    sources: Sources
    linked: str  # the generation that the links lead into
    files: dict[str, tuple[int, int] | None]  # each one's size and time
    gap: str


_NOTHING = _State(Sources(heads={}, depth=0, conversations={}), linked="", files={}, gap="")


def sources_of(generation: Generation) -> Sources:
    home = generation.home
    depth = _depth_setting(home)
    heads = {}
    if depth:
        for checkout in checkouts.of(generation):
            if head := _head_of(checkout, is_one_of_many=bool(generation.members)):
                heads[checkout.suffix] = f"{checkout.name!r} {head}"
    root = folders.root_of(str(home.root))
    statuses = {os.path.relpath(each, root): each.stat() for each in folders.conversations(root)}
    conversations = {file: (each.st_size, each.st_mtime_ns) for file, each in statuses.items()}
    return Sources(heads, depth if heads else 0, conversations)


def _head_of(checkout: Checkout, is_one_of_many: bool) -> str:
    from graphy.features.history import log

    if is_one_of_many and (head := log.head_without_git(checkout.folder)):
        return head
    with from_git():
        return log.head(checkout.folder)


def gap_of(generation: Generation, gaps: dict[str, str]) -> str:
    """One line, from each checkout's reason by its name."""
    reasons = dict.fromkeys(filter(None, gaps.values()))
    if not generation.members:
        return "".join(reasons)
    named = {reason: [name for name in gaps if gaps[name] == reason] for reason in reasons}
    return "; ".join(f"in {some(names)}, {reason}" for reason, names in named.items())


def _depth_setting(home: Home) -> int:
    depth = options.kept_number(home, "history-depth", DEFAULT_DEPTH)
    if type(depth) is not int or depth < 0:
        message = f"the setting `history-depth` must be a number of commits, not {depth!r}"
        raise GraphyError("bad-setting", message)
    return depth


@contextmanager
def from_git() -> Iterator[None]:
    from graphy import git

    try:
        yield
    except git.Failed as error:
        cause = git.explained(error)
        message = (
            f"the history cannot be read ({cause}); the setting `history-depth = 0` leaves it out"
        )
        raise GraphyError("no-git", message) from None


def outgrown(generation: Generation) -> list[str]:
    """Which of the log and the archive hold more than the shard does."""
    now, then = sources_of(generation), _state(generation.home).sources
    differs = {
        "the log": (now.heads, now.depth) != (then.heads, then.depth),
        "the archive": now.conversations != then.conversations,
    }
    return [name for name, is_different in differs.items() if is_different]


def current(generation: Generation, with_links: bool, anew: bool = False) -> Shard:
    """Brought up to date, in a temporary folder if the estate cannot be written."""
    now = sources_of(generation)
    try:
        return _minted(generation, generation.home, now, with_links, anew)
    except OSError as error:
        cause = f"{error.strerror or error}"
    try:
        return _minted(generation, _scratch_home(generation.home.root), now, with_links, anew)
    except OSError:
        raise GraphyError("unwritable", f"the history cannot be written: {cause}") from None


def as_far_as_readable(generation: Generation, with_links: bool) -> Shard:
    """For an answer that is mostly about the code, and must not fail with the history."""
    try:
        return current(generation, with_links)
    except GraphyError as error:
        if error.code not in ("no-git", "unwritable"):
            raise
        return Shard({}, error.message)


def _minted(
    generation: Generation, home: Home, now: Sources, with_links: bool, anew: bool
) -> Shard:
    state = _NOTHING if anew else _state(home)
    lacks_links = with_links and state.linked != generation.id and (now.heads or now.conversations)
    if now != state.sources or anew or lacks_links:
        state = _renewed(generation, home, now, state, with_links, anew)
    tables: dict[str, list[str]] = {}
    for name in sorted(state.files):
        table = name.removesuffix(".parquet").partition("-")[0]  # as in `exchanges-3.parquet`
        tables.setdefault(table, []).append(str(home.path / FOLDER / name))
    shallow = {suffix for suffix, head in now.heads.items() if "shallow=" in head}
    if shallow and not state.linked:  # linking would have told for certain
        names = [each.name for each in checkouts.of(generation) if each.suffix in shallow]
        return Shard(tables, gap_of(generation, dict.fromkeys(names, SHALLOW)))
    return Shard(tables, state.gap)


def _renewed(
    generation: Generation, home: Home, now: Sources, before: _State, with_links: bool, anew: bool
) -> _State:
    from graphy.features.history import minting

    folder = home.aside(FOLDER)
    if anew:
        for saved_log in home.path.glob(f"{LOG}*"):
            saved_log.unlink(missing_ok=True)
    names = minting.records(generation, folder, now, before.sources, list(before.files))
    gap = ""
    if with_links and names:
        from graphy.features.history import linking

        gap = linking.write_links(generation, home, now)
        names.append(LINKS)
    files = {name: _stamp(folder / name) for name in names}
    state = _State(now, generation.id if with_links else "", files, gap)
    home.note(_STATE, (tuple(now), state.linked, state.files, state.gap))
    return state


@cache
def _scratch_home(root: Path) -> Home:
    import atexit
    import shutil
    import tempfile

    home = Home(root, Path(tempfile.mkdtemp(prefix="graphy-history-")))
    atexit.register(shutil.rmtree, home.path, ignore_errors=True)
    home.create()
    return home


def _state(home: Home) -> _State:
    if not (saved := home.recall(_STATE)):
        return _NOTHING
    sources, linked, files, gap = saved
    state = _State(Sources(*sources), linked, files, gap)
    is_intact = all(
        _stamp(home.path / FOLDER / name) == stamp for name, stamp in state.files.items()
    )
    return state if is_intact else _NOTHING


def _stamp(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = os.stat(path)
        return status.st_size, status.st_mtime_ns
    return None
