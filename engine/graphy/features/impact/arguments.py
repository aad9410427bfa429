"""`blast --format args`: the chosen tests, as arguments for their runner."""

from __future__ import annotations

import os
import posixpath
import re
import sys
from typing import TYPE_CHECKING

from graphy.escaping import printable
from graphy.features.impact import text as impact_text
from graphy.features.walks.changes_text import unbounded
from graphy.query import blind_spots
from graphy.query.estate import OpenEstate
from graphy.query.output import print_lines

if TYPE_CHECKING:
    from graphy.features.impact.results import TestsResult

# With no arguments a runner would run everything. This one makes pytest, Jest, Vitest and Mocha all exit 0 at once.
_RUN_NOTHING = "--version"


def print_arguments(estate: OpenEstate, result: TestsResult, runner: str | None) -> None:
    runner = runner or (
        "pytest" if "pytest" in result.arguments else min(result.arguments, default="pytest")
    )
    notes = [
        *unbounded(result.unbounded, in_full=False),
        impact_text.selection(result),
    ]
    notes += [
        f"--runner {other} lists {len(names):,} more"
        for other, names in result.arguments.items()
        if other != runner and names
    ]
    notes += blind_spots.text(result.blind_spots)
    names = result.arguments.get(runner, [])
    if runner in ("pytest", "js"):
        paths = dict.fromkeys(_from_here(estate, name, ("-", "@", ":", "#")) for name in names)
        lines = list(paths) or [_RUN_NOTHING]
    else:
        from graphy.features.impact import conventions

        lines = conventions.arguments(
            runner, [_from_here(estate, n, ("",)) for n in names] if runner == "go" else names
        )
    notes += [] if names else [f"printing {' '.join(lines)}, so that the runner runs nothing"]
    sys.stderr.write(printable(f"graphy: {note}" for note in notes))
    print_lines(lines)


def _would_split(name: str) -> bool:
    """Whether a shell or a file of arguments would make an option, or another line, of part of it."""
    return not name.isprintable() or bool(re.search(r" [-@]", name))


def _from_here(estate: OpenEstate, name: str, misread: tuple[str, ...]) -> str:
    """A path that begins with one of `misread` would be taken for something else."""
    file, colons, rest = name.partition("::")
    path = os.path.relpath(estate.path_of(file)).replace(os.sep, "/")
    while _would_split(path + colons + rest):  # what holds it runs instead
        path = path if colons else posixpath.dirname(path) or "."
        colons = rest = ""
    return f"{'./' * (path.startswith(misread) and path != '.')}{path}{colons}{rest}"
