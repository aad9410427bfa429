"""The verbs on conversations, commits and notes, and their flags."""

from __future__ import annotations

import sys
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
from graphy.features.history import text as history_text
from graphy.features.memory import text as memory_text

_other = click.option("--with", "other", metavar="TERM", help="Only where this term is near.")
_window = click.option(
    "--window", type=click.IntRange(min=0), default=10, metavar="N", help="How near, in lines (10)."
)


@graphy.command()
@click.argument("term", required=False)
@click.option(
    "--symbol",
    metavar="SYMBOL",
    help="The commits that changed it, and the exchanges that mention it.",
)
@_other
@_window
@click.option("--remint", is_flag=True, help="First build the history shard anew.")
@limit_flag
@on_stale_flag
@on_estate
def history(opened: api.Estate, term: str | None, as_json: bool, **flags: Any) -> int:
    """Show the commits and conversations about something.

    \b
    graphy history --symbol Client.send
    """
    result = opened.history(term, **flags)
    show(result, as_json, lambda: history_text.history(result))
    return 1 if term and not result.total else 0


@graphy.command()
@click.argument("pattern")
@click.option("--fixed", "-F", is_flag=True, help="The pattern is text, not a regular expression.")
@click.option("--ignore-case", "-i", is_flag=True, help="Match in any case.")
@click.option(
    "--in",
    "within",
    type=click.Choice(["all", "code", "archive"]),
    default="all",
    help="Where to look.",
)
@limit_flag
@on_stale_flag
@on_estate
def lightning(opened: api.Estate, pattern: str, as_json: bool, **flags: Any) -> int:
    """Search the code and the archive, and show what holds each hit.

    \b
    graphy lightning 'retry|backoff'
    """
    result = opened.lightning(pattern, **flags)
    show(result, as_json, lambda: memory_text.lightning(result))
    return 0 if result.total else 1


@graphy.command()
@click.argument("term")
@_other
@_window
@limit_flag
@json_flag
@where
def bloodhound(
    term: str,
    repo: str | None,
    tenant: str | None,
    tenant_id: str | None,
    as_json: bool,
    **flags: Any,
) -> int:
    """Find where two terms meet in the archive, hottest first.

    \b
    graphy bloodhound timeout --with retry
    """
    if tenant_id:
        api.open(named(repo, tenant), tenant_id=tenant_id)
    result = api.bloodhound(term, path=named(repo, tenant), **flags)
    show(result, as_json, lambda: history_text.bloodhound(result))
    return 0 if result.total else 1


@graphy.command()
@click.argument("action", default="list")
@click.argument("words", nargs=-1, metavar="[ID] [TEXT]")
@click.option(
    "--symbol", default="", metavar="SYMBOL", help="Pin the note to this, or list the notes on it."
)
@click.option(
    "--tag",
    "tags",
    multiple=True,
    metavar="TAG",
    help="A language or package, for a pattern; repeatable.",
)
@click.option(
    "--field",
    default="",
    metavar="NAME",
    help="Of a brief: overview, architecture, key-files, stack, layout.",
)
@click.option("--all", "everywhere", is_flag=True, help="List the notes of every repo.")
@limit_flag
@json_flag
@where
def note(
    action: str,
    words: tuple[str, ...],
    repo: str | None,
    tenant: str | None,
    tenant_id: str | None,
    as_json: bool,
    **flags: Any,
) -> int:
    """Keep what was learned: a brief, notes and patterns.

    \b
    graphy note add "Retries must be idempotent" --symbol Client.send
    Actions: list add pattern brief edit get search history delete export import
    """
    if tenant_id:
        api.open(named(repo, tenant), tenant_id=tenant_id)
    id, *rest = words or [""]
    takes_id = action in ("edit", "get", "history", "delete")
    text = " ".join(rest if takes_id else words)
    if text == "-" and action not in ("export", "import"):
        from graphy_producers.syntax.text import decode

        text = decode(sys.stdin.buffer.read())
    result = api.note(action, text, id=id if takes_id else "", path=named(repo, tenant), **flags)
    if result.export and not as_json:
        sys.stdout.write(result.export)
    else:
        show(result, as_json, lambda: memory_text.note(result))
    return 1 if action == "search" and not result.total else 0
