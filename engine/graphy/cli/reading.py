"""The verbs that find and show code, and their flags."""

from __future__ import annotations

import sys
from typing import Any

import click

from graphy import api
from graphy.cli.flags import graphy, limit_flag, on_estate, on_stale_flag, show
from graphy.features.lookup import text as lookup_text


@graphy.command()
@click.argument("words", nargs=-1, metavar="[QUERY]")
@click.option(
    "--tokens",
    type=int,
    default=api.DEFAULT_TOKENS,
    metavar="N",
    help="The whole reply's budget (2000).",
)
@click.option(
    "--level", type=click.Choice(["map", "structure", "source"]), help="One resolution, not a mix."
)
@click.option("--focus", metavar="SYMBOL", help="Zoom in on this definition, file or package.")
@click.option("--pin", multiple=True, metavar="SYMBOL", help="Keep this in the view; repeatable.")
@click.option(
    "--have", multiple=True, metavar="RECEIPT", help="Leave out what that reply held; repeatable."
)
@click.option("--why", is_flag=True, help="Show each item's score.")
@click.option(
    "--semantic", is_flag=True, help="Rank by local embeddings too. Needs the extra [semantic]."
)
@click.option(
    "--tokenizer",
    type=click.Choice(["o200k_base", "cl100k_base"]),
    default="o200k_base",
    help="How tokens are counted (o200k_base).",
)
@on_stale_flag
@on_estate
def explore(opened: api.Estate, words: tuple[str, ...], as_json: bool, **flags: Any) -> int:
    """Show the code that answers a question, in a token budget.

    \b
    graphy explore "how are redirects followed" --tokens 2000
    """
    result = opened.explore(" ".join(words), format="json" if as_json else "text", **flags)
    sys.stdout.buffer.write(result.text.encode())  # as counted, with no other line ends
    return 0 if result.rows else 1


@graphy.command()
@click.argument("name", metavar="TEXT")
@limit_flag
@on_stale_flag
@on_estate
def hunt(opened: api.Estate, name: str, limit: int, as_json: bool) -> int:
    """Find the definitions that go by a name.

    \b
    graphy hunt send
    """
    result = opened.hunt(name, limit=limit)
    show(result, as_json, lambda: lookup_text.hunt(result))
    return 0 if result.total else 1


@graphy.command()
@click.argument("symbol")
@limit_flag
@on_stale_flag
@on_estate
def explain(opened: api.Estate, symbol: str, limit: int, as_json: bool) -> int:
    """Show what a symbol is, with its callers and callees.

    \b
    graphy explain Client.send
    """
    result = opened.explain(symbol, limit=limit)
    show(result, as_json, lambda: lookup_text.explain(result, limit))
    return 0
