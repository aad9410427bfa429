"""The rules as the settings give them. A rule that cannot be understood is an error, since it would pass unseen."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from graphy.build import options
from graphy.build.disk import Disk
from graphy.errors import GraphyError

DEFAULT_BASELINE = "graphy-baseline.txt"
_FORMS = {
    "layers": "a list of two or more names, or of lists of names",
    "forbid": "a table with `from` and `to`, each a name or a list, and perhaps `indirect` and `allow-absent`",
    "acyclic": "a package's name, or a list of them",
    "sql": "a query",
    "snapshot": "a path inside the repo",
}


class Rule(NamedTuple):
    name: str
    kind: str
    value: Any

    def refuse(self, problem: str) -> NoReturn:
        raise GraphyError("bad-rule", f"the rule `{self.name}` {problem}")


class Settings(NamedTuple):
    file: str
    rules: list[Rule]
    baseline: str


def read(root: Path) -> Settings:
    def unreadable(problem: str) -> NoReturn:
        raise GraphyError("bad-setting", f"{problem}; mend it, or its rules cannot be checked")

    file, table = options.table(Disk(root, {}), unreadable)
    given, baseline = table.get("rules", []), table.get("baseline", DEFAULT_BASELINE)
    if (
        "rule" in table
        or not isinstance(given, list)
        or not all(isinstance(each, dict) for each in given)
    ):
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
    kinds = [key for key in table if key != "name"]
    rule = Rule(" ".join(name.split()), "".join(kinds[:1]), table[kinds[0]] if kinds else None)
    if len(kinds) != 1 or rule.kind not in _FORMS:
        rule.refuse(
            f"has {', '.join(kinds) or 'only a name'}; it needs exactly one of {', '.join(_FORMS)}"
        )
    value = rule.value
    if rule.kind == "layers":
        is_valid = isinstance(value, list) and len(value) > 1 and all(map(names_in, value))
    elif rule.kind == "forbid":
        ends = isinstance(value, dict) and names_in(value.get("from")) and names_in(value.get("to"))
        flags = value.keys() - {"from", "to"} if ends else set()
        is_valid = (
            bool(ends)
            and flags <= {"indirect", "allow-absent"}
            and all(type(value[f]) is bool for f in flags)
        )
    elif rule.kind == "snapshot":
        is_valid = _is_inside(root, value)
    else:
        is_valid = bool(names_in(value)) and (rule.kind != "sql" or isinstance(value, str))
    if not is_valid:
        rule.refuse(f"must give as `{rule.kind}` {_FORMS[rule.kind]}")
    return rule


def _is_inside(root: Path, path: Any) -> bool:
    """graphy writes there, and a repo's settings must not aim that anywhere else."""
    if (
        not isinstance(path, str)
        or "\0" in path
        or not (full := (root / path).resolve()).is_relative_to(root)
    ):
        return False
    return full != root and not {".git", ".graphy"} & {*full.relative_to(root).parts}
