"""The history shard's links: what each commit touches, and what each exchange mentions."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from graphy.build import sources
from graphy.build.stored_layout import layout_of
from graphy.bulk import in_bulk
from graphy.features.history import log, mentions, minting, shard
from graphy.features.history.checkouts import Checkout
from graphy.features.history.patches import FileChange, Hunk
from graphy.features.history.shard import Sources
from graphy.features.history.touches import WHOLE_FILE, Span, touches
from graphy.store import tables
from graphy.store.generation import Generation
from graphy.store.home import Home
from graphy.store.index import Index, Node


class _Link(NamedTuple):
    src: str
    dst: str
    link_type: str
    attrs: str


class _Definition(NamedTuple):
    id: str
    kind: str
    name: str
    file: str
    line: int
    end_line: int


class _Log(NamedTuple):
    key: tuple[str, int] | None  # of the sources that it was read from
    commits: list[log.Commit]
    diffs: log.Diffs
    gap: str  # why some commits have no diffs


@in_bulk()
def write_links(generation: Generation, home: Home, now: Sources) -> str:
    """Writes them in this home. Returns why commits may lack theirs, if any do."""
    folder = home.path / shard.FOLDER
    by_file = _own_definitions(generation)
    links: list[_Link] = []
    gaps = {}
    for checkout in now.with_commits(generation):
        if checkout.prefixes:
            with shard.from_git():
                history = _current_log(checkout, home, now)
                links += _touch_links(generation, checkout, history, by_file)
            gaps[checkout.name] = history.gap
    exchanges = [str(folder / name) for name in minting.exchange_files(now)]
    own_names = {each.name for definitions in by_file.values() for each in definitions}
    links += _mention_links(generation.index, exchanges, own_names)
    minting.write(folder / shard.LINKS, _Link, links)
    return shard.gap_of(generation, gaps)


def _own_definitions(generation: Generation) -> dict[str, list[_Definition]]:
    by_file = defaultdict(list)
    for blob in generation.own_blobs("nodes"):
        for each in tables.records(generation.home, blob, _Definition):
            by_file[each.file].append(each)
    return by_file


def _touch_links(
    generation: Generation,
    checkout: Checkout,
    history: _Log,
    by_file: Mapping[str, list[_Definition]],
) -> Iterator[_Link]:
    root = generation.home.root
    records = layout_of(generation).records

    @cache
    def spans_of(path: str) -> list[Span]:
        file = checkout.file_of(path)
        if file not in by_file:
            return []
        lines = sources.lines_of(root, records[file]) if file in records else None
        return _spans(by_file[file], lines or [])

    uncommitted = log.uncommitted(checkout.folder)
    for touch in touches(history.commits, history.diffs, uncommitted, spans_of):
        yield _Link(minting.commit_id(touch.sha), touch.id, "touches", attrs="{}")


def _spans(definitions: list[_Definition], lines: list[str]) -> list[Span]:
    """The module's first. A variable that is set inside a function is only a line of that."""
    functions = [each for each in definitions if each.kind in ("func", "method")]
    spans = [Span(each.id, 0, WHOLE_FILE) for each in definitions if each.kind == "module"]
    for each in definitions:
        is_in_function = each.kind == "var" and any(
            function.line <= each.line <= function.end_line for function in functions
        )
        if each.kind != "module" and not is_in_function:
            spans.append(Span(each.id, sources.first_line(lines, each.line), each.end_line))
    return spans


def _mention_links(index: Index, exchange_files: list[str], own_names: set[str]) -> Iterator[_Link]:
    @cache
    def meaning(name: str) -> Node | None:
        is_worth_a_look = "://" in name or mentions.last_names(name) & own_names
        return mentions.meaning(index, name) if is_worth_a_look else None

    for exchange, names in minting.read(exchange_files, ["id", "names"]):
        first_names = {node.id: name for name in reversed(names) if (node := meaning(name))}
        for id, name in first_names.items():
            yield _Link(exchange, id, "mentions", attrs=json.dumps({"as": name}))


def _current_log(checkout: Checkout, home: Home, now: Sources) -> _Log:
    root, name = checkout.folder, shard.LOG + checkout.suffix
    saved = _load(home, name)
    if saved.key == now.log_key(checkout):
        return saved
    commits = log.commits(root, now.depth)
    cut_off = log.cut_off(root, commits)
    whole = [commit for commit in commits if commit.sha not in cut_off]
    diffs, count = log.diffs_at_hand(root, whole, saved.diffs)
    if count < len(whole):
        held = f"only the newest {count:,} of {len(whole):,} commits"
        gap = f"this partial clone holds the files of {held}; `git log -p` fetches the others"
    else:
        gap = shard.SHALLOW if cut_off else ""
    current = _Log(now.log_key(checkout), commits, diffs, gap)
    _save(home, name, current)
    return current


def _save(home: Home, name: str, history: _Log) -> None:
    """As plain tuples, since a hint can hold no other kind."""
    diffs = {
        pair: [(each.old_path, each.new_path, [*map(tuple, each.hunks)]) for each in changes]
        for pair, changes in history.diffs.items()
    }
    home.note(name, (history.key, [*map(tuple, history.commits)], diffs, history.gap))


def _load(home: Home, name: str) -> _Log:
    saved = home.recall(name)
    if not saved:
        return _Log(key=None, commits=[], diffs={}, gap="")
    key, commits, plain_diffs, gap = saved
    diffs = {
        pair: [FileChange(old, new, [*map(Hunk._make, hunks)]) for old, new, hunks in changes]
        for pair, changes in plain_diffs.items()
    }
    return _Log(key, [*map(log.Commit._make, commits)], diffs, gap)
