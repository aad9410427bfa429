"""A CODEOWNERS file, read as GitHub reads it.

The last line that matches a path decides, even if it names no owner. Patterns are gitignore's,
except that `docs/*` stops at the files of `docs`, and that a line with `!` or `[a-z]` is invalid.
"""

from __future__ import annotations

import re
from collections import defaultdict
from typing import NamedTuple

from graphy_resolvers.kits import globs

_LINE = re.compile(r"\s*(?P<pattern>(?:\\.|[^\s\\])+)(?P<owners>(?:\s+[^\s#]+)*)\s*(?:#.*)?")
_UNSUPPORTED = re.compile(r"^(?:!|\\?#)|(?<!\\)[\[\]]|\*\*\*")
_OWNER = re.compile(r"@[\w-]+(?:/[\w.-]+)?|[\w.+%'-]+@[\w-]+(?:\.[\w-]+)+")
_NOT_LITERAL = re.compile(r"[*?\\]")


class Rule(NamedTuple):
    line: int
    pattern: str
    owners: tuple[str, ...]
    globs: tuple[str, ...]

    def matches(self, path: str) -> bool:
        syntax = globs.Syntax.WILDCARDS
        return any(globs.matches(each, path, syntax, with_hidden=True) for each in self.globs)


class CodeOwners:
    def __init__(self, text: str) -> None:
        # Thousands of lines are usual in a large repo, so each is kept under a name that any path
        # which it matches must hold. One that is all wildcards is kept under the empty name.
        self._by_name: dict[str, list[Rule]] = defaultdict(list)
        for number, line in enumerate(text.split("\n"), 1):
            if rule := _rule(number, line.rstrip("\r")):
                names = [n for n in rule.pattern.split("/") if n and not _NOT_LITERAL.search(n)]
                self._by_name[names[-1] if names else ""].append(rule)

    def rule_for(self, path: str) -> Rule | None:
        names = {"", *path.split("/")}
        candidates = [rule for name in names for rule in self._by_name.get(name, ())]
        candidates.sort(key=lambda rule: -rule.line)
        return next((rule for rule in candidates if rule.matches(path)), None)


def _rule(number: int, line: str) -> Rule | None:
    """None for a comment, and for an invalid line, which GitHub skips."""
    found = _LINE.fullmatch(line)
    if not found or _UNSUPPORTED.search(found["pattern"]):
        return None
    owners = tuple(dict.fromkeys(found["owners"].split()))
    if not all(map(_OWNER.fullmatch, owners)):
        return None
    return Rule(number, found["pattern"], owners, _globs(found["pattern"]))


def _globs(pattern: str) -> tuple[str, ...]:
    """`logs` becomes `**/logs` for a file of that name, and `**/logs/**/*` for a folder."""
    glob = pattern.strip("/").replace(r"\[", "[")
    if not glob:
        return ()
    if "/" not in pattern.rstrip("/"):
        glob = f"**/{glob}"
    if pattern.endswith("/"):
        return (f"{glob}/**/*",)
    return (glob,) if glob.endswith("/*") else (glob, f"{glob}/**/*")
