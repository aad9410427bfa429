"""The two files that a repo commits for its rules: a snapshot of its module graph, and a baseline of old violations.

Each is sorted lines under a header that holds its format, so a change is a small diff and merges well.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from graphy.errors import GraphyError
from graphy.features.check.settings import Rule
from graphy.features.check.violations import Violation
from graphy.features.health.declared import foreign_imports
from graphy.query import module_graph
from graphy.query.module_graph import Site
from graphy.store.home import replace
from graphy.store.own import Definition, Own
from graphy_producers.syntax.text import decode

FORMAT = 1
SNAPSHOT, BASELINE = "snapshot", "baseline"
_WRITTEN_BY = {SNAPSHOT: "graphy check --update", BASELINE: "graphy check --update-baseline"}


def read(path: Path, kind: str) -> set[str] | None:
    try:
        lines = [line.strip() for line in decode(path.read_bytes()).split("\n")]
    except FileNotFoundError:
        return None
    except OSError as error:
        raise GraphyError(
            "bad-setting", f"the {kind} {path.name} cannot be read: {error.strerror}"
        ) from None
    header = re.match(
        rf"# graphy {kind} (\d+)", next(filter(None, lines), f"# graphy {kind} {FORMAT}")
    )
    if not header:
        raise GraphyError(
            "bad-setting", f"{path.name} is not a graphy {kind}; move it away, or name another path"
        )
    if int(header[1]) > FORMAT:
        raise GraphyError(
            "bad-setting", f"the {kind} {path.name} is from a later graphy; upgrade this one"
        )
    return {line for line in lines if line and not line.startswith("#")}


def write(path: Path, kind: str, lines: Iterable[str]) -> None:
    read(path, kind)  # which refuses a file that is something else
    text = "".join(
        f"{line}\n"
        for line in (f"# graphy {kind} {FORMAT}, written by `{_WRITTEN_BY[kind]}`", *sorted(lines))
    )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace(path, text.encode("utf-8", "backslashreplace"))
    except OSError as error:
        raise GraphyError("unwritable", f"cannot write {path}: {error.strerror}") from None


def baseline_line(rule: Rule, violation: Violation) -> str:
    return f"[{rule.name}] {violation.key}".encode("utf-8", "backslashreplace").decode()


def module_lines(own: Own) -> dict[str, Site]:
    """A dependency is known by its top name alone, so the lines are the same whether or not it is installed."""
    lines = {
        f"{_name(own.nodes[src])} -> {_name(own.nodes[dst])}": site
        for (src, dst), site in module_graph.imports(own, with_types=True).items()
    }
    for each in foreign_imports(own):
        lines.setdefault(
            f"{_name(own.modules[each.file])} -> {each.package}", Site(each.file, each.line)
        )
    return lines


def against_snapshot(own: Own, rule: Rule) -> Iterator[Violation]:
    path = own.generation.home.root / rule.value
    if (recorded := read(path, SNAPSHOT)) is None:
        yield Violation("", "", rule.value, None, "the snapshot is missing", [])
        return
    now = module_lines(own)
    for line in sorted(now.keys() - recorded):
        yield Violation(line, line, now[line].file, now[line].line, "added", line.split(" -> "))
    numbers = {
        line.strip(): number for number, line in enumerate(decode(path.read_bytes()).split("\n"), 1)
    }
    for line in sorted(recorded - now.keys()):
        yield Violation(line, line, rule.value, numbers[line], "removed", line.split(" -> "))


def _name(module: Definition) -> str:
    _, _, qualifier = module.corpus.replace("+@", "+").partition("@")
    return f"{module.dotted}@{qualifier}" if qualifier else module.dotted
