"""The verbs on the estate as a whole, and their flags."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from graphy import api
from graphy.cli.flags import graphy, json_flag, named, on_stale_flag, show, where
from graphy.cli.output import print_lines
from graphy.errors import GraphyError
from graphy.features.eat import text as eat_text
from graphy.features.export import text as export_text
from graphy.store import finding


@graphy.command()
@click.argument("paths", nargs=-1, metavar="[REPO]...")
@click.option(
    "--package",
    "packages",
    multiple=True,
    metavar="NAME",
    help="Read only this package; repeatable.",
)
@click.option(
    "--site-packages",
    multiple=True,
    metavar="DIR",
    help="Where dependencies are installed; repeatable.",
)
@click.option(
    "--ring", type=click.Choice(["none", "direct", "all"]), help="Which dependencies to read (all)."
)
@click.option(
    "--provision/--no-provision", help="Install the declared dependencies under .graphy/ first."
)
@click.option("--reset", is_flag=True, help="Forget the options remembered from earlier eats.")
@click.option(
    "--force",
    is_flag=True,
    help="Drop the shards of repos that are no longer listed, or cannot be read.",
)
@click.option(
    "--cluster",
    metavar="ADDRESS",
    help="Work on this Dask scheduler's cluster. Needs the extra [cluster].",
)
@click.option(
    "--jobs",
    "-j",
    type=click.IntRange(min=1),
    metavar="N",
    help="Worker processes (one a core, up to 8).",
)
@json_flag
@where
def eat(
    paths: tuple[str, ...],
    packages: tuple[str, ...],
    site_packages: tuple[str, ...],
    as_json: bool,
    repo: str | None,
    tenant: str | None,
    **flags: Any,
) -> int:
    """Build or update the estate of a repo, or of several.

    Several paths, a pattern or a git URL (URL#REF) make one estate in the working directory.

    \b
    graphy eat .
    """
    from graphy.build import members
    from graphy.cli.progress import progress_bar

    place = str(finding.find(tenant).root) if named(repo, tenant) == tenant else repo
    is_several = len({Path(path).resolve() for path in paths}) > 1 or any(
        map(members.is_no_path, paths)
    )
    if paths and flags["force"] and not is_several:  # in a tenant, this drops all members but one
        tenant_home = finding.home_of(Path(place or ".").resolve())
        is_several = Path(paths[0]).resolve() in tenant_home.members() - {tenant_home.root}
    if not is_several and place and paths and Path(place).resolve() != Path(paths[0]).resolve():
        raise GraphyError(
            "usage", "name the repo once: as an argument, with --repo, or with --tenant"
        )
    if is_several:
        path, flags["repos"] = place or ".", paths
    else:
        path = place or (
            paths[0]
            if paths
            else str(found.root)
            if (found := finding.nearest(Path.cwd()))
            else "."
        )
    with progress_bar(is_slow=bool(flags["provision"])) as progress:
        result = api.eat(
            path,
            packages=packages or None,
            site_packages=site_packages or None,
            progress=progress,
            **flags,
        )
    show(result, as_json, lambda: eat_text.eat(result))
    return 1 if result.stale else 0


@graphy.command()
@click.argument("query", required=False, metavar="[SQL | FILE]")
@click.option("--sql", metavar="SQL", help="The query.")
@click.option("--file", metavar="FILE", help="A file that holds the query; - is standard input.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "json", "parquet"]),
    help="How to write the rows.",
)
@click.option("--out", metavar="FILE", help="Write to this file. Its suffix sets the format.")
@click.option(
    "--raw", is_flag=True, help="In CSV, do not guard cells that a spreadsheet would run."
)
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    metavar="N",
    help="Rows to show (30; all in a file, CSV and Parquet).",
)
@click.option("--export", metavar="DIR|s3://...", help="Publish the estate there, as Parquet.")
@click.option("--from", "source", metavar="DIR|s3://...", help="Query what was published there.")
@on_stale_flag
@json_flag
@where
def estate(
    export: str | None,
    source: str | None,
    repo: str | None,
    tenant: str | None,
    tenant_id: str | None,
    on_stale: str,
    **flags: Any,
) -> int:
    """Run read-only SQL. With none, show the views and examples.

    \b
    graphy estate "SELECT kind, count(*) FROM nodes GROUP BY 1"
    """
    from graphy.cli.estate import run

    if source is not None and (export or repo or tenant or tenant_id):
        raise GraphyError(
            "usage", "--from names the estate, so drop --export, --repo, --tenant and --tenant-id"
        )
    if source is not None:
        run(api.open_export(source), **flags)
        return 0
    opened = api.open(named(repo, tenant), on_stale=on_stale, tenant_id=tenant_id)
    if export is None:
        run(opened, **flags)
    elif not export or any(
        value not in (None, False) for name, value in flags.items() if name != "as_json"
    ):
        raise GraphyError(
            "usage", "--export takes a place, and no query; to save a query's rows, use --out"
        )
    else:
        result = opened.export(export)
        show(result, flags["as_json"], lambda: export_text.export(result))
    return 0


@graphy.command()
@where
def watch(repo: str | None, tenant: str | None, tenant_id: str | None) -> int:
    """Keep the estate current while the code is edited.

    \b
    graphy watch
    """
    path = repo or tenant or "."
    if not tenant and not finding.nearest(Path(path).resolve()):
        print_lines(eat_text.eat(api.eat(path, tenant_id=tenant_id)))
    with suppress(KeyboardInterrupt):
        api.open(path, tenant_id=tenant_id).watch()
    return 0


@graphy.command()
@click.option("--prune", is_flag=True, help="Drop what was used longest ago, down to --keep.")
@click.option(
    "--keep",
    type=click.IntRange(min=0),
    default=0,
    metavar="MB",
    help="How much --prune keeps (0).",
)
@json_flag
def cache(prune: bool, keep: int, as_json: bool) -> int:
    """Show or prune the per-user cache of dependencies.

    \b
    graphy cache --prune --keep 200
    """
    from graphy.features.eat.cache import cache

    result = cache(keep if prune else None)
    show(result, as_json, lambda: eat_text.cache(result))
    return 0
