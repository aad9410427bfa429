"""Reads the patches that git prints: which lines of which files changed, but not their text."""

from __future__ import annotations

import codecs
import os
import re
from typing import NamedTuple

# No program that the repo's settings name is run, and none of those settings alters the format.
FLAGS = (
    *("-p", "-U0", "-M", "-l2000", "--relative", "--text", "--diff-filter=d"),
    *("--no-ext-diff", "--no-textconv", "--no-color"),
    *("--inter-hunk-context=0", "--src-prefix=a/", "--dst-prefix=b/"),
)
_HEADERS = (
    rb"(?P<commit>[0-9a-f]{40,64})(?=\n)",
    rb"(?P<next_file>diff --git )",
    rb"rename from (?P<renamed_from>[^\n]+)",
    rb"rename to (?P<renamed_to>[^\n]+)",
    rb"--- (?P<old_path>[^\n]+)\n\+\+\+ (?P<new_path>[^\n]+)(?=\n@@)",
    rb"@@ -(?P<old_start>\d+)(?:,(?P<old_count>\d+))? \+(?P<start>\d+)(?:,(?P<count>\d+))? @@[^\n]*"
    rb"(?:(?=(?P<indented>\n-[ \t]+\S)))?",
)
_HEADER = re.compile(rb"\n(?:%s)" % b"|".join(_HEADERS))


class Hunk(NamedTuple):
    """`@@ -3,2 +3,5 @@`: 2 lines from line 3 became 5.

    A side with no lines has as its start the line before the gap.
    """

    old_start: int
    old_count: int
    new_start: int
    new_count: int
    opens_indented: bool  # the first line that it removes is indented, and so lay inside a block


class FileChange(NamedTuple):
    old_path: str  # empty for a new file
    new_path: str
    hunks: list[Hunk]


def parsed(patch: bytes) -> dict[str, list[FileChange]]:
    """By commit. The changes of a patch that names none are under the empty string."""
    changes: list[FileChange] = []
    found = {"": changes}
    renamed_from = ""
    is_renamed = False
    for header in _HEADER.finditer(b"\n" + patch):
        if header["start"]:
            if changes:
                changes[-1].hunks.append(_hunk(header))
        elif header["commit"]:
            changes = found.setdefault(header["commit"].decode(), [])
        elif header["next_file"]:
            is_renamed = False
        elif header["renamed_from"]:
            renamed_from = _path(header["renamed_from"])
        elif header["renamed_to"]:
            changes.append(FileChange(renamed_from, _path(header["renamed_to"]), hunks=[]))
            is_renamed = True
        elif not is_renamed and (new := _path(header["new_path"])).startswith("b/"):
            # Without that prefix, these would be two changed lines that only look like a header.
            is_added = header["old_path"] == b"/dev/null"
            old = "" if is_added else _path(header["old_path"]).removeprefix("a/")
            changes.append(FileChange(old, new.removeprefix("b/"), hunks=[]))
    return found


def _hunk(header: re.Match[bytes]) -> Hunk:
    return Hunk(
        old_start=int(header["old_start"]),
        old_count=int(header["old_count"] or 1),
        new_start=int(header["start"]),
        new_count=int(header["count"] or 1),
        opens_indented=bool(header["indented"]),
    )


def _path(text: bytes) -> str:
    """Git ends a name that has spaces with a tab, and quotes one that has odd characters."""
    text = text.removesuffix(b"\t")
    if text.startswith(b'"'):
        text, _ = codecs.escape_decode(text[1:-1])
    return os.fsdecode(text)
