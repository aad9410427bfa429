"""Imports that load nothing, since they take only types.

`import { Shape } from "./shape"` is one if `Shape` is an interface, which only the binder can tell.
"""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_producers.typescript import terms
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.typescript.atoms import is_found


def marked(ev: ObjectSemantics, unit: Unit, positions: f.Positions) -> f.Positions:
    """With `TYPE_ONLY` on each such site. That of a module has the names as its arguments."""
    if unit.place.origin != OWN or unit.place.language == "javascript":
        return positions
    sites = list(positions.sites)
    for index, site in enumerate(sites):
        if site.edge_type is f.IMPORTS and not site.flags & f.TYPE_ONLY:
            taken = [name.term for name in site.arguments] or [site.term]
            if all(_is_only_a_type(ev, unit, term) for term in taken):
                sites[index] = f.replace(site, flags=site.flags | f.TYPE_ONLY)
    return f.replace(positions, sites=sites)


def _is_only_a_type(ev: ObjectSemantics, unit: Unit, index: int) -> bool:
    name = unit.terms[index]
    if not isinstance(name, terms.Imported) or len(name.meanings) < 2:
        return False
    as_value, as_type, *_ = name.meanings
    return is_found(ev.denoted(unit, as_type)) and not is_found(ev.denoted(unit, as_value))
