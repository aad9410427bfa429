"""Serves the tools over standard input and output."""

from __future__ import annotations

import os
import time
import traceback
from asyncio import CancelledError
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NoReturn

import anyio
from anyio import from_thread, to_thread
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from graphy import __version__
from graphy.errors import GraphyError, bug
from graphy.mcp.instructions import instructions
from graphy.mcp.session import Checkout, Session
from graphy.mcp.tools import TOOLS, OfferedTool, refusal

_SECONDS_BETWEEN_REPORTS = 0.25


def serve(session: Session) -> NoReturn:
    """Ends the process when standard input closes."""
    server = Server(
        "graphy",
        version=__version__,
        instructions=instructions(),
        on_list_tools=_list_tools,
        on_call_tool=partial(_call_tool, session),
    )

    async def run() -> None:
        async with stdio_server() as (requests, replies):
            await server.run(requests, replies, server.create_initialization_options())

    with suppress(KeyboardInterrupt):
        anyio.run(run)
    # A build that is under way need not finish: it lands whole or not at all, and our children end.
    os._exit(0)


async def _list_tools(context: ServerRequestContext[Any], params: object) -> types.ListToolsResult:
    return types.ListToolsResult(tools=[_described(tool) for tool in TOOLS.values()])


def _described(tool: OfferedTool) -> types.Tool:
    hints = types.ToolAnnotations(
        read_only_hint=tool.declared.is_read_only, open_world_hint=tool.declared.uses_network
    )
    return types.Tool(
        name=tool.name,
        description=tool.declared.description,
        input_schema=tool.arguments.schema,
        annotations=hints,
    )


async def _call_tool(
    session: Session, context: ServerRequestContext[Any], params: types.CallToolRequestParams
) -> types.CallToolResult:
    if params.name not in TOOLS:
        message = f"there is no tool {params.name}; there are {', '.join(TOOLS)}"
        raise MCPError(types.INVALID_PARAMS, message)
    checkout_of = partial(session.checkout, progress=_reporter(context))
    answer = partial(_answer, TOOLS[params.name], params.arguments or {}, checkout_of)
    return await to_thread.run_sync(answer, abandon_on_cancel=True)


def _answer(
    tool: OfferedTool, given: dict[str, Any], checkout_of: Callable[[str], Checkout]
) -> types.CallToolResult:
    try:
        return _reply(tool.answer(given, checkout_of), is_error=False)
    except GraphyError as error:
        return _reply(refusal(error), is_error=True)
    except Exception as error:
        traceback.print_exc()
        return _reply(refusal(bug(error, "the server's log has the traceback")), is_error=True)


def _reply(text: str, *, is_error: bool) -> types.CallToolResult:
    content = types.TextContent(type="text", text=text)
    return types.CallToolResult(content=[content], is_error=is_error)


def _reporter(context: ServerRequestContext[Any]) -> Callable[[str, int, int], None]:
    # The protocol wants a number that only grows, and a build's counts begin again at each stage.
    reports = 0
    reported_at = 0.0

    def report(stage: str, done: int, total: int) -> None:
        nonlocal reports, reported_at
        if time.monotonic() - reported_at <= _SECONDS_BETWEEN_REPORTS:
            return
        reports += 1
        reported_at = time.monotonic()
        message = f"building the graph: {stage} {done:,} of {total:,} files"
        # The build goes on for the next call, whoever listens.
        with suppress(Exception, CancelledError):
            from_thread.run(context.session.report_progress, reports, None, message)

    return report
