"""Routes: what is known of each, and which of them a user means by `POST /orders/7/pay`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import TypedDict

from graphy.store.index import Index, Node
from graphy_producers.edges import CONTAINS, Certainty
from graphy_producers.ids import unsegment
from graphy_resolvers.binding.edge_rules import ROUTE

KIND = "route"
_ANY_METHOD = "*"
_SPELLED = re.compile(r"(?:(?P<method>[A-Za-z]+|\*) +)?(?:https?://[^/\s]*)?(?P<path>/\S*)")
_PARAMETER = re.compile(r"\{[^{}]*\}|<[^<>]*>")


class RouteRow(TypedDict):
    id: str
    method: str  # in upper case, or `*`
    path: str
    name: str | None
    framework: str
    handler: str | None  # an id: the function, or else its class
    file: str
    line: int
    certainty: str
    inline: bool  # its handler has no name, and what that does are the route's own edges


def title_of(id: str) -> str:
    """`POST /orders/{id}/pay`."""
    return unsegment(id.rpartition(".")[2])


def every(index: Index) -> list[Node]:
    return [node for node in index.containing(f"://{KIND}/") if node.kind == KIND]


def row_of(index: Index, node: Node, is_sure: bool = True) -> RouteRow:
    method, _, path = title_of(node.id).partition(" ")
    (contained, *_) = index.edges(node.id, inward=True, edge_type=CONTAINS)
    handlers = [edge.other for edge in index.edges(node.id, False) if edge.kind.rule == ROUTE]
    return RouteRow(
        id=node.id,
        method=method,
        path=path,
        name=contained.kind.binds or None,
        framework=contained.kind.framework,
        handler=min(handlers, default=None),
        file=node.file,
        line=node.line,
        certainty=Certainty.of(is_sure and contained.kind.is_sure).value,
        inline=contained.kind.is_inline,
    )


def in_order(rows: Iterable[RouteRow]) -> list[RouteRow]:
    return sorted(rows, key=lambda row: (row["path"], row["method"], row["id"]))


def is_spelled(symbol: str) -> bool:
    return _SPELLED.fullmatch(symbol) is not None


def fits_pattern(id: str, pattern: str) -> bool:
    """The pattern is a path in which `*` is any text, with or without a method."""
    method, _, path = title_of(id).partition(" ")
    wanted, _, wanted_path = pattern.rpartition(" ")
    takes_method = method == _ANY_METHOD or wanted.strip().upper() in ("", _ANY_METHOD, method)
    return takes_method and fnmatchcase(path, wanted_path)


def meant_by(index: Index, symbol: str) -> list[Node]:
    """By a path, with or without a method and with its parameters or their values; or by a name."""
    spelled = _SPELLED.fullmatch(symbol)
    if not spelled:
        return _served([n for n in every(index) if row_of(index, n)["name"] == symbol])
    method, path = (spelled["method"] or _ANY_METHOD).upper(), spelled["path"].partition("?")[0]
    paths = {}
    for node in every(index):
        its_method, _, its_path = title_of(node.id).partition(" ")
        if _ANY_METHOD in (method, its_method) or method == its_method:
            paths[node] = its_path
    other_path = path.removesuffix("/") if path.endswith("/") else f"{path}/"
    return _served(_with_path(paths, path) or _with_path(paths, other_path))


def _with_path(paths: dict[Node, str], path: str) -> list[Node]:
    """Of several that fit, those with the fewest parameters."""
    if exact := [node for node, each in paths.items() if each == path]:
        return exact
    pieces = _PARAMETER.sub("{}", path).split("/")
    fitting = [node for node, each in paths.items() if _fits(each.split("/"), pieces)]
    fewest = min((paths[node].count("{") for node in fitting), default=0)
    return [node for node in fitting if paths[node].count("{") == fewest]


def _fits(segments: list[str], pieces: list[str]) -> bool:
    if segments[-1] == "{path}":  # it takes all the rest
        pieces = pieces[: len(segments)]
    return len(segments) == len(pieces) and all(map(_fits_segment, segments, pieces))


def _fits_segment(segment: str, piece: str) -> bool:
    first, *others = _PARAMETER.split(segment)
    if not others:
        return segment == piece
    return len(piece) > len(first) and piece.startswith(first) and piece.endswith(others[-1])


def _served(nodes: list[Node]) -> list[Node]:
    """The application's come before those that tests set up."""
    return [node for node in nodes if not node.is_test] or nodes
