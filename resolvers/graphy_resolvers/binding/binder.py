"""Binds files one after another, each by its language's semantics, and records their reads."""

from __future__ import annotations

import gc
from collections.abc import Callable, Sequence
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import rulebook
from graphy_resolvers.binding.memo import Reads
from graphy_resolvers.binding.routes import as_served
from graphy_resolvers.binding.rows import Rows
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.rules import FrameworkRules
from graphy_resolvers.binding.semantics import Semantics
from graphy_resolvers.binding.served import Served
from graphy_resolvers.binding.world import Library

# Past this, start afresh: the rows are the same, and memory stays bounded.
_MAX_TERMS_LOADED = 600_000


class Listing(NamedTuple):
    routes: list[Served]
    reads: Reads


class Binder:
    def __init__(
        self,
        library: Library,
        of_language: Callable[[str], type[Semantics]],
        frameworks_of: Callable[[str], Sequence[FrameworkRules]],
    ) -> None:
        """Both functions take the language of a file's place."""
        self._library = library
        self._of_language = of_language
        self._frameworks_of = frameworks_of
        self._evaluators: dict[type[Semantics], Semantics] = {}

    def routes(self, key: str) -> Listing:
        """All that the frameworks of this file's repo and language serve."""
        ev = self._take_evaluator(key)
        unit = ev.unit(key)
        if not unit:
            return Listing([], ev.end_file())
        ev.is_listing_routes = True
        rules = rulebook.of_file(ev, unit).routes
        file = SourceFile(ev, unit)
        found = as_served(ev, unit, [route for rule in rules for route in rule(file)])
        ev.is_listing_routes = False
        self._evaluators[type(ev)] = ev
        return Listing(found, ev.end_file())

    def _take_evaluator(self, key: str) -> Semantics:
        """It is taken out while it works, so that one which was interrupted is never used again."""
        semantics = self._of_language(self._library.place(key).language)
        ev = self._evaluators.pop(semantics, None) or semantics(self._library, self._of_language)
        ev.frameworks_of = self._frameworks_of
        return ev

    def bind(self, key: str, positions: f.Positions) -> Rows:
        ev = self._take_evaluator(key)
        unit = ev.unit(key)
        assert unit
        unit.positions = positions
        rows = ev.rows(unit, positions)
        unit.positions = None
        reads = ev.end_file()
        rows.reads.extend(reads.keys)
        unit.values.clear()  # other files ask for few of them, and the memory is better used again
        SourceFile(ev, unit).forget()
        if ev.terms_loaded < _MAX_TERMS_LOADED:
            self._evaluators[type(ev)] = ev
        else:
            del ev, unit
            gc.collect()  # the collector is paused, and what the evaluator loaded is full of cycles
        return rows._replace(shared_reads=reads.blocks)
