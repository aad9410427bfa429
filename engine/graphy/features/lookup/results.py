"""The results of `hunt` and `explain`."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from graphy.query.results import BlindSpot, NodeRow, Result

if TYPE_CHECKING:
    from graphy.features.memory.passages import PassageRow
    from graphy.features.memory.results import PinnedNote


class HitRow(NodeRow):
    match: str  # exact, case, prefix or part


class DefinitionRow(NodeRow):
    end_line: int
    signature: str | None
    doc: str | None
    source: str | None
    decorators: str  # the lines that stand before `source`
    deprecated: bool


class NeighbourRow(NodeRow):
    edge_type: str
    rule: str
    certainty: str
    implicit: bool
    site_file: str
    site_line: int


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
