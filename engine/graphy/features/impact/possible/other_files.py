"""The repo's files that made no rows: templates, configuration, and code that was not read."""

from __future__ import annotations

import os
import posixpath
from functools import cache
from weakref import WeakKeyDictionary

from graphy.query import conventions, repo_files
from graphy.store.generation import Generation
from graphy.store.own import Own
from graphy_producers.syntax.text import decode

_listed: WeakKeyDictionary[Own, list[str]] = WeakKeyDictionary()


def other_files(own: Own) -> list[str]:
    """Less those that are hidden, or that a language's tools have made."""
    if own not in _listed:
        is_passed_over = cache(lambda name: name.startswith(".") or _is_artifact(own, name))
        paths = [
            prefix + path
            for prefix, root in own.generation.repos.items()
            for path in repo_files.listed(root)
            if not any(map(is_passed_over, posixpath.dirname(path).split("/")))
        ]
        for folder in set(map(posixpath.dirname, paths)):
            own.depend_on(folder, is_folder=True)
        _listed[own] = sorted(set(paths) - own.modules.keys())
    return _listed[own]


def _is_artifact(own: Own, name: str) -> bool:
    return any(each.artifacts.holds(name) for each in conventions.applied_to(own).families.values())


class FilesOnDisk:
    """For a runner that looks at its settings, where no rows need be loaded."""

    def __init__(self, generation: Generation) -> None:
        self._generation = generation

    def text(self, path: str) -> str | None:
        file = self._generation.path_of(path)
        try:
            return decode(file.read_bytes()) if file.is_file() else None
        except OSError:
            return None

    def entries(self, folder: str) -> list[str]:
        try:
            return sorted(os.listdir(self._generation.path_of(folder)))
        except OSError:
            return []
