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

    from graphy.errors import GraphyError

_REFUSED = 2
_INTERRUPTED = 130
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
    gc.set_threshold(50_000)  # imports make many objects and no garbage
    _prepare_streams()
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


def _prepare_streams() -> None:
    # Python leaves a stream that was closed as None.
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: SIM115
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _discard(stream: TextIO) -> None:
    """Or the interpreter would try again to write what is left, and fail aloud."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _hook(arguments: list[str]) -> NoReturn:
    """An agent runs this at every turn, so it loads neither click nor any declaration."""
    from graphy.features.memory.hook import main

    try:
        main(arguments)
        sys.stdout.flush()
    finally:
        os._exit(0)


def command() -> click.Group:
    from graphy.cli.commands import graphy

    return graphy


def _run(arguments: list[str]) -> int:
    import click

    try:
        graphy = command()
        with graphy.make_context("graphy", _for_click(arguments)) as context:
            return int(graphy.invoke(context) or 0)
    except click.exceptions.Exit as done:
        return done.exit_code
    except BrokenPipeError:
        raise
    except Exception as failure:
        error = _explained(failure)
    _print_error(error, _wants_json(arguments))
    return error.exit_code


def _for_click(arguments: list[str]) -> list[str]:
    if not arguments or arguments[0] == "help":
        return [*arguments[1:2], "--help"]
    # A query may open with a comment, `-- like this`. It is no flag, whose name holds no space.
    return [f" {each}" if re.match(r"--[^=\s]*\s", each) else each for each in arguments]


def _wants_json(arguments: list[str]) -> bool:
    """Read from the words themselves, since the error may be that they could not be parsed."""
    if "--json" in arguments or "--format=json" in arguments:
        return True
    return ("--format", "json") in pairwise(arguments)


def _explained(failure: Exception) -> GraphyError:
    import click

    from graphy.errors import GraphyError, bug

    if isinstance(failure, GraphyError):
        return failure
    if isinstance(failure, click.UsageError):
        path = failure.ctx.command_path if failure.ctx else "graphy"
        return GraphyError("usage", f"{failure.format_message()} See `{path} --help`.")
    if os.environ.get("GRAPHY_DEBUG"):
        raise failure
    if isinstance(failure, OSError) and failure.errno in _OF_THE_MACHINE:
        sys.stdout.flush()  # if that is what failed, `main` says so
        subject = failure.filename or "cannot write"
        return GraphyError("unwritable", f"{subject}: {failure.strerror}")
    return bug(failure, "GRAPHY_DEBUG=1 shows the traceback")


def _print_error(error: GraphyError, as_json: bool) -> None:
    from graphy.escaping import printable
    from graphy.query import layout
    from graphy.query.output import print_json

    if as_json:
        fields = {"code": error.code, "message": error.message, "candidates": error.candidates}
        print_json({"error": fields})
    else:
        sys.stderr.write(printable(layout.error(error)))
