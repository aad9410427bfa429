"""Fetches the members that are named by a git URL. Only an explicit eat does, and never a query."""

from __future__ import annotations

import json
import os
import shutil
import stat
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from graphy.eat import git
from graphy.eat.members import CLONES, Member, Remote
from graphy.errors import without_passwords
from graphy.store.home import Home, replace

_SECONDS = 900
_AT_ONCE = 4
# Nothing that a repo or a URL names is run, and no one is there to type a password.
_HARMLESS = (
    "-c",
    "protocol.ext.allow=never",
    "-c",
    f"core.hooksPath={os.devnull}",
    "-c",
    "credential.interactive=never",
)


def fetch(home: Home, members: Sequence[Member], progress: Callable[[str, int, int], None]) -> None:
    """Each clone has a file beside it that says what it holds, or why it could not be fetched."""

    def one(member: Member) -> None:
        assert member.remote
        folder, problem = home.root / member.path, ""
        try:
            _check_out(folder, member.remote)
        except git.Failed as error:
            cause = str(error).replace(member.remote.url, str(member.remote._replace(ref="")))
            cure = "check the URL, the ref and git's credentials"
            problem = f"{member.remote} cannot be fetched: {without_passwords(cause).rstrip('.')}; {cure}"
        replace(folder.with_name(f"{folder.name}.json"), json.dumps([str(member.remote), problem]).encode())

    home.aside(Path(CLONES).name)
    with ThreadPoolExecutor(_AT_ONCE) as threads:
        for done, _ in enumerate(threads.map(one, members), 1):
            progress("fetching", done, len(members))


def tidy(home: Home, members: Sequence[str]) -> None:
    """Removes the clones of repos that are no longer members."""
    folder = home.root / CLONES
    for marker in folder.glob("*.json") if not folder.is_symlink() else ():
        if marker.stem not in members:
            for path in (clone := marker.with_suffix("")).glob(".git/objects/*/*"):
                path.chmod(stat.S_IRWXU)  # or Windows would keep it
            shutil.rmtree(clone, ignore_errors=True)
            marker.unlink()


def _check_out(folder: Path, remote: Remote) -> None:
    def run(*arguments: str) -> bytes:
        return git.run(folder, *_HARMLESS, *arguments, seconds=_SECONDS)

    if folder.is_symlink() or remote.ref.startswith(("-", "+")) or ":" in remote.ref:
        raise git.Failed("its folder is a link" if folder.is_symlink() else "that is not a branch, a tag or a commit")
    folder.mkdir(exist_ok=True)
    run("init", "--quiet", "--template=")
    fetching, wanted = ("fetch", "--quiet", "--no-recurse-submodules"), "FETCH_HEAD"
    try:
        run(*fetching, "--depth=1", "--", remote.url, remote.ref or "HEAD")
    except git.Failed:
        if len(remote.ref) < 7 or remote.ref.strip("0123456789abcdef"):
            raise
        # A server gives out an abbreviated commit only as part of a branch's history.
        run(*fetching, "--depth=2147483647", "--tags", "--", remote.url, "+refs/heads/*:refs/remotes/origin/*")
        wanted = remote.ref
    run("checkout", "--quiet", "--force", "--detach", wanted)
