"""A query's rows as CSV that is safe to open in a spreadsheet."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from graphy.query.output import to_json
from graphy.query.table import values_of

if TYPE_CHECKING:
    import pyarrow

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')  # some spreadsheets split at semicolons and tabs too
_ROWS_AT_ONCE = 50_000


def encoded(table: pyarrow.Table, raw: bool) -> bytes:
    """`raw` leaves the cells that a spreadsheet would run as they are."""
    data = bytearray(_line([_cell(name, raw) for name in table.column_names]))
    for batch in table.to_batches(_ROWS_AT_ONCE):
        columns = [[_cell(value, raw) for value in values_of(column)] for column in batch.columns]
        data += b"".join(map(_line, zip(*columns, strict=True)))
    return bytes(data)


def _line(cells: Sequence[str]) -> bytes:
    line = ",".join(cells) or '""'  # readers pass over an empty line
    return f"{line}\n".encode()


def _cell(value: Any, raw: bool) -> str:
    """Before 3.13, the standard `csv` leaves a lone carriage return bare, and that ends the row."""
    if value is None:
        return ""
    if isinstance(value, str):
        is_formula = value.startswith(_FORMULA_STARTS) or value.lstrip().startswith("=")
        cell = f"'{value}" if is_formula and not raw else value
    elif isinstance(value, bool | list | dict):
        cell = to_json(value)
    else:
        cell = str(value)
    if _NEEDS_QUOTES.search(cell):
        return '"' + cell.replace('"', '""') + '"'
    return cell
