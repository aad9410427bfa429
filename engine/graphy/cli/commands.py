"""The command `graphy`. Each subcommand is made from its verb's declaration, when it is needed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, cast

import click

from graphy import __version__, registry

if TYPE_CHECKING:
    from graphy.query.verbs import Verb

# The server stands on the registry's verbs, so it is not one of them.
_VERBS = registry.VERBS | {"mcp": "graphy.mcp.verbs"}
_SHORT_HELP_COLUMNS = 80


def _verb(name: str) -> Verb:
    return registry.load(name, _VERBS[name])


@cache
def _subcommand(name: str) -> click.Command:
    from graphy.cli.subcommand import subcommand

    return subcommand(name, _verb(name))


class _Subcommands(Mapping[str, click.Command]):
    def __getitem__(self, name: str) -> click.Command:
        return _subcommand(name)

    def __iter__(self) -> Iterator[str]:
        return iter(_VERBS)

    def __len__(self) -> int:
        return len(_VERBS)


class _GroupedByJob(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from graphy.query.verbs import Job

        width = max(map(len, self.commands))
        for job in Job:
            rows = [
                (name.ljust(width), command.get_short_help_str(_SHORT_HELP_COLUMNS))
                for name, command in self.commands.items()
                if _verb(name).job is job
            ]
            with formatter.section(job.value):
                formatter.write_dl(rows)


def is_compiled() -> bool:
    """Whether this is a wheel that mypyc compiled, and not the pure Python of a plain install."""
    from graphy_producers import ids

    return not ids.__file__.endswith(".py")


def _show_version(context: click.Context, _option: click.Parameter, is_given: bool) -> None:
    if is_given:
        click.echo(f"graphy {__version__} (compiled)" if is_compiled() else f"graphy {__version__}")
        context.exit()


@click.group(
    cls=_GroupedByJob,
    commands=cast(Any, _Subcommands()),  # click asks for a mutable mapping, to add commands to
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version and exit.",
)
def graphy() -> None:
    """A code graph of your project and everything it imports. Start with `graphy eat .`"""
