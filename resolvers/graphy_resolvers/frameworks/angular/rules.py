"""A component renders its `templateUrl`, and a template finds classes by their selectors."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_resolvers.binding import modules, reasons
from graphy_resolvers.binding.edge_rules import RENDER
from graphy_resolvers.binding.rule_call import Call
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.rules import OnCall, Provides, Registry, Rules
from graphy_resolvers.binding.values import Class, Value
from graphy_resolvers.binding.world import module_id
from graphy_resolvers.plugins.names import Names


def _add_rendering(call: Call) -> None:
    file, url = call.file, call.option("templateUrl")
    if not url or not url.text:
        return
    module = file.ev.link(file.unit, t.TEMPLATE + url.text)
    templates = modules.units(file.ev, module) if isinstance(module, str) else []
    for template in templates:
        file.add_edge(call.site.owner, module_id(template.place), url, rule=RENDER, text=url.text)
    if not templates:
        file.add_label(call.site.owner, reasons.UNKNOWN_TEMPLATE, url, url.text)


def _declared(file: SourceFile) -> Iterator[tuple[str, Value]]:
    ev, unit = file.ev, file.unit
    if (term := ev.entry(unit, f.TOP, t.SELECTORS)) is not None:
        scope = unit.term(term, f.Defined).key
        for name in ev.names(unit, scope):
            yield name, ev.denoted(unit, ev.entry(unit, scope, name) or f.NO_TERM)


_SELECTORS = Registry("angular", _declared)


def _look_up(kind: str, file: SourceFile, name: str) -> Value:
    """Of several, a test's stand-in is only for its own file, where it hides the real one."""
    classes = [a for a in file.registered(_SELECTORS, f"{kind} {name}") if isinstance(a, Class)]
    here = [cls for cls in classes if cls.definition.unit is file.unit]
    return tuple(here or [cls for cls in classes if not cls.definition.unit.place.is_test])


RULES = Rules(
    decorators=(OnCall(Names.exported("@angular/core", "Component"), _add_rendering),),
    provides=tuple(Provides(k, partial(_look_up, k)) for k in (t.ELEMENT, t.ATTRIBUTE, t.PIPE)),
)
