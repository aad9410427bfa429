"""The result of `check` as GitHub's workflow commands, and the words that SARIF shares."""

from __future__ import annotations

from graphy.features.check import text
from graphy.features.check.results import CheckResult, FaultRow


def github(result: CheckResult, prefix: str) -> list[str]:
    """Workflow commands. `prefix` leads from the root of the git repo to that of the estate."""
    lines = []
    for row in result.rows:
        place = (
            {"file": prefix + row["file"], "line": row["line"]} if row["origin"] == "own" else {}
        )
        given = place | {"title": f"graphy: {rule_of(row)}"}
        properties = (
            f"{k}={_escaped(str(v)).replace(':', '%3A').replace(',', '%2C')}"
            for k, v in given.items()
            if v
        )
        lines.append(f"::error {','.join(properties)}::{_escaped(message_of(row))}")
    return [*lines, *(f"graphy: {_escaped(line)}" for line in text.verdict(result))]


def rule_of(row: FaultRow) -> str:
    return row["rule"] or row["reason"]


def message_of(row: FaultRow) -> str:
    return text.fault(row) if row["rule"] else f"{row['file']} {row['change']}; run `graphy eat`"


def _escaped(content: str) -> str:
    return content.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
