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
from graphy.query import routes
from graphy.query.steps import Steps
from graphy.store.index import Node

MAP, STRUCTURE, SOURCE, HELD = "map", "structure", "source", "held"
_LONGEST_LINE = 5000  # a longer one is data, and very slow to count
_LONGEST_SIGNATURE = 160
_LONGEST_NOTE = 400
_MOST_NOTES = 3
_MOST_RELATIONS = 3
_MOST_MEMBERS = 12
_HUB_EDGES = 2000  # past this, a definition's relations are not even read
_SIGNATURE_PIECE = re.compile(r"""'[^']*'|"[^"]*"|[-=]>|.""")  # an arrow closes no bracket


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
        self._ranks = {each.node.id: rank for rank, each in enumerate(candidates)}
        self._bodies: dict[Node, Body | None] = {}
        self._files: dict[tuple[str, str, str], list[str] | None] = {}

    def body(self, node: Node) -> Body | None:
        """None if its file has changed since it was read, or it is not fit to show."""
        if node not in self._bodies:
            self._bodies[node] = self._read(node)
        return self._bodies[node]

    def _read(self, node: Node) -> Body | None:
        file = (node.origin, node.corpus, node.file)
        if file not in self._files:
            self._files[file] = self._catalog.lines(*file)
        lines = self._files[file] or []
        first = 1 if node.kind == "module" else sources.first_line(lines, node.line)
        shown = lines[first - 1 : node.end_line]
        if not any(map(str.strip, shown)) or max(map(len, shown)) > _LONGEST_LINE:
            return None
        return Body(first, "\n".join(shown).rstrip())

    def digest(self, node: Node) -> str:
        """Of its text alone, so that a body which has only moved is still the one that was sent."""
        body = self.body(node)
        return receipts.digest(node.id, body and body.text)

    def inside(self, node: Node) -> list[Node]:
        ids = Steps(self._index).closure(node.id, "contains", inward=False)
        return [each for id in ids if (each := self._index.node(id)) and covers(node, each)]

    def label(self, node: Node) -> str:
        """Its name within its module, which is enough beside its file."""
        if node.kind == routes.KIND:
            return routes.title_of(node.id)
        place = self._catalog.place_of(node)
        scope = place.dotted if place.scope is None else place.dotted.rpartition(".")[0]
        return node.dotted.removeprefix(f"{scope}.")

    def source(self, candidate: Candidate, body: Body) -> ViewRow:
        row = self._row(candidate, SOURCE)
        row["first_line"] = body.first_line
        row["source"] = body.text
        if not _holds_summary(body.text, candidate.entry.summary):
            row["doc"] = candidate.entry.summary  # it stands above the definition
        if users := self._related(candidate.node, inward=True, among_best=len(self._ranks)):
            row["used_by"] = users
        return row

    def structure(self, candidate: Candidate, among_best: int) -> ViewRow:
        """Its signature, with its edges to the `among_best` best candidates."""
        node, entry = candidate.node, candidate.entry
        row = self._row(candidate, STRUCTURE)
        row["signature"] = _brief(entry.signature)
        if entry.summary:
            row["doc"] = entry.summary
        if not is_function(node) and (members := self._members(node)):
            row["members"] = members
        if uses := self._related(node, inward=False, among_best=among_best):
            row["uses"] = uses
        if users := self._related(node, inward=True, among_best=among_best):
            row["used_by"] = users
        return row

    def held(self, candidate: Candidate) -> ViewRow:
        return self._row(candidate, HELD)

    def map(self, candidates: Sequence[Candidate]) -> ViewRow:
        """The module of these definitions, with their names and lines."""
        module = self._catalog.module_of(candidates[0].node)
        row = self._row(candidates[0]._replace(node=module), MAP)
        nodes = [each.node for each in candidates if each.node.kind != "module"]
        row["names"] = {self.label(node): node.line for node in nodes}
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
        if level != MAP and (notes := self._latest_notes(node)):
            row["notes"] = notes
        if self._with_why:
            why = {"score": candidate.score} | candidate.why
            row["why"] = {name: round(value, 2) for name, value in why.items()}
        return row

    def _latest_notes(self, node: Node) -> list[str]:
        texts = []
        for note in self._notes(node.id)[-_MOST_NOTES:]:
            text = shorten(note["text"], _LONGEST_NOTE, placeholder=f"… (note {note['id']})")
            texts.append(f"{text} (the code has changed since)" if note["changed"] else text)
        return texts

    def _members(self, node: Node) -> list[str]:
        def order(member: Node) -> tuple[bool, bool, int, int]:
            rank = self._ranks.get(member.id, len(self._ranks))
            return member.name.startswith("_"), member.kind == "var", rank, member.line

        edges = self._index.edges(node.id, inward=False, edge_type="contains")
        members = [member for edge in edges if (member := self._index.node(edge.other))]
        names = dict.fromkeys(member.name for member in sorted(members, key=order))  # overloads
        return _at_most([name for name in names if not name.startswith("__")], _MOST_MEMBERS)

    def _related(self, node: Node, *, inward: bool, among_best: int) -> list[str]:
        """Its edges to the best candidates. `may` marks one of several possible targets."""
        if self._index.has_more_edges(node.id, inward, _HUB_EDGES):
            return []
        is_sure: dict[str, bool] = {}
        for edge in self._index.edges(node.id, inward):
            is_among_best = self._ranks.get(edge.other, among_best) < among_best
            if is_among_best and edge.kind.edge_type not in ("contains", "imports"):
                is_sure[edge.other] = is_sure.get(edge.other) or edge.kind.is_sure
        ranked = map(self._index.node, sorted(is_sure, key=self._ranks.__getitem__))
        others = [other for other in ranked if other and _is_worth_naming(other, beside=node)]
        labels = [self.label(other) for other in others]
        names = []
        for other, label in zip(others, labels, strict=True):
            has_namesake = labels.count(label) > 1 or label == self.label(node)
            name = f"{label} in {other.file}" if has_namesake else label
            names.append(name if is_sure[other.id] else f"{name} (may)")
        return _at_most(names, _MOST_RELATIONS)


def is_function(node: Node) -> bool:
    return node.kind in ("func", "method")


def covers(outer: Node, inner: Node) -> bool:
    """Whether the lines of `outer` include those of `inner`."""
    return (
        outer.file == inner.file
        and outer.line <= inner.line
        and inner.end_line <= outer.end_line
        and outer.origin == inner.origin
        and outer.corpus == inner.corpus
    )


def _is_worth_naming(other: Node, beside: Node) -> bool:
    if covers(beside, other) or covers(other, beside) or other.kind == "var":
        return False
    return beside.is_test or not other.is_test


def _holds_summary(text: str, summary: str) -> bool:
    whole_words = re.findall(r"\w+", summary)[:-1]  # the last may have been cut short
    return not whole_words or set(whole_words) <= set(re.findall(r"\w+", text))


def _brief(signature: str) -> str:
    if len(signature) <= _LONGEST_SIGNATURE:
        return signature
    signature = _with_bare_parameters(signature).replace(" ,", ",").replace(" )", ")")
    longest = 2 * _LONGEST_SIGNATURE
    return signature if len(signature) <= longest else f"{signature[:longest]}…"


def _with_bare_parameters(signature: str) -> str:
    """`get(url: URL, retries=(1, 2)) -> Reply` becomes `get(url, retries) -> Reply`."""
    head, bracket, rest = signature.partition("(")
    if not bracket:
        return f"{head} …"
    names = [""]
    depth = 1
    is_in_name = True
    for match in _SIGNATURE_PIECE.finditer(rest):
        piece = match[0]
        if piece in "([{<":
            depth += 1
        elif piece in ")]}>":
            depth -= 1
        if depth == 0:
            return f"{head}({','.join(names)}){rest[match.end() :]}"
        if depth == 1 and piece == ",":
            names.append("")
            is_in_name = True
        elif depth == 1 and piece in ":=":
            is_in_name = False
        elif is_in_name:
            names[-1] += piece
    names[-1] = " …"  # the stored signature was cut short
    return f"{head}({','.join(names)})"


def _at_most(names: list[str], most: int) -> list[str]:
    return names if len(names) <= most else [*names[:most], "…"]
