"""Writes and reads the history shard's Parquet files. `linking.py` works out its links."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from zlib import crc32

import pyarrow as pa
import pyarrow.parquet as pq

from graphy.bulk import in_bulk
from graphy.features.history import log, mentions, shard
from graphy.features.history.checkouts import Checkout
from graphy.features.history.shard import Sources
from graphy.features.memory import archive, folders
from graphy.features.memory.search import exchange_id
from graphy.store.generation import Generation
from graphy.store.home import replace

_PARTS = 16  # of the exchanges, so that one more rewrites a small file
_NOT_TEXT = {
    "number": pa.int32(),
    "line": pa.int32(),
    "end_line": pa.int32(),
    "names": pa.list_(pa.string()),
}
_Row = TypeVar("_Row", bound=NamedTuple)


class _CommitRow(NamedTuple):
    id: str
    sha: str
    time: str
    author: str
    subject: str
    message: str
    repo: str


class _ExchangeRow(NamedTuple):
    id: str
    conversation: str
    agent: str
    number: int
    time: str
    file: str
    line: int
    end_line: int
    user: str
    assistant: str
    names: list[str]  # the words in it that may mean code


def commit_id(sha: str) -> str:
    return f"history://commit/{sha}"


@in_bulk()
def records(
    generation: Generation, folder: Path, now: Sources, then: Sources, held: list[str]
) -> list[str]:
    """Writes the commits and exchanges that are out of date, and returns the names of all files."""
    root = generation.home.root
    names = []
    for checkout in now.with_commits(generation):
        name = f"commits{checkout.suffix}.parquet"
        names.append(name)
        if now.log_key(checkout) != then.log_key(checkout) or name not in held:
            with shard.from_git():
                commits = log.commits(checkout.folder, now.depth)
            write(folder / name, _CommitRow, (_commit_row(each, checkout) for each in commits))
    before = exchange_files(then)
    for name, conversations in exchange_files(now).items():
        names.append(name)
        if conversations != before.get(name) or name not in held:
            rows = (row for file in conversations for row in _exchange_rows(root, file))
            write(folder / name, _ExchangeRow, rows)
    return names


def exchange_files(sources: Sources) -> dict[str, dict[str, tuple[int, int]]]:
    """The name of each file of exchanges, with the conversations that it is made from."""
    parts: dict[int, dict[str, tuple[int, int]]] = defaultdict(dict)
    for file, stamp in sources.conversations.items():
        parts[crc32(os.fsencode(file)) % _PARTS][file] = stamp
    return {f"exchanges-{part}.parquet": parts[part] for part in sorted(parts)}


def write(path: Path, row_type: type[_Row], rows: Iterable[_Row]) -> None:
    schema = pa.schema([(name, _NOT_TEXT.get(name, pa.string())) for name in row_type._fields])
    columns = [list(column) for column in zip(*rows, strict=True)] or [[] for _ in schema]
    sink = pa.BufferOutputStream()
    pq.write_table(pa.table(columns, schema=schema), sink, compression="zstd")
    replace(path, sink.getvalue().to_pybytes())


def read(files: Sequence[str], columns: Sequence[str]) -> Iterator[Sequence[Any]]:
    """For each row, the values of these columns."""
    for file in files:
        yield from zip(*pq.ParquetFile(file).read(columns).to_pydict().values(), strict=True)


def _commit_row(commit: log.Commit, checkout: Checkout) -> _CommitRow:
    return _CommitRow(
        id=commit_id(commit.sha),
        sha=commit.sha,
        time=commit.time,
        author=commit.author,
        subject=commit.message.partition("\n")[0],
        message=commit.message,
        repo=checkout.name.encode("utf-8", "replace").decode(),
    )


def _exchange_rows(root: Path, file: str) -> Iterator[_ExchangeRow]:
    path = os.path.join(folders.root_of(str(root)), file)
    from_root = os.path.relpath(path, root).replace(os.sep, "/")
    data = archive.read(path)
    conversation = archive.Conversation(path, data)
    agent = archive.about(data).agent
    line, counted_to = 1, 0
    for number in range(1, len(conversation) + 1):
        exchange = conversation.exchange(number)
        line += data.count(b"\n", counted_to, exchange.start)
        counted_to = exchange.start
        said = conversation.said(exchange)
        names = (name for _, name in mentions.names_in(data, exchange.start, exchange.end))
        yield _ExchangeRow(
            id=exchange_id(conversation.name, number),
            conversation=conversation.name,
            agent=agent,
            number=number,
            time=exchange.time,
            file=from_root,
            line=line,
            end_line=line + data.count(b"\n", exchange.start, exchange.end),
            user="\n\n".join(each.text for each in said if each.role == "User"),
            assistant="\n\n".join(each.text for each in said if each.role == "Assistant"),
            names=list(dict.fromkeys(names)),
        )
