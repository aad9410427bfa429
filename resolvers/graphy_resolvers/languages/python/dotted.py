"""What a dotted path in a string means, as `"shop.views.pay"` does to an import at run time."""

from __future__ import annotations

import posixpath
from typing import TYPE_CHECKING, Final

from graphy_resolvers.binding import modules, reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import Value
from graphy_resolvers.kits.folders import upward
from graphy_resolvers.languages.python.own import PREFIX

if TYPE_CHECKING:
    from graphy_resolvers.binding.semantics import Semantics
    from graphy_resolvers.binding.world import Unit

# Its children are the repo's top-level names, and the packages that are imported.
TOP_LEVEL: Final = "python:<top level>"


def module_key(asker: Unit, key: str) -> str:
    """In a tenant, the keys of a member's modules begin with its name."""
    return f"{asker.place.member} {key}" if asker.place.member else key


def as_imported(ev: Semantics, asker: Unit, path: str) -> Value:
    """From one of the repo's files. Nothing, if no package has the path's first name."""
    first, *names = path.replace(":", ".").split(".")
    if not all(name.isidentifier() for name in (first, *names)):
        return v.NOTHING
    return _descend(ev, _beside(ev, asker, first) or _top_level(ev, asker, first), names)


def of_library(ev: Semantics, asker: Unit, path: str) -> Value:
    """The definition if its package is read, and else its name."""
    first, *names = path.split(".")
    top = _top_level(ev, asker, first) or (v.External(first, reasons.NOT_INSTALLED),)
    return _descend(ev, top, names)


def _beside(ev: Semantics, asker: Unit, name: str) -> Value:
    """Of two projects in one repo that each have `app`, a file means the one around it."""
    place = asker.place
    path = place.file.removeprefix(f"{place.member}/") if place.member else place.file
    for folder in upward(posixpath.dirname(path)):
        child = ev.child(module_key(asker, PREFIX + folder), name)
        if isinstance(child, str) and ev.module(child).name == name:
            return modules.targeted(child)
    return v.NOTHING


def _top_level(ev: Semantics, asker: Unit, name: str) -> Value:
    target = ev.child(module_key(asker, TOP_LEVEL), name)
    return v.NOTHING if target is None else modules.targeted(target)


def _descend(ev: Semantics, value: Value, names: list[str]) -> Value:
    for position, name in enumerate(names, 1):
        if len(value) == 1 and isinstance(module := value[0], v.ModuleValue):
            child = ev.child(module.key, name)
            if child is not None and position < len(names):  # though a function may hide it
                value = modules.targeted(child)
                continue
        value = ev.member(ev.held(value), name)
    return value
