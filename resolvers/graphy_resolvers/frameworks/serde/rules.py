"""`#[serde(default = "usual_port")]` makes its field, and the type around it, use that function."""

from __future__ import annotations

import re

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_resolvers.binding import outcomes
from graphy_resolvers.binding.rule_call import Call
from graphy_resolvers.binding.rules import OnCall, Rules
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.rust import paths
from graphy_resolvers.languages.rust.names import Scope
from graphy_resolvers.plugins.names import Names

_FUNCTIONS = ("default", "serialize_with", "deserialize_with", "skip_serializing_if", "getter")
_TYPES = ("from", "try_from", "into", "remote")
_TYPE_ARGUMENTS = re.compile(r"(::)?<.*>|\s")


def _add_named_items(call: Call) -> None:
    file, ev = call.file, call.file.ev
    assert isinstance(ev, ObjectSemantics)
    marked = derived = file.definition(call.site.owner)
    while derived.fact.kind == "var" and (parent := ev.parent(derived)):  # a field or a variant
        derived = parent
    scope = Scope(file.unit, derived.fact.parent)
    for argument in call.site.arguments:
        written = _TYPE_ARGUMENTS.sub("", argument.text or "")
        written = re.sub(r"^Self\b", derived.fact.name, written)
        space = f.TYPE_SPACE if argument.keyword in _TYPES else r.VALUE_SPACE
        for path in _paths(argument.keyword, written):
            found = paths.spelled(ev, scope, path, space)
            if outcomes.targets(found):
                for owner in dict.fromkeys((marked.key, derived.key)):
                    file.add_use(owner, found, argument, rule="attribute", text=path)


def _paths(keyword: str, written: str) -> list[str]:
    if not written:
        return []
    if keyword == "with":
        return [f"{written}::serialize", f"{written}::deserialize"]
    return [written] if keyword in _FUNCTIONS or keyword in _TYPES else []


# No import brings a derive's helper attribute, so it never resolves to the crate.
RULES = Rules(decorators=(OnCall(Names("serde"), _add_named_items, if_unresolved=("serde",)),))
