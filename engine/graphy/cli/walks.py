"""The verbs that follow a change, and their flags."""

from __future__ import annotations

from typing import Any

import click

from graphy import api
from graphy.cli.flags import depth_flag, graphy, limit_flag, on_estate, on_stale_flag, show
from graphy.features.impact import text as impact_text
from graphy.features.walks import text as walks_text


@graphy.command()
@click.argument("symbols", nargs=-1, metavar="[SYMBOL...]")
@click.option(
    "--diff",
    is_flag=False,
    flag_value="HEAD",
    metavar="[REF]",
    help="Start from what changed since REF (HEAD).",
)
@click.option("--tests", is_flag=True, help="List the tests to run.")
@click.option(
    "--tier",
    type=click.Choice(["observed", "reached", "possible"]),
    help="The last tier of tests (possible).",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "markdown", "args"]),
    help="args suits a test runner.",
)
@click.option(
    "--runner",
    type=click.Choice(["pytest", "js", "go", "maven", "gradle", "cargo", "dotnet"]),
    metavar="NAME",
    help="Whose tests --format args lists: pytest, js, go, maven, gradle, cargo or dotnet.",
)
@depth_flag
@limit_flag
@on_stale_flag
@on_estate
def blast(opened: api.Estate, **flags: Any) -> int:
    """List what a change breaks, or which tests to run.

    \b
    graphy blast Client.send --depth 2
    pytest $(graphy blast --diff main --tests --format args)
    """
    from graphy.cli.blast import run

    run(opened, **flags)
    return 0


@graphy.command()
@click.argument("path", default=".coverage")
@click.option("--forget", is_flag=True, help="Drop all observed runs.")
@limit_flag
@on_stale_flag
@on_estate
def observe(opened: api.Estate, path: str, forget: bool, limit: int, as_json: bool) -> int:
    """Keep which functions each test ran, from coverage.py's data.

    \b
    COVERAGE_CORE=ctrace pytest --cov --cov-context=test
    graphy observe .coverage
    """
    result = opened.observe(path, forget=forget, limit=limit)
    show(result, as_json, lambda: impact_text.observe(result))
    return 0


@graphy.command()
@click.argument("symbol")
@depth_flag
@limit_flag
@on_stale_flag
@on_estate
def descend(opened: api.Estate, symbol: str, depth: int | None, limit: int, as_json: bool) -> int:
    """List what a symbol depends on, nearest first.

    \b
    graphy descend Client.send --depth 2
    """
    result = opened.descend(symbol, depth=depth, limit=limit)
    show(result, as_json, lambda: walks_text.reach(result, inward=False, in_full=not limit))
    return 0


@graphy.command()
@click.argument("ends", nargs=-1, metavar="[SEED TARGET]")
@click.option("--seed", metavar="SYMBOL", help="Where the chain starts.")
@click.option("--target", metavar="SYMBOL", help="Where it ends.")
@click.option("--limit", type=int, hidden=True, expose_value=False)  # a chain is always shown whole
@depth_flag
@on_stale_flag
@on_estate
def walk(
    opened: api.Estate,
    ends: tuple[str, ...],
    seed: str | None,
    target: str | None,
    depth: int | None,
    as_json: bool,
) -> int:
    """Find the shortest directed chain from one symbol to another.

    \b
    graphy walk Client.get Client.send
    """
    given = [*([seed] if seed else []), *ends, *([target] if target else [])]
    if len(given) != 2:
        raise click.UsageError("Give a seed and a target.")
    start, end = given
    result = opened.walk(start, end, depth=depth)
    show(result, as_json, lambda: walks_text.walk(result))
    return 0 if result.rows else 1


@graphy.command()
@click.option("--replay", is_flag=True, help="Name each kept hop that no longer holds.")
@limit_flag
@on_stale_flag
@on_estate
def traversals(opened: api.Estate, replay: bool, limit: int, as_json: bool) -> int:
    """List the kept walks, and which of their hops no longer hold.

    \b
    graphy traversals --replay
    """
    result = opened.traversals(replay=replay, limit=limit)
    show(result, as_json, lambda: walks_text.traversals(result))
    return 0
