"""What each version of the swapped packages has, by name alone. That only ever gives a hint."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from graphy.features.upgrade.findings import Side
from graphy.features.upgrade.state import State
from graphy_producers import facts as f
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits.compatibility import definitions_in

# A name of one word is as likely to be a member of some other type.
_OF_SEVERAL_WORDS = re.compile(r"[a-z][a-z0-9]*[_A-Z]\w+")


class _Names(NamedTuple):
    exporters: dict[str, list[Unit]]  # by the name in their top scope
    members: dict[str, Def]  # one of each name


class Namesakes:
    def __init__(
        self, old: State, new: State, old_keys: Collection[str], new_keys: Collection[str]
    ) -> None:
        self._old, self._new = old, new
        self._old_keys, self._new_keys = old_keys, new_keys

    @cached_property
    def _after(self) -> _Names:
        return _names_in(self._new, self._new_keys)

    @cached_property
    def lost_members(self) -> dict[str, Def]:
        """Those whose name no class of the new version has."""
        before, after = _names_in(self._old, self._old_keys).members, self._after
        return {
            name: member
            for name, member in before.items()
            if name not in after.members and name not in after.exporters
            if _OF_SEVERAL_WORDS.fullmatch(name)
        }

    def replacement(self, side: Side, former: Def) -> str:
        """Where a definition is now, if it has only moved."""
        if former.fact.parent:
            return ""
        ev, name = side.judge.ev, former.fact.name
        if former.unit.key not in self._old_keys:  # the package only passed it on
            return side.judge.import_of(former.unit, name)
        offers: dict[Unit, set[Def]] = defaultdict(set)
        for entry in (name, f.TYPE_SPACE + name):
            for unit in self._after.exporters.get(entry, ()):
                named = definitions_in(ev.denoted(unit, unit.summary.scopes[f.TOP][entry]))
                offers[unit].update(x for x in named if self._may_be(x, former))
        found = {each for definitions in offers.values() for each in definitions}
        if len({each.id for each in found}) != 1:
            return ""
        homes = {each.unit for each in found}
        places = homes.union(unit for unit in offers if offers[unit])
        best = min(places, key=lambda unit: _obscurity(unit, homes))
        return side.judge.import_of(best, name)

    def _may_be(self, present: Def, former: Def) -> bool:
        """A namesake that the old version had beside it is something else."""
        summary = self._old.library.summary(present.unit.key)
        was_there = summary is not None and present.key in summary.definitions
        is_other = was_there and present.id != former.id and present.unit.key in self._old_keys
        return present.fact.sort == former.fact.sort and not is_other


def _obscurity(unit: Unit, homes: set[Unit]) -> tuple[bool, bool, int, str]:
    """A public module comes first, and one that merely uses the name comes last."""
    dotted = unit.place.dotted
    stem = unit.place.file.rpartition("/")[2].partition(".")[0]
    offers_it = unit in homes or stem in ("__init__", "index")
    return not offers_it, "._" in dotted, dotted.count("."), dotted


def _names_in(state: State, keys: Collection[str]) -> _Names:
    names = _Names(defaultdict(list), {})
    for key in sorted(keys):
        judge = state.judge(key)
        if judge and (unit := judge.ev.unit(key)):
            for name in unit.summary.scopes.get(f.TOP, ()):
                names.exporters[name].append(unit)
            definitions = unit.summary.definitions
            for each, fact in definitions.items():
                if fact.parent and definitions[fact.parent].sort == f.CLASS and fact.kind:
                    names.members.setdefault(fact.name, judge.ev.definition(unit, each))
    return names
