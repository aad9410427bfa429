"""What every template of an application sees: `app.component("Card", Card)` gives it `<Card>`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.typescript.casing import pascal_case
from graphy_resolvers.binding import outcomes
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.rules import Provides, Registry, Rules
from graphy_resolvers.binding.values import Function, Value
from graphy_resolvers.kits import calls
from graphy_resolvers.kits.matching import ANY_ARGUMENTS
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.typescript.component_forms import PROPERTY
from graphy_resolvers.plugins.names import Names

_METHODS = (t.COMPONENT, t.DIRECTIVE)
_REGISTRARS = Names(
    *(f"{package}.{method}" for package in ("vue", "vue[./]*", "@vue/*") for method in _METHODS)
)
_GLOBAL_PROPERTY = re.compile(r"(?:.*\.config\.globalProperties|Vue\.prototype)\.(\$\w+)")


def _registered(file: SourceFile) -> Iterator[tuple[str, Value]]:
    if not file.ev.uses(file.unit, (*_METHODS, "globalProperties", "prototype")):
        return
    for site in file.positions.sites:
        if site.edge_type is f.CALLS and site.name in _METHODS and len(site.arguments) == 2:
            name, value = file.text(site.arguments[0]), _given(file, site.arguments[1])
            identity = file.identity(site.term)
            if name and identity.is_among(_REGISTRARS):
                yield f"{site.name} {pascal_case(name)}", value
            elif name and identity.is_unknown and outcomes.targets(value):
                yield f"{site.name} {pascal_case(name)}", (*value, *v.UNKNOWN)
    for assignment in file.positions.assignments:
        if found := _GLOBAL_PROPERTY.fullmatch(assignment.target):
            yield f"{PROPERTY} {found[1]}", file.ev.denoted(file.unit, assignment.value.term)


def _given(file: SourceFile, argument: f.Expression) -> Value:
    """Of `() => import("./Card.vue")`, which `defineAsyncComponent` may wrap, the component."""
    ev, unit = file.ev, file.unit
    assert isinstance(ev, ObjectSemantics)
    written = unit.terms[argument.term]
    loader = written.arguments[0] if isinstance(written, f.Call) and written.arguments else None
    functions = [a for a in ev.value(unit, loader or argument.term) if isinstance(a, Function)]
    results = v.union([ev.awaited(a) for a in calls.result(ev, tuple(functions), ANY_ARGUMENTS)])
    loaded = tuple([atom for atom in results if isinstance(atom, v.ModuleValue)])
    return ev.member(loaded, "default") if loaded else ev.denoted(unit, argument.term)


_APPLICATION = Registry("vue", _registered)


def _look_up(kind: str, file: SourceFile, name: str) -> Value:
    return file.registered(_APPLICATION, f"{kind} {name}")


RULES = Rules(provides=tuple(Provides(k, partial(_look_up, k)) for k in (*_METHODS, PROPERTY)))
