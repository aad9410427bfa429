"""What the verbs return, and `--json` prints. Types that only one folder needs are in its own `results.py`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, Generic, TypedDict, TypeVar

from graphy.errors import GraphyError

if TYPE_CHECKING:
    from graphy.build.freshness import View
    from graphy.store.index import Node

Row = TypeVar("Row")


class NodeRow(TypedDict):
    id: str
    kind: str
    name: str
    dotted: str
    corpus: str
    origin: str
    file: str
    line: int
    is_test: bool


class HitRow(NodeRow):
    match: str  # exact, case, prefix or part


class DefinitionRow(NodeRow):
    end_line: int
    signature: str | None
    doc: str | None
    source: str | None


class NeighbourRow(NodeRow):
    edge_type: str
    rule: str
    certainty: str
    implicit: bool
    site_file: str
    site_line: int


class HopRow(NodeRow):
    hop: int
    via: str | None  # the node one hop nearer the seed
    edge_type: str | None
    certainty: str  # `may` if any hop of the chain is
    site_file: str | None  # where the code spells this hop
    site_line: int | None
    through: str | None  # for a hop by dispatch: the overridden member that the code names
    chain: list[str]  # from the seed to this node


class MemberRow(TypedDict):
    repo: str
    path: str
    files: int
    changed: bool
    problem: str | None  # why it could not be read. Its files are then those that were last read.


class LabelRow(TypedDict):
    id: str  # of the node that holds the use
    file: str
    line: int
    name: str
    text: str
    edge_type: str
    reason: str


class ChangeRow(TypedDict):
    id: str
    kind: str
    dotted: str
    file: str
    line: int  # of what is gone, where it was
    change: str  # removed, renamed, re-signed, changed, imports or added
    to: str | None  # the new id of what was renamed or moved


class PassageRow(TypedDict):
    """A commit, or a passage of an exchange."""

    id: str
    kind: str
    time: str
    author: str  # of an exchange: user or assistant
    file: str | None
    line: int | None
    text: str


class PinnedNote(TypedDict):
    id: str
    time: str
    text: str
    changed: bool  # the code, since the note was saved


class Crossing(TypedDict):
    from_corpus: str
    to_corpus: str
    count: int
    chain: list[str]
    certainty: str  # of that chain


class KeptWalk(TypedDict):
    verb: str
    seed: str  # several are parted by spaces
    target: str | None
    depth: int | None
    generation: str
    current: bool
    hops: int
    broken: int | None  # counted only by a replay


class BrokenHop(TypedDict):
    verb: str
    seed: str
    generation: str
    hop: int
    node: str
    via: str
    edge_type: str
    file: str | None  # where the code spelled the hop then
    line: int | None
    reason: str


class CacheRow(TypedDict):
    path: str
    entries: int
    bytes: int
    cap: int


class BlindSpot(TypedDict):
    """Something that could hide part of an answer."""

    reason: str
    count: int
    example: str


class FileRow(TypedDict):
    file: str
    origin: str
    status: str
    problem: str


@dataclass(frozen=True, kw_only=True)
class Result(Generic[Row]):
    rows: list[Row]
    total: int
    truncated: bool
    generation: str | None
    stale: bool

    def to_dict(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}


@dataclass(frozen=True, kw_only=True)
class HuntResult(Result[HitRow]):
    text: str
    near: list[str]  # with no hit: the ids of names that are close


@dataclass(frozen=True, kw_only=True)
class ExplainResult(Result[DefinitionRow]):
    callers: list[NeighbourRow]
    callers_total: int
    callees: list[NeighbourRow]
    callees_total: int
    members: list[NodeRow]
    members_total: int
    leads_total: int
    notes: list[PinnedNote]
    conversations: list[PassageRow]  # the newest
    conversations_total: int
    blind_spots: list[BlindSpot] = field(default_factory=list)
    notes_problem: str | None = None  # why notes may be missing


@dataclass(frozen=True, kw_only=True)
class ReachResult(Result[HopRow]):
    """The answer of `blast` and of `descend`."""

    seeds: list[str]
    from_store: bool  # it is a repeat, answered from the kept walk
    depth: int | None
    packages: dict[str, int]
    crossings: list[Crossing]
    crossings_total: int
    uncertain: int  # how many of `total` are reached only as `may`
    leads: list[LabelRow]
    leads_total: int
    diff: str | None = None
    changes: list[ChangeRow] = field(default_factory=list)
    unbounded: list[str] = field(
        default_factory=list
    )  # changed files whose effect no graph of code shows
    broken: list[LabelRow] = field(default_factory=list)  # the uses of what the diff removes
    broken_total: int = 0
    conversations: list[PassageRow] = field(default_factory=list)  # the newest, about the seeds
    conversations_total: int = 0
    blind_spots: list[BlindSpot] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class WalkResult(Result[HopRow]):
    seed: str
    target: str
    from_store: bool
    blind_spots: list[BlindSpot] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class TraversalsResult(Result[KeptWalk]):
    replayed: bool
    broken: list[BrokenHop]
    broken_total: int


@dataclass(frozen=True, kw_only=True)
class EatResult(Result[FileRow]):
    """Its rows are the files that were skipped or read in part."""

    root: str
    changed: bool
    files: dict[str, int]  # the repo's own, by language
    ring_files: int
    dependencies: list[str]
    environment: str
    options: dict[
        str, Any
    ]  # those in force that narrow what is read, whether given, remembered or set in a file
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

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"parsed": len(self.parsed), "rebound": len(self.rebound)}


class Envelope(TypedDict):
    total: int
    truncated: bool
    generation: str
    stale: bool


def envelope(view: View, total: int, limit: int) -> Envelope:
    is_stale = view.is_stale or bool(view.generation.failed)
    return Envelope(
        total=total, truncated=0 < limit < total, generation=view.generation.id, stale=is_stale
    )


def first(items: Sequence[Row], limit: int) -> list[Row]:
    if limit < 0:
        raise GraphyError("bad-option", f"limit must be 0 (all) or more, not {limit}")
    return list(items[: limit or None])


def node_row(node: Node) -> NodeRow:
    return NodeRow(
        id=node.id,
        kind=node.kind,
        name=node.name,
        dotted=node.dotted,
        corpus=node.corpus,
        origin=node.origin,
        file=node.file,
        line=node.line,
        is_test=node.is_test,
    )


def interest(node: Node) -> tuple[bool, bool, str, int, str]:
    """The order of rows: the repo before the ring, and product code before tests."""
    return node.origin != "own", node.is_test, node.file, node.line, node.id
