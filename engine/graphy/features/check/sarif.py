"""The result of `check` as SARIF 2.1.0, in the form that GitHub's code scanning takes."""

from __future__ import annotations

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from graphy import __version__
from graphy.features.check.reports import level_of, message_of, rule_of
from graphy.features.check.results import CheckResult, FaultRow

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_MOST_RESULTS = 25_000  # GitHub refuses a run that has more
_HASHED_UNITS = 100


class Report(NamedTuple):
    log: dict[str, Any]
    warnings: list[str]


def report(result: CheckResult, root: Path, prefix: str) -> Report:
    """`prefix` leads from the root of the git repo to `root`, that of the estate."""
    rules = list(dict.fromkeys([*result.rules, *map(rule_of, result.rows)]))
    rows = _within_limit(result.rows)
    hashes = _hashes_by_file(root, rows)
    described = [{"id": rule, "shortDescription": {"text": rule}} for rule in rules]
    run: dict[str, Any] = {
        "tool": {"driver": {"name": "graphy", "version": __version__, "rules": described}},
        "results": [_result(row, rules, prefix, hashes[row["file"]]) for row in rows],
    }
    warnings = []
    if cut := Counter(map(rule_of, result.rows)) - Counter(map(rule_of, rows)):
        counts = ", ".join(f"{count:,} of `{rule}`" for rule, count in cut.items())
        warning = (
            f"GitHub takes {_MOST_RESULTS:,} results at most, so this leaves out {counts}; "
            "`graphy check --limit 0` lists all"
        )
        notice = {"level": "warning", "message": {"text": _plain(warning)}}
        run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": [notice]}]
        warnings.append(warning)
    return Report({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, warnings)


def _within_limit(rows: Sequence[FaultRow]) -> list[FaultRow]:
    """The rules take turns, so that one with a flood of violations hides no other."""
    seen: Counter[str] = Counter()
    turns = []
    for row in rows:
        turns.append(seen[rule_of(row)])
        seen[rule_of(row)] += 1
    kept = sorted(range(len(rows)), key=turns.__getitem__)[:_MOST_RESULTS]
    return [rows[position] for position in sorted(kept)]


def _result(row: FaultRow, rules: list[str], prefix: str, hashes: dict[int, str]) -> dict[str, Any]:
    digest = hashlib.sha256(ascii((row["file"], message_of(row))).encode()).hexdigest()
    place = {
        "artifactLocation": {"uri": quote(prefix + row["file"], errors="backslashreplace")},
        "region": {"startLine": _line(row)},
    }
    return {
        "ruleId": rule_of(row),
        "ruleIndex": rules.index(rule_of(row)),
        "level": level_of(row),
        "message": {"text": _plain(message_of(row))},
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {
            "graphy/v1": digest,
            # GitHub reads only this one. A line that is gone has no text to hash.
            "primaryLocationLineHash": hashes.get(_line(row), f"{digest[:16]}:1"),
        },
    }


def _line(row: FaultRow) -> int:
    return max(1, row["line"] or 1)


def _hashes_by_file(root: Path, rows: Sequence[FaultRow]) -> dict[str, dict[int, str]]:
    lines: dict[str, set[int]] = defaultdict(set)
    for row in rows:
        lines[row["file"]].add(_line(row))
    found = {}
    for file, wanted in lines.items():
        data = _read_inside(root, file)
        found[file] = {} if data is None else dict(_line_hashes(data, wanted))
    return found


def _read_inside(root: Path, file: str) -> bytes | None:
    """A `sql` rule can give any text as its file."""
    try:
        path = (root / file).resolve()
        return path.read_bytes() if path.is_relative_to(root) and path.is_file() else None
    except (OSError, ValueError, RuntimeError):  # the last is a loop of links, before Python 3.13
        return None


def _line_hashes(data: bytes, wanted: Collection[int]) -> Iterator[tuple[int, str]]:
    """As GitHub's upload action computes them, since it warns of each that differs.

    A line is known by the 100 UTF-16 units from its start, less spaces and tabs, read as a number
    in base 37. After a colon comes a count, which tells apart the lines that begin alike.
    """
    text = re.sub(r"\r\n?", "\n", data.decode("utf-8", "replace"))
    lines = re.sub(r"[ \t]", "", text).split("\n")
    units = memoryview(("\n".join(lines) + "\uffff" + "\0" * _HASHED_UNITS).encode("utf-16"))
    seen: Counter[bytes] = Counter()
    start = 2  # past the byte order mark. The order is this machine's, as `cast` reads it.
    for number, line in enumerate(lines[: max(wanted)], 1):
        window = units[start : start + 2 * _HASHED_UNITS]
        seen[bytes(window)] += 1
        if number in wanted:
            value = 0
            for unit in window.cast("H"):
                value = (value * 37 + unit) % 2**64
            yield number, f"{value:x}:{seen[bytes(window)]}"
        start += len(f"{line}\n".encode("utf-16-le"))


def _plain(content: str) -> str:
    """In SARIF, brackets make a link."""
    return content.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
