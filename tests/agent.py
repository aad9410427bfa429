"""An agent's side of MCP: the SDK's client, on the installed command, behind blocking calls."""

import os
from contextlib import contextmanager
from functools import partial

import psutil
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from support import GRAPHY, TIMEOUT


class Agent:
    def __init__(self, portal, client, process):
        self._portal, self.client, self.process = portal, client, process

    def tools(self):
        return self._portal.call(self.client.list_tools).tools

    def call(self, tool, on_progress=None, **arguments):
        return self._portal.call(
            partial(self.client.call_tool, tool, arguments, TIMEOUT, on_progress)
        )

    def ask(self, tool, **arguments):
        """The text of an answer."""
        result = self.call(tool, **arguments)
        (content,) = result.content
        assert not result.is_error and result.structured_content is None, content.text
        return content.text

    def refused(self, tool, **arguments):
        """The text of a tool error."""
        result = self.call(tool, **arguments)
        assert result.is_error, result.content
        return result.content[0].text


@contextmanager
def connected(cwd, *flags):
    server = StdioServerParameters(
        command=GRAPHY, args=["mcp", *map(str, flags)], cwd=cwd, env=dict(os.environ)
    )
    before = set(psutil.Process().children())
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server)) as client,
    ):
        (process,) = set(psutil.Process().children()) - before
        yield Agent(portal, client, process)
