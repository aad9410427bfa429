"""Writes answers to standard output or to a file, and remarks to standard error."""

from __future__ import annotations

import json
import math
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from graphy.errors import GraphyError
from graphy.escaping import printable, printable_json
from graphy.store import home


def say(message: str) -> None:
    print(printable([f"graphy: {message}"]), end="", file=sys.stderr, flush=True)


def print_lines(lines: Iterable[str], *, is_for_ci: bool = False) -> None:
    sys.stdout.write(printable(lines, is_for_ci=is_for_ci))


def print_verbatim(text: str) -> None:
    """With its own line ends, on any system."""
    sys.stdout.buffer.write(text.encode())


def print_json(data: Any) -> None:
    print(printable_json(to_json(data)))


def to_json(data: Any) -> str:
    try:
        return json.dumps(data, ensure_ascii=False, allow_nan=False, default=_plain)
    except ValueError:
        return json.dumps(_finite(data), ensure_ascii=False, default=_plain)


def _plain(value: Any) -> Any:
    if type(value).__name__ == "Decimal":  # what SQL's sums are
        return int(value) if value == int(value) else float(value)
    return str(value)


def _finite(data: Any) -> Any:
    """JSON has no NaN or infinity."""
    if isinstance(data, dict):
        return {key: _finite(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [_finite(value) for value in data]
    return None if isinstance(data, float) and not math.isfinite(data) else data


def chosen_format(format: str | None, as_json: bool) -> str | None:
    """For a verb whose --json is short for `--format json`."""
    if as_json and format not in (None, "json"):
        raise GraphyError("usage", f"--json and --format {format} disagree; give one")
    return "json" if as_json else format


def save(path: Path, data: bytes) -> None:
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # a device or a pipe must not be replaced
        else:
            home.replace(path.resolve(), data)
    except OSError as error:
        raise GraphyError("unwritable", f"cannot write {path}: {error.strerror}") from None
