"""`graphy estate`: where the query comes from, and where its rows go."""

from __future__ import annotations

import io
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from graphy.api import DEFAULT_LIMIT, Estate, Export
from graphy.cli.output import as_json as to_json
from graphy.cli.output import chosen_format, print_json, print_lines
from graphy.errors import GraphyError
from graphy.escaping import printable, printable_json
from graphy.features.sql import text as sql_text
from graphy.query.table import SqlResult, values_of
from graphy.store import home, views
from graphy_producers.syntax.text import decode

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')  # some spreadsheets split at semicolons and tabs too


def run(
    estate: Estate | Export,
    query: str | None,
    sql: str | None,
    file: str | None,
    form: str | None,
    out: str | None,
    raw: bool,
    limit: int | None,
    as_json: bool,
) -> None:
    suffix = Path(out or "").suffix[1:].lower()
    form = chosen_format(form, as_json) or (
        suffix if suffix in ("csv", "json", "parquet") else "table"
    )
    statement = _statement(query, sql, file)
    if statement is None:
        _describe(estate, form, out)
        return
    if form == "parquet" and not out and sys.stdout.isatty():
        raise GraphyError("usage", "Parquet is binary; name a file with --out")
    if (
        out
        and isinstance(estate, Estate)
        and Path(out).resolve().is_relative_to((estate.root / home.FOLDER).resolve())
    ):
        raise GraphyError("refused", f"--out {out} is inside the estate; write it elsewhere")
    if limit is None:
        limit = 0 if out or form in ("csv", "parquet") else DEFAULT_LIMIT
    result = estate.sql(statement)
    if out:
        save(Path(out), _encoded(result, form, limit, raw))
        print(
            f"graphy: wrote {min(limit or result.total, result.total):,} rows to {out}",
            file=sys.stderr,
        )
    elif form == "table":
        print_lines(sql_text.table(result.to_dict(limit)))
    elif form == "csv" and sys.stdout.isatty():  # a file or a pipe gets the cells as they are
        print_lines(_encoded(result, form, limit, raw).decode().split("\n")[:-1])
    else:
        sys.stdout.buffer.write(_encoded(result, form, limit, raw))


def _statement(query: str | None, sql: str | None, file: str | None) -> str | None:
    given = [each for each in (query, sql, file) if each is not None]
    if len(given) > 1:
        raise GraphyError(
            "usage", "give the query once: as an argument, with --sql, or with --file"
        )
    if not given:
        return None
    (source,) = given
    if source == "-":
        return decode(sys.stdin.buffer.read())
    if source in views.EVERY_VIEW and file is None:
        return f"FROM {source}"
    if file is None and not (
        os.path.isfile(source) or (source.lower().endswith(".sql") and " " not in source)
    ):
        return source
    try:
        return decode(Path(source).read_bytes())
    except OSError as error:
        raise GraphyError(
            "no-such-path", f"cannot read the query in {source}: {error.strerror}"
        ) from None


def _describe(estate: Estate | Export, form: str, out: str | None) -> None:
    if out or form in ("csv", "parquet"):
        raise GraphyError("usage", 'give a query to write out, such as "SELECT * FROM nodes"')
    counted = estate.sql(views.COUNTS)
    rows = views.described(counted.rows[0])
    rows = [
        row
        for row in rows
        if isinstance(estate, Estate) or row["view"] in views.VIEWS | views.MACROS
    ]
    if form == "json":
        described = {
            "rows": rows,
            "total": len(rows),
            "columns": list(rows[0]),
            "examples": views.EXAMPLES,
        }
        print_json(counted.to_dict() | described)
    else:
        print_lines(sql_text.views(rows, views.EXAMPLES))


def _encoded(result: SqlResult, form: str, limit: int, raw: bool) -> bytes:
    if form == "json":
        return f"{printable_json(to_json(result.to_dict(limit)))}\n".encode()
    if form == "table":
        return printable(sql_text.table(result.to_dict(limit))).encode()
    table, sink = result.to_arrow().slice(0, limit or None), io.BytesIO()
    if form == "parquet":
        import pyarrow.parquet

        pyarrow.parquet.write_table(table, sink, compression="zstd")
        return sink.getvalue()
    sink.write(_csv_line([_cell(name, raw) for name in result.columns]))
    for batch in table.to_batches(50_000):
        columns = [[_cell(value, raw) for value in values_of(column)] for column in batch.columns]
        sink.writelines(map(_csv_line, zip(*columns, strict=True)))
    return sink.getvalue()


def _csv_line(cells: Sequence[str]) -> bytes:
    return ((",".join(cells) or '""') + "\n").encode()  # readers pass over an empty line


def _cell(value: Any, raw: bool) -> str:
    """Quoted here, since before Python 3.13 `csv` leaves a lone carriage return bare, and that starts a new row."""
    if isinstance(value, str):
        cell = (
            f"'{value}"
            if not raw and (value.startswith(_FORMULA_STARTS) or value.lstrip()[:1] == "=")
            else value
        )
    else:
        cell = (
            to_json(value)
            if isinstance(value, bool | list | dict)
            else ""
            if value is None
            else str(value)
        )
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell


def save(path: Path, data: bytes) -> None:
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # a device or a pipe must not be replaced
        else:
            home.replace(path.resolve(), data)
    except OSError as error:
        raise GraphyError("unwritable", f"cannot write {path}: {error.strerror}") from None
