"""The two files that a repo commits for its rules.

The snapshot holds its module graph, and the baseline its old violations. Each is sorted lines
under a header with its format, so a change is a small diff and merges well:

    # graphy snapshot 1, written by `graphy check --update`
    shop.cart -> shop.tax
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from graphy.errors import GraphyError
from graphy.features.check.settings import Rule
from graphy.features.check.violations import Violation
from graphy.query import module_graph
from graphy.query.dependencies import foreign_imports
from graphy.query.module_graph import Site
from graphy.store.home import replace
from graphy.store.own import Definition, Own
from graphy_producers.syntax.text import decode

FORMAT = 1
SNAPSHOT, BASELINE = "snapshot", "baseline"
_WRITTEN_BY = {SNAPSHOT: "graphy check --update", BASELINE: "graphy check --update-baseline"}


def read(path: Path, kind: str) -> set[str] | None:
    """None if there is no such file."""
    try:
        lines = [line for line in _lines_of(path) if line]
    except FileNotFoundError:
        return None
    except OSError as error:
        message = f"the {kind} {path.name} cannot be read: {error.strerror}"
        raise GraphyError("bad-setting", message) from None
    if not lines:
        return set()
    header = re.match(rf"# graphy {kind} (\d+)", lines[0])
    if not header:
        message = f"{path.name} is not a graphy {kind}; move it away, or name another path"
        raise GraphyError("bad-setting", message)
    if int(header[1]) > FORMAT:
        message = f"the {kind} {path.name} is from a later graphy; upgrade this one"
        raise GraphyError("bad-setting", message)
    return {line for line in lines if not line.startswith("#")}


def write(path: Path, kind: str, lines: Iterable[str]) -> None:
    read(path, kind)  # which refuses a file that is something else
    header = f"# graphy {kind} {FORMAT}, written by `{_WRITTEN_BY[kind]}`"
    text = "".join(f"{line}\n" for line in (header, *sorted(lines)))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace(path, text.encode("utf-8", "backslashreplace"))
    except OSError as error:
        raise GraphyError("unwritable", f"cannot write {path}: {error.strerror}") from None


def baseline_line(rule: Rule, violation: Violation) -> str:
    return f"[{rule.name}] {violation.key}".encode("utf-8", "backslashreplace").decode()


def module_lines(own: Own) -> dict[str, Site]:
    """A dependency goes by its top name, so the lines are the same even if it is not installed."""
    lines = {
        f"{_name(own.nodes[src])} -> {_name(own.nodes[dst])}": site
        for (src, dst), site in module_graph.imports(own, with_types=True).items()
    }
    for each in foreign_imports(own):
        line = f"{_name(own.modules[each.file])} -> {each.package}"
        lines.setdefault(line, Site(each.file, each.line))
    return lines


def against_snapshot(own: Own, rule: Rule) -> Iterator[Violation]:
    path = own.generation.home.root / rule.value
    recorded = read(path, SNAPSHOT)
    if recorded is None:
        message = "the snapshot is missing"
        yield Violation(key="", group="", file=rule.value, line=None, message=message, chain=[])
        return
    now = module_lines(own)
    for line in sorted(now.keys() - recorded):
        yield _difference(line, "added", now[line])
    numbers = {line: number for number, line in enumerate(_lines_of(path), 1)}
    for line in sorted(recorded - now.keys()):
        yield _difference(line, "removed", Site(rule.value, numbers[line]))


def _difference(text: str, change: str, site: Site) -> Violation:
    chain = text.split(" -> ")
    return Violation(text, group=text, file=site.file, line=site.line, message=change, chain=chain)


def _lines_of(path: Path) -> list[str]:
    return [line.strip() for line in decode(path.read_bytes()).split("\n")]


def _name(module: Definition) -> str:
    """With its corpus's qualifier, if that has one. The `@` of a scoped package begins none."""
    _, _, qualifier = module.corpus.replace("+@", "+").partition("@")
    return f"{module.dotted}@{qualifier}" if qualifier else module.dotted
