"""The verb `explore`: the most useful view of the code that fits a budget of tokens."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from graphy.build.freshness import View
from graphy.errors import GraphyError
from graphy.features.explore import fitting, outline, ranking, receipts, rendering, tokens
from graphy.features.explore.catalog import Catalog
from graphy.features.explore.packing import Packer
from graphy.features.explore.ranking import Candidate, Ranking
from graphy.features.explore.results import ExploreResult, ViewRow
from graphy.features.explore.rows import MAP, SOURCE, STRUCTURE, Rows
from graphy.features.memory.notes import Pins
from graphy.query import symbols
from graphy.store.home import Home
from graphy.store.index import Node

if TYPE_CHECKING:
    from graphy.features.explore.semantic import Embeddings

_FRAME_TOKENS = 20  # titles, and the footer's counts and receipt
_OUTLINE_SHARE = 0.45
_LONGEST_QUERY = 20_000
_MOST_ROOM = 10**9
_UNREADABLE_NOTES = "`graphy note` says why they cannot all be read"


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


class _Material(NamedTuple):
    """What a view is made from."""

    catalog: Catalog
    ranked: Ranking
    pinned: Sequence[Node]
    focus: Node | None
    held: set[str]  # the digests of what the client has already
    notes: Pins


class Explorer:
    """Keeps the text index warm from one question to the next."""

    def __init__(self, home: Home, say: Callable[[str], None]) -> None:
        self._say = say
        self._receipts = receipts.Receipts(home)
        self._catalog: Catalog | None = None
        self._embeddings: Embeddings | None = None
        self._guard = threading.Lock()

    def explore(self, view: View, question: Question) -> ExploreResult:
        _check_choice("level", question.level or MAP, (MAP, STRUCTURE, SOURCE))
        _check_choice("tokenizer", question.tokenizer, tuple(tokens.PATTERNS))
        _check_choice("format", question.format, ("text", "json"))
        question = question._replace(query=question.query.strip()[:_LONGEST_QUERY])
        index = view.generation.index
        pinned = list(dict.fromkeys(symbols.resolve(index, symbol) for symbol in question.pins))
        focus = symbols.resolve(index, question.focus) if question.focus else None
        with self._guard:
            catalog = self._catalog_of(view)
            meaning = self._meaning(catalog) if question.semantic else None
            ranked = ranking.rank(catalog, question.query, focus, meaning)
            held, unknown_receipts = self._receipts.held(question.have)
            material = _Material(
                catalog=catalog,
                ranked=ranked,
                pinned=pinned,
                focus=focus,
                held=held,
                notes=Pins(view.generation),
            )
            blank = _blank_result(view, question, material, unknown_receipts)
            plan = _plan(question, material, _room_for_rows(question, blank))
            answer = fitting.fit(plan, ranked, blank, question.format)
            self._receipts.keep(answer.digests)
        return answer.result

    def _catalog_of(self, view: View) -> Catalog:
        last = self._catalog
        if last and last.generation is view.generation and last.is_complete:
            return last
        self._catalog = Catalog(view.generation, last, self._say)
        return self._catalog

    def _meaning(self, catalog: Catalog) -> ranking.Meaning:
        from graphy.features.explore.semantic import Embeddings

        embeddings = self._embeddings = self._embeddings or Embeddings(self._say)
        return lambda query, hits: embeddings.likeness(catalog, query, hits)


def _check_choice(name: str, value: str, allowed: Sequence[str]) -> None:
    if value not in allowed:
        message = f"{name} must be one of {', '.join(allowed)}, not {value!r}"
        raise GraphyError("bad-option", message)


def _is_orientation(question: Question, material: _Material) -> bool:
    """Nothing is asked, so the view is of the whole repo."""
    return not question.query and not material.focus


def _blank_result(
    view: View, question: Question, material: _Material, unknown_receipts: int
) -> ExploreResult:
    return ExploreResult(
        rows=[],
        total=material.ranked.total,
        truncated=False,
        generation=view.generation.id,
        stale=view.is_stale,
        about=outline.about(material.catalog) if _is_orientation(question, material) else "",
        omitted=material.ranked.total,
        receipt=receipts.handle_of(()),
        unknown_receipts=unknown_receipts,
        tokens=question.budget,
        budget=question.budget,
        tokenizer=question.tokenizer,
        notes_problem=_UNREADABLE_NOTES if material.notes.problem else None,
    )


def _room_for_rows(question: Question, blank: ExploreResult) -> int:
    blank_tokens = tokens.count(rendering.reply(blank, question.format), question.tokenizer)
    return min(question.budget - blank_tokens - _FRAME_TOKENS, _MOST_ROOM)


def _plan(question: Question, material: _Material, room: int) -> fitting.Plan:
    """First what must be shown, then the outline if there is one, then whatever else fits."""

    def cost_of(row: ViewRow) -> int:
        return tokens.count(rendering.row_text(row, question.format), question.tokenizer)

    level, candidates = question.level, material.ranked.candidates
    rows = Rows(material.catalog, candidates, question.why, material.notes)
    packer = Packer(rows, candidates, material.held, cost_of, room)
    required = _pinned_candidates(material)
    tree = _outline(question, material, rows)
    if not tree and candidates and candidates[0].node not in material.pinned:
        required.append(candidates[0])

    for candidate in required:
        packer.require(candidate, level, candidate.node in material.pinned)
    if tree and not required:
        packer.add_coarsest_outline(tree.rows)
    required_steps = len(packer.steps)

    packer.keep_whole(required, level)
    if tree:
        packer.add_outline(tree.rows, _OUTLINE_SHARE if level is None else 1.0)
    if tree or _is_orientation(question, material):
        packer.fill_without_question(level)
    else:
        packer.fill(level)
    return fitting.Plan(steps=packer.steps, required=required_steps)


def _pinned_candidates(material: _Material) -> list[Candidate]:
    by_id = {candidate.node.id: candidate for candidate in material.ranked.candidates}
    pinned = []
    for node in material.pinned:
        candidate = by_id.get(node.id) or ranking.pinned(material.catalog, node)
        pinned.append(candidate._replace(why=candidate.why | {"named": 1.0}))
    return pinned


def _outline(question: Question, material: _Material, rows: Rows) -> outline.Outline | None:
    """Without a query, a map outlines the repo, or a package in focus that has several modules."""
    focus = material.focus
    if question.query or question.level not in (None, MAP):
        return None
    if focus and focus.kind != "module":
        return None
    tree = outline.Outline(material.catalog, rows, focus)
    if focus and len(tree.modules) <= 1:
        return None
    return tree
