"""Writes the history shard's Parquet files."""

from __future__ import annotations

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32

import pyarrow as pa
import pyarrow.parquet as pq

from graphy.bulk import in_bulk
from graphy.eat import git, sources
from graphy.eat.update import layout_of
from graphy.errors import GraphyError
from graphy.history import log, mentions, shard
from graphy.history.shard import Sources
from graphy.history.touches import WHOLE_FILE, Span, touches
from graphy.memory import archive, folders
from graphy.memory.search import exchange_id
from graphy.store import tables
from graphy.store.generation import Generation
from graphy.store.home import Home, note, recall, replace
from graphy_resolvers.layout import OWN

_PARTS = 16  # of the exchanges, so that one more rewrites a small file
_TYPES = {"number": pa.int32(), "line": pa.int32(), "end_line": pa.int32(), "names": pa.list_(pa.string())}
_COLUMNS = {
    "commits": "id sha time author subject message",
    "exchanges": "id conversation agent number time file line end_line user assistant names",
    "links": "src dst link_type attrs",
}


def commit_id(sha: str) -> str:
    return f"history://commit/{sha}"


@in_bulk()
def records(home: Home, folder: Path, now: Sources, then: Sources, held: list[str]) -> list[str]:
    """Writes those files that are out of date, and returns the names of all."""
    names = []
    if now.head:
        names.append("commits.parquet")
        if now[:2] != then[:2] or names[0] not in held:
            with _from_git():
                commits = log.commits(home.root, now.depth)
            rows = (
                (commit_id(c.sha), c.sha, c.time, c.author, c.message.partition("\n")[0], c.message) for c in commits
            )
            _write(folder / names[0], "commits", rows)
    for part in sorted({_part(name) for name in now.conversations}):
        names.append(name := f"exchanges-{part}.parquet")
        ours, before = ({k: v for k, v in each.conversations.items() if _part(k) == part} for each in (now, then))
        if ours != before or name not in held:
            _write(folder / name, "exchanges", (row for file in ours for row in _exchanges(home.root, file)))
    return names


@in_bulk()
def links(generation: Generation, folder: Path, now: Sources) -> str:
    by_file: dict[str, list[tuple[str, str, str, int, int]]] = defaultdict(list)
    for part in generation.manifest["parts"].values():
        if part["origin"] == OWN:
            table = tables.read(
                generation.home, part["blobs"]["nodes"], ["file", "id", "kind", "name", "line", "end_line"]
            )
            for file, *node in zip(*table.to_pydict().values(), strict=True):
                by_file[file].append(tuple(node))
    rows = [*_touches(generation, folder, now, by_file), *_mentions(generation, folder, now, by_file)]
    _write(folder / "links.parquet", "links", rows)
    return "links.parquet"


def _touches(
    generation: Generation, folder: Path, now: Sources, by_file: dict[str, list[Any]]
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
            if kind != "module" and (kind != "var" or not any(first <= line <= last for first, last in functions))
        ]

    if now.head:
        with _from_git():
            (commits, diffs), uncommitted = _log(generation.home, folder, now), log.uncommitted(root)
        for sha, id in touches(commits, diffs, uncommitted, spans_of):
            yield commit_id(sha), id, "touches", "{}"


def _mentions(
    generation: Generation, folder: Path, now: Sources, by_file: dict[str, list[Any]]
) -> Iterator[Sequence[str]]:
    index, known = generation.index, {name for nodes in by_file.values() for _, _, name, _, _ in nodes}
    meaning = cache(
        lambda name: mentions.meaning(index, name) if "://" in name or mentions.last_name(name) in known else None
    )
    for part in sorted({_part(name) for name in now.conversations}):
        table = pq.ParquetFile(folder / f"exchanges-{part}.parquet").read(["id", "names"])
        for id, names in zip(*table.to_pydict().values(), strict=True):
            for dst, name in {node.id: name for name in reversed(names) if (node := meaning(name))}.items():
                yield id, dst, "mentions", json.dumps({"as": name})


def _log(home: Home, folder: Path, now: Sources) -> tuple[list[log.Commit], log.Diffs]:
    state, rows, known = recall(folder / shard.LOG) or (None, [], {})
    if state == now[:2]:
        return [*map(log.Commit._make, rows)], known
    commits = log.commits(home.root, now.depth)
    diffs = log.diffs(home.root, commits, known)
    note(folder / shard.LOG, (now[:2], [*map(tuple, commits)], diffs))
    return commits, diffs


@contextmanager
def _from_git() -> Iterator[None]:
    try:
        yield
    except git.Failed as error:
        message = f"the history cannot be read ({error}); the setting `history-depth = 0` leaves it out"
        raise GraphyError("no-git", message) from None


def _exchanges(root: Path, file: str) -> Iterator[Sequence[Any]]:
    path = os.path.join(folders.root_of(str(root)), file)
    conversation = archive.Conversation(path, data := archive.read(path))
    (_, agent), place = archive.about(data), os.path.relpath(path, root).replace(os.sep, "/")
    line, counted = 1, 0
    for exchange in map(conversation.exchange, range(1, len(conversation) + 1)):
        line, counted = line + data.count(b"\n", counted, exchange.start), exchange.start
        said, end_line = conversation.said(exchange), line + data.count(b"\n", exchange.start, exchange.end)
        user, assistant = (
            "\n\n".join(each.text for each in said if each.role == role) for role in ("User", "Assistant")
        )
        names = [*dict.fromkeys(name for _, name in mentions.names_in(data, exchange.start, exchange.end))]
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
    pq.write_table(pa.table(columns, schema=schema), sink := pa.BufferOutputStream(), compression="zstd")
    replace(path, sink.getvalue().to_pybytes())


def read(files: Sequence[str], columns: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    for file in files:
        yield from zip(*pq.ParquetFile(file).read(columns).to_pydict().values(), strict=True)
