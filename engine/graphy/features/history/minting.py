"""Writes the history shard's Parquet files."""

from __future__ import annotations

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import pyarrow as pa
import pyarrow.parquet as pq

from graphy.build import sources
from graphy.build.update import layout_of
from graphy.bulk import in_bulk
from graphy.features.history import log, mentions, shard
from graphy.features.history.shard import Sources
from graphy.features.history.touches import WHOLE_FILE, Span, touches
from graphy.features.memory import archive, folders
from graphy.features.memory.search import exchange_id
from graphy.store import tables
from graphy.store.generation import Generation
from graphy.store.home import Home, replace
from graphy_resolvers.binding.layout import OWN

_PARTS = 16  # of the exchanges, so that one more rewrites a small file
_TYPES = {
    "number": pa.int32(),
    "line": pa.int32(),
    "end_line": pa.int32(),
    "names": pa.list_(pa.string()),
}
_COLUMNS = {
    "commits": "id sha time author subject message",
    "exchanges": "id conversation agent number time file line end_line user assistant names",
    "links": "src dst link_type attrs",
}


class Log(NamedTuple):
    commits: list[log.Commit]
    diffs: log.Diffs
    gap: str  # why some commits have no diffs


def commit_id(sha: str) -> str:
    return f"history://commit/{sha}"


@in_bulk()
def records(home: Home, folder: Path, now: Sources, then: Sources, held: list[str]) -> list[str]:
    """Writes those files that are out of date, and returns the names of all."""
    names = []
    if now.head:
        names.append("commits.parquet")
        if now[:2] != then[:2] or names[0] not in held:
            with shard.from_git():
                commits = log.commits(home.root, now.depth)
            rows = (
                (commit_id(c.sha), c.sha, c.time, c.author, c.message.partition("\n")[0], c.message)
                for c in commits
            )
            _write(folder / names[0], "commits", rows)
    for part in sorted({_part(name) for name in now.conversations}):
        names.append(name := f"exchanges-{part}.parquet")
        ours, before = (
            {k: v for k, v in each.conversations.items() if _part(k) == part}
            for each in (now, then)
        )
        if ours != before or name not in held:
            _write(
                folder / name,
                "exchanges",
                (row for file in ours for row in _exchanges(home.root, file)),
            )
    return names


@in_bulk()
def links(generation: Generation, home: Home, now: Sources) -> str:
    """Writes them in this home. Returns why commits may lack theirs, if any do."""
    folder = home.path / shard.FOLDER
    by_file: dict[str, list[tuple[str, str, str, int, int]]] = defaultdict(list)
    for part in generation.manifest["parts"].values():
        if part["origin"] == OWN:
            table = tables.read(
                generation.home,
                part["blobs"]["nodes"],
                ["file", "id", "kind", "name", "line", "end_line"],
            )
            for file, *node in zip(*table.to_pydict().values(), strict=True):
                by_file[file].append(tuple(node))
    rows, gap = list(_mentions(generation, folder, now, by_file)), ""
    if now.head:
        with shard.from_git():
            found = _diffs(generation.home.root, home, now)
            rows, gap = [*_touches(generation, found, by_file), *rows], found.gap
    _write(folder / shard.LINKS, "links", rows)
    return gap


def _touches(
    generation: Generation, found: Log, by_file: dict[str, list[Any]]
) -> Iterator[Sequence[str]]:
    root, records = generation.home.root, layout_of(generation).records

    @cache
    def spans_of(file: str) -> list[Span]:
        nodes = by_file.get(file, [])
        lines = (sources.lines_of(root, records[file]) or []) if nodes and file in records else []
        functions = [(line, end) for _, kind, _, line, end in nodes if kind in ("func", "method")]
        return [Span(id, 0, WHOLE_FILE) for id, kind, *_ in nodes if kind == "module"] + [
            Span(id, sources.first_line(lines, line), end)
            for id, kind, _, line, end in nodes
            if kind != "module"
            and (kind != "var" or not any(first <= line <= last for first, last in functions))
        ]

    for sha, id in touches(found.commits, found.diffs, log.uncommitted(root), spans_of):
        yield commit_id(sha), id, "touches", "{}"


def _mentions(
    generation: Generation, folder: Path, now: Sources, by_file: dict[str, list[Any]]
) -> Iterator[Sequence[str]]:
    index, known = (
        generation.index,
        {name for nodes in by_file.values() for _, _, name, _, _ in nodes},
    )
    meaning = cache(
        lambda name: (
            mentions.meaning(index, name)
            if "://" in name or mentions.last_name(name) in known
            else None
        )
    )
    for part in sorted({_part(name) for name in now.conversations}):
        table = pq.ParquetFile(folder / f"exchanges-{part}.parquet").read(["id", "names"])
        for id, names in zip(*table.to_pydict().values(), strict=True):
            for dst, name in {
                node.id: name for name in reversed(names) if (node := meaning(name))
            }.items():
                yield id, dst, "mentions", json.dumps({"as": name})


def _diffs(root: Path, home: Home, now: Sources) -> Log:
    head, commits, known, gap = home.recall(shard.LOG) or (None, [], {}, "")
    if head == now[:2]:
        return Log([*map(log.Commit._make, commits)], known, gap)
    commits = log.commits(root, now.depth)
    cut_off = log.cut_off(root, commits)
    whole = [commit for commit in commits if commit.sha not in cut_off]
    diffs, count = log.diffs_at_hand(root, whole, known)
    if count < len(whole):
        gap = f"this partial clone holds the files of only the newest {count:,} of {len(whole):,} commits"
        gap += "; `git log -p` fetches the others"
    else:
        gap = shard.SHALLOW if cut_off else ""
    home.note(shard.LOG, (now[:2], [*map(tuple, commits)], diffs, gap))
    return Log(commits, diffs, gap)


def _exchanges(root: Path, file: str) -> Iterator[Sequence[Any]]:
    path = os.path.join(folders.root_of(str(root)), file)
    conversation = archive.Conversation(path, data := archive.read(path))
    (_, agent), place = archive.about(data), os.path.relpath(path, root).replace(os.sep, "/")
    line, counted = 1, 0
    for exchange in map(conversation.exchange, range(1, len(conversation) + 1)):
        line, counted = line + data.count(b"\n", counted, exchange.start), exchange.start
        said, end_line = (
            conversation.said(exchange),
            line + data.count(b"\n", exchange.start, exchange.end),
        )
        user, assistant = (
            "\n\n".join(each.text for each in said if each.role == role)
            for role in ("User", "Assistant")
        )
        names = [
            *dict.fromkeys(
                name for _, name in mentions.names_in(data, exchange.start, exchange.end)
            )
        ]
        id = exchange_id(conversation.name, exchange.number)
        yield (
            id,
            conversation.name,
            agent,
            exchange.number,
            exchange.time,
            place,
            line,
            end_line,
            user,
            assistant,
            names,
        )


def _part(name: str) -> int:
    return crc32(os.fsencode(name)) % _PARTS


def _write(path: Path, table: str, rows: Iterable[Sequence[Any]]) -> None:
    schema = pa.schema([(name, _TYPES.get(name, pa.string())) for name in _COLUMNS[table].split()])
    columns = [list(column) for column in zip(*rows, strict=True)] or [[] for _ in schema]
    pq.write_table(
        pa.table(columns, schema=schema), sink := pa.BufferOutputStream(), compression="zstd"
    )
    replace(path, sink.getvalue().to_pybytes())


def read(files: Sequence[str], columns: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    for file in files:
        yield from zip(*pq.ParquetFile(file).read(columns).to_pydict().values(), strict=True)
