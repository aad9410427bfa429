"""The verbs `lightning`, `note`, `shell` and `hook`."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from graphy.errors import GraphyError
from graphy.features.memory import text
from graphy.features.memory.note_request import Action, Request
from graphy.query.estate import OpenEstate, StrPath
from graphy.query.flags import DEFAULT_LIMIT, Limit, Repo, Where
from graphy.query.output import print_json, print_lines
from graphy.query.parameters import Argument, Option, OptionsOf, as_sequence
from graphy.query.verbs import Job, Tool, Verb, fails_if_empty
from graphy.store import finding

if TYPE_CHECKING:
    from graphy.features.memory.results import HitLine, NoteResult, ShellResult
    from graphy.query.results import Result

_HARNESSES = ("claude", "codex", "cursor")
_ACTIONS_ON_FILES = (Action.EXPORT, Action.IMPORT)
_ACTIONS_ON_NOTES = tuple(action.value for action in Action if action not in _ACTIONS_ON_FILES)
_ACTIONS_THAT_TAKE_AN_ID = (Action.EDIT, Action.GET, Action.HISTORY, Action.DELETE)


def root_around(path: StrPath) -> Path:
    """The root of the estate at or above `path`, or else of the repo there."""
    try:
        return finding.find(path).root
    except GraphyError as error:
        if error.code != "no-estate":
            raise
    from graphy.features.memory.folders import root_of

    return Path(root_of(os.fspath(path)))


def lightning(
    estate: OpenEstate,
    pattern: Annotated[str, Argument()],
    *,
    fixed: Annotated[
        bool, Option("The pattern is text, not a regular expression.", flags=("--fixed", "-F"))
    ] = False,
    ignore_case: Annotated[
        bool, Option("Match in any case.", flags=("--ignore-case", "-i"))
    ] = False,
    within: Annotated[
        str, Option("Where to look.", flags=("--in",), choices=("all", "code", "archive"))
    ] = "all",
    limit: Limit = DEFAULT_LIMIT,
) -> Result[HitLine]:
    """The lines of the code and of the archive that match, each with what holds it."""
    from graphy.features.memory.lightning import lightning

    return lightning(estate.view(), pattern, fixed, ignore_case, within, limit)


LIGHTNING = Verb(
    job=Job.FIND,
    help="Search the code and the archive, and show what holds each hit.",
    examples=("graphy lightning 'retry|backoff'",),
    run=lightning,
    text=text.lightning,
    exit_code=fails_if_empty,
    methods=(lightning,),
)


def note(
    action: str = "list",
    text: str = "",
    *,
    id: str = "",
    symbol: Annotated[str, Option("Pin the note to this, or list the notes on it.", "SYMBOL")] = "",
    tags: Annotated[
        Sequence[str],
        Option("A language or package, for a pattern; repeatable.", "TAG", flags=("--tag",)),
    ] = (),
    field: Annotated[
        str, Option("Of a brief: overview, architecture, key-files, stack, layout.", "NAME")
    ] = "",
    everywhere: Annotated[bool, Option("List the notes of every repo.", flags=("--all",))] = False,
    limit: Limit = DEFAULT_LIMIT,
    path: StrPath = ".",
) -> NoteResult:
    """One action on the user's notes, for the repo at or above `path`."""
    from graphy.features.memory.note import note

    root = root_around(path)
    estate = OpenEstate(root) if finding.nearest(root) else None
    request = Request(
        action=action,
        text=text,
        id=id,
        symbol=estate.symbol(symbol) if estate else symbol,
        tags=as_sequence(tags),
        field=field,
        everywhere=everywhere,
        limit=limit,
    )
    return note(root, estate.view if estate else None, request)


def _note_command(
    where: Where,
    as_json: bool,
    action: Annotated[str, Argument()] = "list",
    *words: Annotated[str, Argument("[ID] [TEXT]")],
    **options: Annotated[Any, OptionsOf(note)],
) -> int:
    where.check_tenant_id()
    id = ""
    if words and action in _ACTIONS_THAT_TAKE_AN_ID:
        id, words = words[0], words[1:]
    content = " ".join(words)
    if content == "-" and action not in _ACTIONS_ON_FILES:
        from graphy_producers.syntax.text import decode

        content = decode(sys.stdin.buffer.read())
    result = note(action, content, id=id, path=where.path, **options)
    if as_json:
        print_json(result.to_dict())
    elif result.export:
        sys.stdout.write(result.export)
    else:
        print_lines(text.note(result))
    return fails_if_empty(result) if action == "search" else 0


def _note_tool(
    estate: OpenEstate,
    action: Annotated[str, Argument(choices=_ACTIONS_ON_NOTES)] = "list",  # no call may name a file
    text: Annotated[str, Argument()] = "",
    id: Annotated[str, Argument()] = "",
    **options: Annotated[Any, OptionsOf(note)],
) -> NoteResult:
    return note(action, text, id=id, path=estate.root, **options)


NOTE = Verb(
    job=Job.REMEMBER,
    help="Keep what was learned: a brief, notes and patterns.",
    examples=(
        'graphy note add "Retries must be idempotent" --symbol Client.send',
        f"Actions: {' '.join(Action)}",
    ),
    run=_note_command,
    tool=Tool(
        "Keep and recall what was learned. add: `text`, pinned to `symbol`. "
        "pattern: `text` with `tags`, for all repos. search: `text`. brief: the repo's summary; "
        "with `field` (overview, architecture, key_files) and `text`, sets it.",
        run=_note_tool,
        text=text.note,
        omits=("everywhere", "limit"),
        is_read_only=False,
    ),
)


def _shell(
    action: Annotated[str, Argument(choices=("install", "uninstall"))],
    repo: Repo = None,
    harness: Annotated[str | None, Option("The agent (claude).", choices=_HARNESSES)] = None,
    dry_run: Annotated[bool, Option("Say what would be written.")] = False,
) -> ShellResult:
    from graphy.features.memory.folders import root_of
    from graphy.features.memory.shell import shell

    return shell(Path(repo or root_of(".")).resolve(), action == "install", harness, dry_run)


SHELL = Verb(
    job=Job.SERVE,
    help="Wire graphy into an agent, or take it out.",
    examples=("graphy shell install --harness codex",),
    run=_shell,
    text=text.shell,
)


def _hook(
    action: Annotated[str, Argument(choices=("capture", "start"))],
    harness: Annotated[
        str | None, Option("Whose size cap `start` keeps to.", choices=_HARNESSES)
    ] = None,
) -> int:
    raise AssertionError("the entry point runs hooks itself; this declares only their help")


HOOK = Verb(
    job=Job.SERVE,
    help="Archive or recall a conversation. An agent runs this.",
    examples=("graphy hook capture",),
    run=_hook,
)
