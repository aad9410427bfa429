"""The imports that a framework writes into a file for the names that it offers.

They are edges like those of written imports, so that loading, layers and cycles are seen.
"""

from __future__ import annotations

from collections.abc import Iterator

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.typescript import terms
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.rows import EdgeRow
from graphy_resolvers.binding.values import NOTHING, Class, Function, Value, Variable
from graphy_resolvers.binding.world import Unit, module_id
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.typescript import component_forms, project_scope
from graphy_resolvers.languages.typescript.component_forms import AUTO_IMPORT

_TYPE_ONLY = '{"type_only":true}'
_LAZY = '{"lazy":true}'


def edges(ev: ObjectSemantics, unit: Unit, sites: list[f.Site]) -> Iterator[EdgeRow]:
    """One for each file that is loaded so, at the first use that loads it."""
    scope = project_scope.scope_of(ev, unit)
    if not scope:
        return
    own = module_id(unit.place)
    first: dict[str, EdgeRow] = {}
    asked = set()
    for site in sorted(sites, key=lambda site: (bool(_attrs(site)), site.line, site.column)):
        if site.term in asked:
            continue
        asked.add(site.term)
        for atom in _offered(ev, unit, scope, site.term):
            if isinstance(atom, Class | Function | Variable):
                place = atom.definition.unit.place
                if place.origin == OWN and (dst := module_id(place)) != own:
                    edge = EdgeRow(own, dst, f.IMPORTS, site.line, site.column, AUTO_IMPORT)
                    attrs = _attrs(site) or edge.attrs
                    first.setdefault(dst, f.replace(edge, attrs=attrs, dst_repr=site.name))
    yield from first.values()


def _attrs(site: f.Site) -> str:
    if site.flags & f.TYPE_ONLY:
        return _TYPE_ONLY
    return _LAZY if site.name.startswith("Lazy") else ""


def _offered(ev: ObjectSemantics, unit: Unit, scope: str, index: int) -> Value:
    term = unit.terms[index]
    if isinstance(term, terms.Registered) and term.kind == t.COMPONENT:
        return project_scope.registered(ev, scope, term.kind, term.name)
    if isinstance(term, terms.InTemplate) and component_forms.rule_of(ev, unit, index) == "self":
        return NOTHING
    if isinstance(term, f.Global | terms.InTemplate):
        return project_scope.auto_imported(ev, scope, term.name)
    return NOTHING
