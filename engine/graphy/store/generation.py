"""One complete, immutable state of the estate, and the lease that keeps it while it is read.

`manifest.json` lists the files of the current generation, and `generations/` has a sealed copy of
it. A reader locks that copy. So when an update has landed, and the writer removes the files that
are no longer needed, it spares those of each copy that is still locked.
"""

import hashlib
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NotRequired, TypedDict

from graphy import __version__
from graphy.store import parts, provenance, seals
from graphy.store.home import Home, read_file, replace

if TYPE_CHECKING:
    from graphy.store.index import Index
    from graphy.store.mentions import Mentions

if sys.platform != "win32":
    import fcntl

FORMAT = 1
# The reasons of the blind spots that a build finds.
FAILED_FILE = "failed-file"
FAILED_PLUGIN = "failed-plugin"
FALLBACK_ENVIRONMENT = "fallback-environment"
UNREAD_FILE = "unread-file"
UNRESOLVED_IMPORT = "unresolved-import"
TABLES = ("nodes", "adj", "labels")
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
_BLOB_NAME = re.compile(r"(shards|derived)/[a-z]+-[0-9a-f]+(\.parquet)?")
_UNSAFE_NAME = r"^\.|[/\\\0]"  # of a member, since it becomes part of a path


class Part(TypedDict):
    """The rows of some files. A large package has several parts, and small ones share one."""

    origin: str
    blobs: dict[
        str, str
    ]  # each table's Parquet file, and the derived `facts`, `reads` and `mentions`
    rows: dict[str, int]


class Layer(TypedDict):
    blob: str
    replaced: list[str]  # files whose rows in this layer no longer count


class Member(TypedDict):
    path: str
    problem: str  # why its rows are not of today's code
    listed_as: NotRequired[str]


class KeptBlindSpot(TypedDict):
    reason: str
    count: int
    example: str
    languages: list[str]  # it bears on the answers that involve one of these; none means all
    files: NotRequired[list[str]]  # or only on those that involve one of these


class Manifest(TypedDict):
    format: int
    version: str
    fingerprint: str  # of the code that made the rows
    generation: str
    options: dict[str, Any]
    parts: dict[str, Part]
    blobs: dict[str, str]  # `files`, `shards` and the derived `layout` and `mentions`
    index: list[Layer]
    members: NotRequired[dict[str, Member]]  # of a tenant of several repos
    blind_spots: NotRequired[list[KeptBlindSpot]]


def blobs_of(manifest: Manifest) -> Iterator[str]:
    yield from manifest["blobs"].values()
    yield from (layer["blob"] for layer in manifest["index"])
    for part in manifest["parts"].values():
        yield from part["blobs"].values()


class Generation:
    def __init__(self, home: Home, name: str, manifest: Manifest, lease: IO[bytes]) -> None:
        self.home = home
        self.name = name
        self.manifest = manifest
        self.id = manifest["generation"]
        self.members = manifest.get("members", {})
        self.failed = {
            name: member["problem"] for name, member in self.members.items() if member["problem"]
        }
        self._lease = lease
        self._index: Index | None = None
        self._inodes: list[int] = []

    def __del__(self) -> None:
        self.release()

    def release(self) -> None:
        self._lease.close()

    @property
    def is_held(self) -> bool:
        """False once the estate's folder has been replaced by another."""
        try:
            held = os.fstat(self._lease.fileno())
            return os.path.samestat(held, os.stat(self.home.path / self.name))
        except (OSError, ValueError):
            return False

    @property
    def index(self) -> "Index":
        from graphy.store.index import Index

        # A damaged file is replaced under the same name, and a mapping would keep the damaged one.
        layers = self.manifest["index"]
        inodes = [os.stat(self.home.path / layer["blob"]).st_ino for layer in layers]
        if not self._index or inodes != self._inodes:
            self._index = Index(self.home, layers)
            self._inodes = inodes
        return self._index

    def mentions(self) -> "list[Mentions]":
        """The repo's strings, and its files that no language reads."""
        from graphy.store.mentions import Mentions

        blobs = [self.manifest["blobs"]["mentions"], *self.own_blobs("mentions")]
        return [Mentions(self.home.path / blob) for blob in blobs]

    def part_of(self, origin: str, corpus: str, file: str) -> Part:
        member = file.partition("/")[0] if self.members else ""
        group = parts.group_of(origin, corpus, member)
        counts = dict(map(parts.split_name, self.manifest["parts"]))
        return self.manifest["parts"][parts.name_of(group, file, counts[group])]

    @property
    def repos(self) -> dict[str, Path]:
        """Each repo's folder, by the start of its files' names: `api/`, or nothing if alone."""
        folders = {
            f"{name}/": self.home.root / member["path"] for name, member in self.members.items()
        }
        return folders or {"": self.home.root}

    def path_of(self, file: str) -> Path:
        """Where one of the repos' own files or folders is."""
        name, _, rest = file.partition("/")
        if name in self.members:
            return self.home.root / self.members[name]["path"] / rest
        return self.home.root / file

    def own_blobs(self, table: str) -> list[str]:
        """The files of a table that hold the repo's rows, and not the ring's."""
        held = self.manifest["parts"].values()
        return [part["blobs"][table] for part in held if part["origin"] == "own"]

    def table_files(self, table: str) -> list[str]:
        if table in self.manifest["blobs"]:
            return [str(self.home.path / self.manifest["blobs"][table])]
        if table not in TABLES:
            return []
        held = self.manifest["parts"].values()
        return [str(self.home.path / part["blobs"][table]) for part in held]


def _name_of(data: bytes) -> str:
    return f"generations/manifest-{hashlib.sha256(data).hexdigest()[:24]}.json"


def current(home: Home, known: Generation | None = None) -> Generation | None:
    """The current generation, if this version can read it and it is the user's own."""
    previous = None
    while True:
        try:
            data = read_file(home.manifest)
        except OSError:
            return None
        name = _name_of(data)
        if known and known.name == name and known.home.path == home.path and known.is_held:
            return known
        if lease := _lease(home, name):
            break
        if name == previous:  # it was not swapped under us, so the manifest is damaged
            return None
        previous = name
    if (manifest := _parsed(data)) and _is_users_own(home, data, lease):
        return Generation(home, name, manifest, lease)
    lease.close()
    return None


def _is_users_own(home: Home, data: bytes, lease: IO[bytes]) -> bool:
    """A manifest names each file by its content, so its seal vouches for them all."""
    try:
        verdict = seals.verify(home.path, data, json.load(lease)["seals"])
    except (OSError, *_MALFORMED):
        return False
    # A CI cache brings seals from another machine, into a checkout that git has just made.
    return provenance.is_checked_out_here(home.root) if verdict is None else verdict


def last_members(home: Home) -> dict[str, Member]:
    """The members that have rows. The manifest may be old or a stranger's, so only paths count."""
    with suppress(OSError, *_MALFORMED):
        manifest = json.loads(read_file(home.manifest))
        groups = {parts.split_name(part).group for part in manifest["parts"]}
        members = {}
        for name, member in manifest["members"].items():
            has_rows = parts.group_of("own", "", name) in groups
            if has_rows and not re.search(_UNSAFE_NAME, name):
                path, listed_as = str(member["path"]), str(member.get("listed_as", ""))
                members[name] = Member(path=path, problem="", listed_as=listed_as)
        return members
    return {}


def _parsed(data: bytes) -> Manifest | None:
    with suppress(*_MALFORMED):
        manifest: Manifest = json.loads(data)
        is_ours = (manifest["format"], manifest["version"]) == (FORMAT, __version__)
        if is_ours and all(map(_BLOB_NAME.fullmatch, blobs_of(manifest))):
            return manifest
    return None


def _lease(home: Home, name: str) -> IO[bytes] | None:
    """While this file is locked, or on Windows merely open, `clean` spares its generation."""
    if not (home.path / name).is_file():
        return None
    try:
        lease = (home.path / name).open("rb")
    except OSError:
        return None
    if sys.platform != "win32":
        with suppress(OSError):  # some network file systems have no locks
            fcntl.flock(lease, fcntl.LOCK_SH)
    if os.fstat(lease.fileno()).st_nlink:  # or else it was removed while we waited for the lock
        return lease
    lease.close()
    return None


def land(home: Home, manifest: Manifest) -> Generation:
    """Makes this generation the current one, by a single rename."""
    data = json.dumps(manifest, indent=1, sort_keys=True).encode()
    sealed = json.dumps({**manifest, "seals": seals.make(home.path, data)}, sort_keys=True)
    replace(home.path / _name_of(data), sealed.encode())
    replace(home.manifest, data)
    landed = current(home)
    assert landed
    return landed


def clean(landed: Generation) -> None:
    """Removes every file that no living generation names. Only the writer calls it."""
    home = landed.home
    kept = set(blobs_of(landed.manifest))
    for path in (home.path / "generations").iterdir():
        with suppress(OSError):
            data = read_file(path)
            is_kept = f"generations/{path.name}" == landed.name or not _remove_unless_leased(path)
            if is_kept and (manifest := _parsed(data)):
                kept.update(blobs_of(manifest))
    for folder in ("shards", "derived"):
        for path in (home.path / folder).iterdir():
            if f"{folder}/{path.name}" not in kept:
                with suppress(OSError):
                    path.unlink()
    for path in home.path.glob("*.tmp"):
        with suppress(OSError):
            path.unlink()


def _remove_unless_leased(path: os.PathLike[str]) -> bool:
    try:
        if sys.platform == "win32":
            os.unlink(path)
            return True
        with open(path, "rb") as lease:
            fcntl.flock(lease, fcntl.LOCK_EX | fcntl.LOCK_NB)
            os.unlink(path)
    except OSError:
        return False
    return True
