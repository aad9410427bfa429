"""Picks out, among many overloads, the few that a call's arguments may fit.

Each overload is filed under one thing that it demands of an argument: `visit(Literal node)` under
"the first is a `Literal`". A call asks what its first argument is, and so finds that overload
without a look at the hundreds of others. Those that are found must still be judged in full.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Final, NamedTuple, TypeAlias

from graphy_resolvers.binding.values import Atom, Value

MANY_OVERLOADS: Final = 8  # fewer are simply tried in turn


class Demand(NamedTuple):
    """An argument surely does not fit unless it gives one of these answers to the question."""

    question: str
    answers: tuple[object, ...]


Answers: TypeAlias = Iterable[object] | None  # None if they cannot be told
Demands: TypeAlias = dict[int, list[Demand]]  # one overload's, by an argument's position


class _Asked(NamedTuple):
    position: int
    question: str


class _Filing(NamedTuple):
    asked: _Asked
    answers: tuple[object, ...]


class Sieve:
    def __init__(self, overloads: Sequence[Demands]) -> None:
        self._undemanding: list[int] = []
        self._filed: dict[_Asked, dict[object, list[int]]] = {}
        choices = [_filings(demands) for demands in overloads]
        shared = Counter((each.asked, each.answers[0]) for filings in choices for each in filings)
        for index, filings in enumerate(choices):
            if not filings:
                self._undemanding.append(index)
                continue
            rarest = min(filings, key=lambda each: shared[each.asked, each.answers[0]])
            by_answer = self._filed.setdefault(rarest.asked, {})
            for answer in rarest.answers:
                by_answer.setdefault(answer, []).append(index)

    def passing(self, ask: Callable[[int, str], Answers]) -> list[int]:
        """The indexes of those that may fit, in order. `ask` is given a position and a question."""
        found = set(self._undemanding)
        for asked, by_answer in self._filed.items():
            answers = ask(asked.position, asked.question)
            if answers is None:
                answers = by_answer
            for answer in answers:
                found.update(by_answer.get(answer, ()))
        return sorted(found)


def _filings(demands: Demands) -> list[_Filing]:
    return [
        _Filing(_Asked(position, demand.question), demand.answers)
        for position, of_argument in demands.items()
        for demand in of_argument
    ]


def demands_of(wanted: Value, of_atom: Callable[[Atom], list[Demand]]) -> list[Demand]:
    """`"a" | "b"` demands either literal. A union of unlike types demands nothing."""
    arms = [of_atom(atom) for atom in wanted]
    if len(arms) == 1:
        return arms[0]
    if not all(arms) or len({arm[0].question for arm in arms}) != 1:
        return []
    answers = tuple([answer for arm in arms for answer in arm[0].answers])
    return [Demand(arms[0][0].question, answers)]


def answers_of(given: Value, question: str, of_atom: Callable[[Atom, str], Answers]) -> Answers:
    """Those of all that the value may be. An empty value is null, which may fit anything."""
    found: list[object] = []
    for atom in given:
        answers = of_atom(atom, question)
        if answers is None:
            return None
        found += answers
    return found if given else None
