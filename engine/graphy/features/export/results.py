"""The result of `estate --export`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypedDict

from graphy.query.results import Result


class ExportRow(TypedDict):
    table: str
    files: int
    sent: int
    rows: int


@dataclass(frozen=True, kw_only=True)
class ExportResult(Result[ExportRow]):
    location: str
    sent: int  # files
    bytes_sent: int
    removed: int  # files of the export before
