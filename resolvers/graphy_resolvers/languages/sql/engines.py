"""Which engine each SQL file of a project is for, where it has files for several."""

from __future__ import annotations

import re
from collections.abc import Mapping
from posixpath import commonpath, dirname

from graphy_producers.sql import events as e
from graphy_producers.sql.engines import OTHERS, RELATIONAL, UNKNOWN

_NAMED = re.compile(rf"(?:^|[._-])({'|'.join(OTHERS)})(?:$|[._-])")


def engines_of(files: Mapping[str, e.Declared]) -> dict[str, str]:
    """A file that does not tell, as one of only `ALTER TABLE`, goes with the nearest that do."""
    shown = {file: _shown(file, declared) for file, declared in files.items()}
    in_folder: dict[str, set[str]] = {}
    for file, engine in shown.items():
        if engine != UNKNOWN:
            in_folder.setdefault(dirname(file), set()).add(engine)
    present = {engine for engines in in_folder.values() for engine in engines}
    if len(present) <= 1:
        return dict.fromkeys(files, present.pop() if present else RELATIONAL)
    return {file: engine or _nearest(dirname(file), in_folder) for file, engine in shown.items()}


def _shown(file: str, declared: e.Declared) -> str:
    if declared.engine in OTHERS:
        return declared.engine
    for part in reversed(file.lower().split("/")):
        # `003_snowflake_ids.sql` is named after what it does.
        if (named := _NAMED.search(part)) and not any(map(str.isdigit, part)):
            return named[1]
    makes_a_table = any(event.verb.creates and event.kind == e.TABLE for event in declared.events)
    return RELATIONAL if makes_a_table else UNKNOWN


def _nearest(folder: str, in_folder: Mapping[str, set[str]]) -> str:
    def nearness(other: str) -> tuple[int, bool]:
        return len(commonpath([folder, other])), other == folder

    best = max(map(nearness, in_folder))
    engines = {each for other in in_folder if nearness(other) == best for each in in_folder[other]}
    return engines.pop() if len(engines) == 1 else RELATIONAL
