"""The verbs `blast` and `observe`."""

from __future__ import annotations

import gc
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from graphy.features.impact import text
from graphy.query.estate import OpenEstate, StrPath
from graphy.query.flags import DEFAULT_LIMIT, Depth, Limit, NoTests, OnlyOwn, OnlySure
from graphy.query.narrowing import Narrowing
from graphy.query.output import chosen_format, print_json, print_lines
from graphy.query.parameters import Argument, Option, OptionsOf
from graphy.query.verbs import Job, Tool, UsageError, Verb

if TYPE_CHECKING:
    from graphy.features.impact.results import ObserveResult, TestsResult
    from graphy.features.walks.results import ReachResult
    from graphy_resolvers.plugins.runner import Runner

_TIERS = ("observed", "reached", "possible")
_DEFAULT_TIER = "possible"
_DEFAULT_REVISION = "HEAD"

Diff = Annotated[
    str | None,
    Option("Start from what changed since REF (HEAD).", "[REF]", if_bare=_DEFAULT_REVISION),
]
Tests = Annotated[bool, Option("List the tests to run.")]


def blast(
    estate: OpenEstate,
    *symbols: str,
    diff: Diff = None,
    depth: Depth = None,
    limit: Limit = DEFAULT_LIMIT,
    own: OnlyOwn = False,
    no_tests: NoTests = False,
    sure: OnlySure = False,
    sites: Annotated[bool, Option("Give a row for each use.")] = False,
) -> ReachResult:
    """What depends on these symbols, and on what has changed since the git revision `diff`."""
    from graphy.features.impact.start import seeds_of
    from graphy.features.walks.reach import blast

    view = estate.view()
    seeds = seeds_of(view, [estate.symbol(each) for each in symbols], diff)
    return blast(view, seeds, diff, depth, limit, Narrowing(own, no_tests, sure), sites)


def tests(
    estate: OpenEstate,
    *symbols: str,
    diff: str | None = None,
    tier: str = _DEFAULT_TIER,
    depth: int | None = None,
    limit: int = DEFAULT_LIMIT,
) -> TestsResult:
    """`blast --tests`: the tests that could notice such a change, down to this tier of evidence."""
    from graphy.features.impact.start import seeds_of
    from graphy.features.impact.tests import tests

    view = estate.view()
    seeds = seeds_of(view, [estate.symbol(each) for each in symbols], diff)
    return tests(view, seeds, diff, depth, tier, limit)


def _dependents_or_tests(
    estate: OpenEstate, symbols: Sequence[str], tier: str | None, **options: Any
) -> ReachResult | TestsResult:
    if not tier:
        return blast(estate, *symbols, **options)
    options.pop("own", None)  # every test is the repo's own
    for name in ("no_tests", "sure", "sites"):
        if options.pop(name, False):
            flag = name.replace("_", "-")
            raise UsageError(f"--{flag} narrows dependents, not tests; --tier narrows those.")
    return tests(estate, *symbols, tier=tier, **options)


def _runners() -> list[Runner]:
    """Those of the installed languages and frameworks, with the default first."""
    from graphy.query import conventions

    return sorted(conventions.runners().values(), key=lambda each: (not each.is_default, each.name))


def _runner_names() -> list[str]:
    return [runner.name for runner in _runners()]


def _blast_command(
    estate: OpenEstate,
    as_json: bool,
    *symbols: Annotated[str, Argument("[SYMBOL...]")],
    diff: Diff = None,
    tests: Tests = False,
    tier: Annotated[
        str | None, Option(f"The last tier of tests ({_DEFAULT_TIER}).", choices=_TIERS)
    ] = None,
    format: Annotated[
        str | None,
        Option("args suits a test runner.", choices=("text", "json", "markdown", "args")),
    ] = None,
    runner: Annotated[
        str | None,
        Option("Whose tests --format args lists: {choices}.", "NAME", choices=_runner_names),
    ] = None,
    **options: Annotated[Any, OptionsOf(blast)],
) -> int:
    from graphy.features.walks.results import ReachResult

    format = chosen_format(format, as_json)
    if diff == "":
        diff = _DEFAULT_REVISION
    if not symbols and diff is None:
        raise UsageError("give a symbol to blast, or --diff.")
    if tests or format == "args":
        tier = tier or _DEFAULT_TIER
    if format == "args":
        options["limit"] = 1  # the arguments name every test, however few rows there are
    gc.disable()  # the process ends with this answer, so what it leaves need never be searched
    result = _dependents_or_tests(estate, symbols, tier, diff=diff, **options)
    if format == "json":
        print_json(result.to_dict())
    elif format == "markdown":
        from graphy.features.impact import markdown

        print_lines(markdown.blast(result))
    elif format == "args" and not isinstance(result, ReachResult):
        from graphy.features.impact.arguments import print_arguments

        print_arguments(estate, result, runner)
    else:
        print_lines(text.blast(result, options["limit"]))
    return 0


def _blast_tool(
    estate: OpenEstate,
    symbol: Annotated[str, Argument()] = "",
    diff: Diff = None,
    tests: Tests = False,
    **options: Annotated[Any, OptionsOf(blast)],
) -> ReachResult | TestsResult:
    if diff == "":  # beside a symbol, it is an argument that was left blank
        diff = None if symbol else _DEFAULT_REVISION
    symbols = [symbol] if symbol else []
    tier = _DEFAULT_TIER if tests else None
    return _dependents_or_tests(estate, symbols, tier, diff=diff, **options)


def _diff_as_a_switch(given: dict[str, Any]) -> dict[str, Any]:
    """`diff: true` is the bare flag."""
    if given.get("diff") is True:
        return given | {"diff": _DEFAULT_REVISION}
    if given.get("diff") is False:
        return {name: value for name, value in given.items() if name != "diff"}
    return given


def _blast_examples() -> list[str]:
    examples = ["graphy blast Client.send --depth 2"]
    for runner in _runners():
        if runner.is_default:
            examples.append(f"{runner.name} $(graphy blast --diff main --tests --format args)")
    return examples


BLAST = Verb(
    job=Job.FOLLOW,
    help="List what a change breaks, or which tests to run.",
    examples=_blast_examples,
    run=_blast_command,
    methods=(blast, tests),
    tool=Tool(
        "What breaks if a symbol changes: all that depends on it, nearest first, with chains. "
        "depth 1: direct callers. `diff` (a git ref, such as HEAD) starts from the edits since it. "
        "`tests` lists the tests to run.",
        run=_blast_tool,
        text=text.blast,
        forgives=_diff_as_a_switch,
    ),
)


def observe(
    estate: OpenEstate,
    path: Annotated[StrPath, Argument()] = ".coverage",
    *,
    forget: Annotated[bool, Option("Drop all observed runs.")] = False,
    limit: Limit = DEFAULT_LIMIT,
) -> ObserveResult:
    """Keeps which functions each test ran, from coverage.py's file or a folder of records."""
    from graphy.features.impact.observe import observe

    return observe(estate.view(), None if forget else Path(path), limit)


def _observe_examples() -> list[str]:
    recordings = [runner.recording.command for runner in _runners() if runner.recording]
    of_files = [each.file_recording.load()().command for each in _runners() if each.file_recording]
    return [*recordings, "graphy observe .coverage", *of_files]


OBSERVE = Verb(
    job=Job.FOLLOW,
    help="Keep which functions each test ran, from a recorded run.",
    examples=_observe_examples,
    run=observe,
    text=text.observe,
    methods=(observe,),
)
