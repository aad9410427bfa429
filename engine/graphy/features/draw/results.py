"""The results of `draw` and `showcase`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypedDict

from graphy.query.results import Result


class BoxRow(TypedDict):
    id: str  # a node's, or that of the first node in a group
    label: str
    detail: str
    file: str
    line: int
    layer: int  # from 0 at the top; a box uses those below it
    count: int  # of the nodes that it stands for
    is_focus: bool


class Arrow(TypedDict):
    src: int  # positions among the rows
    dst: int
    uses: int
    closes_cycle: bool  # it points against the layers
    certainty: str


@dataclass(frozen=True, kw_only=True)
class DrawResult(Result[BoxRow]):
    title: str
    arrows: list[Arrow]
    arrows_total: int
    text: str  # the drawing, in the format that was asked for


class PageRow(TypedDict):
    file: str
    bytes: int
    definitions: int


@dataclass(frozen=True, kw_only=True)
class ShowcaseResult(Result[PageRow]):
    pass
