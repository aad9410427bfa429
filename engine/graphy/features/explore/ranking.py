"""Which definitions a question is about. Text finds them, the graph adds their neighbours, and no edge is made."""

from __future__ import annotations

import heapq
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from graphy.features.explore import pagerank, words
from graphy.features.explore.catalog import Catalog
from graphy.features.explore.segment import FULL, Entry
from graphy.query import symbols
from graphy.query.steps import Steps
from graphy.store.index import Index, Node
from graphy_resolvers.binding.layout import OWN

_POOL = 400  # how many hits of each kind are looked at closely
_GRAPH_WEIGHT = 0.35
_TELLING_MASS = 0.2  # about what a strong hit gives its only callee; less is not scaled up
_MEANING_WEIGHT = 0.4
_UNWANTED_TEST, _UNWANTED_PRODUCT, _UNWANTED_RING, _OUT_OF_FOCUS = 0.3, 0.6, 0.3, 0.3
_MOST_NAMED = 12  # words of a query that are looked up as symbols
_ASKS_FOR_TESTS = re.compile(
    r"\b(tests?|tested|specs?|fixtures?|conftest)\b(?! (client|runner|case))", re.IGNORECASE
)
_ASKS_FOR_RING = re.compile(
    r"\b(third.party|upstream|(in|which) (\w+ )?(dependenc\w+|librar\w+))\b", re.IGNORECASE
)
_NAME_LIKE = re.compile(r"`([^`\s]+)`|([^\s`'\",;()?!]+)(\(\))?")

Meaning = Callable[
    [str, Sequence[str]], Mapping[str, float]
]  # from a query and its hits, to likeness from 0 to 1


class Candidate(NamedTuple):
    node: Node
    entry: Entry
    score: float
    why: dict[str, float]

    @property
    def is_named(self) -> bool:
        return "named" in self.why


class Ranking(NamedTuple):
    candidates: list[Candidate]  # the best first
    total: int  # with the weak matches that are no candidates


class _Wishes:
    """Product code comes before tests and the repo before its dependencies, unless the query asks otherwise."""

    def __init__(self, query: str, focus: Node | None) -> None:
        self._tests = bool(_ASKS_FOR_TESTS.search(query) or (focus and focus.is_test))
        self._ring = bool(_ASKS_FOR_RING.search(query))
        self._words = {word.casefold() for word in re.findall(r"\w[\w-]*", query)}
        self._focused = focus.corpus if focus else ""

    def of_test(self, is_test: bool) -> float:
        return 1 if is_test == self._tests else _UNWANTED_TEST if is_test else _UNWANTED_PRODUCT

    def of_dependency(self, corpus: str) -> float:
        name = re.split(r"(?<=\w)@", corpus)[0].rpartition("+")[2].rpartition("/")[2].casefold()
        return (
            1
            if not corpus or self._ring or corpus == self._focused or name in self._words
            else _UNWANTED_RING
        )

    def of(self, node: Node) -> float:
        return self.of_test(node.is_test) * self.of_dependency(
            "" if node.origin == OWN else node.corpus
        )


def rank(catalog: Catalog, query: str, focus: Node | None, meaning: Meaning | None) -> Ranking:
    index, wishes = catalog.generation.index, _Wishes(query, focus)
    inside = _members(catalog, focus) if focus else {}
    signals: dict[str, Mapping[str, float]] = {}
    total = 0
    if query:
        near = {*inside, *pagerank.neighbours(index, focus.id)} if focus else None
        signals["text"], total = _text(catalog, query, wishes, near)
        if meaning:
            signals["meaning"] = {
                id: _MEANING_WEIGHT * likeness
                for id, likeness in meaning(query, list(signals["text"])).items()
            }
    elif not focus:
        signals["use"], total = (
            _scaled(dict(islice(catalog.importance.items(), 2 * _POOL))),
            len(catalog.importance),
        )
    if inside:
        signals["use"] = {
            id: (0.1 if query else 0.4) * (1 + use) for id, use in islice(inside.items(), _POOL)
        }
    named = [focus] if focus else _named(index, query)
    describe = cache(lambda id: (node, catalog.entry(node)) if (node := index.node(id)) else None)
    found = _candidates(describe, signals, named, wishes)
    if query or focus:
        seeds = {each.node.id: (each.score / found[0].score) ** 3 for each in found}
        masses = _best(pagerank.received(index, seeds))
        signals["graph"] = (
            _scaled(masses, _GRAPH_WEIGHT, _TELLING_MASS) if query else _scaled(masses, 0.9)
        )
        found = _candidates(describe, signals, named, wishes)
    return Ranking(found, max(total, len(inside), len(found)))


def pinned(catalog: Catalog, node: Node) -> Candidate:
    return Candidate(node, catalog.entry(node), 1.0, {"named": 1.0})


def _text(
    catalog: Catalog, query: str, wishes: _Wishes, near: set[str] | None
) -> tuple[dict[str, float], int]:
    """The best hits, scaled so that the best of all is 1 once its prior is applied; and how many hits there are."""
    hits = catalog.search(words.query_terms(query))
    of_test, ranked = (wishes.of_test(False), wishes.of_test(True)), []
    for segment, dependency, scores in hits:
        if near is not None:
            scores = {
                at: score * (1 if segment.ids[at] in near else _OUT_OF_FOCUS)
                for at, score in scores.items()
            }
        factor, worths, tests = (
            wishes.of_dependency(dependency) / FULL,
            segment.worths,
            segment.tests,
        )
        weighed = (
            (score * factor * worths[at] * of_test[tests[at]], at) for at, score in scores.items()
        )
        ranked += [
            (-value, segment.ids[at], scores[at]) for value, at in heapq.nlargest(_POOL, weighed)
        ]
    best = heapq.nsmallest(_POOL, ranked)
    return {id: score / -best[0][0] for _, id, score in best}, sum(
        len(each.scores) for each in hits
    )


def _named(index: Index, query: str) -> list[Node]:
    """The definitions that the query spells out. In a sentence, a plain word is only a word."""
    found: list[Node] = []
    spelled = _NAME_LIKE.findall(query[:2000])
    names = [
        quoted or word.rstrip(".:")
        for quoted, word, call in spelled
        if quoted
        or call
        or len(spelled) == 1
        or re.search(r"_|\w[./:]\w|[a-z][A-Z]|[A-Z]{2}[a-z]{2}", word)
    ]
    for name in names[:_MOST_NAMED]:
        nodes = symbols.matches(index, name)
        # Among words, the name of a variable is more often that of a parameter, and a dependency's is chance.
        found += [
            n
            for n in nodes
            if len(spelled) == 1 or (n.origin == OWN and n.kind != "var") or "." in name
        ]
    return found


def _members(catalog: Catalog, focus: Node) -> dict[str, float]:
    """What the focus holds, the most used first, each with its use from 0 to 1."""
    ids = Steps(catalog.generation.index).with_members(focus.id)[1:]
    use = catalog.importance if ids or focus.kind == "module" else {}
    if focus.kind == "module":
        ids += [
            id for id in use if id.startswith(f"{focus.corpus}://") and f"/{focus.dotted}." in id
        ]
    return _scaled(
        {id: use.get(id, 0) for id in sorted(set(ids), key=lambda id: (-use.get(id, 0), id))}
    )


def _candidates(
    describe: Callable[[str], tuple[Node, Entry] | None],
    signals: Mapping[str, Mapping[str, float]],
    named: Iterable[Node],
    wishes: _Wishes,
) -> list[Candidate]:
    found, named_ids = [], {node.id for node in named}
    for id in named_ids.union(*signals.values()):
        if described := describe(id):
            (node, entry), why = (
                described,
                {name: scores[id] for name, scores in signals.items() if id in scores},
            )
            prior = entry.worth * wishes.of(node)
            found.append(Candidate(node, entry, prior * sum(why.values()), why | {"prior": prior}))
    best = max((each.score for each in found), default=0) or 1
    found = [
        each._replace(
            score=best + (each.score + each.why["prior"]) / 10, why=each.why | {"named": 1.0}
        )
        if each.node.id in named_ids
        else each
        for each in found
    ]
    return sorted(
        (each for each in found if each.score > 0),
        key=lambda each: (-round(each.score, 9), each.node.id),
    )


def _best(scores: Mapping[str, float]) -> dict[str, float]:
    return {id: scores[id] for id in sorted(scores, key=lambda id: (-scores[id], id))[:_POOL]}


def _scaled(
    scores: Mapping[str, float], top: float = 1.0, least_best: float = 0
) -> dict[str, float]:
    best = max([least_best, *scores.values()]) or 1
    return {id: top * score / best for id, score in scores.items()}
