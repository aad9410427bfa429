"""Chooses what a view holds: whole source for the core, skeletons for its neighbours, and a map of the rest.

It is a greedy knapsack. The result is a list of steps, each of which adds a row or replaces one by a fuller one, so
that any beginning of the list is a view too. Costs here are near, not exact: the caller counts, and takes steps back.
"""

from __future__ import annotations

import heapq
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from graphy.features.explore import receipts
from graphy.features.explore.ranking import Candidate
from graphy.features.explore.results import ViewRow
from graphy.features.explore.rows import MAP, SOURCE, Rows, covers
from graphy.store.index import Node

OUTLINE = "outline"  # how the key of such a row begins
_SOURCE_SHARE, _STRUCTURE_SHARE = 0.78, 0.92  # of the budget, by the end of that stage
_CORE, _NEIGHBOUR, _MAPPED = (
    0.3,
    0.12,
    0.06,
)  # the least score for each resolution, as a share of the best
_SHARPNESS = 4  # twice the score is worth sixteen times the value
_SIZE_EFFECT = 0.35  # a body of seven times the size must be worth twice as much
_SAME_MODULE = 0.85  # what is left of the value for each item that the module has already
_ALIKE = 0.6
_TOKENS_PER_OUTLINE_ROW = 15
_MOST_HELD_ROWS = 5
_MOST_MAPPED_NAMES = 5
_BEST_FOR_RELATIONS = 8
_MOST_MISSES = 25  # rows in a row that do not fit, after which a stage ends
_CHARACTERS_PER_TOKEN = 20  # more than real code has, so a longer text need not be counted


Shingles = set[tuple[str, ...]]
Outliner = Callable[
    [int], list[tuple[ViewRow, list[Node]]]
]  # at most so many rows, with the nodes that each names


class Step(NamedTuple):
    key: str
    row: ViewRow
    cost: int  # beyond that of the row which it replaces
    nodes: tuple[Node, ...]  # the candidates that it shows
    digests: frozenset[str]


class Packer:
    def __init__(
        self,
        rows: Rows,
        candidates: Sequence[Candidate],
        held: set[str],
        cost_of: Callable[[ViewRow], int],
        room: int,
    ) -> None:
        self.steps: list[Step] = []
        self.room = room
        self._rows, self._candidates, self._held, self._cost_of = rows, candidates, held, cost_of
        self._best = candidates[0].score if candidates else 1.0
        self._spent = 0
        self._current: dict[str, tuple[Step, int]] = {}  # each row's last step, and its whole cost
        self._whole: list[Node] = []  # those whose source the client has, or is getting
        self._shingles: dict[str, Shingles] = {}  # of those
        self._sketched: dict[str, Shingles] = {}  # and of the functions that have a skeleton
        self._passed_over: set[str] = set()  # near-duplicates, and what the client has
        self._too_large: set[str] = set()
        self._per_module: Counter[str] = Counter()

    def require(self, candidate: Candidate, level: str | None, is_pinned: bool) -> None:
        """Its smallest row, whatever the budget."""
        if self._is_held(candidate.node):
            self._add(candidate.node.id, self._rows.held(candidate), [candidate.node])
            self._note_whole(candidate.node)
            return
        row = (
            self._rows.structure(candidate, 0)
            if is_pinned and level != MAP
            else self._rows.map([candidate])
        )
        if level in (None, SOURCE) and _is_wanted_whole(candidate):
            row["downgraded"] = True
        self._add(candidate.node.id, row, [candidate.node])

    def keep_whole(self, required: Sequence[Candidate], level: str | None) -> None:
        """These come first, each as fully as it fits."""
        self._set_aside_held()
        for each in required if level in (None, SOURCE) else ():
            if _is_wanted_whole(each) and not self._try_source(each, 1.0, is_required=True):
                self._too_large.add(each.node.id)
        for each in required if level != MAP else ():
            self._try_structure(each, 1.0, level)

    def fill(self, level: str | None) -> None:
        if level in (None, SOURCE):
            self._add_sources(_CORE, _SOURCE_SHARE if level is None else 1.0)
        if level != MAP:
            self._add_structures(_NEIGHBOUR, _STRUCTURE_SHARE if level is None else 1.0, level)
        if level in (None, SOURCE):
            self._add_sources(_NEIGHBOUR, _STRUCTURE_SHARE if level is None else 1.0)
        if level in (None, MAP):
            self._add_map()

    def _add(
        self,
        key: str,
        row: ViewRow,
        nodes: Sequence[Node],
        share: float | None = None,
        digests: Sequence[str] = (),
    ) -> bool:
        """Unless it would take the view past this share of the room."""
        whole = self._cost_of(row)
        cost = whole - (self._current[key][1] if key in self._current else 0)
        if share is not None and self._spent + cost > share * self.room:
            return False
        step = Step(key, row, cost, tuple(nodes), frozenset(digests or [_digest_of(row)]))
        self.steps.append(step)
        self._current[key], self._spent = (step, whole), self._spent + cost
        return True

    def survey(self, level: str | None) -> None:
        """With no question, nothing is too weak to show, and source is shown only on request."""
        if level == SOURCE:
            self._add_sources(0, 1.0)
        elif level != MAP:
            self._add_structures(0, 1.0, level)

    def add_coarsest_outline(self, rows_of: Outliner) -> None:
        for row, nodes in rows_of(1):
            self._add(f"{OUTLINE} 0", row, nodes)

    def add_outline(self, rows_of: Outliner, share: float) -> None:
        """The finest outline that fits this share of what is left. Its first row replaces the coarsest outline."""
        room = share * (self.room - self._spent)
        most = max(1, int(room / _TOKENS_PER_OUTLINE_ROW))
        while (
            len(rows := rows_of(most)) > 1
            and (cost := sum(self._cost_of(row) for row, _ in rows)) > room
        ):
            most = max(1, min(most - 1, int(len(rows) * room / cost)))
        for place, (row, nodes) in enumerate(rows):
            self._add(f"{OUTLINE} {place}", row, nodes, 1.0)

    def _add_sources(self, floor: float, share: float) -> None:
        def density(each: Candidate) -> float:
            body = self._rows.body(each.node)
            is_container = each.node.kind not in ("func", "method") and not each.is_named
            # A class or module was scored on the lines between its members, and its source is all the rest too.
            size = (len(body.text) if body else 0) + 200
            return float(each.score**_SHARPNESS / size ** (_SIZE_EFFECT + 0.15 * is_container))

        for each in self._in_turn(
            floor, density, self.room // 20 + 40, lambda each: self._try_source(each, share)
        ):
            if each.score >= _CORE * self._best:
                self._too_large.add(each.node.id)

    def _add_structures(self, floor: float, share: float, level: str | None) -> None:
        def attempt(each: Candidate) -> bool:
            is_wanted = level != SOURCE or each.node.id in self._too_large
            return not is_wanted or self._try_structure(each, share, level)

        for _ in self._in_turn(
            floor, lambda each: each.score**_SHARPNESS, len(self._candidates), attempt
        ):
            pass

    def _in_turn(
        self,
        floor: float,
        value: Callable[[Candidate], float],
        most: int,
        attempt: Callable[[Candidate], bool],
    ) -> Iterator[Candidate]:
        """Attempts the most valuable first, with diminishing returns for each module. Yields those that failed."""
        open_ = [
            each
            for each in self._candidates
            if each.score >= floor * self._best and self._is_open(each.node)
        ]
        values = [value(each) for each in open_[:most]]
        heap, misses = sorted((-worth, place, 0) for place, worth in enumerate(values)), 0
        while heap and misses < _MOST_MISSES:
            _, place, counted = heapq.heappop(heap)
            each = open_[place]
            if counted != (has := self._per_module[each.node.file]):
                heapq.heappush(heap, (-values[place] * _SAME_MODULE**has, place, has))
            elif attempt(each):
                misses = 0
            else:
                misses += 1
                yield each

    def _is_open(self, node: Node) -> bool:
        return node.id not in self._passed_over and not any(
            covers(whole, node) for whole in self._whole
        )

    def _is_held(self, node: Node) -> bool:
        return bool(self._held) and self._rows.digest(node) in self._held

    def _set_aside_held(self) -> None:
        listed = 0
        for each in self._candidates if self._held else ():
            if (
                each.score >= _MAPPED * self._best
                and self._is_open(each.node)
                and self._is_held(each.node)
            ):
                self._note_whole(each.node)
                if listed < _MOST_HELD_ROWS and each.score >= _CORE * self._best:
                    listed += self._add(each.node.id, self._rows.held(each), [each.node], 0.1)

    def _note_whole(self, node: Node) -> None:
        self._whole.append(node)
        if body := self._rows.body(node):
            self._shingles[node.id] = _shingles(body.text)

    def _try_source(self, each: Candidate, share: float, is_required: bool = False) -> bool:
        node = each.node
        if not self._is_open(node):
            return True
        if not each.is_named and self._has_better_part(each):
            return True
        body = self._rows.body(node)
        if not body or len(body.text) > _CHARACTERS_PER_TOKEN * (
            share * self.room - self._spent + 100
        ):
            return False
        if not is_required and self._is_duplicate(each, body.text, share, {}):
            return True
        digests = [self._rows.digest(part) for part in (node, *self._rows.inside(node))]
        if not self._held.isdisjoint(digests) and node.kind not in ("func", "method"):
            return False  # it would send a member again
        if not self._add(node.id, self._rows.source(each, body), [node], share, digests):
            return False
        self._note_whole(node)
        self._per_module[node.file] += 1
        return True

    def _has_better_part(self, each: Candidate) -> bool:
        """A class or module then stays a skeleton around that part."""
        if each.node.kind in ("func", "method"):
            return False
        rivals = takewhile(lambda other: other.score >= each.score * 0.7, self._candidates)
        parts = (*self._whole, *(other.node for other in rivals if other.node.kind != "var"))
        return any(covers(each.node, part) and part != each.node for part in parts)

    def _is_duplicate(
        self, each: Candidate, text: str, share: float, also: Mapping[str, Shingles]
    ) -> bool:
        """If so, the row of the one that it is like names it."""
        own = _shingles(text)
        for id, other in (*self._shingles.items(), *also.items()) if len(own) > 15 else ():
            if (shared := len(own & other)) >= _ALIKE * (len(own) + len(other) - shared):
                self._passed_over.add(each.node.id)
                if id in self._current:
                    step, _ = self._current[id]
                    place = f"{self._rows.label(each.node)} {each.node.file}:{each.node.line}"
                    if len(alike := [*step.row.get("alike", []), place]) <= 2:
                        self._add(
                            id,
                            step.row | {"alike": alike},
                            [*step.nodes, each.node],
                            share,
                            [*step.digests],
                        )
                return True
        return False

    def _try_structure(self, each: Candidate, share: float, level: str | None) -> bool:
        node = each.node
        known = self._current.get(node.id)
        if not self._is_open(node) or (known and known[0].row["level"] != MAP):
            return True
        body = self._rows.body(node) if node.kind in ("func", "method") else None
        if (
            body
            and not known
            and not each.is_named
            and self._is_duplicate(each, body.text, share, self._sketched)
        ):
            return True
        row = self._rows.structure(each, len(self._candidates) if level else _BEST_FOR_RELATIONS)
        if node.id in self._too_large or (known and known[0].row.get("downgraded")):
            row["downgraded"] = True
        if _digest_of(row) in self._held and not known:
            self._passed_over.add(node.id)
            return True
        if is_added := self._add(node.id, row, [node], share):
            self._per_module[node.file] += 1
            self._sketched |= {node.id: _shingles(body.text)} if body else {}
        return is_added

    def _add_map(self) -> None:
        mapped: dict[str, list[Candidate]] = {}
        misses = 0
        for each in self._candidates:
            if each.score < _MAPPED * self._best or misses > _MOST_MISSES:
                return
            key = f"{each.node.corpus} {each.node.file}"
            group = [*mapped.get(key, ()), each]
            if (
                len(group) > _MOST_MAPPED_NAMES
                or each.node.id in self._current
                or not self._is_open(each.node)
            ):
                continue
            if self._add(key, self._rows.map(group), [member.node for member in group], 1.0):
                mapped[key] = group
            else:
                misses += 1


def _is_wanted_whole(candidate: Candidate) -> bool:
    """A class or module that merely matches best must compete for its room."""
    return candidate.is_named or candidate.node.kind in ("func", "method")


def _digest_of(row: ViewRow) -> str:
    return receipts.digest(
        row["id"], row["level"], row.get("signature"), row.get("doc"), [*row.get("names", ())]
    )


def _shingles(text: str) -> Shingles:
    words = [word for word in re.findall(r"\w+|[^\w\s]", text) if word not in ("async", "await")]
    return set(zip(words, words[1:], words[2:], strict=False))
