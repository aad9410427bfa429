"""Ranks the definitions that a question is about.

A score is the sum of some signals, times a prior. For "how are redirects followed":

    Client.follow     (text 1.0 + graph 0.2) * prior 1.0 = 1.2
    test_redirects    (text 1.1 + graph 0.1) * prior 0.3 = 0.36    no test was asked for
    URL.join          (graph 0.3)            * prior 1.0 = 0.3     `follow` calls it

The other signals are `meaning`, from embeddings, and `use`, where there is a focus or no question.
A definition that the question spells out comes before all others.
"""

from __future__ import annotations

import heapq
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from graphy.features.explore import pagerank, words
from graphy.features.explore.catalog import Catalog, Hits
from graphy.features.explore.segment import FULL, Entry
from graphy.query import symbols
from graphy.query.steps import Steps
from graphy.store.index import Index, Node
from graphy_resolvers.binding.layout import OWN

_POOL = 400  # how many hits of each kind are looked at closely
_GRAPH_WEIGHT = 0.35
_TELLING_MASS = 0.2  # about what a strong hit gives its only callee; less is not scaled up
_GRAPH_WEIGHT_WITHOUT_QUERY = 0.9
_MEANING_WEIGHT = 0.4
_MEMBER_WEIGHT, _MEMBER_WEIGHT_WITHOUT_QUERY = 0.1, 0.4  # of what the focus holds
_UNWANTED_TEST, _UNWANTED_PRODUCT, _UNWANTED_RING, _OUT_OF_FOCUS = 0.3, 0.6, 0.3, 0.3
_MOST_NAMED = 12  # words of a query that are looked up as symbols
_ASKS_FOR_TESTS = re.compile(
    r"\b(tests?|tested|specs?|fixtures?|conftest)\b(?! (client|runner|case))", re.IGNORECASE
)
_ASKS_FOR_RING = re.compile(
    r"\b(third.party|upstream|(in|which) (\w+ )?(dependenc\w+|librar\w+))\b", re.IGNORECASE
)
_NAME_LIKE = re.compile(r"`([^`\s]+)`|([^\s`'\",;()?!]+)(\(\))?")
_SURELY_A_NAME = re.compile(r"_|\w[./:]\w|[a-z][A-Z]|[A-Z]{2}[a-z]{2}")

# From a query and the ids of its hits, to each definition's likeness to it, from 0 to 1.
Meaning = Callable[[str, Sequence[str]], Mapping[str, float]]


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


class _Hit(NamedTuple):
    """A match of the text. The best is the least."""

    negated_value: float  # with its prior applied
    id: str
    score: float


class _Priors:
    """Product code comes before tests, and the repo before its ring, unless the query says so."""

    def __init__(self, query: str, focus: Node | None) -> None:
        self._wants_tests = bool(_ASKS_FOR_TESTS.search(query) or (focus and focus.is_test))
        self._wants_ring = bool(_ASKS_FOR_RING.search(query))
        self._words = {word.casefold() for word in re.findall(r"\w[\w-]*", query)}
        self._focused_corpus = focus.corpus if focus else ""

    def of_test(self, is_test: bool) -> float:
        if is_test == self._wants_tests:
            return 1
        return _UNWANTED_TEST if is_test else _UNWANTED_PRODUCT

    def of_dependency(self, corpus: str) -> float:
        """`corpus` is empty for the repo's own code."""
        if not corpus or self._wants_ring or corpus == self._focused_corpus:
            return 1
        return 1 if _plain_name(corpus) in self._words else _UNWANTED_RING

    def of(self, node: Node) -> float:
        dependency = "" if node.origin == OWN else node.corpus
        return self.of_test(node.is_test) * self.of_dependency(dependency)


def _plain_name(corpus: str) -> str:
    """A package as a person would call it: `cart`, for `registry+@shop/Cart@1.2`."""
    without_version = re.split(r"(?<=\w)@", corpus)[0]
    return without_version.rpartition("+")[2].rpartition("/")[2].casefold()


class _Scores:
    """Gathers the signals, and makes candidates of them."""

    def __init__(self, catalog: Catalog, priors: _Priors, named: Sequence[Node]) -> None:
        self.signals: dict[str, Mapping[str, float]] = {}
        self._catalog = catalog
        self._priors = priors
        self._named = {node.id for node in named}
        self._unscored: dict[str, Candidate | None] = {}

    def candidates(self) -> list[Candidate]:
        """The best first."""
        found = []
        for id in self._named.union(*self.signals.values()):
            if id not in self._unscored:
                self._unscored[id] = self._look_up(id)
            if each := self._unscored[id]:
                why = {name: scores[id] for name, scores in self.signals.items() if id in scores}
                score = each.why["prior"] * sum(why.values())
                found.append(Candidate(each.node, each.entry, score, why | each.why))
        best = max((each.score for each in found), default=0) or 1
        found = [_put_first(each, best) if each.node.id in self._named else each for each in found]
        scored = [each for each in found if each.score > 0]
        return sorted(scored, key=lambda each: (-round(each.score, 9), each.node.id))

    def _look_up(self, id: str) -> Candidate | None:
        node = self._catalog.generation.index.node(id)
        if not node:
            return None
        entry = self._catalog.entry(node)
        return Candidate(node, entry, score=0, why={"prior": entry.worth * self._priors.of(node)})


def _put_first(named: Candidate, best_score: float) -> Candidate:
    """Above the best, and among the named ones still in the order of their scores."""
    score = best_score + (named.score + named.why["prior"]) / 10
    return named._replace(score=score, why=named.why | {"named": 1.0})


def rank(catalog: Catalog, query: str, focus: Node | None, meaning: Meaning | None) -> Ranking:
    index = catalog.generation.index
    priors = _Priors(query, focus)
    scores = _Scores(catalog, priors, named=[focus] if focus else _named(index, query))
    signals = scores.signals
    members = _members(catalog, focus) if focus else {}
    total = 0
    if query:
        near = {*members, *pagerank.neighbours(index, focus.id)} if focus else None
        hits = catalog.search(words.query_terms(query))
        total = sum(len(each.scores) for each in hits)
        signals["text"] = _text_signal(hits, priors, near)
        if meaning:
            likenesses = meaning(query, list(signals["text"]))
            signals["meaning"] = {id: _MEANING_WEIGHT * each for id, each in likenesses.items()}
    elif not focus:
        total = len(catalog.importance)
        signals["use"] = _scaled(dict(islice(catalog.importance.items(), 2 * _POOL)))
    if members:
        weight = _MEMBER_WEIGHT if query else _MEMBER_WEIGHT_WITHOUT_QUERY
        signals["use"] = {id: weight * (1 + use) for id, use in islice(members.items(), _POOL)}
    if query or focus:
        signals["graph"] = _graph_signal(index, scores.candidates(), has_query=bool(query))
    found = scores.candidates()
    return Ranking(found, max(total, len(members), len(found)))


def pinned(catalog: Catalog, node: Node) -> Candidate:
    return Candidate(node, catalog.entry(node), score=1.0, why={"named": 1.0})


def _text_signal(hits: Sequence[Hits], priors: _Priors, near: set[str] | None) -> dict[str, float]:
    """The best hits, scaled so that the best of all is 1 once its prior is applied."""
    best = heapq.nsmallest(_POOL, [hit for each in hits for hit in _best_hits(each, priors, near)])
    return {hit.id: hit.score / -best[0].negated_value for hit in best}


def _best_hits(hits: Hits, priors: _Priors, near: set[str] | None) -> list[_Hit]:
    """Of one segment. There may be very many, so their priors are worked out without nodes."""
    ids, worths, tests = hits.segment.ids, hits.segment.worths, hits.segment.tests
    scores = hits.scores
    if near is not None:
        scores = {
            at: score if ids[at] in near else score * _OUT_OF_FOCUS for at, score in scores.items()
        }
    factor = priors.of_dependency(hits.dependency) / FULL
    of_test = (priors.of_test(False), priors.of_test(True))
    values = (
        (score * factor * worths[at] * of_test[tests[at]], at) for at, score in scores.items()
    )
    return [_Hit(-value, ids[at], scores[at]) for value, at in heapq.nlargest(_POOL, values)]


def _graph_signal(index: Index, found: Sequence[Candidate], has_query: bool) -> dict[str, float]:
    # Cubed, so that many weak matches do not outweigh a few strong ones.
    seeds = {each.node.id: (each.score / found[0].score) ** 3 for each in found}
    masses = _best(pagerank.received(index, seeds))
    if has_query:
        return _scaled(masses, top=_GRAPH_WEIGHT, least_best=_TELLING_MASS)
    return _scaled(masses, top=_GRAPH_WEIGHT_WITHOUT_QUERY)


def _named(index: Index, query: str) -> list[Node]:
    """The definitions that the query spells out. In a sentence, a plain word is only a word."""
    spelled = _NAME_LIKE.findall(query[:2000])
    is_one_word = len(spelled) == 1
    names = [
        quoted or word.rstrip(".:")
        for quoted, word, brackets in spelled
        if quoted or brackets or is_one_word or _SURELY_A_NAME.search(word)
    ]
    found: list[Node] = []
    for name in names[:_MOST_NAMED]:
        nodes = symbols.matches(index, name)
        if is_one_word or "." in name:
            found += nodes
        else:  # a variable's name more often means a parameter, and a dependency's is chance
            found += [node for node in nodes if node.origin == OWN and node.kind != "var"]
    return found


def _members(catalog: Catalog, focus: Node) -> dict[str, float]:
    """What the focus holds, the most used first, each with its use from 0 to 1."""
    ids = set(Steps(catalog.generation.index).with_members(focus.id)[1:])
    if focus.kind == "module":
        corpus, package = f"{focus.corpus}://", f"/{focus.dotted}."
        ids.update(id for id in catalog.importance if id.startswith(corpus) and package in id)
    uses = {id: catalog.importance.get(id, 0) for id in ids}
    return _scaled({id: uses[id] for id in sorted(ids, key=lambda id: (-uses[id], id))})


def _best(scores: Mapping[str, float]) -> dict[str, float]:
    return {id: scores[id] for id in sorted(scores, key=lambda id: (-scores[id], id))[:_POOL]}


def _scaled(
    scores: Mapping[str, float], top: float = 1.0, least_best: float = 0
) -> dict[str, float]:
    """So that the best is `top`, or less if it is below `least_best`."""
    best = max([least_best, *scores.values()]) or 1
    return {id: top * score / best for id, score in scores.items()}
