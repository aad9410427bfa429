"""`graphy estate`: where the query comes from, and where its rows go."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from graphy.errors import GraphyError
from graphy.escaping import printable, printable_json
from graphy.features.sql import csv, text
from graphy.features.sql.results import Schema
from graphy.query.flags import DEFAULT_LIMIT
from graphy.query.output import print_json, print_lines, save, say, to_json
from graphy.query.table import SqlResult, TextTable
from graphy.store import home, views
from graphy_producers.syntax.text import decode


class Database(NamedTuple):
    select: Callable[[str], SqlResult]
    root: Path | None
    """The estate's. None for an export."""


class Output(NamedTuple):
    format: str
    file: str | None
    raw: bool
    limit: int

    @classmethod
    def chosen(cls, format: str | None, file: str | None, raw: bool, limit: int | None) -> Output:
        """Fills in the flags that were not given."""
        if not format:
            suffix = Path(file or "").suffix[1:].lower()
            format = suffix if suffix in ("csv", "json", "parquet") else "table"
        if limit is None:
            limit = 0 if file or format in ("csv", "parquet") else DEFAULT_LIMIT
        return cls(format, file, raw, limit)


def statement(argument: str | None, flagged: str | None, file: str | None) -> str | None:
    """The SQL that was given as an argument, with --sql or with --file, if any was."""
    given = [each for each in (argument, flagged, file) if each is not None]
    if len(given) > 1:
        raise GraphyError(
            "usage", "give the query once: as an argument, with --sql, or with --file"
        )
    if not given:
        return None
    (source,) = given
    if source == "-":
        return decode(sys.stdin.buffer.read())
    if file is not None:
        return _read(source)
    if source in views.EVERY_VIEW:
        return f"FROM {source}"
    looks_like_a_file = source.lower().endswith(".sql") and " " not in source
    return _read(source) if looks_like_a_file or os.path.isfile(source) else source


def _read(file: str) -> str:
    try:
        return decode(Path(file).read_bytes())
    except OSError as error:
        raise GraphyError(
            "no-such-path", f"cannot read the query in {file}: {error.strerror}"
        ) from None


def answer(database: Database, query: str | None, output: Output) -> None:
    if query is None:
        _describe(database, output)
        return
    _check_destination(database, output)
    result = database.select(query)
    if output.file:
        save(Path(output.file), _encoded(result, output))
        say(f"wrote {min(output.limit or result.total, result.total):,} rows to {output.file}")
    elif output.format == "table":
        print_lines(text.table(TextTable.of(result, output.limit)))
    elif output.format == "csv" and sys.stdout.isatty():  # a pipe gets the cells as they are
        print_lines(_encoded(result, output).decode().removesuffix("\n").split("\n"))
    else:
        sys.stdout.buffer.write(_encoded(result, output))


def _check_destination(database: Database, output: Output) -> None:
    if output.format == "parquet" and not output.file and sys.stdout.isatty():
        raise GraphyError("usage", "Parquet is binary; name a file with --out")
    if output.file and database.root:
        estate = (database.root / home.FOLDER).resolve()
        if Path(output.file).resolve().is_relative_to(estate):
            raise GraphyError(
                "refused", f"--out {output.file} is inside the estate; write it elsewhere"
            )


def _describe(database: Database, output: Output) -> None:
    if output.file or output.format in ("csv", "parquet"):
        raise GraphyError("usage", 'give a query to write out, such as "SELECT * FROM nodes"')
    counts = database.select(views.COUNTS)
    schema = Schema.of(counts.rows[0], counts, is_export=database.root is None)
    if output.format == "json":
        print_json(schema.to_dict())
    else:
        print_lines(text.schema(schema))


def _encoded(result: SqlResult, output: Output) -> bytes:
    if output.format == "json":
        return f"{printable_json(to_json(result.to_dict(output.limit)))}\n".encode()
    if output.format == "table":
        return printable(text.table(TextTable.of(result, output.limit))).encode()
    table = result.to_arrow().slice(0, output.limit or None)
    if output.format == "csv":
        return csv.encoded(table, output.raw)
    import pyarrow.parquet

    sink = io.BytesIO()
    pyarrow.parquet.write_table(table, sink, compression="zstd")
    return sink.getvalue()
