"""The verbs on code, and their flags."""

from __future__ import annotations

import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from graphy import api
from graphy.cli.flags import depth_flag, graphy, json_flag, limit_flag, named, on_estate, on_stale_flag, show, where
from graphy.cli.output import print_lines
from graphy.errors import GraphyError
from graphy.store import home
from graphy.verbs import text


@graphy.command()
@click.argument("paths", nargs=-1, metavar="[REPO]...")
@click.option("--package", "packages", multiple=True, metavar="NAME", help="Read only this package; repeatable.")
@click.option("--site-packages", multiple=True, metavar="DIR", help="Where dependencies are installed; repeatable.")
@click.option("--ring", type=click.Choice(["none", "direct", "all"]), help="Which dependencies to read (all).")
@click.option("--provision/--no-provision", help="Install the declared dependencies under .graphy/ first.")
@click.option("--reset", is_flag=True, help="Forget the options remembered from earlier eats.")
@click.option("--force", is_flag=True, help="Drop the shards of repos that are no longer listed, or cannot be read.")
@click.option("--cluster", metavar="ADDRESS", help="Work on this Dask scheduler's cluster. Needs the extra [cluster].")
@click.option("--jobs", "-j", type=click.IntRange(min=1), metavar="N", help="Worker processes (one a core, up to 8).")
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
    from graphy.cli.progress import progress_bar
    from graphy.eat import members

    place = str(home.find(tenant).root) if named(repo, tenant) == tenant else repo
    is_several = len({Path(path).resolve() for path in paths}) > 1 or any(map(members.is_no_path, paths))
    if not is_several and place and paths and Path(place).resolve() != Path(paths[0]).resolve():
        raise GraphyError("usage", "name the repo once: as an argument, with --repo, or with --tenant")
    if is_several:
        path, flags["repos"] = place or ".", paths
    else:
        path = place or (paths[0] if paths else str(found.root) if (found := home.nearest(Path.cwd())) else ".")
    with progress_bar() as progress:
        result = api.eat(
            path, packages=packages or None, site_packages=site_packages or None, progress=progress, **flags
        )
    show(result, as_json, lambda: text.eat(result))
    return 1 if result.stale else 0


@graphy.command()
@click.argument("query", required=False, metavar="[SQL | FILE]")
@click.option("--sql", metavar="SQL", help="The query.")
@click.option("--file", metavar="FILE", help="A file that holds the query; - is standard input.")
@click.option("--format", "form", type=click.Choice(["table", "csv", "json", "parquet"]), help="How to write the rows.")
@click.option("--out", metavar="FILE", help="Write to this file. Its suffix sets the format.")
@click.option("--raw", is_flag=True, help="In CSV, do not guard cells that a spreadsheet would run.")
@click.option(
    "--limit", type=click.IntRange(min=0), metavar="N", help="Rows to show (30; all in a file, CSV and Parquet)."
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
        raise GraphyError("usage", "--from names the estate, so drop --export, --repo, --tenant and --tenant-id")
    if source is not None:
        run(api.open_export(source), **flags)
        return 0
    opened = api.open(named(repo, tenant), on_stale=on_stale, tenant_id=tenant_id)
    if export is None:
        run(opened, **flags)
    elif not export or any(value not in (None, False) for name, value in flags.items() if name != "as_json"):
        raise GraphyError("usage", "--export takes a place, and no query; to save a query's rows, use --out")
    else:
        result = opened.export(export)
        show(result, flags["as_json"], lambda: text.export(result))
    return 0


@graphy.command()
@click.argument("words", nargs=-1, metavar="[QUERY]")
@click.option("--tokens", type=int, default=api.DEFAULT_TOKENS, metavar="N", help="The whole reply's budget (2000).")
@click.option("--level", type=click.Choice(["map", "structure", "source"]), help="One resolution, not a mix.")
@click.option("--focus", metavar="SYMBOL", help="Zoom in on this definition, file or package.")
@click.option("--pin", multiple=True, metavar="SYMBOL", help="Keep this in the view; repeatable.")
@click.option("--have", multiple=True, metavar="RECEIPT", help="Leave out what that reply held; repeatable.")
@click.option("--why", is_flag=True, help="Show each item's score.")
@click.option("--semantic", is_flag=True, help="Rank by local embeddings too. Needs the extra [semantic].")
@click.option("--tokenizer", type=click.Choice(["o200k_base", "cl100k_base"]), default="o200k_base")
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
    show(result, as_json, lambda: text.hunt(result))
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
    show(result, as_json, lambda: text.explain(result, limit))
    return 0


@graphy.command()
@click.argument("symbols", nargs=-1, metavar="[SYMBOL...]")
@click.option(
    "--diff", is_flag=False, flag_value="HEAD", metavar="[REF]", help="Start from what changed since REF (HEAD)."
)
@click.option("--tests", is_flag=True, help="List the tests to run.")
@click.option(
    "--tier", type=click.Choice(["observed", "reached", "possible"]), help="The last tier of tests (possible)."
)
@click.option(
    "--format", "form", type=click.Choice(["text", "json", "markdown", "args"]), help="args suits a test runner."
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
    pytest --cov --cov-context=test && graphy observe .coverage
    """
    result = opened.observe(path, forget=forget, limit=limit)
    show(result, as_json, lambda: text.observe(result))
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
    show(result, as_json, lambda: text.reach(result, inward=False, in_full=not limit))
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
    opened: api.Estate, ends: tuple[str, ...], seed: str | None, target: str | None, depth: int | None, as_json: bool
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
    show(result, as_json, lambda: text.walk(result))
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
    show(result, as_json, lambda: text.traversals(result))
    return 0


@graphy.command()
@where
def watch(repo: str | None, tenant: str | None, tenant_id: str | None) -> int:
    """Keep the estate current while the code is edited.

    \b
    graphy watch
    """
    path = repo or tenant or "."
    if not tenant and not home.nearest(Path(path).resolve()):
        print_lines(text.eat(api.eat(path, tenant_id=tenant_id)))
    with suppress(KeyboardInterrupt):
        api.open(path, tenant_id=tenant_id).watch()
    return 0


@graphy.command()
@click.option("--semantic", is_flag=True, help="Have explore rank by local embeddings too.")
@click.option("--sql-timeout", type=click.FloatRange(min=0.1), default=20, metavar="SECONDS", help="For a query (20).")
@click.option("--sql-memory", type=click.IntRange(min=300), default=1500, metavar="MB", help="For a query (1500).")
@where
def mcp(
    semantic: bool, sql_timeout: float, sql_memory: int, repo: str | None, tenant: str | None, tenant_id: str | None
) -> int:
    """Serve the verbs to a coding agent, over MCP on stdio.

    \b
    graphy mcp --repo .
    """
    from graphy.mcp.server import serve
    from graphy.mcp.session import Session
    from graphy.mcp.sql_process import SqlProcess

    serve(Session(repo or tenant, tenant_id, semantic, SqlProcess(sql_timeout, sql_memory)))


@graphy.command()
@click.option("--prune", is_flag=True, help="Drop what was used longest ago, down to --keep.")
@click.option("--keep", type=click.IntRange(min=0), default=0, metavar="MB", help="How much --prune keeps (0).")
@json_flag
def cache(prune: bool, keep: int, as_json: bool) -> int:
    """Show or prune the per-user cache of dependencies.

    \b
    graphy cache --prune --keep 200
    """
    from graphy.verbs.cache import cache

    result = cache(keep if prune else None)
    show(result, as_json, lambda: text.cache(result))
    return 0


@graphy.command()
@click.option("--update", is_flag=True, help="Write the snapshot that a rule names.")
@click.option("--update-baseline", is_flag=True, help="Accept today's violations, so that only new ones fail.")
@click.option("--format", "form", type=click.Choice(["text", "json", "github", "sarif"]), help="How to report.")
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
@click.option("--limit", type=click.IntRange(min=0), metavar="N", help="Of each kind (10 in an overview); 0 is all.")
@on_stale_flag
@on_estate
def health(opened: api.Estate, kinds: tuple[str, ...], limit: int | None, as_json: bool) -> int:
    """Report cycles, dead code, hubs, clones and more.

    \b
    graphy health dead_code --limit 0
    """
    result = opened.health(*kinds, limit=(api.DEFAULT_LIMIT if as_json or kinds else 10) if limit is None else limit)
    show(result, as_json, lambda: text.health(result))
    return 0
