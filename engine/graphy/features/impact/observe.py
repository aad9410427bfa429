"""The verb `observe`: keeps which functions each test ran, from the records of a run."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from graphy.build import languages
from graphy.build.freshness import View
from graphy.bulk import in_bulk
from graphy.errors import GraphyError
from graphy.features.impact import coverage_data, file_runs, runs, suite
from graphy.features.impact.results import ObservedRow, ObserveResult
from graphy.query import conventions
from graphy.query.results import envelope, first
from graphy.store import observations
from graphy.store.observations import Observations, Run
from graphy.store.own import Own, own_rows
from graphy_resolvers.plugins.runner import Recording, Test

_NO_CODE = "?"  # a digest that no code has


class _Kept(NamedTuple):
    tests: Sequence[Test] = ()
    runs: Mapping[str, Run] = {}
    unmatched: int = 0
    edited: Sequence[str] = ()


@in_bulk()
def observe(view: View, path: Path | None, limit: int) -> ObserveResult:
    """With no path, it forgets all runs."""
    if view.is_stale and path:
        message = "the estate is stale, so lines cannot be placed; run `graphy eat` first"
        raise GraphyError("stale", message)
    kept = _Kept()
    try:
        if path:
            keep = _keep_file_runs if path.is_dir() else _keep
            kept = keep(own_rows(view.generation), path)
        else:
            observations.path_of(view.generation.home).unlink(missing_ok=True)
    except OSError as error:
        message = f"cannot keep the observed runs: {error.strerror} ({error.filename})"
        raise GraphyError("unwritable", message) from None
    rows = [_row(test, kept.runs[test.name]) for test in kept.tests if test.name in kept.runs]
    return ObserveResult(
        rows=first(rows, limit),
        suite=len(kept.tests),
        links=sum(row["executes"] for row in rows),
        unmatched=kept.unmatched,
        edited=list(kept.edited),
        **envelope(view, len(rows), limit),
    )


def _keep(own: Own, path: Path) -> _Kept:
    generation, recording = own.generation, _recording()
    tests = [test for test in suite.tests_of(own) if test.runner.recording is recording]
    lines = coverage_data.read(path, generation.repos, own.modules, recording)
    contexts = recording.contexts(lines.contexts, _in_repo_of(path, generation.repos, tests))
    if not any(context.tests for context in contexts.values()):
        raise coverage_data.refusal(f"no context in {path} names a test of this repo", recording)
    fresh = runs.record(own, tests, lines, contexts, recording)
    if runs.has_only_first_hits(own, fresh, lines):
        problem = f"{path} has each line for only the first test that ran it"
        raise coverage_data.refusal(problem, recording)
    edited = _distrust_edited(own, fresh, dict.fromkeys(fresh.runs, path.stat().st_mtime))
    _save(own, fresh)
    unmatched = sum(1 for label, context in contexts.items() if label and not context.tests)
    return _Kept(tests, fresh.runs, unmatched, edited)


def _keep_file_runs(own: Own, folder: Path) -> _Kept:
    for runner in conventions.runners().values():
        if runner.file_recording:
            tests = [test for test in suite.tests_of(own) if test.runner.name == runner.name]
            fresh = file_runs.record(own, tests, folder, runner.file_recording.load()())
            edited = _distrust_edited(own, fresh.observations, fresh.started)
            _save(own, fresh.observations)
            return _Kept(tests, fresh.observations.runs, fresh.unmatched, edited)
    raise GraphyError("bad-coverage", "no installed runner can explain a folder of records")


def _recording() -> Recording:
    for runner in conventions.runners().values():
        if runner.recording:
            return runner.recording
    raise GraphyError("bad-coverage", "no installed runner can explain coverage data")


def _in_repo_of(path: Path, repos: Mapping[str, Path], tests: Sequence[Test]) -> Sequence[Test]:
    """All of them, if the file lies in no repo."""
    real = path.resolve()
    prefixes = tuple(prefix for prefix, root in repos.items() if real.is_relative_to(root))
    return [test for test in tests if test.name.startswith(prefixes)] if prefixes else tests


def _distrust_edited(own: Own, fresh: Observations, times: Mapping[str, float]) -> list[str]:
    """Tests that depend on a file which is newer than their run stay with the static tiers."""
    files = {own.nodes[id].file for run in fresh.runs.values() for id in run.digests}
    modified = {file: own.generation.path_of(file).stat().st_mtime for file in files}
    edited: set[str] = set()
    for name, run in fresh.runs.items():
        changed = [id for id in run.digests if modified[own.nodes[id].file] > times[name]]
        run.digests.update(dict.fromkeys(changed, _NO_CODE))
        edited.update(own.nodes[id].file for id in changed)
    return sorted(edited)


def _save(own: Own, new: Observations) -> None:
    """A run of some tests leaves the records of the others."""
    home, names = own.generation.home, {test.name for test in suite.tests_of(own)}
    old = observations.load(home) or Observations({}, set(), set())
    kept = {name: run for name, run in old.runs.items() if name in names and name not in new.runs}
    if kept:
        # A function is measured if all the runs of its language's tests would have shown it.
        old_families, new_families = _families(own, kept), _families(own, new.runs)
        measured = old.measured & new.measured
        measured |= {id for id in old.measured if _family(own, id) not in new_families}
        measured |= {id for id in new.measured if _family(own, id) not in old_families}
        new = Observations(kept | new.runs, measured & own.nodes.keys(), old.outside | new.outside)
    observations.save(home, new)


def _families(own: Own, runs: Mapping[str, Run]) -> set[str]:
    return {_family(own, run.src) for run in runs.values()}


def _family(own: Own, id: str) -> str:
    return languages.family_of(own.nodes[id].language) if id in own.nodes else ""


def _row(test: Test, run: Run) -> ObservedRow:
    node = test.node
    return ObservedRow(
        id=node.id, test=test.name, file=node.file, line=node.line, executes=len(run.executed)
    )
