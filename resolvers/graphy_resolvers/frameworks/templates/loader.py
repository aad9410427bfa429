"""Finds a template by its name, as the frameworks' loaders do: below a folder of templates."""

from __future__ import annotations

import posixpath
import re
from fnmatch import fnmatchcase
from typing import NamedTuple

from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.kits.url_patterns import HOLE
from graphy_resolvers.languages.python import dotted, templates

_MOST_GUESSES = 60


class Found(NamedTuple):
    keys: list[str]  # of the files
    is_sure: bool = False


def _by_last_part(file: SourceFile) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for key in file.ev.module(dotted.module_key(file.unit, templates.ALL)).files:
        found.setdefault(posixpath.basename(key), []).append(key)
    return found


def _usual_names(key: str) -> list[str]:
    folders = key.split("/")
    return [
        "/".join(folders[at + 1 :]) for at, name in enumerate(folders) if name in templates.FOLDERS
    ]


def _other_names(key: str) -> list[str]:
    """The repo may set other folders, or give each theme's a prefix."""
    below = [each for each in key.split("/") if each not in templates.FOLDERS]
    endings = [key.split("/"), below]
    return ["/".join(names[at:]) for names in endings for at in range(len(names))]


def find(file: SourceFile, name: str) -> Found:
    """The name may have holes."""
    by_last_part = file.shared(_by_last_part, {})
    if name.startswith(("./", "../")):
        path = posixpath.normpath(posixpath.join(posixpath.dirname(file.unit.key), name))
        return Found([k for k in by_last_part.get(posixpath.basename(path), ()) if k == path], True)
    name = name.removeprefix("/")
    if HOLE in name:
        return _by_pattern(file, name)
    candidates = by_last_part.get(posixpath.basename(name), [])
    if usual := [key for key in candidates if name in _usual_names(key)]:
        return Found(usual, is_sure=len(usual) == 1)
    return Found([key for key in candidates if name in _other_names(key)])


def _all_names(file: SourceFile) -> list[list[tuple[str, str]]]:
    """Each name with its file's key: the usual ones, and then the others."""
    keys = file.ev.module(dotted.module_key(file.unit, templates.ALL)).files
    return [
        [(name, key) for key in keys for name in names_of(key)]
        for names_of in (_usual_names, _other_names)
    ]


def _by_pattern(file: SourceFile, name: str) -> Found:
    stem, _ = posixpath.splitext(name)
    if not stem.strip(f"{HOLE}/._-"):
        return Found([])
    start, *pieces, end = name.split(HOLE)
    pattern = "*".join(re.sub(r"[*?\[]", r"[\g<0>]", each) for each in (start, *pieces, end))
    for names in file.shared(_all_names, []):
        fitting = [pair for pair in names if pair[0].startswith(start) and pair[0].endswith(end)]
        if found := list(dict.fromkeys(key for each, key in fitting if fnmatchcase(each, pattern))):
            return Found(found if len(found) <= _MOST_GUESSES else [])
    return Found([])
