"""Which files are the repo's own: those that git would see, then as `.graphyignore` says."""

from __future__ import annotations

import os
import posixpath
import re
from dataclasses import dataclass, field
from pathlib import Path

from graphy import worktrees
from graphy.build import ignores, languages, other_files, plugins
from graphy.build.disk import Disk, is_folder
from graphy.build.ignore_rules import IgnoreRules
from graphy.build.problems import Report
from graphy.store.home import FOLDER
from graphy.store.mentions import STRING, UNREAD_FILE
from graphy_resolvers.languages import unread
from graphy_resolvers.plugins.language import Language, Platform

_OF_VERSION_CONTROL = (".hg", ".svn")
_SHEBANG = re.compile(rb"#![ \t]*(?:\S*/)?(?:env[ \t]+(?:(?:-\S+|\w+=\S*|npx)[ \t]+)*)?([a-z-]*)")
_MOST_BYTES_OF_SCRIPT = 1_000_000


@dataclass(slots=True)
class Tree:
    sources: dict[str, list[str]] = field(default_factory=dict)  # by platform
    manifests: dict[str, list[str]] = field(default_factory=dict)  # by platform
    listings: dict[str, list[str]] = field(default_factory=dict)  # by platform, if asked for
    unread: dict[str, str] = field(default_factory=dict)  # the title of each such file's language
    others: dict[str, str] = field(default_factory=dict)  # the kind of each that may hold leads
    outside: list[str] = field(default_factory=list)  # links that leave the repo


def discover(disk: Disk, never: set[str], report: Report, with_listings: bool = False) -> Tree:
    """`never` holds folders of installed packages."""
    ignores.watch_surroundings(disk)
    tree = _Walk(disk, never, report, with_listings).run()
    for paths in (*tree.sources.values(), *tree.manifests.values(), tree.outside):
        paths.sort()
    return tree


def listings_in(disk: Disk, tree: Tree, platform: Platform) -> list[str]:
    """Its manifests and lock files, less any link that leaves the repo."""
    found = set(tree.listings.get(platform.name, ()))
    if listings := platform.packages.listings:
        for folder in set(map(posixpath.dirname, found)):
            beside = disk.entries(folder).keys() & listings.locks
            found.update(posixpath.join(folder, name) for name in beside)
    return sorted(path for path in found if not os.path.isabs(disk.resolve(path)))


class _Walk:
    def __init__(self, disk: Disk, never: set[str], report: Report, with_listings: bool) -> None:
        self._disk, self._never, self._report = disk, never, report
        self._with_listings = with_listings
        self._tree = Tree()
        self._pending = [("", IgnoreRules())]
        self._unread_titles = languages.unread_titles()
        packages = [platform.packages for platform in languages.platforms()]
        self._skipped_names = {name for each in packages for name in each.folders}
        self._skipped_names.update(_OF_VERSION_CONTROL)
        self._markers = [marker for each in packages for marker in each.markers]

    def run(self) -> Tree:
        while self._pending:
            self._read_folder(*self._pending.pop())
        return self._tree

    def _read_folder(self, folder: str, rules: IgnoreRules) -> None:
        disk = self._disk
        entries = disk.listing(folder)
        names = {entry.name for entry in entries}
        if folder and self._holds_packages(folder, names):
            return
        if folder and disk.has_git_entry(folder) and worktrees.is_linked(Path(disk.full(folder))):
            return  # another checkout of the code, with an estate of its own
        if not entries and not os.access(disk.full(folder), os.R_OK | os.X_OK):
            self._report(f"{folder} cannot be listed: permission denied")
        prefix = f"{folder}/" if folder else ""
        rules = rules.inside(disk, prefix, names, self._report)
        for entry in entries:
            path = prefix + entry.name
            if not is_folder(entry):
                self._add_file(path, entry, rules)
                if self._with_listings:
                    self._add_listing(path, rules)
            elif not entry.is_symlink():
                self._add_folder(path, entry.name, rules)
            elif self._leaves_repo(path, entry.name) and not rules.ignores(path):
                self._tree.outside.append(path)

    def _add_folder(self, path: str, name: str, rules: IgnoreRules) -> None:
        if name in self._skipped_names or path in self._never:
            return
        is_ignored = rules.ignores(f"{path}/")
        if not is_ignored or rules.may_take_back_inside(path):
            self._pending.append((path, rules._replace(is_folder_ignored=is_ignored)))

    def _add_listing(self, path: str, rules: IgnoreRules) -> None:
        for name in languages.platforms_of_listing(path):
            if not rules.ignores(path):
                self._tree.listings.setdefault(name, []).append(path)

    def _add_file(self, path: str, entry: os.DirEntry[str], rules: IgnoreRules) -> None:
        tree = self._tree
        platforms = languages.platforms_of_project_file(path)
        language = languages.of_file(entry.name)
        suffix = languages.suffix_of(entry.name) if "." in entry.name else ""
        unread_title = self._unread_titles.get(suffix)
        kind = "" if language else other_files.kind_of(path, suffix)
        may_be_script = not suffix and not language
        by_name = None if language or unread_title else languages.of_file_name(entry.name)
        if not (platforms or language or unread_title or kind or may_be_script or by_name):
            return
        if rules.ignores(path):
            return
        for name in platforms:
            tree.manifests.setdefault(name, []).append(path)
        if by_name and not entry.is_symlink() and self._is_named_file_of(by_name, path):
            tree.sources.setdefault(by_name.platform.name, []).append(path)
            may_be_script = False
            kind = STRING if kind else ""  # it is no template, but may still hold leads
        interpreter = (
            self._interpreter_of(path) if may_be_script and not entry.is_symlink() else None
        )
        if interpreter is not None:
            if language := languages.of_interpreter(interpreter):
                kind = ""
            else:
                unread_title = unread.INTERPRETERS.get(interpreter, unread.OTHER_SCRIPT)
        if unread_title:
            tree.unread[path], kind = unread_title, UNREAD_FILE
        if kind and not entry.is_symlink():
            tree.others[path] = kind
        if not language:
            return
        if entry.is_symlink():  # one that stays inside is read under its target's name
            if os.path.isabs(self._disk.resolve(path)):
                tree.outside.append(path)
        elif problem := plugins.problem_with(language):
            self._report(problem)
            tree.unread[path], tree.others[path] = language.title, UNREAD_FILE
        else:
            tree.sources.setdefault(language.platform.name, []).append(path)

    def _is_named_file_of(self, language: Language, path: str) -> bool:
        assert language.named_files
        try:
            data = self._disk.read(path, _MOST_BYTES_OF_SCRIPT).data
        except (OSError, ValueError):
            return False
        if not data or plugins.problem_with(language):
            return False
        return language.named_files.is_one.load()(data, path)

    def _interpreter_of(self, path: str) -> str | None:
        """None for a file that has no `#!` line."""
        try:
            data = self._disk.read(path, _MOST_BYTES_OF_SCRIPT).data
        except (OSError, ValueError):
            return None
        shebang = _SHEBANG.match(data or b"")
        return shebang[1].decode() if shebang else None

    def _holds_packages(self, folder: str, names: set[str]) -> bool:
        for marker in self._markers:
            parent, _, name = marker.rpartition("/")
            if name in names and (not parent or f"/{folder}".endswith(f"/{parent}")):
                return True
        return False

    def _leaves_repo(self, link: str, name: str) -> bool:
        """A link to installed packages is expected to, and is not worth a word."""
        if name in self._skipped_names or name == FOLDER:
            return False
        markers = [marker for marker in self._markers if "/" not in marker]
        if any(os.path.exists(self._disk.full(f"{link}/{marker}")) for marker in markers):
            return False
        return os.path.isabs(self._disk.resolve(link))
