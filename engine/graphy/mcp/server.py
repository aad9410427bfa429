"""Serves the tools over standard input and output."""

from __future__ import annotations

import os
import time
import traceback
from asyncio import CancelledError
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

import anyio
from anyio import from_thread, to_thread
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from graphy import __version__
from graphy.errors import GraphyError, bug
from graphy.mcp import tools
from graphy.mcp.session import Session

_SECONDS_BETWEEN_REPORTS = 0.25


def serve(session: Session) -> NoReturn:
    """Ends the process when standard input closes."""

    async def list_tools(
        context: ServerRequestContext[Any], params: object
    ) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=name,
                    description=tool.description,
                    input_schema=tool.schema,
                    annotations=types.ToolAnnotations(
                        read_only_hint=tool.is_read_only, open_world_hint=False
                    ),
                )
                for name, tool in tools.TOOLS.items()
            ]
        )

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if params.name not in tools.TOOLS:
            known = ", ".join(tools.TOOLS)
            raise MCPError(
                types.INVALID_PARAMS, f"there is no tool {params.name}; there are {known}"
            )
        text, is_error = await to_thread.run_sync(
            _answer,
            session,
            params.name,
            params.arguments or {},
            _reporter(context),
            abandon_on_cancel=True,
        )
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=text)], is_error=is_error
        )

    server = Server(
        "graphy",
        version=__version__,
        instructions=tools.INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )

    async def run() -> None:
        async with stdio_server() as (requests, replies):
            await server.run(requests, replies, server.create_initialization_options())

    with suppress(KeyboardInterrupt):
        anyio.run(run)
    os._exit(
        0
    )  # a build that is under way need not finish: it lands whole or not at all, and children follow us out


def _answer(
    session: Session, name: str, given: dict[str, Any], progress: Callable[[str, int, int], None]
) -> tuple[str, bool]:
    try:
        arguments = tools.checked(name, given)
        checkout = session.checkout(arguments.pop("repo", ""), progress)
        return tools.answer(name, checkout, arguments), False
    except GraphyError as error:
        return tools.refusal(error), True
    except Exception as error:
        traceback.print_exc()
        return tools.refusal(bug(error, "the server's log has the traceback")), True


def _reporter(context: ServerRequestContext[Any]) -> Callable[[str, int, int], None]:
    reports, last = 0, 0.0

    def report(stage: str, done: int, total: int) -> None:
        nonlocal reports, last
        if time.monotonic() - last > _SECONDS_BETWEEN_REPORTS:
            # The protocol wants a number that only grows, and the counts begin again at each stage.
            reports, last = reports + 1, time.monotonic()
            message = f"building the graph: {stage} {done:,} of {total:,} files"
            with suppress(
                Exception, CancelledError
            ):  # the build goes on for the next call, whoever listens
                from_thread.run(context.session.report_progress, reports, None, message)

    return report
