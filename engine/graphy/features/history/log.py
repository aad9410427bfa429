"""The repo's commits, with the lines that each changed. A diff is asked of git only once."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from graphy import git, worktrees
from graphy.build.languages import source_patterns
from graphy.features.history import patches
from graphy.features.history.patches import FileChange
from graphy.store import stamps

Diffs = dict[str, list[FileChange]]  # by `pair_of` a commit and a parent

_PATHS = ("--", *source_patterns())
_BATCH = 200  # commits for one run of git
_NO_REPO = ("git is not installed", "not a git repository")
_LATEST_SECONDS = 2**35  # a commit may claim any time, and `gmtime` cannot take them all


class Commit(NamedTuple):
    sha: str
    parents: tuple[str, ...]
    time: str
    author: str
    message: str

    @property
    def compared_with(self) -> tuple[str, ...]:
        """Its parents. A first commit is compared with nothing, which the empty string means."""
        return self.parents or ("",)


def pair_of(commit: Commit, parent: str) -> str:
    """As `git diff-tree` takes them."""
    return f"{commit.sha} {parent}".strip()


def head_without_git(root: Path) -> str:
    """As `head`, for a plain checkout on a loose ref, and else empty.

    Every query of a tenant asks this of every member, and starting git for each is too slow.
    """
    folder = root / ".git"
    commit = worktrees.first_line(folder / "HEAD")
    if commit.startswith("ref: refs/heads/"):
        commit = worktrees.first_line(folder / commit.removeprefix("ref: "))
    if not re.fullmatch(r"[0-9a-f]{40,64}", commit):
        return ""
    return _marked(commit, folder / "shallow", folder / "objects")


def head(root: Path) -> str:
    """Differs whenever the log does. Empty where there is no git, no repo or no commit."""
    try:
        asked = ("--verify", "--quiet", "HEAD", "--git-path", "shallow", "--git-path", "objects")
        shallow, objects, commit = os.fsdecode(git.run(root, "rev-parse", *asked)).splitlines()
    except git.Failed as error:
        if not str(error) or str(error).startswith(_NO_REPO):
            return ""
        raise
    return _marked(commit, root / shallow, root / objects)


def _marked(commit: str, shallow: Path, objects: Path) -> str:
    marks = [commit]
    if cut := stamps.file_digest(str(shallow)):
        marks.append(f"shallow={cut}")
    # A partial clone gains such a pack whenever the user's own git fetches what it lacked.
    if packs := list((objects / "pack").glob("*.promisor")):
        marks.append(f"packs={len(packs)}")
    return " ".join(marks)


def cut_off(root: Path, wanted: list[Commit]) -> set[str]:
    """The oldest commits of a shallow clone, which git shows as if they had added every line."""
    orphans = [commit.sha for commit in wanted if not commit.parents]
    headers = {
        sha: git.run(root, "cat-file", "commit", sha).partition(b"\n\n")[0] for sha in orphans
    }
    return {sha for sha, header in headers.items() if b"\nparent " in header}


def commits(root: Path, depth: int) -> list[Commit]:
    """The newest so many, each before its parents."""
    flags = ("-z", "--date-order", "--no-show-signature", "--encoding=UTF-8")
    fields = "--format=%H%n%P%n%at%n%an%n%B"
    output = git.run(root, "log", *flags, fields, f"--max-count={depth}", "HEAD", "--")
    found = []
    for record in filter(None, output.split(b"\0")):
        sha, parents, seconds, author, message = record.decode("utf-8", "replace").split("\n", 4)
        moment = time.gmtime(min(int(seconds or 0), _LATEST_SECONDS))
        when = time.strftime("%Y-%m-%dT%H:%M:%SZ", moment)
        found.append(Commit(sha, tuple(parents.split()), when, author, message.strip()))
    return found


def diffs(root: Path, wanted: list[Commit], known: Mapping[str, list[FileChange]]) -> Diffs:
    found: Diffs = {}
    # Git remembers the parent that it is given for a commit, so first parents and second parents
    # are asked of different processes.
    missing_by_side: dict[int, list[str]] = {}
    for commit in wanted:
        for side, parent in enumerate(commit.compared_with):
            pair = pair_of(commit, parent)
            if pair in known:
                found[pair] = known[pair]
            else:
                missing_by_side.setdefault(side, []).append(pair)
    for pairs in missing_by_side.values():
        for start in range(0, len(pairs), _BATCH):
            found.update(_asked_of_git(root, pairs[start : start + _BATCH]))
    return found


def _asked_of_git(root: Path, pairs: list[str]) -> Iterator[tuple[str, list[FileChange]]]:
    command = ("diff-tree", "--stdin", "-r", "--root", *patches.FLAGS, *_PATHS)
    patch = git.run(root, *command, input="".join(f"{pair}\n" for pair in pairs).encode())
    by_commit = patches.parsed(patch)
    for pair in pairs:
        sha = pair.partition(" ")[0]
        yield pair, by_commit.get(sha, [])


def diffs_at_hand(
    root: Path, wanted: list[Commit], known: Mapping[str, list[FileChange]]
) -> tuple[Diffs, int]:
    """The diffs of the newest commits, and how many those are. A partial clone lacks the rest."""
    try:
        return diffs(root, wanted, known), len(wanted)
    except git.Failed:
        if not git.is_partial_clone(root):
            raise
    # Lines cannot be followed across a gap, so the first commit that fails ends it.
    found: Diffs = {}
    done, step = 0, 1
    while done < len(wanted):
        batch = wanted[done : done + step]
        try:
            found |= diffs(root, batch, known)
        except git.Failed:
            if step == 1:
                break
            step = 1
        else:
            done += len(batch)
            step *= 2
    return found, done


def uncommitted(root: Path) -> list[FileChange]:
    patch = git.diff_working_tree(root, *patches.FLAGS, "HEAD", *_PATHS)
    return patches.parsed(patch)[""]
