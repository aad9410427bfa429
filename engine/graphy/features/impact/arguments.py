"""`blast --format args`: the chosen tests, as arguments for their runner."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from graphy.errors import GraphyError
from graphy.escaping import printable
from graphy.features.impact import text
from graphy.features.impact.possible.other_files import FilesOnDisk
from graphy.features.walks.changes_text import unbounded
from graphy.query import blind_spots, conventions
from graphy.query.estate import OpenEstate
from graphy.query.layout import listed
from graphy.query.output import print_lines
from graphy.store.generation import Generation
from graphy.store.own import FUNCTIONS
from graphy_resolvers.plugins.runner import Runner
from graphy_resolvers.plugins.selection import CommandLine, Selection, is_one_word

if TYPE_CHECKING:
    from graphy.features.impact.results import TestsResult

# Linux takes 128 KiB in one argument, and macOS 1 MiB in all of them with the environment.
_LONGEST_ARGUMENT = 100_000
_LONGEST_COMMAND = 500_000


def print_arguments(estate: OpenEstate, result: TestsResult, runner_name: str | None) -> None:
    runners = conventions.runners()
    runner = runners[runner_name] if runner_name else _likeliest_runner(result)
    selection = whole = _selection(estate.last_generation, result, runner)
    if not set(runner.project_files).isdisjoint(whole.files.entries(whole.folder)):
        selection = whole.within(whole.folder)
    command = _command_line(runner, selection, result)
    notes = [*unbounded(result.unbounded, in_full=False), text.selection(result), command.note]
    if elsewhere := len(whole.chosen) - len(selection.chosen):
        notes.append(f"{elsewhere:,} of them belong to projects outside this folder")
    given = {test.file for test in whole.chosen}
    for other, share in result.shares.items():
        is_same_code = runners[other].is_alternative or runner.is_alternative
        more = [test for test in share.chosen if not (is_same_code and test.file in given)]
        if more and other != runner.name:
            notes.append(f"--runner {other} lists {len(more):,} more")
    notes += blind_spots.text(result.blind_spots)
    if command == runner.select_none(selection):
        notes.append(f"printing {' '.join(command.arguments)}, so that the runner runs nothing")
    sys.stderr.write(printable(f"graphy: {note}" for note in notes if note))
    print_lines(command.arguments)


def _command_line(runner: Runner, selection: Selection, result: TestsResult) -> CommandLine:
    if result.unbounded:
        return CommandLine(runner.whole_suite(selection))
    if not result.seeds and not result.changes:
        return runner.select_none(selection)
    if doubt := result.doubts.get(runner.name):
        return runner.select_all(selection, doubt)
    if not selection.chosen and not selection.others:
        return runner.select_all(selection, "graphy knows none of its tests")
    command = runner.select(selection)
    lengths = list(map(len, command.arguments))
    if sum(lengths) > _LONGEST_COMMAND or max(lengths, default=0) > _LONGEST_ARGUMENT:
        return runner.select_all(selection, "the list would be too long for a command")
    if runner.names_begin_with_path and not all(map(is_one_word, command.arguments)):
        return runner.select_all(selection, "a shell would split the name of a file")
    return command


def _likeliest_runner(result: TestsResult) -> Runner:
    """Another runner's arguments may run nothing and succeed, so a toss-up is an error."""
    runners = conventions.runners()
    in_use = [runners[name] for name in result.shares if not runners[name].is_alternative]
    of_changes = {
        runner
        for file in {row["file"] for row in result.changes}
        for runner in conventions.runners_of_file(file)
        if not runner.is_alternative
    }
    concerned = [runner for runner in in_use if result.shares[runner.name].chosen]
    default = next((runner for runner in in_use if runner.is_default), None)
    if default and (default in concerned or not concerned):
        return default
    candidates = concerned or [each for each in in_use if each in of_changes] or in_use
    if not candidates:
        return min(of_changes or runners.values(), key=lambda r: (not r.is_default, r.name))
    if len(candidates) == 1 and not default:
        return candidates[0]
    names = listed(sorted(runner.name for runner in in_use))
    raise GraphyError("usage", f"the repo has tests for {names}; say whose with --runner")


def _selection(generation: Generation, result: TestsResult, runner: Runner) -> Selection:
    def path_to(path: str) -> str:
        return os.path.relpath(generation.path_of(path)).replace(os.sep, "/")

    share = result.shares.get(runner.name)
    return Selection(
        chosen=share.chosen if share else [],
        others=share.others if share else [],
        edited=sorted({row["file"] for row in result.changes}),
        changes_only_bodies=all(
            row["change"] == "changed" and row["kind"] in FUNCTIONS for row in result.changes
        ),
        files=FilesOnDisk(generation),
        folder=_working_folder(generation),
        path_to=path_to,
    )


def _working_folder(generation: Generation) -> str:
    """As a path in the estate. From outside every repo, that is its root."""
    here = Path.cwd().resolve()
    for prefix, root in sorted(generation.repos.items(), reverse=True):
        if here.is_relative_to(root.resolve()):
            inside = here.relative_to(root.resolve()).as_posix()
            return prefix.removesuffix("/") if inside == "." else prefix + inside
    return ""
