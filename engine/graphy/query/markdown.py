"""Tables for a comment on a pull request. Text from a repo is set as code, never as markup."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence


def table(header: Sequence[str], rows: Iterable[Sequence[str]], total: int) -> list[str]:
    shown = list(rows)
    if not shown:
        return []
    lines = [_table_row(header), _table_row(["---"] * len(header)), *map(_table_row, shown), ""]
    if len(shown) < total:
        lines += [f"{len(shown):,} of {total:,} are shown.", ""]
    return lines


def _table_row(cells: Sequence[str]) -> str:
    escaped = (cell.replace("|", r"\|") for cell in cells)
    return f"| {' | '.join(escaped)} |"


def code(content: str) -> str:
    content = " ".join(content.split())
    fence = "`" * (1 + max(map(len, re.findall("`+", content)), default=0))
    return f"{fence} {content} {fence}" if len(fence) > 1 else f"`{content}`"
