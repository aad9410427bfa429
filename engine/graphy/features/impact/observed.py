"""Turns a run's lines into functions, and says for a change which tests that run can speak for."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from graphy.build import sources
from graphy.build.update import layout_of
from graphy.features.impact import digests
from graphy.features.impact.coverage_data import Context, Lines
from graphy.features.impact.possible import PLAIN_DECORATORS, Links
from graphy.features.impact.results import Test
from graphy.features.walks.seeds import Seeds
from graphy.store.observations import Observations, Run
from graphy.store.own import FUNCTIONS, Own
from graphy_producers.syntax.shapes import Shape
from graphy_resolvers.binding import reasons

_SHARED_FIXTURE = re.compile(r"""scope\s*=\s*(?!\s|["']function)""")
_FEW_CALLS, _USUALLY_UNTAKEN = (
    10,
    0.4,
)  # of the calls that tests write; a true run misses a few in a hundred
_CACHES = frozenset({"cache", "lru_cache", "cached"})


def record(
    own: Own, tests: Sequence[Test], lines: Lines, contexts: dict[str, Context]
) -> Observations:
    ran: dict[Context, set[str]] = defaultdict(set)
    measured: set[str] = set()
    defined: set[str] = set()  # a function on one line seems to run whenever it is defined
    for file, shapes in digests.shapes_of(own.generation, lines.by_file).items():
        owners, one_liners = _functions_by_line(own, file, shapes), _one_liners(shapes)
        measured.update(id for ids in owners.values() for id in ids)
        for line, held in lines.by_file[file].items():
            for label in held if line in owners else ():
                ids = owners[line]
                if not contexts[label].tests and line in one_liners:
                    *ids, last = ids
                    defined.add(last)
                ran[contexts[label]].update(ids)
    executed: dict[str, set[str]] = {
        name: set() for context in contexts.values() for name in context.tests
    }
    surroundings = _Surroundings(own, tests, measured)
    outside = defined and defined & surroundings.on_import()
    for context, seen in ran.items():
        if not context.tests:
            outside |= seen
        for name in context.tests:
            executed[name] |= seen
            for sharers, shared in (
                surroundings.shared_setup(name, seen) if context.is_setup else ()
            ):
                for sharer in sharers & executed.keys():
                    executed[sharer] |= shared
    by_name = {test.name: test for test in tests}
    deciding = {name: surroundings.deciding(by_name[name], ids) for name, ids in executed.items()}
    now = digests.digests_of(own, set().union(*deciding.values()))
    runs = {
        name: Run(by_name[name].node.id, ids, {id: now.get(id, "") for id in deciding[name]})
        for name, ids in executed.items()
    }
    return Observations(runs, measured, outside)


def is_first_hits(own: Own, observations: Observations, lines: Lines) -> bool:
    """Whether each line was recorded for only the first test of a process, as coverage.py's `sysmon` core does."""
    by_test = {run.src: run.executed for run in observations.runs.values()}
    # A decorated function may answer from a cache, and a call may be in a branch that was not taken.
    plain = observations.outside.union(*by_test.values()) - own.decorators.keys()
    calls = {
        (u.src, u.dst)
        for u in own.uses
        if u.edge_type == "calls" and u.src in by_test and u.dst in plain and u.is_firm
    }
    unrecorded = sum(callee not in by_test[test] for test, callee in calls)
    is_any_shared = any(len(held) > 1 for file in lines.by_file.values() for held in file.values())
    return unrecorded > (max(_FEW_CALLS, len(calls) * _USUALLY_UNTAKEN) if is_any_shared else 0)


def _one_liners(shapes: dict[str, Shape]) -> set[int]:
    return {
        shape.line
        for shape in shapes.values()
        if any(body <= shape.line for _, body, _ in shape.ranges)
    }


def _functions_by_line(own: Own, file: str, shapes: dict[str, Shape]) -> dict[int, list[str]]:
    """For each line of a body: the functions around it, from the outside in."""
    found: dict[int, list[str]] = defaultdict(list)
    pending = list(own.members.get(own.modules[file].id, ())) if file in own.modules else []
    for node in pending:
        pending += own.members.get(node.id, ())
        if node.kind in FUNCTIONS and (shape := shapes.get(digests.path_of(own, node))):
            for _, body, last in shape.ranges:
                for line in range(body, last + 1):
                    found[line] = [*(found[line][-1:] if body <= shape.line else ()), node.id]
    return found


class _Surroundings:
    """What a run does not show: the variables that were read, code that was not measured, and shared set-up."""

    def __init__(self, own: Own, tests: Sequence[Test], measured: set[str]) -> None:
        self._own, self._unseen = own, defaultdict(set)
        fixtures: dict[str, set[str]] = defaultdict(set)
        for use in own.uses:
            target = own.nodes.get(use.dst)
            if use.rule == "fixture":
                fixtures[use.src].add(use.dst)
            if not target or use.edge_type in ("imports", "overrides") or use.has("type_only"):
                continue
            if target.kind not in FUNCTIONS or target.is_test or use.dst not in measured:
                self._unseen[use.src].add(use.dst)
        shared = {id for ids in fixtures.values() for id in ids if self._is_shared(id)}
        self._groups: dict[str, set[str]] = defaultdict(set)
        self._may_run: dict[str, set[str]] = {}
        self._groups_of: dict[str, list[str]] = {}
        for test in tests:
            hooks = [
                id for id in test.around if re.search(r"(class|module|data)$", id, re.IGNORECASE)
            ]
            self._groups_of[test.name] = [*(_closure([test.node.id], fixtures) & shared), *hooks]
            for group in self._groups_of[test.name]:
                self._groups[group].add(test.name)

    def shared_setup(self, name: str, ran: set[str]) -> Iterator[tuple[set[str], set[str]]]:
        """A fixture of wider scope runs in one test, and serves others. Yields those, and what of `ran` may be its."""
        for group in self._groups_of[name]:
            if group not in self._may_run:
                self._may_run[group] = _closure([group], self._onward)
            if shared := ran & self._may_run[group]:
                yield self._groups[group], shared

    def on_import(self) -> set[str]:
        return _closure((module.id for module in self._own.modules.values()), self._onward)

    @cached_property
    def _onward(self) -> dict[str, list[str]]:
        return {
            src: [link.dst for link in links] for src, links in Links(self._own, []).out.items()
        }

    def deciding(self, test: Test, executed: set[str]) -> set[str]:
        found = _closure([test.node.id, test.module.id, *test.around, *executed], self._unseen)
        return _closure(
            found, {id: [parent] for id in found if (parent := self._own.parents.get(id))}
        )

    def _is_shared(self, id: str) -> bool:
        if not (node := self._own.nodes.get(id)):
            return False
        record = layout_of(self._own.generation).records[node.file]
        lines = sources.lines_of(self._own.generation.home.root, record) or []
        return bool(
            _SHARED_FIXTURE.search(
                " ".join(lines[sources.first_line(lines, node.line) - 1 : node.line - 1])
            )
        )


def _closure(starts: Iterable[str], onward: Mapping[str, Iterable[str]]) -> set[str]:
    found = set(starts)
    pending = list(found)
    for id in pending:
        pending += (fresh := [other for other in onward.get(id, ()) if other not in found])
        found.update(fresh)
    return found


class Verdict(NamedTuple):
    executing: dict[
        str, list[str]
    ]  # for each test that ran a change: the chain from it to the function that ran
    current: set[str]  # the tests whose record still says all that they run
    unseen: list[str]  # changes that no run can speak for


def verdict(own: Own, observations: Observations, seeds: Seeds, changed: Sequence[str]) -> Verdict:
    """`changed` holds the seeds with their members."""
    users: dict[str, set[str]] = defaultdict(set)
    for use in own.uses:
        if use.edge_type != "imports":
            users[use.dst].add(use.src)
        if use.edge_type == "overrides" and use.src in seeds.added:
            users[use.src].add(use.dst)  # it takes calls that went to the base
    chains = {id: [id] for id in (*changed, *(node.id for node in seeds.gone))}
    chains |= {
        label.src: [id, label.src] for id, labels in seeds.broken.items() for label in labels
    }
    unseen = list(seeds.alone)
    for id in (pending := list(chains)):
        is_seen, goes_on = _sight(own, observations, seeds, id, is_changed=len(chains[id]) == 1)
        unseen += [] if is_seen else [id]
        for user in sorted(users[id] | _by_name(own, id)) if goes_on else ():
            if user not in chains:
                chains[user] = [*chains[id], user]
                pending.append(user)
    unseen += _cached_around(own, observations, chains, users)
    now = digests.digests_of(own, {id for run in observations.runs.values() for id in run.digests})
    executing, current = {}, set()
    for name, run in observations.runs.items():
        if hit := next((id for id in chains if id in run.executed or id == run.src), None):
            executing[name] = chains[hit]
        if all(now.get(id, "") == digest for id, digest in run.digests.items()):
            current.add(name)
    return Verdict(executing, current, unseen)


def _sight(
    own: Own, observations: Observations, seeds: Seeds, id: str, is_changed: bool
) -> tuple[bool, bool]:
    """Whether a run can speak for this definition, and whether its users must stand in for it."""
    if not (node := own.nodes.get(id)):  # it is gone, or in a dependency
        return id not in observations.outside and (
            id in observations.measured or "://var/" in id or "://class/" in id
        ), False
    decorators = {name for name, _ in own.decorators.get(id, ())}
    if node.kind == "var":
        return not node.name.startswith("__") and (own.parent(id) or node).kind == "module", True
    if node.kind not in FUNCTIONS or id in observations.outside:
        return False, False
    if id in observations.measured:
        return not is_changed or id in seeds.body_only or id not in seeds.whole, False
    is_plain = (
        decorators <= PLAIN_DECORATORS and not node.name.startswith("__") and node.kind == "func"
    )
    return is_plain and id in seeds.added, True


def _by_name(own: Own, id: str) -> set[str]:
    node = own.nodes.get(id)
    labels = own.generation.index.labels_named(node.name) if node else ()
    return {
        label.src
        for label in labels
        if label.reason not in reasons.SETTLED and label.src in own.nodes
    }


def _cached_around(
    own: Own,
    observations: Observations,
    chains: Mapping[str, list[str]],
    users: Mapping[str, set[str]],
) -> list[str]:
    """A cached function, with all that it calls, runs in one test and answers in the others."""
    cached = {
        id
        for id, decorators in own.decorators.items()
        if any(name in _CACHES for name, _ in decorators)
    }
    if not cached:
        return []
    runs = [run for run in observations.runs.values() if not run.executed.isdisjoint(chains)]
    return sorted(
        id for id in cached & _closure(chains, users) if any(id in run.executed for run in runs)
    )
