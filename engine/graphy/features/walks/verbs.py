"""The verbs `descend`, `walk` and `traversals`. `blast` is in `impact`, which reads diffs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

from graphy.features.walks import text
from graphy.query.estate import OpenEstate
from graphy.query.flags import DEFAULT_LIMIT, Depth, Limit, NoTests, OnlyOwn, OnlySure
from graphy.query.narrowing import Narrowing
from graphy.query.parameters import Argument, Option, OptionsOf
from graphy.query.verbs import Cut, Job, Tool, UsageError, Verb, fails_if_empty

if TYPE_CHECKING:
    from graphy.features.walks.results import ReachResult, TraversalsResult, WalkResult


def descend(
    estate: OpenEstate,
    symbol: Annotated[str, Argument()],
    *,
    depth: Depth = None,
    limit: Limit = DEFAULT_LIMIT,
    own: OnlyOwn = False,
    no_tests: NoTests = False,
    sure: OnlySure = False,
) -> ReachResult:
    """What this symbol depends on, nearest first."""
    from graphy.features.walks.reach import descend

    return descend(
        estate.view(), estate.symbol(symbol), depth, limit, Narrowing(own, no_tests, sure)
    )


DESCEND = Verb(
    job=Job.FOLLOW,
    help="List what a symbol depends on, nearest first.",
    examples=("graphy descend Client.send --depth 2",),
    run=descend,
    text=text.descend,
    methods=(descend,),
    tool=Tool("All that a symbol depends on, nearest first, into dependencies too."),
)


def walk(
    estate: OpenEstate,
    seed: Annotated[str, Argument()],
    target: Annotated[str, Argument()],
    *,
    depth: Depth = None,
    own: OnlyOwn = False,
    no_tests: NoTests = False,
    sure: OnlySure = False,
) -> WalkResult:
    """The shortest directed chain from seed to target. It has no rows if there is none."""
    from graphy.features.walks.walk import walk

    return walk(
        estate.view(),
        estate.symbol(seed),
        estate.symbol(target),
        depth,
        Narrowing(own, no_tests, sure),
    )


def _walk_command(
    estate: OpenEstate,
    *ends: Annotated[str, Argument("[SEED TARGET]")],
    seed: Annotated[str | None, Option("Where the chain starts.", "SYMBOL")] = None,
    target: Annotated[str | None, Option("Where it ends.", "SYMBOL")] = None,
    limit: Annotated[int | None, Option(help=None)] = None,  # a chain is always shown whole
    **options: Annotated[Any, OptionsOf(walk)],
) -> WalkResult:
    symbols = list(ends)
    if seed:
        symbols.insert(0, seed)
    if target:
        symbols.append(target)
    if len(symbols) != 2:
        raise UsageError("Give a seed and a target.")
    return walk(estate, *symbols, **options)


WALK = Verb(
    job=Job.FOLLOW,
    help="Find the shortest directed chain from one symbol to another.",
    examples=("graphy walk Client.get Client.send",),
    run=_walk_command,
    text=text.walk,
    exit_code=fails_if_empty,
    methods=(walk,),
    tool=Tool(
        "The shortest chain by which seed calls or uses target.", run=walk, cut=Cut.LAST_LINES
    ),
)


def traversals(
    estate: OpenEstate,
    *,
    replay: Annotated[bool, Option("Name each kept hop that no longer holds.")] = False,
    limit: Limit = DEFAULT_LIMIT,
) -> TraversalsResult:
    """The kept walks. A replay names each of their hops that no longer holds."""
    from graphy.features.walks.traversals import traversals

    return traversals(estate.view(), replay, limit)


TRAVERSALS = Verb(
    job=Job.FOLLOW,
    help="List the kept walks, and which of their hops no longer hold.",
    examples=("graphy traversals --replay",),
    run=traversals,
    text=text.traversals,
    methods=(traversals,),
)
