"""The repos of a tenant: what the paths, globs and git URLs of `repos` come to, and their names."""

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
_REF_AFTER_AT = re.compile(r"(?P<url>.*\.git|.*/[^/@]+(?<=[^:]))@(?P<ref>[^@:]+)")
_GLOB = re.compile(r"[*?\[]")
_UNFIT_FOR_NAME = re.compile(r"[/\\:\x00-\x1f\ud800-\udfff]")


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
    if mark or not (with_ref := _REF_AFTER_AT.fullmatch(url)):
        return Remote(url, ref)
    _, scheme_mark, after_scheme = with_ref["url"].partition("://")
    follows_user = bool(scheme_mark) and "/" not in after_scheme  # as in `https://me@host`
    return Remote(url, ref) if follows_user else Remote(with_ref["url"], with_ref["ref"])


def storable(spec: str) -> str:
    """Without its secrets. A user's name or a query may be a token, but ssh logs in as `git@`."""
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
    """The patterns that match nothing are added to `report_empty`."""
    found: dict[Remote | str, Member] = {}
    for spec in specs:
        if remote := remote_of(spec):
            found.setdefault(remote, Member(_name_of(remote), "", listed_as=spec, remote=remote))
            continue
        paths = _matching(disk, os.path.expanduser(spec).replace(os.sep, "/"))
        if not paths and report_empty is not None:
            report_empty.append(spec)
        for path in paths:
            name, real = os.path.basename(os.path.abspath(disk.full(path))), disk.resolve(path)
            found.setdefault(real, Member(name, real, listed_as=spec))
    # One that a pattern no longer finds is still listed, so that its namesakes keep their names.
    for member in earlier:
        path, spec = member.path, member.listed_as
        is_by_pattern = spec in specs and _GLOB.search(spec) and not remote_of(spec)
        if is_by_pattern and not os.path.isdir(disk.full(path)):
            found.setdefault(path, Member(posixpath.basename(path), path, listed_as=spec))
    return sorted(_checked(disk, member) for member in _named_apart(list(found.values())))


def _name_of(remote: Remote) -> str:
    url = str(remote._replace(ref="")).removesuffix("/.git").rstrip("/")
    return re.split(r"[/:]", url)[-1].removesuffix(".git")


def _matching(disk: Disk, pattern: str) -> list[str]:
    """Each folder is listed through the disk, so that a new match is noticed."""
    if not _GLOB.search(pattern) or os.path.isdir(disk.full(pattern)):
        disk.listing(posixpath.dirname(pattern.rstrip("/")))  # a link may be aimed elsewhere
        return [pattern]
    paths = ["/" if pattern.startswith("/") else ""]
    for step in filter(None, pattern.split("/")):
        paths = [posixpath.join(path, name) for path in paths for name in _steps(disk, path, step)]
    return paths


def _steps(disk: Disk, folder: str, step: str) -> list[str]:
    """The names of the folders in this one that match one step of a pattern."""
    if step in (".", ".."):
        return [step]
    folders = [name for name, is_folder in disk.entries(folder).items() if is_folder]
    if not _GLOB.search(step):
        return [step] if step in folders else []
    return [name for name in folders if not name.startswith(".") and fnmatchcase(name, step)]


def _named_apart(members: list[Member]) -> list[Member]:
    """`a/api` and `b/api` become `a-api` and `b-api`. A clone takes its ref, or else a number."""
    namesakes = Counter(member.name.lower() for member in members)

    def precedence(member: Member) -> tuple[int, str, str]:
        return namesakes[member.name.lower()], member.path, str(member.remote)

    taken: set[str] = set()
    renamed = []
    for member in sorted(members, key=precedence):
        name = _longer_name(member) if namesakes[member.name.lower()] > 1 else member.name
        name = plain = _UNFIT_FOR_NAME.sub("-", name).lstrip(".") or "repo"
        numbers = count(2)
        while name.lower() in taken:
            name = f"{plain}-{next(numbers)}"
        taken.add(name.lower())
        path = f"{CLONES}/{name}" if member.remote else member.path
        renamed.append(member._replace(name=name, path=path))
    return renamed


def _longer_name(member: Member) -> str:
    if not member.remote:
        parent = posixpath.basename(posixpath.dirname(member.path))
        return f"{parent}-{member.name}".lstrip("-")
    return f"{member.name}-{member.remote.ref}" if member.remote.ref else member.name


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
    if not os.path.exists(full):
        return member._replace(problem=f"{member.path} is missing")
    if not os.path.isdir(full):
        return member._replace(problem=f"{member.path} is not a folder")
    if not os.access(full, os.R_OK | os.X_OK):
        return member._replace(problem=f"{member.path} cannot be listed")
    return member
