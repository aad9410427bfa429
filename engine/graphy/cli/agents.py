"""The verbs that serve coding agents, and their flags."""

from __future__ import annotations

from pathlib import Path

import click

from graphy.cli.flags import graphy, json_flag, show, where
from graphy.features.memory import text as memory_text


@graphy.command()
@click.option("--semantic", is_flag=True, help="Have explore rank by local embeddings too.")
@click.option(
    "--sql-timeout",
    type=click.FloatRange(min=0.1),
    default=20,
    metavar="SECONDS",
    help="For a query (20).",
)
@click.option(
    "--sql-memory",
    type=click.IntRange(min=300),
    default=1500,
    metavar="MB",
    help="For a query (1500).",
)
@where
def mcp(
    semantic: bool,
    sql_timeout: float,
    sql_memory: int,
    repo: str | None,
    tenant: str | None,
    tenant_id: str | None,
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
@click.argument("action", type=click.Choice(["install", "uninstall"]))
@click.option(
    "--repo", metavar="PATH", help="The repo, if not the one around the working directory."
)
@click.option(
    "--harness", type=click.Choice(["claude", "codex", "cursor"]), help="The agent (claude)."
)
@click.option("--dry-run", is_flag=True, help="Say what would be written.")
@json_flag
def shell(action: str, repo: str | None, harness: str | None, dry_run: bool, as_json: bool) -> int:
    """Wire graphy into an agent, or take it out.

    \b
    graphy shell install --harness codex
    """
    from graphy.features.memory.folders import root_of
    from graphy.features.memory.shell import shell

    result = shell(Path(repo or root_of(".")).resolve(), action == "install", harness, dry_run)
    show(result, as_json, lambda: memory_text.shell(result))
    return 0


@graphy.command()
@click.argument("action", type=click.Choice(["capture", "start"]))
@click.option(
    "--harness",
    type=click.Choice(["claude", "codex", "cursor"]),
    help="Whose size cap `start` keeps to.",
)
def hook(action: str, harness: str | None) -> int:
    """Archive or recall a conversation. An agent runs this.

    \b
    graphy hook capture
    """
    raise AssertionError(
        "the entry point runs hooks itself, without the time that these flags take to load"
    )
