"""go.mod, go.work and vendor/modules.txt."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

_WORD = re.compile(r'//.*|"([^"]*)"|`([^`]*)`|(=>|[()]|(?:(?!//|=>)[^\s()])+)')
_VENDORED = re.compile(r"^# (\S+)(?: (v\S+))?", re.MULTILINE)


class Replacement(NamedTuple):
    path: str  # of a module, or of a folder if there is no version
    version: str


class Manifest(NamedTuple):
    module: str
    required: dict[str, str]  # versions, by module
    replaced: dict[tuple[str, str], Replacement]  # by module and version, which is empty for any
    used: list[str]  # the folders of a workspace


def read(text: str | None, folder: str) -> Manifest:
    module, found = "", Manifest("", {}, {}, [])
    for verb, words in _directives(text or ""):
        if verb == "module":
            module = words[0]
        elif verb == "require" and len(words) > 1:
            found.required[words[0]] = words[1]
        elif verb == "use":
            found.used.append(joined(folder, words[0]))
        elif verb == "replace" and "=>" in words[1:-1]:
            arrow = words.index("=>", 1)
            (old, old_version, *_), (new, version, *_) = (
                (*words[:arrow], ""),
                (*words[arrow + 1 :], ""),
            )
            found.replaced[old, old_version] = Replacement(
                new if version else joined(folder, new), version
            )
    return found._replace(module=module)


def _directives(text: str) -> Iterator[tuple[str, list[str]]]:
    block: list[str] = []
    for line in text.split("\n"):
        words = [word for groups in _WORD.findall(line) if (word := "".join(groups))]
        if words[-1:] == ["("]:
            block = words[:1]
        elif words == [")"]:
            block = []
        elif len(words := [word for word in (*block, *words) if word not in ("(", ")")]) > 1:
            yield words[0], words[1:]


def vendored(text: str | None) -> dict[str, str]:
    """Versions, by module."""
    return dict(reversed(_VENDORED.findall(text or "")))


def joined(folder: str, path: str) -> str:
    """The repo's root is the empty path."""
    whole = posixpath.normpath(posixpath.join(folder, path.replace("\\", "/")))
    return "" if whole == "." else whole


def version_order(version: str) -> tuple[list[int], bool, str]:
    release, _, rest = version.partition("+")[0].partition("-")
    return [int(number) for number in re.findall(r"\d{1,18}", release)], not rest, rest
