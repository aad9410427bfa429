"""The verb `explore`: the most useful view of the code that fits a budget of tokens."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from graphy.build.freshness import View
from graphy.errors import GraphyError
from graphy.features.explore import outline, ranking, receipts, rendering, tokens
from graphy.features.explore.catalog import Catalog
from graphy.features.explore.packing import OUTLINE, Packer, Step
from graphy.features.explore.ranking import Candidate, Ranking
from graphy.features.explore.results import ExploreResult, ViewRow
from graphy.features.explore.rows import HELD, MAP, SOURCE, STRUCTURE, Rows, covers
from graphy.features.memory.notes import Pins
from graphy.query import symbols
from graphy.store.home import Home
from graphy.store.index import Node

if TYPE_CHECKING:
    from graphy.features.explore.semantic import Embeddings

_ORDER = (SOURCE, HELD, STRUCTURE, MAP)
_FRAME_TOKENS = 20  # titles, and the footer's counts and receipt
_OUTLINE_SHARE = 0.45
_LONGEST_QUERY = 20_000


class Question(NamedTuple):
    query: str
    budget: int
    level: str | None
    focus: str | None
    pins: Sequence[str]
    have: Sequence[str]
    why: bool
    semantic: bool
    tokenizer: str
    format: str


class Explorer:
    """Keeps the text index warm from one question to the next."""

    def __init__(self, home: Home, say: Callable[[str], None]) -> None:
        self._say = say
        self._receipts = receipts.Receipts(home)
        self._catalog: Catalog | None = None
        self._embeddings: Embeddings | None = None
        self._guard = threading.Lock()

    def explore(self, view: View, question: Question) -> ExploreResult:
        _check(question)
        index, query = view.generation.index, question.query.strip()[:_LONGEST_QUERY]
        pins = list(dict.fromkeys(symbols.resolve(index, symbol) for symbol in question.pins))
        focus = symbols.resolve(index, question.focus) if question.focus else None
        with self._guard:
            catalog = self._catalog
            if not catalog or catalog.generation is not view.generation or not catalog.is_complete:
                catalog = self._catalog = Catalog(view.generation, catalog, self._say)
            ranked = ranking.rank(
                catalog, query, focus, self._meaning(catalog) if question.semantic else None
            )
            held, unknown = self._receipts.held(question.have)
            notes = Pins(view.generation)
            blank = ExploreResult(
                rows=[],
                total=ranked.total,
                truncated=False,
                generation=view.generation.id,
                stale=view.is_stale,
                about="" if query or focus else outline.about(catalog),
                omitted=ranked.total,
                receipt=receipts.handle_of(()),
                unknown_receipts=unknown,
                tokens=question.budget,
                budget=question.budget,
                tokenizer=question.tokenizer,
                notes_problem="`graphy note` says why they cannot all be read"
                if notes.problem
                else None,
            )
            steps, required = _packed(
                catalog, question._replace(query=query), blank, ranked, pins, focus, held, notes
            )
            result, digests = _fitted(blank, question.format, ranked, steps, required)
            self._receipts.keep(digests)
        return result

    def _meaning(self, catalog: Catalog) -> ranking.Meaning:
        from graphy.features.explore.semantic import Embeddings

        embeddings = self._embeddings = self._embeddings or Embeddings(self._say)
        return lambda query, hits: embeddings.likeness(catalog, query, hits)


def _check(question: Question) -> None:
    for name, value, allowed in (
        ("level", question.level or MAP, (MAP, STRUCTURE, SOURCE)),
        ("tokenizer", question.tokenizer, tuple(tokens.PATTERNS)),
        ("format", question.format, ("text", "json")),
    ):
        if value not in allowed:
            raise GraphyError(
                "bad-option", f"{name} must be one of {', '.join(allowed)}, not {value!r}"
            )


def _packed(
    catalog: Catalog,
    question: Question,
    blank: ExploreResult,
    ranked: Ranking,
    pins: Sequence[Node],
    focus: Node | None,
    held: set[str],
    notes: Pins,
) -> tuple[list[Step], int]:
    """The steps of the view, and how many of them no budget may drop."""

    def cost_of(row: ViewRow) -> int:
        return tokens.count(rendering.row_text(row, question.format), question.tokenizer)

    level, candidates = question.level, ranked.candidates
    room = (
        question.budget
        - tokens.count(rendering.reply(blank, question.format), question.tokenizer)
        - _FRAME_TOKENS
    )
    rows = Rows(catalog, candidates, question.why, notes)
    packer = Packer(rows, candidates, held, cost_of, min(room, 10**9))
    known = {each.node.id: each for each in candidates}
    required = [_pinned(known.get(node.id) or ranking.pinned(catalog, node)) for node in pins]
    is_survey = not question.query and not focus
    tree = None
    if not question.query and level in (None, MAP) and (not focus or focus.kind == "module"):
        tree = outline.Outline(catalog, rows, focus)
        tree = tree if is_survey or len(tree.modules) > 1 else None
    if not tree and candidates and candidates[0].node not in pins:
        required.append(candidates[0])
    for each in required:
        packer.require(each, level, each.node in pins)
    if tree and not required:
        packer.add_coarsest_outline(tree.rows)
    count = len(packer.steps)
    packer.keep_whole(required, level)
    if tree:
        packer.add_outline(tree.rows, _OUTLINE_SHARE if level is None else 1.0)
    if tree or is_survey:
        packer.fill_without_question(level)
    else:
        packer.fill(level)
    return packer.steps, count


def _pinned(candidate: Candidate) -> Candidate:
    return candidate._replace(why=candidate.why | {"named": 1.0})


def _fitted(
    blank: ExploreResult, format: str, ranked: Ranking, steps: list[Step], required: int
) -> tuple[ExploreResult, set[str]]:
    """The view of as many steps as fit, counted exactly, and the digests of what it holds."""
    _check_room(_view(blank, ranked, steps[:required])[0], format)
    count = len(steps)
    while True:
        result, digests = _view(blank, ranked, steps[:count])
        result = _counted(result, format)
        if (excess := result.tokens - result.budget) <= 0:
            return result, digests
        while excess > 0 and count > required:
            count -= 1
            excess -= steps[count].cost


def _check_room(smallest: ExploreResult, format: str) -> None:
    """The reply states its budget too, so the least budget is found by trying."""
    if _counted(smallest, format).tokens > smallest.budget:
        least = 1
        while (needed := _counted(replace(smallest, budget=least), format).tokens) > least:
            least = needed
        message = f"the smallest answer needs {least} tokens; give --tokens {least} or more"
        raise GraphyError("budget-too-small", message)


def _view(
    blank: ExploreResult, ranked: Ranking, steps: Sequence[Step]
) -> tuple[ExploreResult, set[str]]:
    latest = list({step.key: step for step in steps}.values())
    whole = [step.nodes[0] for step in latest if step.row["level"] in (SOURCE, HELD)]

    def is_repeat(step: Step) -> bool:
        """It lies inside a body that was chosen later."""
        node = step.nodes[0] if step.nodes and step.key == step.nodes[0].id else None
        return bool(
            node and any(covers(outer, node) and not covers(node, outer) for outer in whole)
        )

    kept = [step for step in latest if not is_repeat(step)]
    places = {each.node.id: place for place, each in enumerate(ranked.candidates)}

    def order(step: Step) -> tuple[int, str, int]:
        is_outline = step.key.startswith(f"{OUTLINE} ")
        path = step.row.get("folder", step.row["file"]) if is_outline else ""
        return (
            _ORDER.index(step.row["level"]),
            path,
            0 if is_outline else places.get(step.nodes[0].id, -1),
        )

    shown = {node.id for step in kept for node in step.nodes}
    shown |= {
        each.node.id
        for each in ranked.candidates
        if any(covers(outer, each.node) for outer in whole)
    }
    total = max(ranked.total, len(shown))
    digests = {digest for step in kept for digest in step.digests}
    rows = [step.row for step in sorted(kept, key=order)]
    changes = {
        "total": total,
        "omitted": total - len(shown),
        "receipt": receipts.handle_of(digests),
    }
    is_cut = total > len(shown) or any(row.get("downgraded") for row in rows)
    return replace(blank, rows=rows, truncated=is_cut, **changes), digests  # type: ignore[arg-type]


def _counted(result: ExploreResult, format: str) -> ExploreResult:
    """The reply states its own size. A longer number never takes fewer tokens, so counting up from 0 settles."""
    stated = 0
    while True:
        text = rendering.reply(replace(result, tokens=stated), format)
        if (actual := tokens.count(text, result.tokenizer)) == stated:
            return replace(result, tokens=actual, text=text)
        stated = actual
