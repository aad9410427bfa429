"""Fits a planned view to its budget, by counting the very text that is sent.

The packer adds up the costs of rows, and that sum only estimates the whole reply. If 40 steps
come to 2,030 tokens of 2,000, the last ones that cost 30 or more together are dropped, and the
reply is counted again.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from graphy.errors import GraphyError
from graphy.features.explore import receipts, rendering, tokens
from graphy.features.explore.packing import OUTLINE, Step
from graphy.features.explore.ranking import Ranking
from graphy.features.explore.results import ExploreResult, ViewRow
from graphy.features.explore.rows import HELD, MAP, SOURCE, STRUCTURE, covers
from graphy.store.index import Node

_LEVELS_IN_ORDER = (SOURCE, HELD, STRUCTURE, MAP)


class Plan(NamedTuple):
    steps: list[Step]
    required: int  # how many of the first steps no budget may drop


class Answer(NamedTuple):
    result: ExploreResult
    digests: set[str]  # of what it holds, for its receipt


def fit(plan: Plan, ranked: Ranking, blank: ExploreResult, format: str) -> Answer:
    """The answer of as many steps as fit. `blank` is the result without any rows."""
    smallest = _answer(plan.steps[: plan.required], ranked, blank)
    _check_room(smallest.result, format)
    count = len(plan.steps)
    while True:
        answer = _answer(plan.steps[:count], ranked, blank)
        result = _counted(answer.result, format)
        excess = result.tokens - result.budget
        if excess <= 0:
            return answer._replace(result=result)
        while excess > 0 and count > plan.required:
            count -= 1
            excess -= plan.steps[count].cost


def _check_room(smallest: ExploreResult, format: str) -> None:
    """The reply states its budget too, so the least budget is found by trying."""
    if _counted(smallest, format).tokens <= smallest.budget:
        return
    least = 1
    while (needed := _counted(replace(smallest, budget=least), format).tokens) > least:
        least = needed
    message = f"the smallest answer needs {least} tokens; give --tokens {least} or more"
    raise GraphyError("budget-too-small", message)


def _counted(result: ExploreResult, format: str) -> ExploreResult:
    """With its text, which states its own size.

    A longer number never takes fewer tokens, so counting up from 0 settles.
    """
    stated = 0
    while True:
        text = rendering.reply(replace(result, tokens=stated), format)
        actual = tokens.count(text, result.tokenizer)
        if actual == stated:
            return replace(result, tokens=actual, text=text)
        stated = actual


def _answer(steps: Sequence[Step], ranked: Ranking, blank: ExploreResult) -> Answer:
    latest = {step.key: step for step in steps}.values()
    bodies = [step.nodes[0] for step in latest if step.row["level"] in (SOURCE, HELD)]
    kept = [step for step in latest if not _is_inside_another(step, bodies)]

    shown = {node.id for step in kept for node in step.nodes}
    for candidate in ranked.candidates:
        if any(covers(body, candidate.node) for body in bodies):
            shown.add(candidate.node.id)
    total = max(ranked.total, len(shown))
    omitted = total - len(shown)

    rows = _rows_in_order(kept, ranked)
    digests = {digest for step in kept for digest in step.digests}
    result = replace(
        blank,
        rows=rows,
        total=total,
        omitted=omitted,
        truncated=omitted > 0 or any(row.get("downgraded") for row in rows),
        receipt=receipts.handle_of(digests),
    )
    return Answer(result=result, digests=digests)


def _is_inside_another(step: Step, bodies: Sequence[Node]) -> bool:
    """As the row of `Cart.total` is, once the source of `Cart` has been chosen."""
    is_one_definition = step.nodes and step.key == step.nodes[0].id
    if not is_one_definition:
        return False
    node = step.nodes[0]
    return any(covers(body, node) and not covers(node, body) for body in bodies)


def _rows_in_order(steps: Sequence[Step], ranked: Ranking) -> list[ViewRow]:
    """By level. Within one, ranked rows go by rank, and then the outline's by path."""
    ranks = {candidate.node.id: rank for rank, candidate in enumerate(ranked.candidates)}

    def order(step: Step) -> tuple[int, str, int]:
        level = _LEVELS_IN_ORDER.index(step.row["level"])
        if step.key.startswith(f"{OUTLINE} "):
            return level, step.row.get("folder", step.row["file"]), 0
        return level, "", ranks.get(step.nodes[0].id, -1)

    return [step.row for step in sorted(steps, key=order)]
