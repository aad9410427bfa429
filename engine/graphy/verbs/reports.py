"""The result of `check` in the forms that CI systems read."""

from __future__ import annotations

import hashlib
from typing import Any
from urllib.parse import quote

from graphy import __version__
from graphy.rules.results import CheckResult, FaultRow
from graphy.verbs import text

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def github(result: CheckResult, prefix: str) -> list[str]:
    """Workflow commands. `prefix` leads from the root of the git repo to that of the estate."""
    lines = []
    for row in result.rows:
        place = {"file": prefix + row["file"], "line": row["line"]} if row["origin"] == "own" else {}
        given = place | {"title": f"graphy: {_rule(row)}"}
        properties = (f"{k}={_escaped(str(v)).replace(':', '%3A').replace(',', '%2C')}" for k, v in given.items() if v)
        lines.append(f"::error {','.join(properties)}::{_escaped(_message(row))}")
    return [*lines, *(f"graphy: {_escaped(line)}" for line in text.verdict(result))]


def sarif(result: CheckResult, prefix: str) -> dict[str, Any]:
    rules = list(dict.fromkeys([*result.rules, *map(_rule, result.rows)]))
    results = [
        {
            "ruleId": _rule(row),
            "ruleIndex": rules.index(_rule(row)),
            "level": "error",
            "message": {"text": _plain(_message(row))},
            "locations": [
                {
                    "physicalLocation": {
                        "artifactLocation": {"uri": quote(prefix + row["file"], errors="backslashreplace")},
                        "region": {"startLine": max(1, row["line"] or 1)},
                    }
                }
            ],
            "partialFingerprints": {
                "graphy/v1": hashlib.sha256(ascii((row["file"], _message(row))).encode()).hexdigest()
            },
        }
        for row in result.rows
    ]
    described = [{"id": rule, "shortDescription": {"text": rule}} for rule in rules]
    driver = {"name": "graphy", "version": __version__, "rules": described}
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [{"tool": {"driver": driver}, "results": results}]}


def _rule(row: FaultRow) -> str:
    return row["rule"] or row["reason"]


def _message(row: FaultRow) -> str:
    return text.fault(row) if row["rule"] else f"{row['file']} {row['change']}; run `graphy eat`"


def _escaped(content: str) -> str:
    return content.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _plain(content: str) -> str:
    """In SARIF, brackets make a link."""
    return content.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
