"""Sets `health`'s dead code and unused exports beside the findings of knip or vulture.

    python tests/bench/dead_code.py CHECKOUT PATH-OF-knip-OR-vulture [--sample N] [--seed N]

It eats the checkout. knip runs a project's configuration files, so use one that you trust. The
samples are for a reader to label: each finding comes with the other lines that have its name.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import subprocess
from pathlib import Path
from typing import Any, NamedTuple

import graphy

_SHOWN_MENTIONS = 2
_VULTURE = re.compile(
    r"^(.+?):(\d+): unused (?:function|method|class|property|variable) '(\w+)'", re.MULTILINE
)


class Finding(NamedTuple):
    file: str
    line: int  # 0 for a whole file
    name: str


def run(root: Path, *command: str) -> str:
    return subprocess.run(
        command,
        cwd=root,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
    ).stdout


def of_knip(root: Path, program: str) -> list[Finding]:
    report = run(root, program, "--include", "files,exports,types", "--reporter", "json")
    found = []
    for issue in json.loads(report)["issues"]:
        file = issue["file"]
        if issue["files"]:
            found.append(Finding(file, 0, Path(file).stem))
        found += [
            Finding(file, each["line"], each["name"])
            for each in (*issue["exports"], *issue["types"])
        ]
    return found


def of_vulture(root: Path, program: str) -> list[Finding]:
    report = run(root, program, ".")
    return [Finding(file, int(line), name) for file, line, name in _VULTURE.findall(report)]


def covers(row: dict[str, Any], finding: Finding) -> bool:
    if row["file"] != finding.file:
        return False
    is_inside = row["line"] <= finding.line <= row["end_line"]
    return row["kind"] == "module" or is_inside or finding.name in (row["name"], "default")


def without_visible_use(estate: graphy.Estate, findings: list[Finding]) -> list[Finding]:
    """Those that are nodes, other than fields, with no decorator and no edge from another file."""
    rows = estate.sql(
        """SELECT file, name, kind FROM nodes n WHERE origin = 'own'
        AND NOT (kind = 'var' AND id IN (
            SELECT dst FROM adj WHERE edge_type = 'contains' AND src NOT LIKE '%://module/%'))
        AND id NOT IN (
            SELECT src FROM adj WHERE edge_type IN ('decorates', 'overrides')
            UNION SELECT src FROM labels WHERE edge_type = 'decorates')
        AND NOT EXISTS (
            FROM adj a WHERE a.dst = n.id AND (a.file <> n.file OR a.rule = 'hook')
            AND a.edge_type <> 'contains' AND (a.attrs ->> 'reexport') IS NULL)"""
    ).rows
    unused = {(row["file"], "" if row["kind"] == "module" else row["name"]) for row in rows}
    return [
        each
        for each in findings
        if each.name == "default" or (each.file, each.name if each.line else "") in unused
    ]


def show(root: Path, title: str, findings: list[Finding], size: int, seed: int) -> None:
    print(f"{title}: {len(findings)}")
    for each in sorted(random.Random(seed).sample(findings, min(size, len(findings)))):
        lines = run(root, "git", "grep", "-nwIF", "-e", each.name).splitlines()
        others = [line for line in lines if not line.startswith(f"{each.file}:{each.line}:")]
        print(f"  {each.file}:{each.line} {each.name}, on {len(others)} other lines")
        for line in sorted(others, key=lambda line: line.startswith(each.file))[:_SHOWN_MENTIONS]:
            print(f"      {' '.join(line.split())[:150]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("peer")
    parser.add_argument("--sample", type=int, default=25)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    root = given.checkout
    graphy.eat(root, ring="none")
    estate = graphy.open(root)
    columns = "n.file, n.line, n.end_line, n.name, n.kind"
    rows = estate.sql(
        f"SELECT {columns} FROM (SELECT id FROM dead_code UNION SELECT id FROM unused_exports) "
        "JOIN nodes n USING (id) ORDER BY ALL"
    ).rows
    product = {row["file"] for row in estate.sql("FROM files WHERE role = 'product'").rows}
    peer = of_knip if "knip" in Path(given.peer).name else of_vulture
    theirs = sorted(
        each
        for each in peer(root, given.peer)
        if each.file in product and "migrations/" not in each.file
    )
    missed = [each for each in theirs if not any(covers(row, each) for row in rows)]
    ours = [
        Finding(row["file"], 0 if row["kind"] == "module" else row["line"], row["name"])
        for row in rows
    ]
    print(f"theirs in product code: {len(theirs)}, of which we have {len(theirs) - len(missed)}")
    unexplained = without_visible_use(estate, missed)
    print(f"only theirs, but seen to be used or not judged: {len(missed) - len(unexplained)}")
    show(root, "only theirs, and unexplained", unexplained, given.sample * 3, given.seed)
    show(root, "ours", ours, given.sample, given.seed)


if __name__ == "__main__":
    main()
