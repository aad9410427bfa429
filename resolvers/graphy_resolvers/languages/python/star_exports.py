"""The names that `from module import *` takes."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_producers.python import ALL
from graphy_resolvers.binding import modules
from graphy_resolvers.binding.values import ModuleValue
from graphy_resolvers.kits.objects import ObjectSemantics

_COMPUTED = "<computed>"  # stands for names that we cannot list


def is_exported(ev: ObjectSemantics, key: str, name: str) -> bool:
    """Those in `__all__` are. Where that is absent or computed, public names are too."""
    listed = _listed(ev, key)
    if name in listed:
        return True
    is_public = not name.startswith("_") and name.isidentifier()
    return _COMPUTED in listed and is_public and ev.child(key, name) is None


def _listed(ev: ObjectSemantics, key: str) -> frozenset[str]:
    return ev.get(ev.memos, (key, ALL, None), frozenset(), _read_all, ev, key)


def _read_all(ev: ObjectSemantics, key: str) -> frozenset[str]:
    for unit in modules.units(ev, key):
        if (term := ev.entry(unit, f.TOP, ALL)) is None:
            continue
        names: set[str] = set()
        for index in unit.term(term, f.Tuple).items:
            item = unit.terms[index]
            if type(item) is f.Literal:
                names.add(str(item.value))
                continue
            others = []
            if type(item) is f.Member:  # `other.__all__`
                others = [a for a in ev.value(unit, item.base) if isinstance(a, ModuleValue)]
            for other in others:
                names |= _listed(ev, other.key)
            if not others:
                names.add(_COMPUTED)
        return frozenset(names)
    return frozenset({_COMPUTED})
