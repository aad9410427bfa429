"""Fetches the members that are named by a git URL. Only an explicit eat does, and never a query."""

from __future__ import annotations

import json
import os
import re
import shutil
import stat
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from graphy import git
from graphy.build.members import CLONES, Member, Remote, remote_of, storable
from graphy.errors import without_passwords
from graphy.store.home import Home, replace

_SECONDS = 900
_AT_ONCE = 4
_REMEDY = "check the URL, the ref and git's credentials"
_WHOLE_HISTORY = "--depth=2147483647"  # unlike `--unshallow`, it suits any clone


def fetch(
    home: Home,
    members: Sequence[Member],
    as_written: Sequence[str],
    progress: Callable[[str, int, int], None],
) -> None:
    """Each clone has a file beside it that says what it holds, or why it could not be fetched.

    `as_written` has the URLs with their passwords, which serve this fetch and are not kept.
    """
    with_secrets = {storable(spec): remote_of(spec) for spec in as_written}

    def one(member: Member) -> None:
        assert member.remote
        folder, problem = home.root / member.path, ""
        remote = with_secrets.get(member.listed_as) or member.remote
        try:
            _check_out(home, folder, remote)
        except git.Failed as error:
            problem = f"{member.remote} cannot be fetched: {_cause(error, remote)}; {_REMEDY}"
        marker = folder.with_name(f"{folder.name}.json")
        replace(marker, json.dumps([str(member.remote), problem]).encode())

    home.aside(Path(CLONES).name)
    with ThreadPoolExecutor(_AT_ONCE) as threads:
        for done, _ in enumerate(threads.map(one, members), 1):
            progress("fetching", done, len(members))


def _cause(error: Exception, remote: Remote) -> str:
    """What git said, without passwords, or queries that may hold tokens."""
    said = str(error).replace(remote.url, str(remote._replace(ref="")))
    return without_passwords(re.sub(r"\?\S*", "", said)).rstrip(".")


def tidy(home: Home, members: Sequence[str]) -> None:
    """Removes the clones of repos that are no longer members."""
    folder = home.path / Path(CLONES).name
    for marker in folder.glob("*.json"):
        # The stem of `...json` would name the folder above.
        if marker.stem not in members and not marker.name.startswith("."):
            _remove(folder / marker.stem)
            _remove(marker)


def _remove(path: Path) -> None:
    def unprotect(remove: Callable[[str], object], name: str, _: object) -> None:
        """Windows keeps a file that is read-only, as git's objects are."""
        with suppress(OSError):
            if stat.S_ISREG(os.lstat(name).st_mode):
                os.chmod(name, stat.S_IRWXU)
                os.unlink(name)

    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
    else:
        shutil.rmtree(path, onerror=unprotect)


def _check_out(home: Home, folder: Path, remote: Remote) -> None:
    def run(*arguments: str) -> bytes:
        # A log of refs would hold the URL.
        return git.download(
            folder, "-c", "core.logAllRefUpdates=false", *arguments, seconds=_SECONDS
        )

    if folder.is_symlink():
        raise git.Failed("its folder is a link")
    if remote.ref.startswith(("-", "+")) or ":" in remote.ref:
        raise git.Failed("that is not a branch, a tag or a commit")
    folder.mkdir(exist_ok=True)
    made_here = f"{Path(CLONES).name}/{folder.name}/.git/made-by-graphy"
    if not home.recall(made_here):  # its settings, which a fetch obeys, may be a stranger's
        _remove(folder / ".git")
    run("init", "--quiet", "--template=")
    home.note(made_here, True)
    fetching, wanted = ("fetch", "--quiet", "--no-recurse-submodules"), "FETCH_HEAD"
    try:
        run(*fetching, "--depth=1", "--", remote.url, remote.ref or "HEAD")
    except git.Failed:
        if len(remote.ref) < 7 or remote.ref.strip("0123456789abcdef"):
            raise
        # A server gives out an abbreviated commit only as part of a branch's history.
        run(
            *fetching,
            _WHOLE_HISTORY,
            "--tags",
            "--",
            remote.url,
            "+refs/heads/*:refs/remotes/origin/*",
        )
        wanted = remote.ref
    run("checkout", "--quiet", "--force", "--detach", wanted)
    run("clean", "--quiet", "-dffx")
    (folder / ".git/FETCH_HEAD").unlink(missing_ok=True)  # it holds the URL
