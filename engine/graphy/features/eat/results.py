"""The results of `eat` and `cache`."""

from dataclasses import dataclass, field
from typing import Any, TypedDict

from graphy.query.results import BlindSpot, Result


class MemberRow(TypedDict):
    repo: str
    path: str
    files: int
    changed: bool
    problem: str | None  # why it could not be read. Its files are then those that were last read.


class CacheRow(TypedDict):
    path: str
    entries: int
    bytes: int
    cap: int


class FileRow(TypedDict):
    file: str
    origin: str
    status: str
    problem: str


@dataclass(frozen=True, kw_only=True)
class EatResult(Result[FileRow]):
    """Its rows are the files that were skipped or read in part."""

    root: str
    changed: bool
    files: dict[str, int]  # the repo's own, by language
    ring_files: int
    dependencies: list[str]
    environment: str
    options: dict[str, Any]  # those that narrow what is read: given, remembered or set in a file
    nodes: int
    edges: int
    labels: int
    parsed: frozenset[str]  # paths in the repo; a file of the ring begins with a slash
    rebound: frozenset[str]
    cached: int  # files of the ring that the per-user cache supplied
    not_installed: list[str]
    not_installed_for: list[str]  # the languages that import them
    provisioned: bool  # whether `--provision` has installed anything
    unread: dict[str, int]  # files in languages that graphy does not read
    problems: list[str]
    suggestions: list[str]
    seconds: float
    members: list[MemberRow]  # none, unless this is a tenant of several repos
    blind_spots: list[BlindSpot] = field(default_factory=list)
    started_from: str = ""  # another checkout of the repo, whose estate a first eat copied

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"parsed": len(self.parsed), "rebound": len(self.rebound)}
