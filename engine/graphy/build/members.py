"""The repos of a tenant: what the paths, globs and git URLs of `repos` come to, and what each is called."""

from __future__ import annotations

import json
import os
import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import count
from typing import NamedTuple

from graphy.build.disk import Disk
from graphy.errors import without_passwords
from graphy.store.home import FOLDER

CLONES = f"{FOLDER}/clones"
_URL = re.compile(r"(?:git\+)?((?:https?|ssh|git|file)://.+|[\w.-]+@[\w.-]+:.+)", re.DOTALL)
_REF_AFTER_AT = re.compile(r"(.*\.git|.*/[^/@]+(?<=[^:]))@([^@:]+)")
_GLOB = re.compile(r"[*?\[]")


class Remote(NamedTuple):
    url: str
    ref: str  # empty for the default branch

    def __str__(self) -> str:
        return without_passwords(self.url).partition("?")[0] + (f"#{self.ref}" if self.ref else "")


class Member(NamedTuple):
    name: str
    path: str  # relative to the tenant's folder if it lies there
    problem: str = ""  # why it cannot be read now
    listed_as: str = ""
    remote: Remote | None = None


def remote_of(spec: str) -> Remote | None:
    """`URL`, `URL#ref` or `URL@ref`."""
    if not (found := _URL.fullmatch(spec)):
        return None
    url, mark, ref = found[1].partition("#")
    if "@" in ref and re.fullmatch(r"\w+://[^/@]*", url):  # that `#` is in a password
        rest, mark, ref = ref.partition("#")
        url = f"{url}%23{rest}"
    with_ref = None if mark else _REF_AFTER_AT.fullmatch(url)
    is_user = with_ref is not None and "/" not in with_ref[1].partition("://")[2] and "://" in url
    return Remote(*with_ref.groups()) if with_ref and not is_user else Remote(url, ref)


def storable(spec: str) -> str:
    """A URL without its secrets. A user's name or a query may be a token, but `git@` is how ssh logs in."""
    remote = remote_of(spec)
    if not remote or str(remote._replace(ref="")) == remote.url:
        return spec
    if login := re.fullmatch(r"(ssh://[^/:@]*)(?::[^@]*)?(@.*)", remote.url):
        return login[1] + login[2] + (f"#{remote.ref}" if remote.ref else "")
    return str(remote)


def is_no_path(spec: str) -> bool:
    """Whether it is a pattern or a URL."""
    return bool(_GLOB.search(spec) or remote_of(spec)) and not os.path.isdir(spec)


def listed(
    disk: Disk,
    specs: Sequence[str],
    report_empty: list[str] | None = None,
    earlier: Sequence[Member] = (),
) -> list[Member]:
    """One of the `earlier` that a pattern no longer finds is still listed, so that its namesakes keep their names."""
    found: dict[object, Member] = {}
    for spec in specs:
        if remote := remote_of(spec):
            name = re.split(
                r"[/:]", str(remote._replace(ref="")).removesuffix("/.git").rstrip("/")
            )[-1]
            name = name.removesuffix(".git")
            found.setdefault(remote, Member(name, "", "", spec, remote))
            continue
        paths = _matching(disk, os.path.expanduser(spec).replace(os.sep, "/"))
        if not paths and report_empty is not None:
            report_empty.append(spec)
        for path in paths:
            name = os.path.basename(os.path.abspath(disk.full(path)))
            found.setdefault(real := disk.resolve(path), Member(name, real, "", spec))
    for _, path, _, spec, _ in earlier:
        if (
            spec in specs
            and _GLOB.search(spec)
            and not remote_of(spec)
            and not os.path.isdir(disk.full(path))
        ):
            found.setdefault(path, Member(posixpath.basename(path), path, "", spec))
    return sorted(_checked(disk, member) for member in _named_apart(list(found.values())))


def _matching(disk: Disk, pattern: str) -> list[str]:
    if not _GLOB.search(pattern) or os.path.isdir(disk.full(pattern)):
        disk.listing(
            posixpath.dirname(pattern.rstrip("/"))
        )  # so that a link which is aimed elsewhere is noticed
        return [pattern]
    paths = ["/" if pattern.startswith("/") else ""]
    for step in filter(None, pattern.split("/")):
        if _GLOB.search(step):
            listings = (
                (path, name)
                for path in paths
                for name, is_folder in disk.entries(path).items()
                if is_folder
            )
            paths = [
                posixpath.join(path, name)
                for path, name in listings
                if name[0] != "." and fnmatchcase(name, step)
            ]
        else:
            paths = [
                posixpath.join(path, step)
                for path in paths
                if step in (".", "..") or disk.entries(path).get(step)
            ]
    return paths


def _named_apart(members: list[Member]) -> list[Member]:
    """Namesakes take their ref, or their parent folder's name, and at last a number."""
    names = Counter(member.name.lower() for member in members)
    taken: set[str] = set()
    renamed = []
    for member in sorted(
        members, key=lambda member: (names[member.name.lower()], member.path, str(member.remote))
    ):
        name = member.name
        if names[name.lower()] > 1 and member.remote and member.remote.ref:
            name = f"{name}-{member.remote.ref}"
        elif names[name.lower()] > 1 and not member.remote:
            name = f"{posixpath.basename(posixpath.dirname(member.path))}-{name}".lstrip("-")
        name = plain = re.sub(r"[/\\:\x00-\x1f\ud800-\udfff]", "-", name).lstrip(".") or "repo"
        numbers = count(2)
        while name.lower() in taken:
            name = f"{plain}-{next(numbers)}"
        taken.add(name.lower())
        renamed.append(
            member._replace(name=name, path=f"{CLONES}/{name}" if member.remote else member.path)
        )
    return renamed


def _checked(disk: Disk, member: Member) -> Member:
    if member.remote:
        try:
            source, problem = map(str, json.loads(disk.text(f"{member.path}.json") or ""))
        except (ValueError, TypeError, RecursionError):
            source = problem = ""
        if source != str(member.remote) or not (problem or disk.listing(member.path)):
            problem = f"{member.remote} is not fetched yet; `graphy eat` fetches it"
        return member._replace(problem=problem)
    if disk.listing(member.path):
        return member
    full = disk.full(member.path)
    if not os.path.isdir(full):
        return member._replace(
            problem=f"{member.path} {'is not a folder' if os.path.exists(full) else 'is missing'}"
        )
    return (
        member
        if os.access(full, os.R_OK | os.X_OK)
        else member._replace(problem=f"{member.path} cannot be listed")
    )
