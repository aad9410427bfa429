"""Names that the repo spells in strings, where no edge can lead."""

from __future__ import annotations

import marshal
import re
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from graphy.build.sources import lines_of
from graphy.build.stored_layout import layout_of
from graphy.query import conventions
from graphy.store.own import Own
from graphy_producers import compression
from graphy_resolvers.binding.layout import OWN

# A name after a quote, up to the next quote or to a hole: `"shop.tax"`, `f"do_{verb}"`.
_QUOTED_NAME = re.compile(r"""["'`](\.{0,2}/?[^\W\d][\w.:/-]{0,200})(["'`]|\$?\{|%s)""")
# A name after a hole: `f"{verb}_handler"`.
_QUOTED_ENDING = re.compile(r"""(?:\}|%s)(\w+)["'`]""")
_KEPT = "strings"  # a file in the estate's folder
_LONGEST_LINE = 2000  # a longer one is data, or minified


class Part(Enum):
    """How much of a name a string has. The rest is filled in at run time."""

    WHOLE = auto()
    START = auto()
    END = auto()


class Spelled(NamedTuple):
    file: str
    line: int
    text: str
    part: Part
    is_looked_up: bool  # it stands beside a call that takes a definition's name


# A name's line, text and part, and whether the line above leaves a call open, for `marshal`.
_Found: TypeAlias = tuple[int, str, int, bool]


def spelled(own: Own) -> Iterator[Spelled]:
    lookups = conventions.applied_to(own).uses_of(lambda each: each.reflection.name_lookups)
    lookup_lines = {(use.file, use.line) for use in lookups}
    parts = {part.value: part for part in Part}
    for file, found in _by_file(own).items():
        for number, text, part, continues_call in found:
            is_looked_up = (file, number) in lookup_lines or (
                continues_call and (file, number - 1) in lookup_lines
            )
            yield Spelled(file, number, text, parts[part], is_looked_up)


def _by_file(own: Own) -> dict[str, list[_Found]]:
    """What was found is kept by each file's content, so only changed files are read."""
    home, fingerprint = own.generation.home, own.generation.manifest["fingerprint"]
    made_by, data = home.recall(_KEPT) or ("", b"")
    kept = marshal.loads(compression.decompress(data)) if made_by == fingerprint else {}
    by_file, by_content = {}, {}
    for record in layout_of(own.generation).records.values():
        file, content = record.place.file, record.content.sha256
        if record.place.origin != OWN or file not in own.modules:
            continue
        if content in kept:
            by_file[file] = by_content[content] = kept[content]
        elif lines := lines_of(home.root, record):
            by_file[file] = by_content[content] = list(_found_in(lines))
        else:
            own.depend_on(file)  # it has changed since the build, and may be changed back
    if by_content.keys() != kept.keys():
        with suppress(OSError):
            home.note(_KEPT, (fingerprint, compression.compress(marshal.dumps(by_content))))
    return by_file


def _found_in(lines: list[str]) -> Iterator[_Found]:
    for number, (previous, line) in enumerate(pairwise(["", *lines]), 1):
        if '"' in line or "'" in line or "`" in line:
            for text, part in _names_in(line):
                yield number, text, part.value, previous.rstrip().endswith(("(", ","))


def _names_in(line: str) -> Iterator[tuple[str, Part]]:
    if len(line) >= _LONGEST_LINE:
        return
    for text, after in _QUOTED_NAME.findall(line):
        is_before_hole = after.endswith(("{", "%s"))
        yield text, Part.START if is_before_hole or _is_unfinished(text) else Part.WHOLE
    for text in _QUOTED_ENDING.findall(line):
        yield text, Part.START if _is_unfinished(text) else Part.END


def _is_unfinished(text: str) -> bool:
    """As in `"on_" + event`."""
    return text.endswith(("_", ".")) and not text.endswith("__")
