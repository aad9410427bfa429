"""The repo's commits, each with the lines that it changed. A commit never changes, so each is read from git once."""

from __future__ import annotations

import codecs
import os
import re
import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from graphy import git
from graphy.build.languages import source_patterns
from graphy.store import stamps

Hunk = tuple[
    int, int, int, int, bool
]  # old start and count, new start and count, and whether it opens inside a block
FileChange = tuple[
    str, str, list[Hunk]
]  # the old path, empty for a new file; the new path; its hunks
Diffs = dict[str, list[FileChange]]  # by "commit parent"

# No program that the repo's settings name is run, and none of them alters the format.
_PATCH = (
    "-p", "-U0", "-M", "-l2000", "--relative", "--text", "--no-ext-diff", "--no-textconv", "--no-color",
    "--diff-filter=d", "--inter-hunk-context=0", "--src-prefix=a/", "--dst-prefix=b/",
)  # fmt: skip
_PATHS = ("--", *source_patterns())
_LINE = re.compile(
    rb"\n(?:([0-9a-f]{40,64})(?=\n)|(diff --git )|rename (from|to) ([^\n]+)|--- ([^\n]+)\n\+\+\+ ([^\n]+)(?=\n@@)"
    rb"|@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@[^\n]*(?:(?=(\n-[ \t]+\S)))?)"
)
_BATCH = 200


class Commit(NamedTuple):
    sha: str
    parents: tuple[str, ...]
    time: str
    author: str
    message: str


def head(root: Path) -> str:
    """Differs whenever the log does. Empty where there is no git, no repo or no commit."""
    try:
        asked = ("--verify", "--quiet", "HEAD", "--git-path", "shallow", "--git-path", "objects")
        shallow, objects, commit = os.fsdecode(git.run(root, "rev-parse", *asked)).splitlines()
    except git.Failed as error:
        if not str(error) or str(error).startswith(
            ("git is not installed", "not a git repository")
        ):
            return ""
        raise
    marks = [commit]
    if cut := stamps.file_digest(os.path.join(root, shallow)):
        marks.append(f"shallow={cut}")
    # A partial clone gains such a pack whenever the user's own git fetches what it lacked.
    if packs := list(Path(root, objects, "pack").glob("*.promisor")):
        marks.append(f"packs={len(packs)}")
    return " ".join(marks)


def cut_off(root: Path, wanted: list[Commit]) -> set[str]:
    """The oldest commits of a shallow clone. Git shows them without parents, as if they had added every line."""
    orphans = [commit.sha for commit in wanted if not commit.parents]
    headers = {
        sha: git.run(root, "cat-file", "commit", sha).partition(b"\n\n")[0] for sha in orphans
    }
    return {sha for sha, header in headers.items() if b"\nparent " in header}


def commits(root: Path, depth: int) -> list[Commit]:
    """The newest so many, each before its parents."""
    flags = (
        "-z",
        "--date-order",
        "--no-show-signature",
        "--encoding=UTF-8",
        "--format=%H%n%P%n%at%n%an%n%B",
    )
    found = []
    for record in filter(
        None, git.run(root, "log", *flags, f"--max-count={depth}", "HEAD", "--").split(b"\0")
    ):
        sha, parents, seconds, author, message = record.decode("utf-8", "replace").split("\n", 4)
        moment = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(min(int(seconds or 0), 2**35)))
        found.append(Commit(sha, tuple(parents.split()), moment, author, message.strip()))
    return found


def diffs(root: Path, wanted: list[Commit], known: Mapping[str, list[FileChange]]) -> Diffs:
    pairs = [
        f"{commit.sha} {parent}".strip() for commit in wanted for parent in commit.parents or [""]
    ]
    found = {pair: known[pair] for pair in pairs if pair in known}
    missing = [pair for pair in pairs if pair not in found]
    # git remembers the parent that a line gives a commit, so a merge's second parent goes to another process.
    for turn in range(max((len(commit.parents) for commit in wanted), default=0) or 1):
        ours = {
            f"{c.sha} {(c.parents or ('',))[turn]}".strip()
            for c in wanted
            if turn < max(1, len(c.parents))
        }
        todo = [pair for pair in missing if pair in ours]
        for batch in (todo[start : start + _BATCH] for start in range(0, len(todo), _BATCH)):
            asked = "".join(f"{pair}\n" for pair in batch).encode()
            parsed = _parsed(
                git.run(root, "diff-tree", "--stdin", "-r", "--root", *_PATCH, *_PATHS, input=asked)
            )
            found |= {pair: parsed.get(pair.partition(" ")[0], []) for pair in batch}
    return found


def diffs_at_hand(
    root: Path, wanted: list[Commit], known: Mapping[str, list[FileChange]]
) -> tuple[Diffs, int]:
    """The diffs of the newest commits, and how many those are. A partial clone lacks the files of the others."""
    try:
        return diffs(root, wanted, known), len(wanted)
    except git.Failed:
        if not git.is_partial_clone(root):
            raise
    # Lines cannot be followed across a gap, so the first commit that fails ends it.
    found: Diffs = {}
    done, step = 0, 1
    while step and done < len(wanted):
        try:
            found |= diffs(root, wanted[done : done + step], known)
            done, step = min(done + step, len(wanted)), step * 2
        except git.Failed:
            step = 1 if step > 1 else 0
    return found, done


def uncommitted(root: Path) -> list[FileChange]:
    return _parsed(git.diff_working_tree(root, *_PATCH, "HEAD", *_PATHS)).get("", [])


def _parsed(patch: bytes) -> Diffs:
    found: Diffs = {}
    files, old = found.setdefault("", []), ""
    is_renamed = False
    for sha, is_next, side, renamed, before, after, *numbers, opening in _LINE.findall(
        b"\n" + patch
    ):
        if sha:
            files = found.setdefault(sha.decode(), [])
        elif is_next:
            is_renamed = False
        elif side == b"from":
            old = _path(renamed)
        elif side:
            files.append((old, _path(renamed), []))
            is_renamed = True
        elif before:
            if not is_renamed and _path(after).startswith("b/"):
                files.append(
                    ("" if before == b"/dev/null" else _path(before)[2:], _path(after)[2:], [])
                )
        elif files:
            old_start, old_count, new_start, new_count = (int(number or 1) for number in numbers)
            files[-1][-1].append((old_start, old_count, new_start, new_count, bool(opening)))
    return found


def _path(text: bytes) -> str:
    text = text.removesuffix(b"\t")
    return os.fsdecode(codecs.escape_decode(text[1:-1])[0] if text.startswith(b'"') else text)
