"""The entry point: streams, errors and exit codes."""

from __future__ import annotations

import gc
import io
import os
import re
import sys
from itertools import pairwise
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    import click

_INTERRUPTED = 130


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if sys.argv[1:2] == ["hook"] and not {"-h", "--help"} & {*sys.argv}:
        _hook(sys.argv[2:])
    try:
        code = _run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        code = _INTERRUPTED
    except BrokenPipeError:  # the reader has all that it wanted
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = 0
    gc.freeze()  # or the interpreter would first search all that we made for garbage
    sys.exit(code)


def _hook(arguments: list[str]) -> NoReturn:
    from graphy.memory.hook import main

    try:
        main(arguments)
        sys.stdout.flush()
    finally:
        os._exit(0)


def command() -> click.Group:
    from graphy.cli import agents, commands, guards, memory, pictures, reading, walks  # noqa: F401  (each adds its verbs)
    from graphy.cli.flags import graphy

    return graphy


def _run(arguments: list[str]) -> int:
    import click

    from graphy.cli.output import print_error
    from graphy.errors import GraphyError, bug

    wants_json = bool({"--json", "--format=json"} & {*arguments}) or ("--format", "json") in pairwise(arguments)
    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:2], "--help"]
    # A query may open with a comment, which no flag can be mistaken for: a flag's name holds no white space.
    arguments = [f" {each}" if re.match(r"--[^=\s]*\s", each) else each for each in arguments]
    try:
        with (graphy := command()).make_context("graphy", arguments or ["--help"]) as context:
            return int(graphy.invoke(context) or 0)
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.UsageError as usage:
        path = usage.ctx.command_path if usage.ctx else "graphy"
        error = GraphyError("usage", f"{usage.format_message()} See `{path} --help`.")
    except GraphyError as refusal:
        error = refusal
    except BrokenPipeError:
        raise
    except Exception as unexpected:
        if os.environ.get("GRAPHY_DEBUG"):
            raise
        error = bug(unexpected, "GRAPHY_DEBUG=1 shows the traceback")
    print_error(error, wants_json)
    return error.exit_code
