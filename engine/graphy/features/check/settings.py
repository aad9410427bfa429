"""The rules as the settings give them.

A rule that cannot be understood is an error, since it would otherwise pass unseen.
"""

from __future__ import annotations

from enum import StrEnum
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from graphy.build import options
from graphy.build.disk import Disk
from graphy.errors import GraphyError
from graphy.features.check import linter_settings

DEFAULT_BASELINE = "graphy-baseline.txt"
_FORBID_FLAGS = ("indirect", "allow-absent")


class Kind(StrEnum):
    LAYERS = "layers"
    FORBID = "forbid"
    INDEPENDENT = "independent"
    REQUIRE = "require"
    ACYCLIC = "acyclic"
    SQL = "sql"
    SNAPSHOT = "snapshot"
    CONTRACT = "contract"  # of import-linter; no table under `[[rules]]` has this kind


_FORMS = {
    Kind.LAYERS: "a list of two or more names, or of lists of names",
    Kind.FORBID: "a table with `from` and `to`, each a name or a list, "
    "and perhaps `indirect` and `allow-absent`",
    Kind.INDEPENDENT: "a pattern such as `features/*`, or a list of names",
    Kind.REQUIRE: "a table with `from`, which names routes, and `to`, each a name or a list",
    Kind.ACYCLIC: "a package's name, or a list of them",
    Kind.SQL: "a query",
    Kind.SNAPSHOT: "a path inside the repo",
}
_ABOUT_USES = (Kind.LAYERS, Kind.FORBID, Kind.INDEPENDENT)
_KINDS_WITH_OPTION = {
    "severity": tuple(_FORMS),
    "except": (*_ABOUT_USES, Kind.ACYCLIC, Kind.REQUIRE),
    "ignore-types": _ABOUT_USES,
    "imports-only": _ABOUT_USES,
    "indirect": (Kind.LAYERS, Kind.INDEPENDENT),
}


class Rule(NamedTuple):
    name: str
    kind: Kind
    value: Any  # in the form that `_FORMS` gives for its kind
    only_warns: bool = False
    exceptions: tuple[str, ...] = ()  # each is `USER` or `USER -> USED`
    ignores_types: bool = False
    is_about_imports: bool = False
    is_indirect: bool = True

    def refuse(self, problem: str) -> NoReturn:
        _refuse(self.name, problem)


class Settings(NamedTuple):
    file: str
    rules: list[Rule]
    baseline: str
    notes: list[str]


def read(root: Path, with_contracts: bool = False) -> Settings:
    """`with_contracts` adds those of import-linter, even if the settings do not ask for them."""

    def unreadable(problem: str) -> NoReturn:
        raise GraphyError("bad-setting", f"{problem}; mend it, or its rules cannot be checked")

    disk = Disk(root, {})
    file, table = options.table(disk, unreadable)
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

    wanted = table.get("import-linter")
    if wanted is not None and not isinstance(wanted, bool) and not _is_inside(root, wanted):
        message = f"{file}: `import-linter` must be true, false or a path inside the repo"
        raise GraphyError("bad-setting", message)
    notes = []
    if wanted or with_contracts:
        path = wanted if isinstance(wanted, str) else None
        for contract in linter_settings.contracts(disk, path):
            rules.append(Rule(_unused_name(contract.name, rules), Kind.CONTRACT, contract))
    elif wanted is None and (found := linter_settings.file_in(disk)):
        notes.append(f"the contracts in {found} are not checked; `--import-linter` checks them")
    return Settings(file, rules, baseline, notes)


def _unused_name(name: str, rules: list[Rule]) -> str:
    """import-linter lets contracts share a name."""
    taken = {rule.name for rule in rules}
    numbered = (f"{name} ({number})" for number in count(2))
    return next(each for each in chain([name], numbered) if each not in taken)


def names_in(value: Any) -> list[str]:
    """Empty unless it is a name or a list of names."""
    names = value if isinstance(value, list) else [value]
    return names if all(isinstance(name, str) and name.strip() for name in names) else []


def _rule(root: Path, file: str, number: int, table: dict[str, Any]) -> Rule:
    name = table.get("name")
    if not isinstance(name, str) or not name.strip():
        raise GraphyError("bad-rule", f"{file}: rule {number} needs a `name`")
    name = " ".join(name.split())
    keys = [key for key in table if key != "name" and key not in _KINDS_WITH_OPTION]
    if len(keys) != 1 or keys[0] not in _FORMS:
        found = ", ".join(keys) or "only a name"
        _refuse(name, f"has {found}; it needs exactly one of {', '.join(_FORMS)}")
    kind = Kind(keys[0])
    if not _is_well_formed(root, kind, table[kind]):
        _refuse(name, f"must give as `{kind}` {_FORMS[kind]}")
    _check_options(name, kind, table)
    return Rule(
        name,
        kind,
        table[kind],
        only_warns=table.get("severity") == "warn",
        exceptions=tuple(names_in(table.get("except", []))),
        ignores_types=table.get("ignore-types", False),
        is_about_imports=table.get("imports-only", False),
        is_indirect=table.get("indirect", True),
    )


def _check_options(name: str, kind: Kind, table: dict[str, Any]) -> None:
    for option, kinds in _KINDS_WITH_OPTION.items():
        if option in table and kind not in kinds:
            _refuse(name, f"has `{option}`, which goes only beside {', '.join(kinds)}")
    if table.get("severity", "error") not in ("error", "warn"):
        _refuse(name, 'must give as `severity` "error" or "warn"')
    if table.get("except", []) != [] and not names_in(table["except"]):
        _refuse(name, "must give as `except` a name, `USER -> USED`, or a list of those")
    for flag in ("ignore-types", "imports-only", "indirect"):
        if type(table.get(flag, False)) is not bool:
            _refuse(name, f"must give as `{flag}` true or false")


def _refuse(rule: str, problem: str) -> NoReturn:
    raise GraphyError("bad-rule", f"the rule `{rule}` {problem}")


def _is_well_formed(root: Path, kind: Kind, value: Any) -> bool:
    match kind:
        case Kind.LAYERS:
            return isinstance(value, list) and len(value) > 1 and all(map(names_in, value))
        case Kind.FORBID:
            return isinstance(value, dict) and _is_prohibition(value)
        case Kind.REQUIRE:
            return isinstance(value, dict) and len(value) == 2 and _is_prohibition(value)
        case Kind.ACYCLIC | Kind.INDEPENDENT:
            return bool(names_in(value))
        case Kind.SQL:
            return isinstance(value, str) and bool(value.strip())
        case Kind.SNAPSHOT:
            return _is_inside(root, value)
        case Kind.CONTRACT:
            return False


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
