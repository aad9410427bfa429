"""`blast --format args`: the chosen tests, as arguments for their runner."""

from __future__ import annotations

import os
import posixpath
import re
import sys
from collections.abc import Collection
from typing import TYPE_CHECKING

from graphy.escaping import printable
from graphy.features.impact import text
from graphy.features.walks.changes_text import unbounded
from graphy.query import blind_spots, conventions
from graphy.query.estate import OpenEstate
from graphy.query.output import print_lines
from graphy_resolvers.plugins.runner import Runner

if TYPE_CHECKING:
    from graphy.features.impact.results import TestsResult


def print_arguments(estate: OpenEstate, result: TestsResult, runner_name: str | None) -> None:
    runner = _chosen_runner(runner_name, result.arguments)
    names = result.arguments.get(runner.name, [])
    if runner.names_begin_with_path:
        names = list(dict.fromkeys(_from_working_directory(estate, name) for name in names))
    arguments = runner.arguments(names)
    notes = [*unbounded(result.unbounded, in_full=False), text.selection(result)]
    for other, its_names in result.arguments.items():
        if other != runner.name and its_names:
            notes.append(f"--runner {other} lists {len(its_names):,} more")
    notes += blind_spots.text(result.blind_spots)
    if not names:
        notes.append(f"printing {' '.join(arguments)}, so that the runner runs nothing")
    sys.stderr.write(printable(f"graphy: {note}" for note in notes))
    print_lines(arguments)


def _chosen_runner(name: str | None, in_use: Collection[str]) -> Runner:
    """The one that was asked for, or else the likeliest of those that the repo has tests for."""
    runners = conventions.runners()
    if name:
        return runners[name]
    candidates = [runners[each] for each in in_use or runners]
    return min(candidates, key=lambda runner: (not runner.is_default, runner.name))


def _from_working_directory(estate: OpenEstate, name: str) -> str:
    """Where the name would not survive as one argument, what holds the test runs in its place."""
    file, colons, inner = name.partition("::")
    path = os.path.relpath(estate.path_of(file)).replace(os.sep, "/")
    if not _would_split(path + colons + inner):
        return path + colons + inner
    while _would_split(path):
        path = posixpath.dirname(path) or "."
    return path


def _would_split(name: str) -> bool:
    """Whether a shell or a file of arguments would make an option, or a line, of part of it."""
    return not name.isprintable() or bool(re.search(r" [-@]", name))
