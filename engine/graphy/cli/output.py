"""Writing results and errors."""

from __future__ import annotations

import json
import math
import sys
from collections.abc import Iterable
from typing import Any

from graphy.errors import GraphyError
from graphy.escaping import printable, printable_json
from graphy.query import layout


def print_lines(lines: Iterable[str], *, is_for_ci: bool = False) -> None:
    sys.stdout.write(printable(lines, is_for_ci=is_for_ci))


def as_json(data: Any) -> str:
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


def print_json(data: Any) -> None:
    print(printable_json(as_json(data)))


def print_error(error: GraphyError, wants_json: bool) -> None:
    if wants_json:
        print_json(
            {
                "error": {
                    "code": error.code,
                    "message": error.message,
                    "candidates": error.candidates,
                }
            }
        )
        return
    sys.stderr.write(printable(layout.error(error)))


def chosen_format(form: str | None, as_json: bool) -> str | None:
    if as_json and form not in (None, "json"):
        raise GraphyError("usage", f"--json and --format {form} disagree; give one")
    return "json" if as_json else form
