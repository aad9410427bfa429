"""Who owns the files of an estate. CODEOWNERS is read for each question, so it is never stale."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from graphy import worktrees
from graphy.query import repo_files
from graphy.query.codeowners import CodeOwners, Rule

if TYPE_CHECKING:
    from graphy.store.generation import Generation

_PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")  # the first that exists counts
_MOST_BYTES = 3 * 2**20  # GitHub ignores a larger one


class _Ownership(NamedTuple):
    rules: CodeOwners
    folder: Path  # the repo's, from where the patterns start

    def rule_for(self, file: str) -> Rule | None:
        return self.rules.rule_for((self.folder / file).as_posix())


class Owners:
    def __init__(self, generation: Generation) -> None:
        self._is_tenant = bool(generation.members)
        self._by_prefix = {prefix: _ownership(path) for prefix, path in generation.repos.items()}
        self._by_file: dict[str, tuple[str, ...]] = {}

    def are_named(self) -> bool:
        return any(self._by_prefix.values())

    def of(self, file: str) -> tuple[str, ...]:
        """In a tenant, the file begins with its member's name."""
        if file not in self._by_file:
            prefix = file.partition("/")[0] + "/" if self._is_tenant else ""
            ownership = self._by_prefix.get(prefix)
            rule = ownership.rule_for(file.removeprefix(prefix)) if ownership else None
            self._by_file[file] = rule.owners if rule else ()
        return self._by_file[file]


def rows(generation: Generation) -> Iterator[dict[str, str]]:
    """Of the view `owners`. They cover every file, whether or not a language reads it."""
    for prefix, folder in generation.repos.items():
        ownership = _ownership(folder)
        if not ownership:
            continue
        repo = _as_text(prefix.rstrip("/") or folder.name)
        for file in sorted(repo_files.listed(folder)):
            rule = ownership.rule_for(file)
            if rule and os.path.lexists(folder / file):
                row = {"repo": repo, "file": _as_text(file), "pattern": rule.pattern}
                yield from (row | {"owner": owner} for owner in rule.owners)


def _ownership(folder: Path) -> _Ownership | None:
    """A folder inside a checkout goes by the checkout's file, if that has one."""
    folder = folder.resolve()
    for top in dict.fromkeys((worktrees.top_of(folder) or folder, folder)):
        for place in _PLACES:
            if os.path.isfile(top / place):
                text = repo_files.text_of(top / place, _MOST_BYTES)
                return _Ownership(CodeOwners(text), folder.relative_to(top))
    return None


def _as_text(name: str) -> str:
    return name.encode("utf-8", "replace").decode()
