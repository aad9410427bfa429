"""Which of a file's star imports can bring a name, without asking each in turn.

An `index.ts` with a thousand `export *` is asked for thousands of names. One pass over all that
its stars reach lists who declares what, and the search for a name then begins at the right star.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding.values import ModuleValue

if TYPE_CHECKING:
    from graphy_resolvers.binding.semantics import Semantics
    from graphy_resolvers.binding.world import Unit


class _Declarer(NamedTuple):
    module: str
    star: int  # the position of the first star that reaches it


def worth_asking(ev: Semantics, unit: Unit, name: str) -> tuple[int, ...]:
    """The file's stars, from the first that reaches a module which exports the name."""
    stars = ev.stars(unit)
    if len(stars) < 2:
        return stars
    declarers = ev.get(unit.lookups, ("declarers",), None, _declarers, ev, unit)
    if declarers is None:
        return stars
    ev.watch_name(name)
    for declarer in declarers.get(name, ()):
        if ev.is_star_exported(declarer.module, name):
            return stars[declarer.star :]
    return ()


def _declarers(ev: Semantics, unit: Unit) -> dict[str, list[_Declarer]] | None:
    """By name. None if a star leads through a cycle, so that some may be missing."""
    found: dict[str, list[_Declarer]] = {}
    seen: set[str] = set()
    for position, star in enumerate(ev.stars(unit)):
        pending = list(_unseen_modules(ev, unit, star, seen))
        while pending:
            declarer = _Declarer(pending.pop(), position)
            names = set(ev.unwatched_module_names(declarer.module))
            for file in ev.module(declarer.module).files:
                if not (feeder := ev.unit(file)):
                    continue
                names.update(ev.unwatched_names(feeder, f.TOP))
                if feeder is not unit:
                    for further in ev.stars(feeder):
                        pending += _unseen_modules(ev, feeder, further, seen)
            for name in names:
                found.setdefault(name, []).append(declarer)
    return None if ev.has_met_cycle() else found


def _unseen_modules(ev: Semantics, unit: Unit, star: int, seen: set[str]) -> Iterator[str]:
    for atom in ev.value(unit, star):
        if isinstance(atom, ModuleValue) and atom.key not in seen:
            seen.add(atom.key)
            yield atom.key
