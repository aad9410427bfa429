"""Binds each use twice, with the installed version and with the other, and notes what differs.

Only differences count. A use that is already broken, or was never understood, is not the
upgrade's doing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from graphy.build.state import Record
from graphy.features.upgrade import calls, names
from graphy.features.upgrade.findings import Change, Finding, Side
from graphy.features.upgrade.heirs import Heirs
from graphy.features.upgrade.namesakes import Namesakes
from graphy.features.upgrade.state import State
from graphy.query.dependencies import package_of_corpus
from graphy_producers import facts as f
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.layout import OWN, RING
from graphy_resolvers.binding.values import Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits.compatibility import definitions_in, flattened

_GUARDED = "the code allows for several versions"
_UNKNOWN_RECEIVER = (v.Unknown(reasons.UNKNOWN_RECEIVER),)


class Comparison:
    def __init__(self, old: State, new: State, is_swapped: Callable[[Record], bool]) -> None:
        self._old, self._new = old, new
        self._old_keys = _swapped_keys(old, is_swapped)
        self._namesakes = Namesakes(old, new, self._old_keys, _swapped_keys(new, is_swapped))
        self.uses: set[tuple[str, int]] = set()  # the lines that are known to use the packages
        self.unfollowed: set[tuple[str, int]] = set()  # those that the new version leaves unknown
        self._unresolved: list[tuple[Side, f.Site]] = []
        self._own_names: set[str] = set()

    def findings(self) -> list[Finding]:
        found, heirs = [], Heirs()
        for old, new in self._sides(self._own_keys()):
            self._own_names.update(each.name for each in old.unit.summary.definitions.values())
            in_file = [*self._of_sites(old, new), *calls.of_options(old, new)]
            in_file += heirs.of_file(old, new)
            found += [_unless_guarded(new, each) for each in _once_a_line(in_file)]
        found = [*names.with_shared_doubts(found), *heirs.unbuildable()]
        self.uses |= {(each.file, each.line) for each in found}
        self.unfollowed -= {(each.file, each.line) for each in found}
        return [*found, *self._leads(), *self._of_other_packages()]

    def _own_keys(self) -> list[str]:
        """Those of the platforms that have something swapped."""
        records = self._old.layout.records
        judges = {self._old.judge(key) for key in self._old_keys}
        return [
            key
            for key, record in records.items()
            if record.place.origin == OWN and record.has_rows and self._old.judge(key) in judges
        ]

    def _sides(self, keys: Iterable[str]) -> Iterator[tuple[Side, Side]]:
        for key in keys:
            if key in self._new.layout.records:
                old, new = _side(self._old, key), _side(self._new, key)
                if old and new:
                    yield old, new

    def _of_sites(self, old: Side, new: Side) -> Iterator[Finding]:
        for site in old.judge.ev.positions(old.unit).sites:
            if site.flags & (f.IMPLICIT | f.OPTIONAL):
                continue
            before = old.denoted(site)
            if before == _UNKNOWN_RECEIVER:
                self._unresolved.append((old, site))
            elif not _cannot_change(before):
                yield from self._of_site(old, new, site, before)

    def _of_site(self, old: Side, new: Side, site: f.Site, before: Value) -> Iterator[Finding]:
        former = next(iter(definitions_in(before)), None)
        if self._is_of_swapped(old, before):
            self.uses.add((old.unit.place.file, site.line))
            if not v.is_known(new.denoted(site)):
                self.unfollowed.add((old.unit.place.file, site.line))
        if removal := names.removal(old, new, site):
            yield self._with_replacement(new, removal, former)
            return
        if not former:
            return
        if site.edge_type is f.CALLS:
            yield from calls.of_call(old, new, site, _callee_title(old, site, former))
        if _is_deprecated(new, site) and not _is_deprecated(old, site):
            yield new.at(site, old.judge.title(former), Change.DEPRECATED)

    def _is_of_swapped(self, side: Side, value: Value) -> bool:
        modules = [atom.key for atom in value if isinstance(atom, v.ModuleValue)]
        keys = [key for module in modules for key in side.judge.ev.module(module).files]
        keys += [each.unit.key for each in definitions_in(value)]
        return not self._old_keys.isdisjoint(keys)

    def _with_replacement(self, new: Side, removal: Finding, former: Def | None) -> Finding:
        if not former or former.unit.place.origin != RING:
            return removal
        replacement = self._namesakes.replacement(new, former)
        return removal._replace(replacement="" if replacement == removal.target else replacement)

    def _leads(self) -> Iterator[Finding]:
        """Uses on a value of unknown type, of a name that only the old version has."""
        unresolved = [(side, x) for side, x in self._unresolved if x.name not in self._own_names]
        for side, site in unresolved:
            if member := self._namesakes.lost_members.get(site.name):
                yield side.at(site, side.judge.title(member), Change.LEAD)

    def _of_other_packages(self) -> Iterator[Finding]:
        """Their imports, which fail as soon as they are loaded. One for each package and name."""
        layout, seen = self._old.layout, set()
        swapped = {x for x, module in layout.modules.items() if self._old_keys & set(module.files)}
        importers = [
            key
            for key, record in layout.records.items()
            if record.place.origin == RING and record.has_rows and key not in self._old_keys
            if not swapped.isdisjoint(record.links.values())
        ]
        for old, new in self._sides(importers):
            package = package_of_corpus(old.unit.place.corpus)
            for each in _once_a_line(_failing_imports(old, new)):
                if (package, each.target) not in seen:
                    seen.add((package, each.target))
                    yield each._replace(change=Change.BREAKS_PACKAGE, breaks=False, detail=package)


def _swapped_keys(state: State, is_swapped: Callable[[Record], bool]) -> set[str]:
    records = state.layout.records.items()
    return {key for key, x in records if x.place.origin == RING and is_swapped(x)}


def _side(state: State, key: str) -> Side | None:
    judge = state.judge(key)
    unit = judge.ev.unit(key) if judge else None
    return Side(judge, unit) if judge and unit else None


def _cannot_change(value: Value) -> bool:
    """Most uses are of the repo's own functions, or of nothing that is known."""
    return all(
        isinstance(atom, v.Unknown)
        or (isinstance(atom, v.Function) and atom.definition.unit.place.origin == OWN)
        for atom in flattened(value)
    )


def _callee_title(old: Side, site: f.Site, named: Def) -> str:
    """A class of the repo's stands for the constructor that it inherits."""
    callees = old.judge.callees(old.unit, site) if named.unit.place.origin == OWN else []
    return old.judge.title(callees[0].definition if callees else named)


def _is_deprecated(side: Side, site: f.Site) -> bool:
    """What it names, or the constructor that it runs."""
    ev, denoted = side.judge.ev, side.denoted(site)
    named = definitions_in(denoted)
    if named and all(ev.is_deprecated(each.unit, each.key) for each in named):
        return True
    classes = [x for x in denoted if isinstance(x, v.Class)] if site.edge_type is f.CALLS else []
    constructors = [x for cls in classes for x in definitions_in(ev.constructors(cls))]
    return any(ev.is_deprecated(each.unit, each.key) for each in constructors)


def _failing_imports(old: Side, new: Side) -> list[Finding]:
    sites = old.judge.ev.positions(old.unit).sites
    eager = [x for x in sites if x.edge_type is f.IMPORTS and not x.flags & (f.LAZY | f.TYPE_ONLY)]
    removals = [each for site in eager if (each := names.removal(old, new, site))]
    return [each for each in removals if _unless_guarded(new, each).breaks]


def _unless_guarded(side: Side, finding: Finding) -> Finding:
    if finding.breaks and side.judge.is_guarded(side.unit, finding.line):
        return finding._replace(breaks=False, detail=_GUARDED)
    return finding


def _once_a_line(findings: list[Finding]) -> list[Finding]:
    """`from a.b import c` is one finding about `a.b.c`, if all of `a.b` is gone."""
    unique = {(x.line, x.target, x.change, x.detail): x for x in findings}
    outer = {(x.line, x.target.rpartition(".")[0]) for x in findings if x.change is Change.REMOVED}
    return [
        each
        for each in unique.values()
        if each.change is not Change.REMOVED or (each.line, each.target) not in outer
    ]
