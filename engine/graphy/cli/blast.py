"""`graphy blast`: which question the flags ask, and in which form it is answered."""

from __future__ import annotations

import os
import posixpath
import re
import sys
from typing import TYPE_CHECKING

from graphy.api import Estate
from graphy.cli.output import chosen_format, print_json, print_lines
from graphy.errors import GraphyError
from graphy.escaping import printable
from graphy.features.impact import text as impact_text
from graphy.features.walks import text as walks_text
from graphy.features.walks.changes_text import unbounded
from graphy.features.walks.results import ReachResult
from graphy.query import blind_spots

if TYPE_CHECKING:
    from graphy.features.impact.results import TestsResult

# With no arguments a runner would run everything. This one makes pytest, Jest, Vitest and Mocha all exit 0 at once.
_RUN_NOTHING = "--version"


def run(
    estate: Estate,
    symbols: tuple[str, ...],
    diff: str | None,
    tests: bool,
    tier: str | None,
    form: str | None,
    runner: str | None,
    depth: int | None,
    limit: int,
    as_json: bool,
) -> None:
    form, diff = chosen_format(form, as_json), diff if diff is None else diff or "HEAD"
    if not symbols and diff is None:
        raise GraphyError("usage", "give a symbol to blast, or --diff. See `graphy blast --help`.")
    result: ReachResult | TestsResult
    if tests or tier or form == "args":
        rows = 1 if form == "args" else limit
        result = estate.tests(*symbols, diff=diff, tier=tier or "possible", depth=depth, limit=rows)
    else:
        result = estate.blast(*symbols, diff=diff, depth=depth, limit=limit)
    if form == "json":
        print_json(result.to_dict())
    elif form == "markdown":
        from graphy.features.impact.markdown import blast

        print_lines(blast(result))
    elif isinstance(result, ReachResult):
        print_lines(walks_text.reach(result, inward=True, in_full=not limit))
    elif form == "args":
        print_lines(_arguments(estate, result, runner))
    else:
        print_lines(impact_text.tests(result, in_full=not limit))


def _arguments(estate: Estate, result: TestsResult, runner: str | None) -> list[str]:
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
    return lines


def _would_split(name: str) -> bool:
    """Whether a shell or a file of arguments would make an option, or another line, of part of it."""
    return not name.isprintable() or bool(re.search(r" [-@]", name))


def _from_here(estate: Estate, name: str, misread: tuple[str, ...]) -> str:
    """A path that begins with one of `misread` would be taken for something else."""
    file, colons, rest = name.partition("::")
    path = os.path.relpath(estate._path_of(file)).replace(os.sep, "/")
    while _would_split(path + colons + rest):  # what holds it runs instead
        path = path if colons else posixpath.dirname(path) or "."
        colons = rest = ""
    return f"{'./' * (path.startswith(misread) and path != '.')}{path}{colons}{rest}"
