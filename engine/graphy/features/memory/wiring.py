"""Wires graphy into an agent's settings for one repo, and takes that back.

A receipt keeps each file as it was, so that one which has not changed since is restored byte for byte. From any
other, only graphy's own entries are removed.
"""

from __future__ import annotations

import json
import os
import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from graphy.errors import GraphyError
from graphy.features.memory import archive, folders
from graphy.features.memory.ownership import Checkout
from graphy.store.home import replace

HARNESSES = ("claude", "codex", "cursor")
_OURS = re.compile(r"graphy hook (capture|start)\b")
_GUIDE = """\
## graphy
- To learn how code works, call the graphy tool `explore` before reading files. Before changing a symbol, call `blast`.
- After editing, `blast` with `diff` and `tests` says what is broken and which tests to run.
- Earlier conversations are archived, and `history` searches them. Keep what you learn with `note`."""
_CODEX_SERVER = '[mcp_servers.graphy]\ncommand = "graphy"\nargs = ["mcp"]\ntool_timeout_sec = 120'

Edit = Callable[
    [str, bool], str
]  # from a file's text, and whether graphy is to be in it, to its new text


class Change(NamedTuple):
    file: str
    what: str
    old: bytes | None
    new: bytes | None


def hooks(harness: str) -> dict[str, list[dict[str, Any]]]:
    def handler(action: str, seconds: int) -> dict[str, Any]:
        command = f"graphy hook {action}" + f" --harness {harness}" * (action == "start")
        return {"command": command, "timeout": seconds}

    if harness == "cursor":
        return {"sessionStart": [handler("start", 10)]} | {
            e: [handler("capture", 60)] for e in ("preCompact", "stop", "sessionEnd")
        }
    ending = 3 if harness == "codex" else 10
    events = {
        "SessionStart": ("start", 10),
        "PreCompact": ("capture", 60),
        "Stop": ("capture", 60),
        "SessionEnd": ("capture", ending),
    }
    groups: dict[str, list[dict[str, Any]]] = {
        event: [{"hooks": [{"type": "command", **handler(*how)}]}] for event, how in events.items()
    }
    groups["SessionStart"][0] = {"matcher": "startup|clear|compact"} | groups["SessionStart"][0]
    return groups


def _edits(harness: str) -> dict[str, tuple[str, Edit]]:
    server = {"type": "stdio", "command": "graphy", "args": ["mcp"]}
    guide = "a few lines on the tools", partial(_marked, _GUIDE, "<!-- graphy:{} -->")
    hooked = "hooks", partial(_json, partial(_merge_hooks, harness))
    if harness == "claude":
        served = partial(_json, partial(_merge_server, server | {"alwaysLoad": True}))
        return {
            ".claude/settings.json": hooked,
            ".mcp.json": ("the MCP server", served),
            "CLAUDE.md": guide,
        }
    if harness == "codex":
        return {
            ".codex/hooks.json": hooked,
            ".codex/config.toml": ("the MCP server", _codex_server),
            "AGENTS.md": guide,
        }
    served = partial(
        _json, partial(_merge_server, server | {"args": ["mcp", "--repo", "${workspaceFolder}"]})
    )
    return {
        ".cursor/hooks.json": hooked,
        ".cursor/mcp.json": ("the MCP server", served),
        "AGENTS.md": guide,
    }


def plan(root: Path, harnesses: tuple[str, ...], is_installing: bool) -> list[Change]:
    """Nothing is written, so a file that cannot be understood stops all of it."""
    receipt, changes = _receipt(root), {}
    staying = [each for each in HARNESSES if each not in harnesses and _is_wired(root, each)]
    still_read = {_target(root, file) for harness in staying for file in _edits(harness)}
    for harness in harnesses:
        has_receipt = any(_target(root, file) in receipt for file in _edits(harness))
        for file, (what, edit) in _edits(harness).items():
            if not (target := _target(root, file)):
                if not is_installing:
                    continue  # no install wrote there
                raise GraphyError(
                    "refused",
                    f"{file} is a link that leaves the repo; edit it yourself, as the docs show",
                )
            path, kept = root / target, receipt.get(target)
            is_parent_in_the_way = os.path.lexists(path.parent) and not path.parent.is_dir()
            if is_parent_in_the_way or (os.path.lexists(path) and not path.is_file()):
                if not is_installing:
                    continue
                raise GraphyError(
                    "refused", f"{file} is not a plain file; mend it first. Nothing was changed"
                )
            old = path.read_bytes() if path.exists() else None
            if not is_installing and (old is None or target in still_read):
                continue
            if not is_installing and has_receipt and not kept:
                continue  # the install found graphy there already
            new = _edited(file, old, edit, is_installing)
            if not is_installing and kept and _text(old) == kept["new"]:
                new = None if kept["old"] is None else kept["old"].encode("latin-1")
            if new != old:
                changes[target] = Change(file, what, old, new)
    return list(changes.values())


def apply(root: Path, changes: list[Change], is_installing: bool) -> None:
    receipt = _receipt(root)
    for change in changes:
        if is_installing:
            receipt[_target(root, change.file)] = {
                "old": _text(change.old),
                "new": _text(change.new),
            }
        else:
            receipt.pop(_target(root, change.file), None)
    folder = Path(folders.prepare(str(root)) if is_installing else folders.to_write(str(root)))
    if is_installing:
        replace(folder / folders.RECEIPT, json.dumps(receipt).encode())
    for change in changes:
        path = root / _target(root, change.file)
        if change.new is None:
            path.unlink()
            continue
        path.parent.mkdir(exist_ok=True)
        mode = path.stat().st_mode if path.exists() else None
        replace(path, change.new)
        if mode:
            path.chmod(mode)
    if not is_installing:
        _tidy(root, folder, receipt)


def _tidy(root: Path, folder: Path, receipt: dict[str, Any]) -> None:
    if receipt:
        replace(folder / folders.RECEIPT, json.dumps(receipt).encode())
    elif (folder / folders.RECEIPT).exists():
        (folder / folders.RECEIPT).unlink()
        if os.listdir(folder) == [folders.IGNORE]:
            (folder / folders.IGNORE).unlink()
    for each in (folder, root / ".claude", root / ".codex", root / ".cursor"):
        with suppress(OSError):
            each.rmdir()


def _target(root: Path, file: str) -> str:
    """The file that this name stands for, as `CLAUDE.md` may for `AGENTS.md`. Empty if it is not the repo's."""
    real = os.path.realpath(root / file)
    return Path(real).relative_to(root).as_posix() if Checkout(str(root)).has_inside(real) else ""


def _text(data: bytes | None) -> str | None:
    return None if data is None else data.decode("latin-1")


def _receipt(root: Path) -> dict[str, Any]:
    saved = archive.read(os.path.join(folders.to_write(str(root)), folders.RECEIPT))
    with suppress(ValueError, AttributeError, TypeError, LookupError, RecursionError):
        return {
            _target(root, file): kept
            for file, kept in json.loads(saved).items()
            if all(
                kept[side] is None or _text(kept[side].encode("latin-1")) == kept[side]
                for side in ("old", "new")
            )
        }
    return {}


def _is_wired(root: Path, harness: str) -> bool:
    return bool(
        _OURS.search(archive.read(root / next(iter(_edits(harness)))).decode("utf-8", "replace"))
    )


def _edited(file: str, old: bytes | None, edit: Edit, is_installing: bool) -> bytes | None:
    try:
        raw = (old or b"").decode("utf-8", "surrogateescape")
        text = raw.removeprefix("\ufeff").replace("\r\n", "\n")
        if "\0" in text:
            raise ValueError("it is not UTF-8")
        new = edit(text, is_installing)
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise GraphyError(
            "bad-setting",
            f"{file} cannot be understood ({error}); mend it first. Nothing was changed",
        ) from None
    if new == text:
        return old
    new = "\ufeff" * raw.startswith("\ufeff") + (
        new.replace("\n", "\r\n") if "\r\n" in raw else new
    )
    return new.encode("utf-8", "surrogateescape") if new.strip() not in ("", "{}") else None


def _json(merge: Callable[[dict[str, Any], bool], None], text: str, is_installing: bool) -> str:
    data = json.loads(text.strip() or "{}")
    if not isinstance(data, dict):
        raise ValueError("it is not a JSON object")
    merge(data, is_installing)
    indent = re.search(r"\n([ \t]+)\S", text)
    is_same = data == json.loads(text.strip() or "{}")
    return (
        text
        if is_same
        else json.dumps(data, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"
    )


def _merge_hooks(harness: str, data: dict[str, Any], is_installing: bool) -> None:
    def is_ours(handler: dict[str, Any]) -> bool:
        return bool(_OURS.search(str(handler.get("command"))))

    events = data.get("hooks") or {}
    for event, ours in hooks(harness).items():
        groups = events.get(event) or []
        if not isinstance(groups, list):
            raise ValueError(f"its {event} hooks are not a list")
        if is_installing and not any(
            is_ours(each) for group in groups for each in group.get("hooks", [group])
        ):
            events[event] = [*groups, *ours]
        elif not is_installing and groups:
            commands = {each["command"] for group in ours for each in group.get("hooks", [group])}
            left = []
            for group in groups:
                handlers = group.get("hooks", [group])
                others = [each for each in handlers if each.get("command") not in commands]
                left += (
                    [group] if others == handlers else [group | {"hooks": others}] if others else []
                )
            events[event] = left
            events = {name: held for name, held in events.items() if held or name != event}
    if harness == "cursor" and is_installing:
        data.setdefault("version", 1)
    if events or data.get("hooks"):
        data["hooks"] = events
        if not events:
            del data["hooks"]
    if data == {"version": 1}:
        data.clear()


def _merge_server(server: dict[str, Any], data: dict[str, Any], is_installing: bool) -> None:
    """A server of this name that the user has set up otherwise stays as it is."""
    if is_installing:
        data.setdefault("mcpServers", {}).setdefault("graphy", server)
    elif data.get("mcpServers", {}).get("graphy") == server:
        del data["mcpServers"]["graphy"]
        if not data["mcpServers"]:
            del data["mcpServers"]


def _codex_server(text: str, is_installing: bool) -> str:
    if is_installing and "graphy" in tomllib.loads(text).get("mcp_servers", {}):
        return text
    tomllib.loads(new := _marked(_CODEX_SERVER, "# graphy:{}", text, is_installing))
    return new


def _marked(content: str, mark: str, text: str, is_installing: bool) -> str:
    start, end = mark.format("start"), mark.format("end")
    before, is_there, rest = text.partition(f"{start}\n")
    _, is_closed, after = rest.partition(end)
    if is_there and not is_closed:
        raise ValueError(f"it has {start} and no {end}")
    if is_installing:
        gap = "" if is_there or not text else "\n" if text.endswith("\n") else "\n\n"
        return f"{before}{gap}{start}\n{content}\n{end}{after or chr(10)}"
    return (before.removesuffix("\n") if before.endswith("\n\n") else before) + after.removeprefix(
        "\n"
    )
