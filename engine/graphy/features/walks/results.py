"""The results of `blast`, `descend`, `walk` and `traversals`."""

from dataclasses import dataclass, field
from typing import Any, TypedDict

from graphy.features.memory.passages import PassageRow
from graphy.features.walks.folding import Group
from graphy.query.narrowing import EVERYTHING, Narrowing
from graphy.query.results import BlindSpot, HopRow, Result
from graphy.query.routes import RouteRow


class LabelRow(TypedDict):
    id: str  # of the node that holds the use; empty in a template or an unread file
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


class OwnerRow(TypedDict):
    owner: str  # as CODEOWNERS names it
    changed_files: int
    dependents: int
    uncertain: int  # how many of those are reached only as `may`


class PackageRow(TypedDict):
    package: str
    ecosystem: str
    file: str  # the manifest or the lock file
    old: str | None  # its versions or its requirement. None if the file did not list it
    new: str | None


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
    changed_packages: list[PackageRow] = field(default_factory=list)
    # The changed files whose effect no graph of code shows.
    unbounded: list[str] = field(default_factory=list)
    broken: list[LabelRow] = field(default_factory=list)  # the uses of what the diff removes
    broken_total: int = 0
    conversations: list[PassageRow] = field(default_factory=list)  # the newest, about the seeds
    conversations_total: int = 0
    blind_spots: list[BlindSpot] = field(default_factory=list)
    routes: list[RouteRow] = field(default_factory=list)  # those that a blast reaches
    routes_total: int = 0
    owners: list[OwnerRow] = field(default_factory=list)  # those that a diff reaches
    owners_total: int = 0
    sites: bool = False  # whether a row is one use, and not one node
    # For the text alone: the rows that it shows, the group of each row of all, and what was asked.
    foremost: list[HopRow] = field(default_factory=list, repr=False)
    groups: list[Group] = field(default_factory=list, repr=False)
    narrowing: Narrowing = field(default=EVERYTHING, repr=False)

    def to_dict(self) -> dict[str, Any]:
        fields = super().to_dict()
        del fields["foremost"], fields["groups"], fields["narrowing"]
        return fields


@dataclass(frozen=True, kw_only=True)
class WalkResult(Result[HopRow]):
    seed: str
    target: str
    from_store: bool
    blind_spots: list[BlindSpot] = field(default_factory=list)
    # With no path: where the trail was lost, at a name that would continue it.
    leads: list[LabelRow] = field(default_factory=list)
    leads_total: int = 0


@dataclass(frozen=True, kw_only=True)
class TraversalsResult(Result[KeptWalk]):
    replayed: bool
    broken: list[BrokenHop]
    broken_total: int
