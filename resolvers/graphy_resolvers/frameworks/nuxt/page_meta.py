"""`definePageMeta({ layout: "wide", middleware: "auth" })` names a layout and a middleware."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_resolvers.binding.rule_call import Call
from graphy_resolvers.binding.rules import OnCall, Rules
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.typescript import project_scope
from graphy_resolvers.plugins.names import Names


def _add_use(call: Call, kind: str, written: f.Expression | None) -> None:
    file, ev = call.file, call.file.ev
    assert isinstance(ev, ObjectSemantics)
    scope = project_scope.scope_of(ev, file.unit)
    if not scope or not written:
        return
    for item in written.items or (written,):
        name = file.text(item)
        if name and (found := project_scope.registered(ev, scope, kind, name)):
            file.add_use(call.site.owner, found, item, rule=kind, text=name)


def _add_uses_of_page(call: Call) -> None:
    for kind in (t.LAYOUT, t.MIDDLEWARE):
        _add_use(call, kind, call.option(kind))


def _add_use_of_layout(call: Call) -> None:
    _add_use(call, t.LAYOUT, call.argument(0))


RULES = Rules(
    calls=(
        OnCall(Names.exported("nuxt", "definePageMeta"), _add_uses_of_page),
        OnCall(Names.exported("nuxt", "setPageLayout"), _add_use_of_layout),
    )
)
