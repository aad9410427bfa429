"""The verbs that judge the code, and their flags."""

from __future__ import annotations

from typing import Any

import click

from graphy import api
from graphy.cli.flags import (
    graphy,
    json_flag,
    limit_flag,
    named,
    on_estate,
    on_stale_flag,
    show,
    where,
)
from graphy.features.health import text as health_text


@graphy.command()
@click.option("--update", is_flag=True, help="Write the snapshot that a rule names.")
@click.option(
    "--update-baseline", is_flag=True, help="Accept today's violations, so that only new ones fail."
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "github", "sarif"]),
    help="How to report.",
)
@limit_flag
@json_flag
@where
def check(repo: str | None, tenant: str | None, **flags: Any) -> int:
    """Say whether the estate is current and the rules hold.

    \b
    graphy check --format github
    """
    from graphy.cli.check import run

    return run(named(repo, tenant), **flags)


@graphy.command()
@click.argument("kinds", nargs=-1, metavar="[KIND...]")
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    metavar="N",
    help="Of each kind (10 in an overview); 0 is all.",
)
@on_stale_flag
@on_estate
def health(opened: api.Estate, kinds: tuple[str, ...], limit: int | None, as_json: bool) -> int:
    """Report cycles, dead code, hubs, clones and more.

    \b
    graphy health dead_code --limit 0
    """
    result = opened.health(
        *kinds, limit=(api.DEFAULT_LIMIT if as_json or kinds else 10) if limit is None else limit
    )
    show(result, as_json, lambda: health_text.health(result))
    return 0
