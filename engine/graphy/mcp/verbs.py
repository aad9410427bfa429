"""The verb `mcp`."""

from __future__ import annotations

from typing import Annotated

from graphy.query.flags import Where
from graphy.query.parameters import Option
from graphy.query.verbs import Job, Verb


def _serve(
    where: Where,
    semantic: Annotated[bool, Option("Have explore rank by local embeddings too.")] = False,
    sql_timeout: Annotated[float, Option("For a query (20).", "SECONDS", minimum=0.1)] = 20,
    sql_memory: Annotated[int, Option("For a query (1500).", "MB", minimum=300)] = 1500,
) -> int:
    from graphy.mcp.server import serve
    from graphy.mcp.session import Session
    from graphy.mcp.sql_process import SqlProcess

    sql = SqlProcess(sql_timeout, sql_memory)
    serve(Session(where.repo or where.tenant, where.tenant_id, semantic, sql))


MCP = Verb(
    job=Job.SERVE,
    help="Serve the verbs to a coding agent, over MCP on stdio.",
    examples=("graphy mcp --repo .",),
    run=_serve,
)
