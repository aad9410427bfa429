"""`blast --tests`: the tests that could notice a change, in three tiers of evidence."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from graphy.build.freshness import View
from graphy.bulk import in_bulk
from graphy.errors import GraphyError
from graphy.features.impact import conventions, observed, possible, suite
from graphy.features.impact.placing import owner_of
from graphy.features.impact.results import Test, TestRow, TestsResult
from graphy.features.impact.spread import Spread
from graphy.features.walks import reach
from graphy.features.walks.seeds import Seeds
from graphy.query import blind_spots, search
from graphy.query.results import envelope, first
from graphy.query.steps import Steps
from graphy.store import observations
from graphy.store.generation import Generation
from graphy.store.own import Own, own_rows

OBSERVED, REACHED, POSSIBLE = TIERS = ("observed", "reached", "possible")
_UNBOUNDED = "a change that cannot be bounded"


class _Suite:
    def __init__(self, own: Own) -> None:
        self.own, self.tests = own, suite.tests_of(own)

    @cached_property
    def spread(self) -> Spread:
        return Spread(possible.Links(self.own, self.tests), len(self.tests))


class _Choice(NamedTuple):
    tier: str
    reason: str = ""
    chain: list[str] | None = None  # None until it is asked for
    is_sure: bool = False


class _Static:
    """The two tiers that need no run."""

    def __init__(self, known: _Suite, seeds: Seeds, depth: int | None) -> None:
        self._known, self._seeds, nodes = known, seeds, known.own.nodes
        self._reached = reach.of_seeds(Steps(known.own.generation.index), seeds, depth)
        # Guesses are made within the repo, so they begin where a change in a dependency enters it.
        self.changed: list[str] = []
        outside: set[str] = set()
        for id, way in self._reached.items():
            if way.hop and way.via not in outside:
                continue
            if id not in nodes:
                outside.add(id)
            elif nodes[id].kind != "module" if way.hop else id not in seeds.alone:
                self.changed.append(id)

    def by_edges(self, test: Test) -> _Choice | None:
        reached = self._reached
        if (
            (way := reached.get(test.module.id))
            and way.via in self._seeds.broken
            and "://" in way.via
        ):
            return _Choice(
                REACHED, "its file uses what is gone", search.chain(reached, test.module.id), True
            )
        if not (ends := [id for id in (test.node.id, *test.around) if id in reached]):
            return None
        end = min(ends, key=lambda id: (reached[id].is_uncertain, reached[id].hop))
        reason = "a chain of edges" if reached[end].hop else "changed"
        return _Choice(REACHED, reason, search.chain(reached, end), not reached[end].is_uncertain)

    @cached_property
    def possible(self) -> set[int]:
        return self._known.spread.tests_reaching(self.starts) if self.starts else set()

    @cached_property
    def starts(self) -> set[str]:
        """What a test must reach, by edges or guesses, to be in the last tier."""
        own, seeds = self._known.own, self._seeds
        broken = (
            label.src for id, labels in seeds.broken.items() if "://" in id for label in labels
        )
        starts = {*self.changed, *seeds.alone, *broken}
        for (
            node
        ) in seeds.gone:  # it may have been called by name, by a framework, or from a registry
            starts |= {
                possible.by_name(node.name),
                *([possible.as_member(node.name)] * (node.kind == "method")),
            }
            starts |= {*([possible.ANY_IMPORT] if node.kind == "module" else [])}
            owner = owner_of(own.generation.index, node)
            if owner and (
                owner.kind != "module" or node.id in seeds.unhooked or node.kind != "func"
            ):
                starts.add(owner.id)
        for id in self.changed:
            # A variable that nothing is seen to read, such as a setting, is there for whatever imports its module.
            is_setting = own.nodes[id].kind == "var" and not own.generation.index.has_more_edges(
                id, True, 1
            )
            if (
                (is_setting or id in seeds.unhooked)
                and id in own.parents
                and not own.nodes[id].is_test
            ):
                starts.add(own.parents[id])
        return starts


_suites: WeakKeyDictionary[Generation, _Suite] = WeakKeyDictionary()


@in_bulk()
def tests(
    view: View, seeds: Seeds, revision: str | None, depth: int | None, tier: str, limit: int
) -> TestsResult:
    if tier not in TIERS:
        raise GraphyError("bad-option", f"tier must be one of {', '.join(TIERS)}, not {tier!r}")
    generation = view.generation
    known = _suites.get(generation) or _suites.setdefault(generation, _Suite(own_rows(generation)))
    records = observations.load(generation.home)
    if tier == OBSERVED and not records:
        raise GraphyError(
            "bad-option", "no run has been observed; run `graphy observe .coverage` first"
        )
    whole = _Static(known, seeds, depth)
    verdict = (
        observed.verdict(known.own, records, seeds, whole.changed)
        if records
        else observed.Verdict({}, set(), [])
    )
    # A test whose record is current needs the static tiers only for the changes that no run can speak for.
    unseen = _Static(known, seeds.only(verdict.unseen), depth)
    chosen: dict[int, _Choice] = {}
    for number, test in enumerate(known.tests):
        static = unseen if test.name in verdict.current else whole
        if chain := verdict.executing.get(test.name):
            chosen[number] = _Choice(
                OBSERVED, "ran it" if len(chain) == 1 else "ran a user of it", chain, True
            )
        elif tier != OBSERVED and (choice := static.by_edges(test)):
            chosen[number] = choice
        elif tier == POSSIBLE and seeds.unbounded:
            chosen[number] = _Choice(POSSIBLE, _UNBOUNDED, [])
        elif tier == POSSIBLE and number in static.possible:
            chosen[number] = _Choice(POSSIBLE)
    order = sorted(
        chosen,
        key=lambda n: (
            TIERS.index(chosen[n].tier),
            not chosen[n].is_sure,
            len(chosen[n].chain or ()),
            n,
        ),
    )
    shown = first(order, limit)
    for static in (whole, unseen):
        unexplained = [n for n in shown if chosen[n].chain is None and n in static.possible]
        for number, way in (
            known.spread.ways(static.starts, unexplained).items() if unexplained else ()
        ):
            chosen[number] = _Choice(
                POSSIBLE, "; ".join(way.guesses) or "a chain of edges", way.chain
            )
    counts = Counter(choice.tier for choice in chosen.values())
    files = [*blind_spots.files_of(generation, seeds.ids), *(row["file"] for row in seeds.rows)]
    files += [known.tests[number].node.file for number in chosen]
    return TestsResult(
        rows=[_row(known.tests[number], chosen[number]) for number in shown],
        seeds=seeds.ids,
        diff=revision,
        changes=seeds.rows,
        unbounded=seeds.unbounded,
        run_all=bool(seeds.unbounded),
        suite=len(known.tests),
        tiers={name: counts[name] for name in TIERS},
        observed=len(verdict.current & {test.name for test in known.tests}),
        arguments=_arguments(known.tests, chosen.keys()),
        blind_spots=blind_spots.around(generation, files),
        **envelope(view, len(order), limit),
    )


def _row(test: Test, choice: _Choice) -> TestRow:
    node, chain = test.node, choice.chain or []
    chain = chain if chain[-1:] == [node.id] else [*chain, node.id]
    return TestRow(
        id=node.id,
        kind=node.kind,
        name=node.name,
        dotted=node.dotted,
        corpus=node.corpus,
        origin="own",
        file=node.file,
        line=node.line,
        is_test=node.is_test,
        test=test.name,
        runner=test.runner,
        tier=choice.tier,
        reason=choice.reason,
        certainty="sure" if choice.is_sure else "may",
        hop=len(chain) - 1,
        via=chain[-2] if len(chain) > 1 else None,
        chain=chain,
    )


def _arguments(tests: list[Test], chosen: Iterable[int]) -> dict[str, list[str]]:
    """For each runner that the repo uses. In a long list, a file or a class stands for all its tests."""
    found: dict[str, list[str]] = {test.runner: [] for test in tests}
    picked = [tests[number] for number in sorted(chosen)]
    left = Counter(map(_group_of, tests)) - Counter(map(_group_of, picked))
    for test in picked:
        found[test.runner].append(
            test.name if left[_group_of(test)] or len(picked) <= 200 else _group_of(test)
        )
    return {runner: list(dict.fromkeys(names)) for runner, names in found.items()}


def _group_of(test: Test) -> str:
    return (
        test.module.file if test.runner in (suite.PYTEST, suite.JS) else conventions.group_of(test)
    )
