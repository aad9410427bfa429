"""The rules as the settings give them.

A rule that cannot be understood is an error, since it would otherwise pass unseen.
"""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from graphy.build import options
from graphy.build.disk import Disk
from graphy.errors import GraphyError

DEFAULT_BASELINE = "graphy-baseline.txt"
_FORBID_FLAGS = ("indirect", "allow-absent")


class Kind(StrEnum):
    LAYERS = "layers"
    FORBID = "forbid"
    ACYCLIC = "acyclic"
    SQL = "sql"
    SNAPSHOT = "snapshot"


_FORMS = {
    Kind.LAYERS: "a list of two or more names, or of lists of names",
    Kind.FORBID: "a table with `from` and `to`, each a name or a list, "
    "and perhaps `indirect` and `allow-absent`",
    Kind.ACYCLIC: "a package's name, or a list of them",
    Kind.SQL: "a query",
    Kind.SNAPSHOT: "a path inside the repo",
}


class Rule(NamedTuple):
    name: str
    kind: Kind
    value: Any  # in the form that `_FORMS` gives for its kind

    def refuse(self, problem: str) -> NoReturn:
        _refuse(self.name, problem)


class Settings(NamedTuple):
    file: str
    rules: list[Rule]
    baseline: str


def read(root: Path) -> Settings:
    def unreadable(problem: str) -> NoReturn:
        raise GraphyError("bad-setting", f"{problem}; mend it, or its rules cannot be checked")

    file, table = options.table(Disk(root, {}), unreadable)
    given = table.get("rules", [])
    baseline = table.get("baseline", DEFAULT_BASELINE)
    are_tables = isinstance(given, list) and all(isinstance(each, dict) for each in given)
    if "rule" in table or not are_tables:
        raise GraphyError("bad-setting", f"{file}: write each rule as a table under `[[rules]]`")
    if not _is_inside(root, baseline):
        raise GraphyError("bad-setting", f"{file}: `baseline` must be a path inside the repo")
    rules = [_rule(root, file, number, each) for number, each in enumerate(given, 1)]
    for number, rule in enumerate(rules):
        if any(rule.name == other.name for other in rules[:number]):
            rule.refuse("has the name of another; give each its own")
    return Settings(file, rules, baseline)


def names_in(value: Any) -> list[str]:
    """Empty unless it is a name or a list of names."""
    names = value if isinstance(value, list) else [value]
    return names if all(isinstance(name, str) and name.strip() for name in names) else []


def _rule(root: Path, file: str, number: int, table: dict[str, Any]) -> Rule:
    name = table.get("name")
    if not isinstance(name, str) or not name.strip():
        raise GraphyError("bad-rule", f"{file}: rule {number} needs a `name`")
    name = " ".join(name.split())
    keys = [key for key in table if key != "name"]
    if len(keys) != 1 or keys[0] not in _FORMS:
        found = ", ".join(keys) or "only a name"
        _refuse(name, f"has {found}; it needs exactly one of {', '.join(Kind)}")
    kind = Kind(keys[0])
    if not _is_well_formed(root, kind, table[kind]):
        _refuse(name, f"must give as `{kind}` {_FORMS[kind]}")
    return Rule(name, kind, table[kind])


def _refuse(rule: str, problem: str) -> NoReturn:
    raise GraphyError("bad-rule", f"the rule `{rule}` {problem}")


def _is_well_formed(root: Path, kind: Kind, value: Any) -> bool:
    match kind:
        case Kind.LAYERS:
            return isinstance(value, list) and len(value) > 1 and all(map(names_in, value))
        case Kind.FORBID:
            return isinstance(value, dict) and _is_prohibition(value)
        case Kind.ACYCLIC:
            return bool(names_in(value))
        case Kind.SQL:
            return isinstance(value, str) and bool(value.strip())
        case Kind.SNAPSHOT:
            return _is_inside(root, value)


def _is_prohibition(table: dict[str, Any]) -> bool:
    if not names_in(table.get("from")) or not names_in(table.get("to")):
        return False
    flags = table.keys() - {"from", "to"}
    return all(flag in _FORBID_FLAGS and type(table[flag]) is bool for flag in flags)


def _is_inside(root: Path, path: Any) -> bool:
    """graphy writes there, and a repo's settings must not aim that anywhere else."""
    if not isinstance(path, str) or "\0" in path:
        return False
    full = (root / path).resolve()
    if full == root or not full.is_relative_to(root):
        return False
    return {".git", ".graphy"}.isdisjoint(full.relative_to(root).parts)
