"""The entry point: streams, errors and exit codes."""

from __future__ import annotations

import errno
import gc
import io
import os
import re
import sys
from itertools import pairwise
from typing import TYPE_CHECKING, NoReturn, TextIO

if TYPE_CHECKING:
    import click

_REFUSED, _INTERRUPTED = 2, 130
# Faults of the machine, which no change to graphy would mend.
_OF_THE_MACHINE = frozenset(
    {
        errno.ENOSPC,
        errno.EDQUOT,
        errno.EFBIG,
        errno.EIO,
        errno.EROFS,
        errno.EACCES,
        errno.EMFILE,
        errno.ENOMEM,
    }
)


def main() -> NoReturn:
    # Python leaves a stream that was closed as None.
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: SIM115
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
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
        _discard(sys.stdout)
        code = 0
    except OSError as error:
        _discard(sys.stdout)
        try:
            print(f"graphy: cannot write the output: {error.strerror}", file=sys.stderr, flush=True)
        except OSError:
            _discard(sys.stderr)
        code = _REFUSED
    gc.freeze()  # or the interpreter would first search all that we made for garbage
    sys.exit(code)


def _discard(stream: TextIO) -> None:
    """Or the interpreter would try again to write what is left, and fail aloud."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _hook(arguments: list[str]) -> NoReturn:
    from graphy.features.memory.hook import main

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

    wants_json = bool({"--json", "--format=json"} & {*arguments}) or (
        "--format",
        "json",
    ) in pairwise(arguments)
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
        if isinstance(unexpected, OSError) and unexpected.errno in _OF_THE_MACHINE:
            sys.stdout.flush()  # if that is what failed, `main` says so
            error = GraphyError(
                "unwritable", f"{unexpected.filename or 'cannot write'}: {unexpected.strerror}"
            )
        else:
            error = bug(unexpected, "GRAPHY_DEBUG=1 shows the traceback")
    print_error(error, wants_json)
    return error.exit_code
