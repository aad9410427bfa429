"""The result of `check` as GitHub's workflow commands, and the words that SARIF shares."""

from __future__ import annotations

from graphy.features.check import text
from graphy.features.check.results import CheckResult, FaultRow, Reason


def github(result: CheckResult, prefix: str) -> list[str]:
    """Workflow commands. `prefix` leads from the root of the git repo to that of the estate."""
    errors = [
        f"::{level_of(row)} {_properties(row, prefix)}::{_escaped(message_of(row))}"
        for row in result.rows
    ]
    return errors + [f"graphy: {_escaped(line)}" for line in text.verdict(result)]


def _properties(row: FaultRow, prefix: str) -> str:
    properties: dict[str, object] = {}
    if row["origin"] == "own":
        properties = {"file": prefix + row["file"], "line": row["line"]}
    properties["title"] = f"graphy: {rule_of(row)}"
    return ",".join(
        f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
        if value
    )


def level_of(row: FaultRow) -> str:
    return "warning" if row["reason"] == Reason.WARNING else "error"


def rule_of(row: FaultRow) -> str:
    return row["rule"] or row["reason"]


def message_of(row: FaultRow) -> str:
    return text.fault(row) if row["rule"] else f"{row['file']} {row['change']}; run `graphy eat`"


def _escaped(content: str) -> str:
    return content.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
