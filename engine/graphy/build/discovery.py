"""Which files are the repo's own: those that git would see, then as `.graphyignore` says."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from graphy import worktrees
from graphy.build import ignores, languages
from graphy.build.disk import Disk, is_folder
from graphy.store.home import FOLDER

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_INSTALLED_FOLDERS = frozenset({"node_modules", "site-packages", "__pypackages__", ".hg", ".svn"})
_ENVIRONMENT_MARKERS = frozenset({"pyvenv.cfg", "conda-meta", ".cargo-checksum.json"})


@dataclass(slots=True)
class Tree:
    sources: dict[str, list[str]] = field(default_factory=dict)  # by family
    manifests: dict[str, list[str]] = field(default_factory=dict)
    unread: Counter[str] = field(default_factory=Counter)  # files by language
    outside: list[str] = field(default_factory=list)  # links that leave the repo


class _Rule(NamedTuple):
    folder: str  # with its slash
    spec: GitIgnoreSpec
    reopened: tuple[str, ...]  # its patterns that take a path back in


class _Context(NamedTuple):
    ignored_by_git: (
        frozenset[str] | None
    )  # None outside a working tree, where we read the ignore files ourselves
    gitignores: tuple[_Rule, ...]
    graphyignores: tuple[_Rule, ...]
    is_ignored: bool


def discover(disk: Disk, never: set[str], report: Callable[[str], None]) -> Tree:
    """`never` holds folders of installed packages."""
    tree = Tree()
    ignores.watch_surroundings(disk)
    unread = languages.unread_titles()
    pending = [("", _Context(None, (), (), False))]
    while pending:
        folder, context = pending.pop()
        entries = disk.listing(folder)
        names = {entry.name for entry in entries}
        if folder and (
            names & _ENVIRONMENT_MARKERS
            or ("modules.txt" in names and f"/{folder}".endswith("/vendor"))
        ):
            continue
        if folder and worktrees.is_linked(Path(disk.full(folder))):
            continue  # another checkout of the code, with an estate of its own
        if not entries and not os.access(disk.full(folder), os.R_OK | os.X_OK):
            report(f"{folder} cannot be listed: permission denied")
        prefix = f"{folder}/" if folder else ""
        context = _entered(disk, prefix, names, context, report)
        for entry in entries:
            path, suffix = prefix + entry.name, languages.suffix_of(entry.name)
            if is_folder(entry) and not entry.is_symlink():
                is_ignored = _is_ignored(f"{path}/", context)
                is_wanted = not is_ignored or _may_reopen(path, context)
                if is_wanted and entry.name not in _INSTALLED_FOLDERS and path not in never:
                    pending.append((path, context._replace(is_ignored=is_ignored)))
                continue
            if is_folder(
                entry
            ):  # a link, and what it leads to inside the repo is read under its own name
                if _leaves_repo(disk, path, entry.name) and not _is_ignored(path, context):
                    tree.outside.append(path)
                continue
            owners = languages.platforms_of_project_file(path)
            language = languages.of_file(entry.name)
            if not (owners or language or suffix in unread) or _is_ignored(path, context):
                continue
            for name in owners:
                tree.manifests.setdefault(name, []).append(path)
            if suffix in unread:
                tree.unread[unread[suffix]] += 1
            elif language and not entry.is_symlink():
                tree.sources.setdefault(language.platform.name, []).append(path)
            elif language and os.path.isabs(disk.resolve(path)):
                tree.outside.append(path)  # a link that stays inside is read as its target
    for paths in (*tree.sources.values(), *tree.manifests.values(), tree.outside):
        paths.sort()
    return tree


def _leaves_repo(disk: Disk, link: str, name: str) -> bool:
    """A link to installed packages is expected to, and is not worth a word."""
    is_installed = name in _INSTALLED_FOLDERS or os.path.exists(disk.full(f"{link}/pyvenv.cfg"))
    return not is_installed and name != FOLDER and os.path.isabs(disk.resolve(link))


def _entered(
    disk: Disk, prefix: str, names: set[str], context: _Context, report: Callable[[str], None]
) -> _Context:
    if not prefix or os.path.lexists(disk.full(f"{prefix}.git")):
        context = context._replace(
            ignored_by_git=ignores.ignored_by_git(disk, prefix, report), gitignores=()
        )
    if ".gitignore" in names:
        text = disk.text(f"{prefix}.gitignore")
        if context.ignored_by_git is None:
            context = context._replace(gitignores=(*context.gitignores, _rule(prefix, text)))
    if ".graphyignore" in names:
        rule = _rule(prefix, disk.text(f"{prefix}.graphyignore"))
        context = context._replace(graphyignores=(*context.graphyignores, rule))
    return context


def _rule(prefix: str, text: str | None) -> _Rule:
    from pathspec import GitIgnoreSpec

    lines = []
    for line in (text or "").splitlines():
        try:
            GitIgnoreSpec.from_lines([line])
        except (ValueError, re.error):  # git passes over a malformed pattern too
            continue
        lines.append(line)
    return _Rule(
        prefix,
        GitIgnoreSpec.from_lines(lines),
        tuple(line[1:] for line in lines if line.startswith("!")),
    )


def _verdict(path: str, rules: tuple[_Rule, ...]) -> bool | None:
    for rule in reversed(rules):
        if (is_ignored := rule.spec.check_file(path[len(rule.folder) :]).include) is not None:
            return is_ignored
    return None


def _is_ignored(path: str, context: _Context) -> bool:
    if (verdict := _verdict(path, context.graphyignores)) is not None:
        return verdict
    if context.is_ignored:
        return True
    if context.ignored_by_git is not None:
        return path in context.ignored_by_git
    return bool(_verdict(path, context.gitignores))


def _may_reopen(folder: str, context: _Context) -> bool:
    """Whether `.graphyignore` may take back something inside this ignored folder."""
    for rule in context.graphyignores:
        for pattern in rule.reopened:
            is_anchored = "/" in pattern.rstrip("/")
            fixed = re.split(r"[*?\[]", pattern.lstrip("/"))[0] if is_anchored else ""
            inner = f"{folder[len(rule.folder) :]}/"
            if fixed.startswith(inner) or inner.startswith(fixed):
                return True
    return False
