"""Narrows the files that a search must read.

ripgrep only rules files out, so results are the same without it.
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence

_LEAST_FILES = 50  # fewer are read sooner than a process starts
_MOST_CHARACTERS = 25_000 if sys.platform == "win32" else 100_000  # of a command line
_FLAGS = ("--no-config", "--files-with-matches", "--null", "--text", "-i")
_SECONDS = 120


def narrowed(folder: str | os.PathLike[str], files: Sequence[str], literal: str) -> Sequence[str]:
    """At least those of the files, given from this folder, that hold the literal in any case."""
    # Only its longest run of ASCII, since the bytes of other characters depend on the encoding.
    literal = max(re.findall(r"[ -~]+", literal), key=len, default="")
    if len(files) < _LEAST_FILES or not literal or not (program := shutil.which("rg")):
        return files
    escaped = "".join(c if c.isalnum() else f"\\x{ord(c):02x}" for c in literal)
    # A NUL matches too, since a file in UTF-16 may have no mark by which ripgrep would know it.
    command = [program, *_FLAGS, "-e", escaped, "-e", r"\x00", "--"]
    characters_per_file = 3 + sum(map(len, files)) // len(files)
    size = max(1, _MOST_CHARACTERS // characters_per_file)
    found = set()
    for start in range(0, len(files), size):
        try:
            done = subprocess.run(
                [*command, *files[start : start + size]],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired):
            return files
        if done.returncode > 1:
            return files
        found.update(os.fsdecode(done.stdout).split("\0"))
    return [file for file in files if file in found]


def required_literal(pattern: str) -> str:
    r"""Some text that every match of this regular expression holds; empty if none is evident.

    For `def \w+_totals?`, the candidates are `def ` and `_total`, and the longer is taken.
    """
    if re.search(r"[|(]|\\[0-9xuUN]", pattern):  # groups, choices and characters by number
        return ""

    def simplified(match: re.Match[str]) -> str:
        """A count may be 0, so it is like `?`. An escape or a class is a break in the text."""
        return "?" if match[0].startswith("{") else "\n"

    plain = re.sub(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{[^}]*\}", simplified, pattern)
    without_optional = re.sub(r"[^\n][?*]+|[?*]", "\n", plain)
    return max(re.split(r"[\n.^$+]", without_optional), key=len)
