"""Runs git."""

from __future__ import annotations

import os
import subprocess


class Failed(Exception):
    """The message is the first line of git's."""


def run(folder: str | os.PathLike[str], *arguments: str, input: bytes | None = None, seconds: int = 120) -> bytes:
    # A repo's own settings could name a program for git to run as its file monitor.
    command = ["git", "-c", "core.fsmonitor=false", "--no-optional-locks", *arguments]
    inherited = {k: value for k, value in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")}
    stdin = subprocess.DEVNULL if input is None else None
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=inherited | {"GIT_TERMINAL_PROMPT": "0"},
            stdin=stdin,
            input=input,
            capture_output=True,
            timeout=seconds,
        )
    except FileNotFoundError:
        raise Failed("git is not installed") from None
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        raise Failed(str(error)) from None
    if done.returncode:
        raise Failed(done.stderr.decode("utf-8", "replace").strip().partition("\n")[0].removeprefix("fatal: "))
    return done.stdout
