"""The files that differ between two states of a git repo, with their content in each."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from graphy import git, worktrees
from graphy.errors import GraphyError

_ABSENT = b"000000"
_REGULAR = b"100644"
_EXECUTABLE = b"100755"
_SUBMODULE = b"160000"
_DEEPEN = (
    "run `git remote set-branches origin '*'` and `git fetch --unshallow`, "
    "or in GitHub Actions check out with `fetch-depth: 0`"
)
_LACKS_CONTENT = (
    "this partial clone lacks the content of a changed file, and graphy never fetches; "
    "run the same `git diff` once, which fetches it"
)


class ChangedFile(NamedTuple):
    path: str
    old: bytes | None  # None where the file is absent, or was not asked for
    new: bytes | None
    is_plain: bool  # and not a link or a submodule


class _Difference(NamedTuple):
    """A line of `git diff --raw`. The name of a blob that is absent has only zeros."""

    old_mode: bytes
    new_mode: bytes
    old_blob: bytes = b"0"
    new_blob: bytes = b"0"

    @property
    def is_plain(self) -> bool:
        return {self.old_mode, self.new_mode} <= {_ABSENT, _REGULAR, _EXECUTABLE}


def changed_files(root: Path, revision: str, is_wanted: Callable[[str], bool]) -> list[ChangedFile]:
    """`REF` is compared with the working tree, `A` with `B` in `A..B`, and in `A...B` the commit
    where they parted with `B`. Only the files that are wanted are read."""
    old, new = _ends(root, revision)
    listed = _differences(root, old, new) if new else _differences_of_working_tree(root, old)
    wanted = {path: each for path, each in listed.items() if each.is_plain and is_wanted(path)}
    names = [each.old_blob for each in wanted.values()]
    if new:
        names += [each.new_blob for each in wanted.values()]
    blobs = _blobs(root, [name for name in names if name.strip(b"0")])
    found = []
    for path, difference in sorted(listed.items()):
        before = after = None
        if path in wanted:
            before = blobs.get(difference.old_blob)
            after = blobs.get(difference.new_blob) if new else _read(root / path)
        found.append(ChangedFile(path, before, after, difference.is_plain))
    return found


def _differences_of_working_tree(root: Path, old: str) -> dict[str, _Difference]:
    listed = _differences(root, old, None)
    for name in _untracked(root):
        listed.setdefault(name, _Difference(old_mode=_ABSENT, new_mode=_REGULAR))
    for name in _submodules_with_edits(root):
        listed.setdefault(name, _Difference(old_mode=_SUBMODULE, new_mode=_SUBMODULE))
    return listed


def _differences(root: Path, old: str, new: str | None) -> dict[str, _Difference]:
    # A rename is seen as the removal that it is to an importer.
    flags = ("--raw", "-z", "--no-abbrev", "--no-renames", "--relative")
    with _explaining(root, "diff"):
        if new:
            command = ("diff-tree", "-r", "--ignore-submodules=none")
            listing = git.run(root, *command, *flags, old, new, "--")
        else:
            listing = git.diff_working_tree(root, *flags, old, "--")
    fields = listing.split(b"\0")
    found = {}
    for line, path in zip(fields[::2], fields[1::2], strict=False):
        *modes_and_blobs, _status = line.removeprefix(b":").split()
        found[os.fsdecode(path)] = _Difference(*modes_and_blobs)
    return found


def _untracked(root: Path) -> list[str]:
    names = os.fsdecode(_git(root, "ls-files", "-z", "--others", "--exclude-standard")).split("\0")
    return [name for name in names if name and not worktrees.is_linked(root / name)]


def _submodules_with_edits(root: Path) -> Iterator[str]:
    """Git would look into each under that one's own settings, so we ask each ourselves."""
    for entry in _git(root, "ls-files", "-z", "--stage").split(b"\0"):
        if entry.startswith(_SUBMODULE):
            name = os.fsdecode(entry.partition(b"\t")[2])
            inner = root / name
            is_checked_out = (inner / ".git").exists() and root.resolve() in inner.resolve().parents
            if is_checked_out and _differences_of_working_tree(inner, "HEAD"):
                yield name


def _ends(root: Path, revision: str) -> tuple[str, str | None]:
    """The commits to compare. None stands for the working tree."""
    try:
        git.run(root, "rev-parse", "--is-inside-work-tree")
    except git.Failed as error:
        problem = f"--diff needs git and a git repo ({git.explained(error)})"
        raise GraphyError("no-git", f"{problem}; name the symbols instead") from None
    first, dots, second = revision.strip().partition("..")
    old = _commit(root, first or "HEAD")
    if not dots:
        return old, None
    new = _commit(root, second.removeprefix(".") or "HEAD")
    if second.startswith("."):
        old = _merge_base(root, old, new, revision)
    return old, new


def _merge_base(root: Path, one: str, other: str, revision: str) -> str:
    try:
        return git.run(root, "merge-base", one, other).decode().strip()
    except git.Failed:
        if _is_shallow(root):
            message = f"this shallow clone lacks the commit where {revision} part; {_DEEPEN}"
            raise GraphyError("shallow-clone", message) from None
        message = f"{revision} have no common history; compare them with two dots"
        raise GraphyError("bad-ref", message) from None


def _commit(root: Path, name: str) -> str:
    try:
        found = git.run(root, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")
    except git.Failed:
        if _is_shallow(root):
            message = f"this shallow clone has no commit {name}; {_DEEPEN}"
            raise GraphyError("shallow-clone", message) from None
        if name == "HEAD":
            remedy = "commit first"
        else:
            remedy = "give a branch, a tag or a commit that `git log` knows, or fetch it"
        raise GraphyError("bad-ref", f"git knows no commit {name}; {remedy}") from None
    return found.decode().strip()


def _is_shallow(root: Path) -> bool:
    return _git(root, "rev-parse", "--is-shallow-repository").strip() == b"true"


def _git(root: Path, command: str, *arguments: str, input: bytes | None = None) -> bytes:
    with _explaining(root, command):
        return git.run(root, command, *arguments, input=input)


@contextmanager
def _explaining(root: Path, command: str) -> Iterator[None]:
    try:
        yield
    except git.Failed as error:
        wanted_to_fetch = re.search("promisor|unable to read|lazy fetch", str(error))
        if wanted_to_fetch and git.is_partial_clone(root):
            raise GraphyError("shallow-clone", _LACKS_CONTENT) from None
        message = f"git {command} failed ({error}); mend that and try again"
        raise GraphyError("no-git", message) from None


def _blobs(root: Path, names: Sequence[bytes]) -> dict[bytes, bytes]:
    """Git answers each name with a line that ends in the size, the content, and a newline."""
    request = b"".join(name + b"\n" for name in names)
    answers = io.BytesIO(_git(root, "cat-file", "--batch", input=request))
    found = {}
    for name in names:
        size = answers.readline().split()[-1]
        if not size.isdigit():
            raise GraphyError("shallow-clone", _LACKS_CONTENT)
        found[name] = answers.read(int(size))
        answers.readline()
    return found


def _read(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.is_file() else None
    except OSError:
        return None
