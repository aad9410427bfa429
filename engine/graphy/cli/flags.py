"""The command, and the flags that its verbs share."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from graphy import __version__, api
from graphy.build.freshness import ON_STALE
from graphy.cli.output import print_json, print_lines
from graphy.query.results import Result

Verb = Callable[..., int]

json_flag = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
limit_flag = click.option(
    "--limit",
    type=click.IntRange(min=0),
    default=api.DEFAULT_LIMIT,
    metavar="N",
    help="Rows to show (30); 0 is all.",
)
depth_flag = click.option(
    "--depth", type=click.IntRange(min=1), metavar="N", help="Go at most this many hops."
)
on_stale_flag = click.option(
    "--on-stale",
    type=click.Choice(ON_STALE),
    default="refresh",
    help="What to do if the code has changed (refresh).",
)


def where(verb: Verb) -> Verb:
    for option in (
        click.option("--tenant-id", metavar="ID", help="Refuse unless the estate has this id."),
        click.option("--tenant", metavar="FILE", help="The estate's .graphy/tenant.json."),
        click.option(
            "--repo", metavar="PATH", help="The repo, if not the one around the working directory."
        ),
    ):
        verb = option(verb)
    return verb


def named(repo: str | None, tenant: str | None) -> str:
    if repo and tenant:
        raise click.UsageError("Give --repo or --tenant, not both.")
    return repo or tenant or "."


def on_estate(verb: Verb) -> Verb:
    """Gives the verb its estate in place of the flags that name one."""

    @where
    @json_flag
    @wraps(verb)
    def opened(
        repo: str | None,
        tenant: str | None,
        tenant_id: str | None,
        on_stale: str = "refresh",
        **flags: Any,
    ) -> int:
        return verb(api.open(named(repo, tenant), on_stale=on_stale, tenant_id=tenant_id), **flags)

    return opened


def show(result: Result[Any], as_json: bool, lines: Callable[[], list[str]]) -> None:
    if as_json:
        print_json(result.to_dict())
    else:
        print_lines(lines())


_JOBS = {
    "Build": "eat watch cache",
    "Find and read": "explore hunt explain lightning estate",
    "Follow a change": "blast descend walk observe traversals",
    "Guard": "check health",
    "Draw": "draw showcase",
    "Remember": "history bloodhound note",
    "Serve coding agents": "shell mcp hook",
}


class _ByJob(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for job, names in _JOBS.items():
            with formatter.section(job):
                formatter.write_dl(
                    [
                        (n.ljust(width), self.commands[n].get_short_help_str(80))
                        for n in names.split()
                    ]
                )


@click.group(
    cls=_ByJob, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(__version__, message="graphy %(version)s")
def graphy() -> None:
    """A code graph of your project and everything it imports. Start with `graphy eat .`"""
