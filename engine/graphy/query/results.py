"""The base of what verbs return and `--json` prints. A feature's own are in its `results.py`."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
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


class HopRow(NodeRow):
    hop: int
    via: str | None  # the node one hop nearer the seed
    edge_type: str | None
    certainty: str  # `may` if any hop of the chain is
    site_file: str | None  # where the code spells this hop
    site_line: int | None
    through: str | None  # for a hop by dispatch: the overridden member that the code names
    chain: list[str]  # from the seed to this node


class BlindSpot(TypedDict):
    """Something that could hide part of an answer."""

    reason: str
    count: int
    example: str


@dataclass(frozen=True, kw_only=True)
class Result(Generic[Row]):
    rows: list[Row]
    total: int
    truncated: bool
    generation: str | None
    stale: bool

    def to_dict(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}


class Envelope(TypedDict):
    total: int
    truncated: bool
    generation: str
    stale: bool


def envelope(view: "View", total: int, limit: int) -> Envelope:
    is_stale = view.is_stale or bool(view.generation.failed)
    return Envelope(
        total=total, truncated=0 < limit < total, generation=view.generation.id, stale=is_stale
    )


def first(items: Sequence[Row], limit: int) -> list[Row]:
    if limit < 0:
        raise GraphyError("bad-option", f"limit must be 0 (all) or more, not {limit}")
    return list(items[: limit or None])


def node_row(node: "Node") -> NodeRow:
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


def interest(node: "Node") -> tuple[bool, bool, str, int, str]:
    """The order of rows: the repo before the ring, and product code before tests."""
    return node.origin != "own", node.is_test, node.file, node.line, node.id
