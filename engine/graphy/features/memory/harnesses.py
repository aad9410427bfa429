"""What graphy puts in the settings of each agent, and how each file's text is edited for that.

An edit is given a file's text and whether graphy is to be in it, and returns the new text. It
raises `ValueError` or the like if it cannot understand the file.
"""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

HARNESSES = ("claude", "codex", "cursor")
OUR_COMMAND = re.compile(r"graphy hook (capture|start)\b")
_GUIDE = (
    "## graphy\n"
    "- To learn how code works, call the graphy tool `explore` before reading files. "
    "Before changing a symbol, call `blast`.\n"
    "- After editing, `blast` with `diff` and `tests` says what is broken and which tests to run.\n"
    "- Earlier conversations are archived, and `history` searches them. "
    "Keep what you learn with `note`."
)
_SERVER = {"type": "stdio", "command": "graphy", "args": ["mcp"]}
_CODEX_SERVER = '[mcp_servers.graphy]\ncommand = "graphy"\nargs = ["mcp"]\ntool_timeout_sec = 120'

Edit = Callable[[str, bool], str]
_Json = dict[str, Any]


class SettingsFile(NamedTuple):
    name: str  # from the repo's root
    what: str  # graphy's part of it
    edit: Edit


class Files(NamedTuple):
    hooks: SettingsFile
    server: SettingsFile
    guide: SettingsFile


def files_of(harness: str) -> Files:
    if harness == "claude":
        hooks, server, guide = ".claude/settings.json", ".mcp.json", "CLAUDE.md"
        edit_server = _json_edit(partial(_merge_server, _SERVER | {"alwaysLoad": True}))
    elif harness == "codex":
        hooks, server, guide = ".codex/hooks.json", ".codex/config.toml", "AGENTS.md"
        edit_server = _edit_codex_server
    else:
        hooks, server, guide = ".cursor/hooks.json", ".cursor/mcp.json", "AGENTS.md"
        in_workspace = _SERVER | {"args": ["mcp", "--repo", "${workspaceFolder}"]}
        edit_server = _json_edit(partial(_merge_server, in_workspace))
    return Files(
        hooks=SettingsFile(hooks, "hooks", _json_edit(partial(_merge_hooks, harness))),
        server=SettingsFile(server, "the MCP server", edit_server),
        guide=SettingsFile(guide, "a few lines on the tools", _edit_guide),
    )


def _our_hooks(harness: str) -> dict[str, _Json]:
    """Our entry for each event. Cursor's is a handler; the others' is a group of handlers."""
    start = {"command": f"graphy hook start --harness {harness}", "timeout": 10}
    capture = {"command": "graphy hook capture", "timeout": 60}
    if harness == "cursor":
        return {"sessionStart": start} | dict.fromkeys(
            ("preCompact", "stop", "sessionEnd"), capture
        )

    def group(handler: _Json) -> _Json:
        return {"hooks": [{"type": "command", **handler}]}

    return {
        "SessionStart": {"matcher": "startup|clear|compact", **group(start)},
        "PreCompact": group(capture),
        "Stop": group(capture),
        "SessionEnd": group(capture | {"timeout": 3 if harness == "codex" else 10}),
    }


def _json_edit(merge: Callable[[_Json, bool], None]) -> Edit:
    """It keeps the file's indent, and the very text if no value changes."""

    def edit(text: str, is_installing: bool) -> str:
        source = text.strip() or "{}"
        data = json.loads(source)
        if not isinstance(data, dict):
            raise ValueError("it is not a JSON object")
        merge(data, is_installing)
        if data == json.loads(source):
            return text
        indent = re.search(r"\n([ \t]+)\S", text)
        return json.dumps(data, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"

    return edit


def _merge_hooks(harness: str, data: _Json, is_installing: bool) -> None:
    events = data.get("hooks") or {}
    had_events = bool(events)
    for event, ours in _our_hooks(harness).items():
        entries = events.get(event) or []
        if not isinstance(entries, list):
            raise ValueError(f"its {event} hooks are not a list")
        if is_installing and not _runs_graphy(entries):
            events[event] = [*entries, ours]
        elif not is_installing and entries:
            events[event] = _without(ours, entries)
            if not events[event]:
                del events[event]
    if harness == "cursor" and is_installing:
        data.setdefault("version", 1)
    if events:
        data["hooks"] = events
    elif had_events:
        del data["hooks"]
    if data == {"version": 1}:
        data.clear()


def _handlers(entry: _Json) -> list[_Json]:
    handlers: list[_Json] = entry.get("hooks", [entry])
    return handlers


def _runs_graphy(entries: list[_Json]) -> bool:
    commands = (str(handler.get("command")) for entry in entries for handler in _handlers(entry))
    return any(map(OUR_COMMAND.search, commands))


def _without(ours: _Json, entries: list[_Json]) -> list[_Json]:
    """A group that also holds the user's handlers keeps those."""
    commands = {handler["command"] for handler in _handlers(ours)}
    left = []
    for entry in entries:
        others = [handler for handler in _handlers(entry) if handler.get("command") not in commands]
        if others == _handlers(entry):
            left.append(entry)
        elif others:
            left.append(entry | {"hooks": others})
    return left


def _merge_server(server: _Json, data: _Json, is_installing: bool) -> None:
    """A server of this name that the user has set up otherwise stays as it is."""
    if is_installing:
        data.setdefault("mcpServers", {}).setdefault("graphy", server)
    elif data.get("mcpServers", {}).get("graphy") == server:
        del data["mcpServers"]["graphy"]
        if not data["mcpServers"]:
            del data["mcpServers"]


def _edit_codex_server(text: str, is_installing: bool) -> str:
    if is_installing and "graphy" in tomllib.loads(text).get("mcp_servers", {}):
        return text
    new = _edit_marked(text, _CODEX_SERVER, "# graphy:{}", is_installing)
    tomllib.loads(new)  # raises if our table does not go with the rest
    return new


def _edit_guide(text: str, is_installing: bool) -> str:
    return _edit_marked(text, _GUIDE, "<!-- graphy:{} -->", is_installing)


def _edit_marked(text: str, content: str, mark: str, is_installing: bool) -> str:
    """Our content lies between two marks. If it is new, it goes at the end, after a blank line."""
    start, end = mark.format("start"), mark.format("end")
    before, is_there, rest = text.partition(f"{start}\n")
    _, is_closed, after = rest.partition(end)
    if is_there and not is_closed:
        raise ValueError(f"it has {start} and no {end}")
    if not is_installing:
        if before.endswith("\n\n"):
            before = before.removesuffix("\n")
        return before + after.removeprefix("\n")
    if text and not is_there:
        before = text.removesuffix("\n") + "\n\n"
    return f"{before}{start}\n{content}\n{end}" + (after or "\n")
