"""The files that differ between two states of a git repo, with their content in each."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from graphy import git, worktrees
from graphy.errors import GraphyError

_ABSENT, _SUBMODULE = b"000000", b"160000"
_PLAIN_MODES = (b"100644", b"100755", _ABSENT)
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


def changed_files(root: Path, revision: str, is_wanted: Callable[[str], bool]) -> list[ChangedFile]:
    """`REF` is compared with the working tree, `A..B` as they are, and `A...B` from where they parted."""
    old, new = _ends(root, revision)
    listed = _differences(root, old, new)
    if not new:
        for name in _untracked(root):
            listed.setdefault(name, [_ABSENT, b"100644", b"0", b"0"])
        for name in _submodules_with_edits(root):
            listed.setdefault(name, [_SUBMODULE, _SUBMODULE, b"0", b"0"])
    plain = {
        path
        for path, about in listed.items()
        if about[0] in _PLAIN_MODES and about[1] in _PLAIN_MODES
    }
    wanted = {path: listed[path][2:4] for path in sorted(plain) if is_wanted(path)}
    blobs = _blobs(
        root,
        [
            name
            for names in wanted.values()
            for name in names[: 2 if new else 1]
            if name.strip(b"0")
        ],
    )
    found = []
    for path in sorted(listed):
        before, after = (blobs.get(name) for name in wanted.get(path, (b"", b"")))
        if path in wanted and not new:
            after = _read(root / path)
        found.append(ChangedFile(path, before, after, path in plain))
    return found


def _differences(root: Path, old: str, new: str | None) -> dict[str, list[bytes]]:
    """Each path's old and new mode, and old and new blob."""
    # A rename is seen as the removal that it is to an importer.
    flags = ("--raw", "-z", "--no-abbrev", "--no-renames", "--relative")
    with _explaining(root, "diff"):
        if new:
            listing = git.run(
                root, "diff-tree", "-r", "--ignore-submodules=none", *flags, old, new, "--"
            )
        else:
            listing = git.diff_working_tree(root, *flags, old, "--")
    fields = listing.split(b"\0")
    return {
        os.fsdecode(path): about[1:].split()
        for about, path in zip(fields[::2], fields[1::2], strict=False)
    }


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
            if is_checked_out and (
                _differences(inner, "HEAD", None)
                or _untracked(inner)
                or any(_submodules_with_edits(inner))
            ):
                yield name


def _ends(root: Path, revision: str) -> tuple[str, str | None]:
    try:
        git.run(root, "rev-parse", "--is-inside-work-tree")
    except git.Failed as error:
        raise GraphyError(
            "no-git",
            f"--diff needs git and a git repo ({git.explained(error)}); name the symbols instead",
        ) from None
    first, dots, second = re.fullmatch(
        r"(.*?)(?:(\.\.\.?)(.*))?", revision.strip(), re.DOTALL
    ).groups()  # type: ignore[union-attr]
    old = _commit(root, first or "HEAD")
    if not dots:
        return old, None
    new = _commit(root, second or "HEAD")
    if dots == "...":
        try:
            old = git.run(root, "merge-base", old, new).decode().strip()
        except git.Failed:
            if _is_shallow(root):
                message = f"this shallow clone lacks the commit where {revision} part; {_DEEPEN}"
                raise GraphyError("shallow-clone", message) from None
            raise GraphyError(
                "bad-ref", f"{revision} have no common history; compare them with two dots"
            ) from None
    return old, new


def _commit(root: Path, name: str) -> str:
    try:
        return (
            git.run(root, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")
            .decode()
            .strip()
        )
    except git.Failed:
        if _is_shallow(root):
            raise GraphyError(
                "shallow-clone", f"this shallow clone has no commit {name}; {_DEEPEN}"
            ) from None
        remedy = (
            "commit first"
            if name == "HEAD"
            else "give a branch, a tag or a commit that `git log` knows, or fetch it"
        )
        raise GraphyError("bad-ref", f"git knows no commit {name}; {remedy}") from None


def _is_shallow(root: Path) -> bool:
    return _git(root, "rev-parse", "--is-shallow-repository").strip() == b"true"


def _git(root: Path, *arguments: str, input: bytes | None = None) -> bytes:
    with _explaining(root, arguments[0]):
        return git.run(root, *arguments, input=input)


@contextmanager
def _explaining(root: Path, command: str) -> Iterator[None]:
    try:
        yield
    except git.Failed as error:
        if re.search("promisor|unable to read|lazy fetch", str(error)) and git.is_partial_clone(
            root
        ):
            raise GraphyError("shallow-clone", _LACKS_CONTENT) from None
        raise GraphyError(
            "no-git", f"git {command} failed ({error}); mend that and try again"
        ) from None


def _blobs(root: Path, names: Sequence[bytes]) -> dict[bytes, bytes]:
    data, at, found = (
        _git(root, "cat-file", "--batch", input=b"".join(name + b"\n" for name in names)),
        0,
        {},
    )
    for name in names:
        end = data.index(b"\n", at)
        if not (size := data[at:end].split()[-1]).isdigit():
            raise GraphyError("shallow-clone", _LACKS_CONTENT)
        found[name], at = data[end + 1 : end + 1 + int(size)], end + 2 + int(size)
    return found


def _read(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.is_file() else None
    except OSError:
        return None
