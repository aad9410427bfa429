"""Turns the lines of a recorded run into the functions that each test ran."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from graphy.build import sources
from graphy.build.stored_layout import layout_of
from graphy.features.impact import digests
from graphy.features.impact.closure import closure
from graphy.features.impact.coverage_data import Lines
from graphy.features.impact.possible.graph import links_of
from graphy.store.observations import Observations, Run
from graphy.store.own import FUNCTIONS, Own
from graphy_producers.syntax.shapes import Shape
from graphy_resolvers.plugins.runner import Context, Recording, Test

# A true run misses a few in a hundred of the calls that tests write.
_FEW_CALLS = 10
_SHARE_USUALLY_UNTAKEN = 0.4


class Ran(NamedTuple):
    """By one test."""

    executed: set[str]
    loaded: Sequence[str] = ()  # modules, where the record tells


class _Hits(NamedTuple):
    by_context: dict[Context, set[str]]
    measured: set[str]
    one_liners: set[str]  # hit outside tests, which may only mean that they were defined


def record(
    own: Own,
    tests: Sequence[Test],
    lines: Lines,
    contexts: Mapping[str, Context],
    recording: Recording,
) -> Observations:
    hits = _functions_hit(own, lines, contexts)
    surroundings = _Surroundings(own, tests, recording)
    outside = hits.one_liners & surroundings.on_import() if hits.one_liners else set()
    executed: dict[str, set[str]]
    executed = {name: set() for context in contexts.values() for name in context.tests}
    for context, ran in hits.by_context.items():
        if not context.tests:
            outside |= ran
        for name in context.tests:
            executed[name] |= ran
            if context.is_setup:
                for sharers, shared in surroundings.shared_setup(name, ran):
                    for sharer in sharers & executed.keys():
                        executed[sharer] |= shared
    by_test = {name: Ran(ids) for name, ids in executed.items()}
    return observations_of(own, tests, by_test, hits.measured, outside)


def observations_of(
    own: Own, tests: Sequence[Test], ran: Mapping[str, Ran], measured: set[str], outside: set[str]
) -> Observations:
    """With the digests of all whose change could make a test run something else."""
    by_name = {test.name: test for test in tests}
    unseen_uses, deciding = _unseen_uses(own, measured), {}
    for name, (executed, loaded) in ran.items():
        test = by_name[name]
        found = closure(
            [test.node.id, test.module.id, *test.around, *executed, *loaded], unseen_uses
        )
        deciding[name] = found | {own.parents[id] for id in found if id in own.parents}
    now = digests.digests_of(own, set().union(*deciding.values()))
    runs = {
        name: Run(by_name[name].node.id, ran[name].executed, {id: now.get(id, "") for id in ids})
        for name, ids in deciding.items()
    }
    return Observations(runs, measured, outside)


def may_run(own: Own, modules: set[str]) -> set[str]:
    """All that loading these may run."""
    return closure(modules, _onward(own)) & own.nodes.keys() if modules else set()


def _onward(own: Own) -> dict[str, list[str]]:
    out = links_of(own, tests=[]).out
    return {src: [dst for dst, _given, _guess in links] for src, links in out.items()}


def has_only_first_hits(own: Own, observations: Observations, lines: Lines) -> bool:
    """Whether a line was recorded only for the first test, as by coverage.py's `sysmon` core."""
    by_test = {run.src: run.executed for run in observations.runs.values()}
    # A decorated function may answer from a cache, and a call may be in a branch not taken.
    ran = observations.outside.union(*by_test.values())
    plain = {id for id in ran if not own.decorators_of(id)}
    calls = {
        (use.src, use.dst)
        for use in own.uses
        if use.edge_type == "calls" and use.src in by_test and use.dst in plain and use.is_firm
    }
    unrecorded = sum(callee not in by_test[test] for test, callee in calls)
    if any(len(held) > 1 for file in lines.by_file.values() for held in file.values()):
        return unrecorded > max(_FEW_CALLS, len(calls) * _SHARE_USUALLY_UNTAKEN)
    return unrecorded > 0


def _functions_hit(own: Own, lines: Lines, contexts: Mapping[str, Context]) -> _Hits:
    hits = _Hits(defaultdict(set), set(), set())
    for file, shapes in digests.shapes_of(own.generation, lines.by_file).items():
        functions, lines_of_one_liners = _functions_by_line(own, file, shapes), _one_liners(shapes)
        hits.measured.update(id for ids in functions.values() for id in ids)
        for line, labels in lines.by_file[file].items():
            if line not in functions:
                continue
            for label in labels:
                ids = functions[line]
                if not contexts[label].tests and line in lines_of_one_liners:
                    *ids, innermost = ids
                    hits.one_liners.add(innermost)
                hits.by_context[contexts[label]].update(ids)
    return hits


def _one_liners(shapes: dict[str, Shape]) -> set[int]:
    """The lines of the definitions whose body begins beside their name."""
    return {
        shape.line
        for shape in shapes.values()
        if any(lines.first_of_body <= shape.line for lines in shape.ranges)
    }


def _functions_by_line(own: Own, file: str, shapes: dict[str, Shape]) -> dict[int, list[str]]:
    """For each line of a body, its function. A one-liner comes after the function around it."""
    if file not in own.modules:
        return {}
    found: dict[int, list[str]] = {}
    pending = list(own.members.get(own.modules[file].id, ()))
    for node in pending:
        pending += own.members.get(node.id, ())
        if node.kind not in FUNCTIONS or not (shape := shapes.get(digests.path_of(own, node))):
            continue
        for lines in shape.ranges:
            for line in range(lines.first_of_body, lines.last + 1):
                around = found.get(line, [])[-1:] if lines.first_of_body <= shape.line else []
                found[line] = [*around, node.id]
    return found


class _Surroundings:
    """What a run does not tie to a test: imports, and shared set-up."""

    def __init__(self, own: Own, tests: Sequence[Test], recording: Recording) -> None:
        self._own = own
        self._setups_of = _shared_setups(own, tests, recording)
        self._sharers: dict[str, set[str]] = defaultdict(set)
        for name, setups in self._setups_of.items():
            for setup in setups:
                self._sharers[setup].add(name)
        self._may_run: dict[str, set[str]] = {}

    def shared_setup(self, name: str, ran: set[str]) -> Iterator[tuple[set[str], set[str]]]:
        """A fixture of wider scope runs in one test, and serves others.

        Yields those others, and what of `ran` may be the fixture's.
        """
        for setup in self._setups_of[name]:
            if setup not in self._may_run:
                self._may_run[setup] = closure([setup], self._onward)
            if shared := ran & self._may_run[setup]:
                yield self._sharers[setup], shared

    def on_import(self) -> set[str]:
        return closure((module.id for module in self._own.modules.values()), self._onward)

    @cached_property
    def _onward(self) -> dict[str, list[str]]:
        return _onward(self._own)


def _unseen_uses(own: Own, measured: set[str]) -> dict[str, set[str]]:
    """For each definition, what it uses without leaving a trace in the run."""
    found = defaultdict(set)
    for use in own.uses:
        target = own.nodes.get(use.dst)
        if not target or use.edge_type in ("imports", "overrides") or use.has("type_only"):
            continue
        if target.kind not in FUNCTIONS or target.is_test or use.dst not in measured:
            found[use.src].add(use.dst)
    return found


def _shared_setups(own: Own, tests: Sequence[Test], recording: Recording) -> dict[str, list[str]]:
    """For each test, those of its fixtures and hooks that run once for several tests."""
    requests: dict[str, set[str]] = defaultdict(set)
    for use in own.uses:
        if use.rule == "fixture":
            requests[use.src].add(use.dst)
    fixtures = set().union(*requests.values()) & own.nodes.keys()
    shared = {id for id in fixtures if recording.is_shared_fixture(_decorators_text(own, id))}
    return {
        test.name: [
            *(closure([test.node.id], requests) & shared),
            *filter(recording.is_shared_hook, test.around),
        ]
        for test in tests
    }


def _decorators_text(own: Own, id: str) -> str:
    node = own.nodes[id]
    record = layout_of(own.generation).records[node.file]
    lines = sources.lines_of(own.generation.home.root, record) or []
    return " ".join(lines[sources.first_line(lines, node.line) - 1 : node.line - 1])
