"""The verb `observe`: keeps which functions each test ran, from coverage.py's data."""

from __future__ import annotations

from pathlib import Path

from graphy.build.freshness import View
from graphy.bulk import in_bulk
from graphy.errors import GraphyError
from graphy.features.impact import coverage_data, observed, suite
from graphy.features.impact.results import ObservedRow, ObserveResult
from graphy.query.results import envelope, first
from graphy.store import observations
from graphy.store.observations import Observations
from graphy.store.own import own_rows


@in_bulk()
def observe(view: View, path: Path | None, limit: int) -> ObserveResult:
    """With no path, it forgets all runs."""
    home = view.generation.home
    if view.is_stale and path:
        raise GraphyError(
            "stale", "the estate is stale, so lines cannot be placed; run `graphy eat` first"
        )
    fresh, edited, unmatched, tests = Observations({}, set(), set()), [], 0, []
    try:
        if path:
            own = own_rows(view.generation)
            tests = [test for test in suite.tests_of(own) if test.runner == suite.PYTEST]
            lines = coverage_data.read(path, view.generation.repos, own.modules)
            ran_in = tuple(
                name
                for name, root in view.generation.repos.items()
                if path.resolve().is_relative_to(root)
            )
            contexts = coverage_data.tests_of(
                lines.contexts, [t for t in tests if t.name.startswith(ran_in or "")]
            )
            if not any(context.tests for context in contexts.values()):
                message = f"no context in {path} names a test of this repo; {coverage_data.RECORD}"
                raise GraphyError("bad-coverage", message)
            unmatched = sum(bool(name) and not context.tests for name, context in contexts.items())
            fresh = observed.record(own, tests, lines, contexts)
            if observed.is_first_hits(own, fresh, lines):
                message = f"{path} has each line for only the first test that ran it; {coverage_data.RECORD}"
                raise GraphyError("bad-coverage", message)
            files = {own.nodes[id].file for run in fresh.runs.values() for id in run.digests}
            edited = sorted(
                file
                for file in files
                if view.generation.path_of(file).stat().st_mtime > path.stat().st_mtime
            )
            changed = {id for id, node in own.nodes.items() if node.file in edited}
            for run in (
                fresh.runs.values()
            ):  # no code has this digest, so these tests stay with the static tiers
                run.digests.update(dict.fromkeys(changed & run.digests.keys(), "?"))
            observations.save(
                home, _merged(observations.load(home), fresh, {test.name for test in tests})
            )
        else:
            observations.path_of(home).unlink(missing_ok=True)
    except OSError as error:
        raise GraphyError(
            "unwritable", f"cannot keep the observed runs: {error.strerror} ({error.filename})"
        ) from None
    rows = [
        ObservedRow(
            id=t.node.id,
            test=t.name,
            file=t.node.file,
            line=t.node.line,
            executes=len(fresh.runs[t.name].executed),
        )
        for t in tests
        if t.name in fresh.runs
    ]
    return ObserveResult(
        rows=first(rows, limit),
        suite=len(tests),
        links=sum(row["executes"] for row in rows),
        unmatched=unmatched,
        edited=edited,
        **envelope(view, len(rows), limit),
    )


def _merged(old: Observations | None, new: Observations, names: set[str]) -> Observations:
    """A run of some tests leaves the records of the others."""
    kept = (
        {name: run for name, run in old.runs.items() if name in names and name not in new.runs}
        if old
        else {}
    )
    if not old or not kept:
        return new
    return Observations(kept | new.runs, old.measured & new.measured, old.outside | new.outside)
