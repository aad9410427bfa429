"""The repo's classes whose bases an upgrade changes."""

from __future__ import annotations

from collections.abc import Iterator

from graphy.features.upgrade.findings import Change, Finding, Side
from graphy_producers import facts as f
from graphy_resolvers.binding.layout import RING
from graphy_resolvers.binding.values import Function, Instance
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import members


class Heirs:
    def __init__(self) -> None:
        self._unbuildable: list[Finding] = []
        self._bases: set[str] = set()  # the ids of all that some class of the repo derives from

    def of_file(self, old: Side, new: Side) -> Iterator[Finding]:
        lines = {span.key: span.line for span in old.judge.ev.positions(old.unit).spans}
        for before in old.judge.ev.heirs(old.unit):
            above = [x.definition for x in members.lineage(old.judge.ev, before)[1:]]
            self._bases.update(each.id for each in above if each)
            if before.key in lines and any(x and x.unit.place.origin == RING for x in above):
                heir = _Heir(old, new, before, lines)
                yield from heir.overrides()
                self._unbuildable += heir.new_abstract_members()

    def unbuildable(self) -> list[Finding]:
        """Once all files are seen. A class with subclasses may leave a member to them."""
        return [each for each in self._unbuildable if each.id not in self._bases]


class _Heir:
    def __init__(self, old: Side, new: Side, before: Def, lines: dict[str, int]) -> None:
        self._old, self._new, self._lines = old, new, lines
        self._before = before
        self._after = new.judge.ev.definition(new.unit, before.key)

    def new_abstract_members(self) -> Iterator[Finding]:
        known = self._old.judge.unimplemented(self._before)
        if any(member.unit.place.origin == RING for member in known.values()):
            return  # it was abstract already
        for name, member in self._new.judge.unimplemented(self._after).items():
            if name not in known:
                target = self._new.judge.title(member)
                yield self._at(self._after, target, Change.NEW_ABSTRACT)._replace(breaks=True)

    def overrides(self) -> Iterator[Finding]:
        old, new = self._old.judge, self._new.judge
        overrode = {each.src for each in old.ev.overrides_in(self._before)}
        overrides = {each.src for each in new.ev.overrides_in(self._after)}
        for name in old.ev.names(self._old.unit, self._before.key):
            for ours in old.declared(self._before, name):
                base = _base_member(self._old, self._before, name)
                if not base or ours.id not in overrode or ours.key not in self._lines:
                    continue
                if ours.id in overrides:
                    yield from self._changed(ours, name, base)
                else:
                    yield from self._orphaned(ours, name, base)

    def _changed(self, ours: Def, name: str, former: Def) -> Iterator[Finding]:
        present = _base_member(self._new, self._after, name)
        if not present or {x.fact.sort for x in (ours, former, present)} != {f.FUNCTION}:
            return
        known = _faults(self._old, self._before, ours, former)
        if faults := sorted(_faults(self._new, self._after, ours, present) - known):
            finding = self._at(ours, self._new.judge.title(present), Change.BASE_CHANGED)
            yield finding._replace(breaks=True, detail="; ".join(faults))

    def _orphaned(self, ours: Def, name: str, former: Def) -> Iterator[Finding]:
        """The library no longer calls it. The language itself still calls a special method."""
        if name.startswith("__") or not self._new.judge.no_base_hides(self._after, name):
            return
        owner = self._old.judge.ev.parent(former)
        is_hook = ours.fact.sort == f.FUNCTION and not (owner and owner.fact.flags & f.STRUCTURAL)
        finding = self._at(ours, self._old.judge.title(former), Change.BASE_REMOVED)
        yield finding._replace(breaks=is_hook and not ours.fact.flags & f.PROPERTY)

    def _at(self, ours: Def, target: str, change: Change) -> Finding:
        return self._new.finding(ours.key, self._lines[ours.key], ours.fact.name, target, change)


def _base_member(side: Side, cls: Def, name: str) -> Def | None:
    """The nearest, if a dependency has it."""
    owner = members.find(side.judge.ev, cls, name, after=cls).owner
    if not owner or not owner.definition or owner.definition.unit.place.origin != RING:
        return None
    return next(iter(side.judge.declared(owner.definition, name)), None)


def _faults(side: Side, cls: Def, ours: Def, base: Def) -> set[str]:
    receiver = Instance(cls)
    member = side.judge.ev.definition(side.unit, ours.key)
    return side.judge.override_faults(Function(member, receiver), Function(base, receiver))
