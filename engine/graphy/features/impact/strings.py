"""Names that the repo spells in strings and in its project files, where no edge can lead."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphy.build.sources import lines_of
from graphy.build.update import layout_of
from graphy.store.own import Own
from graphy_resolvers.binding.layout import OWN

_QUOTED_NAME = re.compile(r"""["'`](\.{0,2}/?[^\W\d][\w.:/-]{0,200})(["'`]|\$?\{|%s)""")
_QUOTED_ENDING = re.compile(r"""(?:\}|%s)(\w+)["'`]""")
_LOOKUP = re.compile(
    r"\b(getattr|hasattr|getfixturevalue|methodcaller|attrgetter|__import__|import_module)\("
)


class Spelled(NamedTuple):
    file: str
    line: int
    text: str
    place: str  # whole, or start or end: the rest is filled in at run time
    is_looked_up: bool  # it stands beside a call such as `getattr`


def spelled(own: Own) -> Iterator[Spelled]:
    root = own.generation.home.root
    for record in layout_of(own.generation).records.values():
        file = record.place.file
        if record.place.origin != OWN or file not in own.modules:
            continue
        before = ""
        for number, line in enumerate(lines_of(root, record) or (), 1):
            if len(line) < 2000 and (
                found := _QUOTED_NAME.findall(line)
                + [(end, "") for end in _QUOTED_ENDING.findall(line)]
            ):
                is_looked_up = bool(
                    _LOOKUP.search(line)
                    or (before.rstrip().endswith(("(", ",")) and _LOOKUP.search(before))
                )
                for text, after in found:
                    is_start = after.endswith(("{", "s")) or (
                        text.endswith(("_", ".")) and not text.endswith("__")
                    )
                    yield Spelled(
                        file,
                        number,
                        text,
                        "start" if is_start else "whole" if after else "end",
                        is_looked_up,
                    )
            before = line
