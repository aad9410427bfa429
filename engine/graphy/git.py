"""Runs git, so that nothing which a repo's settings name is run and its `.git` is not written.

A repo that was unpacked from an archive brings its own `.git/config`. That can name a program as
a file monitor, a hook, a filter, or the means to fetch what a partial clone lacks.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress

Folder = str | os.PathLike[str]

_SECONDS = 120
_NO_PROGRAMS = ("-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}")
# An empty list of protocols stops the versions of git that do not know the first variable.
_NO_NETWORK = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
# A git hook sets these, and they would aim every call at the repo whose hook started us.
_NOT_INHERITED = frozenset(
    {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_LITERAL_PATHSPECS"}
)
_EMPTY = "GRAPHY_EMPTY"  # a variable, since `-c` cannot set a filter whose name holds `=`
REFUSED_OWNER = "dubious ownership"


class Failed(Exception):
    """The message is git's own, in one line."""


def explained(error: Failed) -> str:
    if REFUSED_OWNER in str(error):
        return f"git {error}; if you trust that repo, add it to git's `safe.directory`"
    return str(error)


def run(
    folder: Folder, *arguments: str, input: bytes | None = None, seconds: int = _SECONDS
) -> bytes:
    """For commands that read neither the network nor the content of the working tree."""
    return _run(folder, arguments, _NO_NETWORK, input, seconds)


def diff_working_tree(folder: Folder, *arguments: str) -> bytes:
    """`git diff`, which does not look inside submodules: each has settings of its own."""
    index = os.fsdecode(run(folder, "rev-parse", "--git-path", "index")).removesuffix("\n")
    # Without this setting, git would list each file that was only touched.
    command = [*_without_filters(folder), "-c", "diff.autoRefreshIndex=true", "diff"]
    command += ["--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty", *arguments]
    try:
        with tempfile.TemporaryDirectory() as scratch:
            # A diff ends by saving the index, unless that is locked. So it gets a locked copy.
            copy = os.path.join(scratch, "index")
            with suppress(FileNotFoundError):
                shutil.copy2(os.path.join(folder, index), copy)
            os.mkdir(f"{copy}.lock")
            return _run(folder, command, _NO_NETWORK | {"GIT_INDEX_FILE": copy}, None, _SECONDS)
    except OSError as error:
        raise Failed(f"git's index cannot be copied: {error.strerror or error}") from None


def download(folder: Folder, *arguments: str, seconds: int) -> bytes:
    """For a clone that graphy makes of a URL that the user named."""
    unattended = ("-c", "protocol.ext.allow=never", "-c", "credential.interactive=never")
    return _run(folder, [*_without_filters(folder), *unattended, *arguments], {}, None, seconds)


def settings(folder: Folder, pattern: str, *flags: str) -> list[tuple[str, str]]:
    """The name and value of each setting whose name matches."""
    try:
        listed = os.fsdecode(run(folder, "config", "-z", *flags, "--get-regexp", pattern))
    except Failed as error:
        if str(error):
            raise
        return []  # git fails in silence where nothing matches
    entries = (entry.partition("\n") for entry in listed.split("\0") if entry)
    return [(name, value) for name, _, value in entries]


def is_partial_clone(folder: Folder) -> bool:
    return bool(settings(folder, r"^(extensions\.partialclone|remote\..*\.promisor)$"))


def _without_filters(folder: Folder) -> list[str]:
    filters = {name.rpartition(".")[0] for name, _ in settings(folder, r"^filter\..*\.")}
    keys = ("clean", "smudge", "process", "required")
    return [f"--config-env={name}.{key}={_EMPTY}" for name in sorted(filters) for key in keys]


def _run(
    folder: Folder,
    arguments: Sequence[str],
    variables: Mapping[str, str],
    input: bytes | None,
    seconds: int,
) -> bytes:
    inherited = {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED}
    try:
        done = subprocess.run(
            ["git", *_NO_PROGRAMS, "--no-optional-locks", *arguments],
            cwd=folder,
            env={**inherited, **variables, "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C", _EMPTY: ""},
            stdin=subprocess.DEVNULL if input is None else None,
            input=input,
            capture_output=True,
            timeout=seconds,
        )
    except FileNotFoundError:
        raise Failed("git is not installed") from None
    except subprocess.TimeoutExpired:  # its own message would show a URL's password
        raise Failed(f"git did not finish in {seconds} s") from None
    except (OSError, ValueError) as error:
        raise Failed(str(error)) from None
    if done.returncode:
        lines = done.stderr.decode("utf-8", "replace").splitlines()
        causes = [line for line in lines if line and not line.startswith(("warning:", "hint:"))]
        raise Failed(causes[0].removeprefix("fatal: ") if causes else "")
    return done.stdout
