"""The rows that binding one file gives. Each field is named as its column is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Any, Final, NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding.reasons import Reason


class NodeRow(f.Record, frozen=True):
    id: str
    kind: str
    name: str
    dotted: str
    line: int
    end_line: int
    signature: str | None
    doc: str | None
    deprecated: bool = False


class EdgeRow(f.Record, frozen=True):
    src: str
    dst: str
    edge_type: f.EdgeType
    line: int
    col: int | None  # None for an edge that no site spells
    rule: str
    certainty: f.Certainty = f.SURE
    implicit: bool = False
    attrs: str = "{}"  # as JSON
    dst_repr: str = ""  # the target as it is written


class LabelRow(f.Record, frozen=True):
    src: str
    edge_type: f.EdgeType
    name: str
    text: str
    literal: str | None
    reason: Reason
    line: int
    col: int


class Rows(NamedTuple):
    nodes: list[NodeRow]
    adj: list[EdgeRow]
    labels: list[LabelRow]
    reads: list[int]
    tests: frozenset[str] = frozenset()  # ids of nodes that are tests, though their file may not be
    shared_reads: Sequence[bytes] = ()  # more reads, in blocks that other files may have too


COLUMNS: Final = {
    "nodes": NodeRow.__struct_fields__,
    "adj": EdgeRow.__struct_fields__,
    "labels": LabelRow.__struct_fields__,
}


def column(rows: Sequence[f.Record], name: str) -> Iterator[Any]:
    """One field of every row."""
    return map(attrgetter(name), rows)


def containing(parent: str, child: str, name: str, line: int, rule: str = "definition") -> EdgeRow:
    return EdgeRow(parent, child, f.CONTAINS, line, None, rule, dst_repr=name)
