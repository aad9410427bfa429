"""go.mod, go.work and vendor/modules.txt."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from graphy_resolvers.kits.folders import joined

# A comment, which gives no word; a quoted word, in either way; or a plain one.
_WORD = re.compile(r'//.*|"([^"]*)"|`([^`]*)`|(=>|[()]|(?:(?!//|=>)[^\s()])+)')
_VENDORED = re.compile(r"^# (\S+)(?: (v\S+))?", re.MULTILINE)


class Versioned(NamedTuple):
    """Either side of a `replace`. Without a version, the left is any and the right is a folder."""

    path: str
    version: str = ""


class _Directive(NamedTuple):
    line: int
    verb: str
    words: list[str]


@dataclass(slots=True)
class Manifest:
    module: str = ""
    required: dict[str, str] = field(default_factory=dict)  # versions, by module
    lines: dict[str, int] = field(default_factory=dict)  # where each is required
    replaced: dict[Versioned, Versioned] = field(default_factory=dict)
    others: list[str] = field(default_factory=list)  # every directive but `require`
    used: list[str] = field(default_factory=list)  # the folders of a workspace


def read(text: str | None, folder: str) -> Manifest:
    manifest = Manifest()
    for line, verb, words in _directives(text or ""):
        if verb != "require" or len(words) != 2:
            manifest.others.append(" ".join([verb, *words]))
        if verb == "module":
            manifest.module = words[0]
        elif verb == "require" and len(words) > 1:
            manifest.required[words[0]] = words[1]
            manifest.lines[words[0]] = line
        elif verb == "use":
            manifest.used.append(joined(folder, words[0]))
        elif verb == "replace" and "=>" in words[1:-1]:
            arrow = words.index("=>", 1)
            old, new = _versioned(words[:arrow]), _versioned(words[arrow + 1 :])
            manifest.replaced[old] = new if new.version else Versioned(joined(folder, new.path))
    return manifest


def _versioned(words: list[str]) -> Versioned:
    return Versioned(*words[:2])


def _directives(text: str) -> Iterator[_Directive]:
    """`require a.b/c v1.0.0` is a verb and its words, and so is each line of `require ( ... )`."""
    block_verb: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        words = [word for groups in _WORD.findall(line) if (word := "".join(groups))]
        if words[-1:] == ["("]:
            block_verb = words[:1]
        elif words == [")"]:
            block_verb = []
        else:
            words = [word for word in (*block_verb, *words) if word not in ("(", ")")]
            if len(words) > 1:
                yield _Directive(number, words[0], words[1:])


def vendored(text: str | None) -> dict[str, str]:
    """Versions, by module."""
    return dict(reversed(_VENDORED.findall(text or "")))


def version_order(version: str) -> tuple[list[int], bool, str]:
    """A key for sorting: `v1.9.0`, then `v1.10.0-rc.1`, then `v1.10.0`."""
    release, _, prerelease = version.partition("+")[0].partition("-")
    numbers = [int(number) for number in re.findall(r"\d{1,18}", release)]
    return numbers, not prerelease, prerelease
