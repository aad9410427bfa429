"""Whether a path is ignored. `.graphyignore` decides first, and then git.

With `build/` in `.gitignore` and `!build/api.txt` in `.graphyignore`, the folder is entered, and
only that file in it counts.
"""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING, NamedTuple

from graphy.build import ignores
from graphy.build.disk import Disk
from graphy.build.problems import Report

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class _IgnoreFile(NamedTuple):
    folder: str  # with its slash
    spec: GitIgnoreSpec
    taken_back: tuple[str, ...]  # its patterns that begin with `!`, without that


class IgnoreRules(NamedTuple):
    """Those in force in one folder."""

    # None outside a working tree, where we read git's ignore files ourselves.
    ignored_by_git: frozenset[str] | None = None
    gitignores: tuple[_IgnoreFile, ...] = ()
    graphyignores: tuple[_IgnoreFile, ...] = ()
    is_folder_ignored: bool = False

    def inside(self, disk: Disk, prefix: str, names: set[str], report: Report) -> IgnoreRules:
        """The rules for the folder `prefix`, which holds these names."""
        rules = self
        if not prefix or os.path.lexists(disk.full(f"{prefix}.git")):
            ignored = ignores.ignored_by_git(disk, prefix, report)
            rules = rules._replace(ignored_by_git=ignored, gitignores=())
        if ".gitignore" in names:
            text = disk.text(f"{prefix}.gitignore")  # read even where git is asked, to be watched
            if rules.ignored_by_git is None:
                rules = rules._replace(gitignores=(*rules.gitignores, _parse(prefix, text)))
        if ".graphyignore" in names:
            file = _parse(prefix, disk.text(f"{prefix}.graphyignore"))
            rules = rules._replace(graphyignores=(*rules.graphyignores, file))
        return rules

    def ignores(self, path: str) -> bool:
        """A folder's path ends in a slash."""
        if (verdict := _verdict(path, self.graphyignores)) is not None:
            return verdict
        if self.is_folder_ignored:
            return True
        if self.ignored_by_git is not None:
            return path in self.ignored_by_git
        return bool(_verdict(path, self.gitignores))

    def may_take_back_inside(self, folder: str) -> bool:
        """Whether `.graphyignore` may take back something inside this ignored folder."""
        for file in self.graphyignores:
            inner = f"{folder.removeprefix(file.folder)}/"
            for fixed in map(_fixed_start, file.taken_back):
                if fixed.startswith(inner) or inner.startswith(fixed):
                    return True
        return False


def _parse(prefix: str, text: str | None) -> _IgnoreFile:
    from pathspec import GitIgnoreSpec

    lines = []
    for line in (text or "").splitlines():
        try:
            GitIgnoreSpec.from_lines([line])
        except (ValueError, re.error):  # git passes over a malformed pattern too
            continue
        lines.append(line)
    taken_back = tuple(line.removeprefix("!") for line in lines if line.startswith("!"))
    return _IgnoreFile(prefix, GitIgnoreSpec.from_lines(lines), taken_back)


def _verdict(path: str, files: tuple[_IgnoreFile, ...]) -> bool | None:
    """That of the nearest file which has one."""
    for file in reversed(files):
        is_ignored = file.spec.check_file(path.removeprefix(file.folder)).include
        if is_ignored is not None:
            return is_ignored
    return None


def _fixed_start(pattern: str) -> str:
    """What every path that matches begins with: `build/gen/` for `/build/gen/*.txt`."""
    is_anchored = "/" in pattern.rstrip("/")
    return re.split(r"[*?\[]", pattern.lstrip("/"))[0] if is_anchored else ""
