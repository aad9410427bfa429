"""A table of the functions that handle events, by the type that each takes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.edge_rules import EVENT
from graphy_resolvers.binding.rule_file import BoundFile
from graphy_resolvers.binding.semantics import Semantics
from graphy_resolvers.binding.values import Atom, Instance, Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.wiring import types


class Listener(NamedTuple):
    function: Def
    event: Atom | None  # None if it takes any
    is_sure: bool = True


class Listeners:
    def __init__(self, ev: Semantics | None = None, listeners: Iterable[Listener] = ()) -> None:
        self._of_type: dict[str, list[Listener]] = {}
        self._of_heirs: dict[str, list[Listener]] = {}
        self._of_any: list[Listener] = []
        for listener in listeners:
            if not ev or not listener.event:
                self._of_any.append(listener)
                continue
            self._of_type.setdefault(types.key_of(ev, listener.event), []).append(listener)
            for key in types.keys_above(ev, listener.event):
                self._of_heirs.setdefault(key, []).append(listener)

    def add_calls(
        self, file: BoundFile, site: f.Site, event: Value, *, bases_listen: bool, is_sure: bool
    ) -> None:
        """`bases_listen` says whether the listeners of an event's bases surely get it too."""
        reached: dict[Def, bool] = {}
        for atom in event:
            for function, surely in self._reached(file.ev, atom, bases_listen):
                reached[function] = reached.get(function, False) or (surely and len(event) == 1)
        for function, surely in reached.items():
            is_of_test = function.unit.place.is_test
            if file.unit.place.is_test or not is_of_test:
                add_call(file, site, function, is_sure and surely and not is_of_test)

    def _reached(
        self, ev: Semantics, event: Atom, bases_listen: bool
    ) -> Iterable[tuple[Def, bool]]:
        key = types.key_of(ev, event)
        if not key:
            return
        for listener in (*self._of_type.get(key, ()), *self._of_any):
            yield listener.function, listener.is_sure
        for base in types.keys_above(ev, event):
            for listener in self._of_type.get(base, ()):
                yield listener.function, listener.is_sure and bases_listen
        if not isinstance(event, Instance) or event.mode != v.EXACT:
            yield from ((listener.function, False) for listener in self._of_heirs.get(key, ()))


def add_call(file: BoundFile, site: f.Site, function: Def, is_sure: bool) -> None:
    if function.id:
        file.add_edge(site.owner, function.id, site, rule=EVENT, text=site.text, is_sure=is_sure)
