"""Chooses what a view holds: source for the core, signatures for its neighbours, and a map.

It is a greedy knapsack. For "how are redirects followed", its steps may be:

    1. `follow`, the best match, as a name in a map      10 tokens, whatever the budget
    2. `follow` again, as source, in place of that row   300 more
    3. `next_url` as source                              200
    4. `Client` as a signature: its source is too long   40
    5. a map of the file of a weaker match               15

Each step adds a row or replaces one by a fuller one, so any beginning of the list is a view too.
Costs here are near, not exact: the caller counts the whole reply, and takes steps back.

A `share` is how much of the room may be spent in all. Each stage has its own, so that source
cannot crowd out the signatures, nor those the map.
"""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, takewhile
from typing import NamedTuple

from graphy.features.explore import receipts
from graphy.features.explore.duplicates import Shingles, first_alike, shingles_of
from graphy.features.explore.outline import OutlineRow
from graphy.features.explore.ranking import Candidate
from graphy.features.explore.results import ViewRow
from graphy.features.explore.rows import MAP, SOURCE, Rows, covers, is_function
from graphy.store.index import Node

OUTLINE = "outline"  # how the key of an outline's row begins
_HELD_SHARE, _SOURCE_SHARE, _STRUCTURE_SHARE, _ALL = 0.1, 0.78, 0.92, 1.0
# The least score for source, for a signature and for the map, as a share of the best score.
_CORE, _NEIGHBOUR, _MAPPED = 0.3, 0.12, 0.06
_RIVAL = 0.7  # a member with this share of its class's score is shown instead of the class
_SHARPNESS = 4  # twice the score is worth sixteen times the value
_SIZE_EFFECT = 0.35  # a body of seven times the size must be worth twice as much
_CONTAINER_SIZE_EFFECT = _SIZE_EFFECT + 0.15
_ROW_CHARACTERS = 200  # what a row costs besides its body
_SAME_MODULE = 0.85  # what is left of the value for each item that the module has already
_TOKENS_PER_OUTLINE_ROW = 15
_MOST_HELD_ROWS = 5
_MOST_MAPPED_NAMES = 5
_MOST_ALIKE = 2  # near-duplicates that one row names
_BEST_FOR_RELATIONS = 8
_MOST_MISSES = 25  # a stage ends when this many candidates in succession do not fit
_CHARACTERS_PER_TOKEN = 20  # more than real code has, so a longer text need not be counted

Outliner = Callable[[int], list[OutlineRow]]  # gives an outline of at most so many rows


class Step(NamedTuple):
    key: str  # a later step with the same key replaces this row
    row: ViewRow
    cost: int  # beyond that of the row which it replaces
    nodes: tuple[Node, ...]  # the candidates that it shows
    digests: frozenset[str]


class _Queued(NamedTuple):
    """A candidate in a heap, where the most valuable is the least."""

    negated_value: float
    position: int
    shown_of_module: int  # when its value was worked out


class Packer:
    def __init__(
        self,
        rows: Rows,
        candidates: Sequence[Candidate],
        held: set[str],
        cost_of: Callable[[ViewRow], int],
        room: int,
    ) -> None:
        """`held` has the digests of what the client was sent before."""
        self.steps: list[Step] = []
        self._room = room
        self._rows = rows
        self._candidates = candidates
        self._held = held
        self._cost_of = cost_of
        self._best_score = candidates[0].score if candidates else 1.0
        self._spent = 0
        self._latest: dict[str, Step] = {}  # by key
        self._row_costs: dict[str, int] = {}  # by key
        self._whole: list[Node] = []  # those whose source the client has, or is getting
        self._whole_shingles: dict[str, Shingles] = {}
        self._signature_shingles: dict[str, Shingles] = {}  # of functions shown by signature
        self._passed_over: set[str] = set()  # near-duplicates, and what the client has
        self._too_large: set[str] = set()
        self._shown_of_module: Counter[str] = Counter()

    def require(self, candidate: Candidate, level: str | None, is_pinned: bool) -> None:
        """Adds its smallest row, whatever the budget."""
        node = candidate.node
        if self._is_held(node):
            self._add(node.id, self._rows.held(candidate), [node])
            self._note_whole(node)
            return
        if is_pinned and level != MAP:
            row = self._rows.structure(candidate, among_best=0)
        else:
            row = self._rows.map([candidate])
        if level in (None, SOURCE) and _is_wanted_whole(candidate):
            row["downgraded"] = True
        self._add(node.id, row, [node])

    def keep_whole(self, required: Sequence[Candidate], level: str | None) -> None:
        """These come first, each as fully as it fits."""
        self._set_aside_held()
        if level in (None, SOURCE):
            for each in filter(_is_wanted_whole, required):
                if not self._try_source(each, _ALL, is_required=True):
                    self._too_large.add(each.node.id)
        if level != MAP:
            for each in required:
                self._try_structure(each, _ALL, level)

    def fill(self, level: str | None) -> None:
        """Spends the rest of the room on the answer to a question."""
        if level is None:
            self._add_sources(_CORE, _SOURCE_SHARE)
            self._add_structures(_NEIGHBOUR, _STRUCTURE_SHARE, level)
            self._add_sources(_NEIGHBOUR, _STRUCTURE_SHARE)
            self._add_map()
        elif level == SOURCE:
            self._add_sources(_CORE, _ALL)
            self._add_structures(_NEIGHBOUR, _ALL, level)
            self._add_sources(_NEIGHBOUR, _ALL)
        elif level == MAP:
            self._add_map()
        else:
            self._add_structures(_NEIGHBOUR, _ALL, level)

    def fill_without_question(self, level: str | None) -> None:
        """Nothing is then too weak to show, and source is shown only on request."""
        if level == SOURCE:
            self._add_sources(0, _ALL)
        elif level != MAP:
            self._add_structures(0, _ALL, level)

    def add_coarsest_outline(self, rows_of: Outliner) -> None:
        for each in rows_of(1):
            self._add(f"{OUTLINE} 0", each.row, each.named)

    def add_outline(self, rows_of: Outliner, share_of_rest: float) -> None:
        """Adds the finest outline that fits. Its first row replaces the coarsest outline."""
        room = share_of_rest * (self._room - self._spent)
        most = max(1, int(room / _TOKENS_PER_OUTLINE_ROW))
        rows = rows_of(most)
        while len(rows) > 1:
            cost = sum(self._cost_of(each.row) for each in rows)
            if cost <= room:
                break
            most = max(1, min(most - 1, int(len(rows) * room / cost)))
            rows = rows_of(most)
        for number, each in enumerate(rows):
            self._add(f"{OUTLINE} {number}", each.row, each.named, _ALL)

    def _add(
        self,
        key: str,
        row: ViewRow,
        nodes: Sequence[Node],
        share: float | None = None,
        digests: Sequence[str] = (),
    ) -> bool:
        """Adds a step, unless that would take the view past this share of the room."""
        row_cost = self._cost_of(row)
        cost = row_cost - self._row_costs.get(key, 0)
        if share is not None and self._spent + cost > share * self._room:
            return False
        step = Step(key, row, cost, tuple(nodes), frozenset(digests or [_digest_of(row)]))
        self.steps.append(step)
        self._latest[key] = step
        self._row_costs[key] = row_cost
        self._spent += cost
        return True

    def _add_sources(self, floor: float, share: float) -> None:
        candidates = self._open_candidates(floor)[: self._room // 20 + 40]  # each must be read
        failed = self._attempt_by_value(
            candidates, self._value_of_source, lambda each: self._try_source(each, share)
        )
        self._too_large.update(each.node.id for each in failed if self._reaches(each, _CORE))

    def _value_of_source(self, each: Candidate) -> float:
        body = self._rows.body(each.node)
        size = _ROW_CHARACTERS + (len(body.text) if body else 0)
        # A class or module was scored on the lines between its members, but it costs all of them.
        size_effect = _SIZE_EFFECT if _is_wanted_whole(each) else _CONTAINER_SIZE_EFFECT
        return float(each.score**_SHARPNESS / size**size_effect)

    def _add_structures(self, floor: float, share: float, level: str | None) -> None:
        def attempt(each: Candidate) -> bool:
            is_wanted = level != SOURCE or each.node.id in self._too_large
            return not is_wanted or self._try_structure(each, share, level)

        candidates = self._open_candidates(floor)
        self._attempt_by_value(candidates, lambda each: each.score**_SHARPNESS, attempt)

    def _add_map(self) -> None:
        mapped: dict[str, list[Candidate]] = {}
        misses = 0
        for each in self._candidates:
            if not self._reaches(each, _MAPPED) or misses > _MOST_MISSES:
                return
            key = f"{each.node.corpus} {each.node.file}"
            group = [*mapped.get(key, ()), each]
            has_row = each.node.id in self._latest
            if has_row or len(group) > _MOST_MAPPED_NAMES or not self._is_open(each.node):
                continue
            if self._add(key, self._rows.map(group), [member.node for member in group], _ALL):
                mapped[key] = group
            else:
                misses += 1

    def _attempt_by_value(
        self,
        candidates: Sequence[Candidate],
        value_of: Callable[[Candidate], float],
        attempt: Callable[[Candidate], bool],
    ) -> list[Candidate]:
        """Attempts the most valuable first, and returns those that failed.

        Each row that a module gets lowers the value of its other definitions. One whose value is
        out of date goes back into the heap when it comes to the top.
        """
        values = [value_of(each) for each in candidates]
        heap = sorted(_Queued(-value, position, 0) for position, value in enumerate(values))
        failed = []
        misses = 0
        while heap and misses < _MOST_MISSES:
            queued = heapq.heappop(heap)
            each = candidates[queued.position]
            shown = self._shown_of_module[each.node.file]
            if shown != queued.shown_of_module:
                value = values[queued.position] * _SAME_MODULE**shown
                heapq.heappush(heap, _Queued(-value, queued.position, shown))
            elif attempt(each):
                misses = 0
            else:
                misses += 1
                failed.append(each)
        return failed

    def _open_candidates(self, floor: float) -> list[Candidate]:
        strong = (each for each in self._candidates if self._reaches(each, floor))
        return [each for each in strong if self._is_open(each.node)]

    def _reaches(self, candidate: Candidate, floor: float) -> bool:
        return candidate.score >= floor * self._best_score

    def _is_open(self, node: Node) -> bool:
        """Whether showing it could still tell the client something."""
        if node.id in self._passed_over:
            return False
        return not any(covers(whole, node) for whole in self._whole)

    def _is_held(self, node: Node) -> bool:
        return bool(self._held) and self._rows.digest(node) in self._held

    def _set_aside_held(self) -> None:
        """What the client has is not sent again. The best of it is named, as a reminder."""
        if not self._held:
            return
        listed = 0
        for each in self._candidates:
            node = each.node
            if not (self._reaches(each, _MAPPED) and self._is_open(node) and self._is_held(node)):
                continue
            self._note_whole(node)
            is_wanted = listed < _MOST_HELD_ROWS and self._reaches(each, _CORE)
            if is_wanted and self._add(node.id, self._rows.held(each), [node], _HELD_SHARE):
                listed += 1

    def _note_whole(self, node: Node) -> None:
        self._whole.append(node)
        if body := self._rows.body(node):
            self._whole_shingles[node.id] = shingles_of(body.text)

    def _try_source(self, each: Candidate, share: float, is_required: bool = False) -> bool:
        """False if its source is wanted and cannot be shown."""
        node = each.node
        if not self._is_open(node):
            return True
        if not _is_wanted_whole(each) and self._has_better_part(each):
            return True
        body = self._rows.body(node)
        tokens_left = share * self._room - self._spent
        if not body or len(body.text) > _CHARACTERS_PER_TOKEN * (tokens_left + 100):
            return False
        if not is_required and self._pass_over_duplicate(node, body.text, share, {}):
            return True
        digests = [self._rows.digest(part) for part in (node, *self._rows.inside(node))]
        if not is_function(node) and not self._held.isdisjoint(digests):
            return False  # it would send a member again
        if not self._add(node.id, self._rows.source(each, body), [node], share, digests):
            return False
        self._note_whole(node)
        self._shown_of_module[node.file] += 1
        return True

    def _has_better_part(self, container: Candidate) -> bool:
        """If so, the class or module is shown by its signature, and that part as source."""
        rivals = takewhile(lambda other: other.score >= container.score * _RIVAL, self._candidates)
        parts = (*self._whole, *(other.node for other in rivals if other.node.kind != "var"))
        return any(covers(container.node, part) and part != container.node for part in parts)

    def _try_structure(self, each: Candidate, share: float, level: str | None) -> bool:
        """False if its signature is wanted and does not fit."""
        node = each.node
        earlier = self._latest.get(node.id)
        if not self._is_open(node) or (earlier and earlier.row["level"] != MAP):
            return True
        body = self._rows.body(node) if is_function(node) else None
        if body and not earlier and not each.is_named:
            others = self._signature_shingles
            if self._pass_over_duplicate(node, body.text, share, others):
                return True
        row = self._rows.structure(each, len(self._candidates) if level else _BEST_FOR_RELATIONS)
        if node.id in self._too_large or (earlier and earlier.row.get("downgraded")):
            row["downgraded"] = True
        if not earlier and _digest_of(row) in self._held:
            self._passed_over.add(node.id)
            return True
        if not self._add(node.id, row, [node], share):
            return False
        self._shown_of_module[node.file] += 1
        if body:
            self._signature_shingles[node.id] = shingles_of(body.text)
        return True

    def _pass_over_duplicate(
        self, node: Node, text: str, share: float, others: Mapping[str, Shingles]
    ) -> bool:
        """Whether it is like a whole body or one of `others`, whose row then names it."""
        original = first_alike(text, chain(self._whole_shingles.items(), others.items()))
        if original is None:
            return False
        self._passed_over.add(node.id)
        step = self._latest.get(original)
        if step and len(step.row.get("alike", [])) < _MOST_ALIKE:
            mention = f"{self._rows.label(node)} {node.file}:{node.line}"
            row = step.row | {"alike": [*step.row.get("alike", []), mention]}
            self._add(original, row, [*step.nodes, node], share, list(step.digests))
        return True


def _is_wanted_whole(candidate: Candidate) -> bool:
    """A class or module that merely matches best must compete for its room."""
    return candidate.is_named or is_function(candidate.node)


def _digest_of(row: ViewRow) -> str:
    names = list(row.get("names", ()))
    return receipts.digest(row["id"], row["level"], row.get("signature"), row.get("doc"), names)
