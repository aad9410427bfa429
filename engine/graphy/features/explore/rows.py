"""A definition as a row of a view, at each resolution."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from textwrap import shorten
from typing import NamedTuple

from graphy.build import sources
from graphy.features.explore import receipts
from graphy.features.explore.catalog import Catalog
from graphy.features.explore.ranking import Candidate
from graphy.features.explore.results import ViewRow
from graphy.features.memory.notes import Pins
from graphy.query.steps import Steps
from graphy.store.index import Node

MAP, STRUCTURE, SOURCE, HELD = "map", "structure", "source", "held"
_LONGEST_LINE = 5000  # a longer one is data, and very slow to count
_LONGEST_SIGNATURE = 160
_LONGEST_NOTE = 400
_MOST_RELATIONS = 3
_MOST_MEMBERS = 12
_HUB_EDGES = 2000


class Body(NamedTuple):
    first_line: int
    text: str


class Rows:
    def __init__(
        self, catalog: Catalog, candidates: Sequence[Candidate], with_why: bool, notes: Pins
    ) -> None:
        self._catalog = catalog
        self._index = catalog.generation.index
        self._with_why = with_why
        self._notes = cache(notes.on)
        self._places = {
            each.node.id: place for place, each in reversed(list(enumerate(candidates)))
        }
        self._bodies: dict[Node, Body | None] = {}
        self._files: dict[tuple[str, str, str], list[str] | None] = {}

    def body(self, node: Node) -> Body | None:
        """None if its file has changed since it was read, or it is not fit to show."""
        if node not in self._bodies:
            self._bodies[node] = self._read(node)
        return self._bodies[node]

    def _read(self, node: Node) -> Body | None:
        if (key := (node.origin, node.corpus, node.file)) not in self._files:
            self._files[key] = self._catalog.lines(*key)
        lines = self._files[key] or []
        first = 1 if node.kind == "module" else sources.first_line(lines, node.line)
        shown = lines[first - 1 : node.end_line]
        is_fit = any(map(str.strip, shown)) and max(map(len, shown)) <= _LONGEST_LINE
        return Body(first, "\n".join(shown).rstrip()) if is_fit else None

    def digest(self, node: Node) -> str:
        """Of its text alone, so that a body which has only moved is still the one that was sent."""
        body = self.body(node)
        return receipts.digest(node.id, body and body.text)

    def inside(self, node: Node) -> list[Node]:
        ids = Steps(self._index).closure(node.id, "contains", inward=False)
        return [each for id in ids if (each := self._index.node(id)) and covers(node, each)]

    def label(self, node: Node) -> str:
        """Its name within its module, which is enough beside its file."""
        place = self._catalog.place_of(node)
        return node.dotted.removeprefix(
            f"{place.dotted if place.scope is None else place.dotted.rpartition('.')[0]}."
        )

    def source(self, candidate: Candidate, body: Body) -> ViewRow:
        row, summary = self._row(candidate, SOURCE), candidate.entry.summary
        row.update({"first_line": body.first_line, "source": body.text})
        if summary and not {*re.findall(r"\w+", summary)[:-1]} <= {*re.findall(r"\w+", body.text)}:
            row["doc"] = summary  # it stands above the definition
        if users := self._related(candidate.node, True, len(self._places)):
            row["used_by"] = users
        return row

    def structure(self, candidate: Candidate, among_best: int) -> ViewRow:
        node, entry, row = candidate.node, candidate.entry, self._row(candidate, STRUCTURE)
        row["signature"] = _brief(entry.signature)
        if entry.summary:
            row["doc"] = entry.summary
        if node.kind not in ("func", "method") and (members := self._members(node)):
            row["members"] = members
        if uses := self._related(node, False, among_best):
            row["uses"] = uses
        if users := self._related(node, True, among_best):
            row["used_by"] = users
        return row

    def held(self, candidate: Candidate) -> ViewRow:
        return self._row(candidate, HELD)

    def map(self, candidates: Sequence[Candidate]) -> ViewRow:
        """The module of these definitions, with their names and lines."""
        row = self._row(
            candidates[0]._replace(node=self._catalog.module_of(candidates[0].node)), MAP
        )
        row["names"] = {
            self.label(each.node): each.node.line
            for each in candidates
            if each.node.kind != "module"
        }
        return row

    def _row(self, candidate: Candidate, level: str) -> ViewRow:
        node = candidate.node
        row = ViewRow(
            id=node.id,
            name=self.label(node),
            origin=node.origin,
            file=node.file,
            line=node.line,
            end_line=node.end_line,
            level=level,
        )
        if level != MAP and (notes := self._notes(node.id)):
            row["notes"] = [
                shorten(each["text"], _LONGEST_NOTE, placeholder=f"… (note {each['id']})")
                + " (the code has changed since)" * each["changed"]
                for each in notes[-_MOST_RELATIONS:]
            ]
        if self._with_why:
            row["why"] = {
                name: round(value, 2)
                for name, value in ({"score": candidate.score} | candidate.why).items()
            }
        return row

    def _members(self, node: Node) -> list[str]:
        def order(member: Node) -> tuple[bool, bool, int, int]:
            place = self._places.get(member.id, len(self._places))
            return member.name.startswith("_"), member.kind == "var", place, member.line

        members = filter(
            None,
            (
                self._index.node(edge.other)
                for edge in self._index.edges(node.id, False, "contains")
            ),
        )
        return _some(
            [each.name for each in sorted(members, key=order) if each.name[:2] != "__"],
            _MOST_MEMBERS,
        )

    def _related(self, node: Node, inward: bool, among_best: int) -> list[str]:
        """Its edges to the best candidates. `may` marks one of several possible targets."""
        is_sure: dict[str, bool] = {}
        if not self._index.has_more_edges(node.id, inward, _HUB_EDGES):
            for other, kind, _, _ in self._index.edges(node.id, inward):
                if (
                    kind.edge_type not in ("contains", "imports")
                    and self._places.get(other, among_best) < among_best
                ):
                    is_sure[other] = is_sure.get(other) or kind.is_sure
        others = filter(None, map(self._index.node, sorted(is_sure, key=self._places.__getitem__)))
        telling = [
            other
            for other in others
            if not covers(node, other)
            and not covers(other, node)
            and other.kind != "var"
            and (node.is_test or not other.is_test)
        ]
        return _some(
            [self.label(other) + " (may)" * (not is_sure[other.id]) for other in telling],
            _MOST_RELATIONS,
        )


def covers(outer: Node, inner: Node) -> bool:
    is_same_file = (outer.origin, outer.corpus, outer.file) == (
        inner.origin,
        inner.corpus,
        inner.file,
    )
    return is_same_file and outer.line <= inner.line and inner.end_line <= outer.end_line


def _brief(signature: str) -> str:
    """A long signature keeps only the names of its parameters."""
    if len(signature) <= _LONGEST_SIGNATURE:
        return signature
    head, bracket, rest = signature.partition("(")
    names, depth, is_name = [""], 1, True
    for piece in re.finditer(r"""'[^']*'|"[^"]*"|[-=]>|.""", rest):
        depth += (piece[0] in "([{<") - (piece[0] in ")]}>")
        if not depth:
            signature = f"{head}({','.join(names)}){rest[piece.end() :]}"
            break
        if depth == 1 and piece[0] == ",":
            names, is_name = [*names, ""], True
        elif is_name := is_name and not (depth == 1 and piece[0] in ":="):
            names[-1] += piece[0]
    else:  # the stored signature was cut short
        signature = f"{head}{bracket}{','.join([*names[:-1], ' …'])}{')' * bool(bracket)}"
    signature = signature.replace(" ,", ",").replace(" )", ")")
    return (
        signature
        if len(signature) <= 2 * _LONGEST_SIGNATURE
        else f"{signature[: 2 * _LONGEST_SIGNATURE]}…"
    )


def _some(names: list[str], most: int) -> list[str]:
    return names if len(names) <= most else [*names[:most], "…"]
