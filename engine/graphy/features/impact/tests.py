"""`blast --tests`: the tests that could notice a change, in three tiers of evidence."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Sequence

from graphy.build.freshness import View
from graphy.bulk import in_bulk
from graphy.errors import GraphyError
from graphy.features.impact.possible.links import Hub
from graphy.features.impact.results import Share, TestRow, TestsResult
from graphy.features.impact.static import Choice, StaticTiers, Tier
from graphy.features.impact.suite import KnownTest, Suite
from graphy.features.impact.verdict import NO_RUN
from graphy.features.walks.seeds import Seeds
from graphy.query import blind_spots, conventions
from graphy.query.results import BlindSpot, envelope, first
from graphy.store import observations
from graphy.store.generation import FAILED_FILE, FAILED_PLUGIN
from graphy_resolvers.plugins.selection import names_of

_TIERS = list(Tier)


@in_bulk()
def tests(
    view: View, seeds: Seeds, revision: str | None, depth: int | None, tier: str, limit: int
) -> TestsResult:
    if tier not in _TIERS:
        raise GraphyError("bad-option", f"tier must be one of {', '.join(Tier)}, not {tier!r}")
    generation = view.generation
    suite = Suite(generation)
    selection = _Selection(suite, seeds, depth, Tier(tier))
    chosen = selection.chosen
    shown = first(selection.best_first(), limit)
    selection.explain(shown)
    counts = Counter(choice.tier for choice in chosen.values())
    files = [
        *blind_spots.files_of(generation, seeds.ids),
        *(row["file"] for row in seeds.rows),
        *(suite.tests[number].file for number in chosen),
    ]
    spots = conventions.with_failures(blind_spots.around(generation, files))
    is_any_change = bool(seeds.ids or seeds.rows)
    doubts = _doubts(suite, spots) if is_any_change else {}
    shares = _shares(suite, chosen)
    return TestsResult(
        rows=[_row(suite.tests[number], chosen[number]) for number in shown],
        seeds=seeds.ids,
        diff=revision,
        changes=seeds.rows,
        changed_packages=list(seeds.packages),
        unbounded=seeds.unbounded,
        run_all=bool(seeds.unbounded or doubts or (is_any_change and not suite.tests)),
        suite=len(suite.tests),
        tiers={each.value: counts[each] for each in Tier},
        observed=len(selection.verdict.current & {test.name for test in suite.tests}),
        arguments={runner: names_of(*share) for runner, share in shares.items()},
        shares=shares,
        doubts=doubts,
        blind_spots=spots,
        **envelope(view, len(chosen), limit),
    )


class _Selection:
    """A test is known by its position in the suite."""

    def __init__(self, suite: Suite, seeds: Seeds, depth: int | None, lowest: Tier) -> None:
        records = observations.load(suite.generation.home)
        if lowest is Tier.OBSERVED and not records:
            message = "no run has been observed; run `graphy observe .coverage` first"
            raise GraphyError("bad-option", message)
        self._lowest = lowest
        self._is_unbounded = bool(seeds.unbounded)
        self._of_all_changes = StaticTiers(suite, seeds, depth)
        self.verdict = NO_RUN
        if records:
            from graphy.features.impact import observed
            from graphy.store.own import own_rows

            own = own_rows(suite.generation)
            self.verdict = observed.verdict(own, records, seeds, self._of_all_changes.changed)
        # A test whose record is current needs the static tiers only for what no run can show.
        self._of_unseen_changes = StaticTiers(suite, seeds.only(self.verdict.unseen), depth)
        # A record lacks what ran in another process.
        self._spawning = suite.spread.tests_reaching([Hub.ANY_PROCESS]) if records else set()
        self.chosen = {
            number: choice
            for number, test in enumerate(suite.tests)
            if (choice := self._choose(number, test))
        }

    def _choose(self, number: int, test: KnownTest) -> Choice | None:
        if chain := self.verdict.executing.get(test.name):
            reason = "ran it" if len(chain) == 1 else "ran a user of it"
            return Choice(Tier.OBSERVED, reason, chain, is_sure=True)
        if self._lowest is Tier.OBSERVED:
            return None
        is_current = test.name in self.verdict.current and number not in self._spawning
        static = self._of_unseen_changes if is_current else self._of_all_changes
        if choice := static.by_edges(test):
            return choice
        if self._lowest is Tier.REACHED:
            return None
        if self._is_unbounded:
            return Choice(Tier.POSSIBLE, "a change that cannot be bounded", chain=[])
        return Choice(Tier.POSSIBLE) if number in static.possible else None

    def best_first(self) -> list[int]:
        def rank(number: int) -> tuple[int, bool, int, int]:
            choice = self.chosen[number]
            return _TIERS.index(choice.tier), not choice.is_sure, len(choice.chain or ()), number

        return sorted(self.chosen, key=rank)

    def explain(self, numbers: Sequence[int]) -> None:
        """Finds the chains of these, which would take too long for all that are possible."""
        for static in (self._of_all_changes, self._of_unseen_changes):
            self.chosen |= static.explained([n for n in numbers if self.chosen[n].chain is None])


def _row(test: KnownTest, choice: Choice) -> TestRow:
    chain = choice.chain or []
    if chain[-1:] != [test.id]:
        chain = [*chain, test.id]
    return TestRow(
        id=test.id,
        kind=test.kind,
        name=test.node_name,
        dotted=test.dotted,
        corpus=test.corpus,
        origin="own",
        file=test.file,
        line=test.line,
        is_test=test.is_test,
        test=test.name,
        runner=test.runner,
        tier=choice.tier.value,
        reason=choice.reason,
        certainty="sure" if choice.is_sure else "may",
        hop=len(chain) - 1,
        via=chain[-2] if len(chain) > 1 else None,
        chain=chain,
    )


def _shares(suite: Suite, chosen: Container[int]) -> dict[str, Share]:
    return {
        runner: Share(
            chosen=[each.test for each in listings if each.number in chosen],
            others=[each.test for each in listings if each.number not in chosen],
        )
        for runner, listings in suite.listings.items()
    }


def _doubts(suite: Suite, spots: Sequence[BlindSpot]) -> dict[str, str]:
    """Why the tests that graphy knows may not be all that a runner would find."""
    if any(spot["reason"] in (FAILED_FILE, FAILED_PLUGIN) for spot in spots):
        return dict.fromkeys(suite.listings, "a failure left part of the code unread")
    return {
        runner: f"{path} was not read, and may hold tests"
        for runner, path in suite.unread.items()
        if runner in suite.listings or not suite.listings
    }
