"""The methods and fields that JUnit's annotations name in strings."""

from __future__ import annotations

from functools import partial

from graphy_producers import facts as f
from graphy_resolvers.binding.rule_call import Call
from graphy_resolvers.binding.rules import OnCall, Rules
from graphy_resolvers.binding.values import Class
from graphy_resolvers.kits import data_sources
from graphy_resolvers.plugins.names import Names

_PROVIDERS = "org.junit.jupiter.params.provider"


def _add_sources(space: str, call: Call) -> None:
    """Each is `name`, `name(int)` or `shop.Class#name`. With none, it has the test's own name."""
    file, own_classes = call.file, data_sources.enclosing_classes(call)
    value = call.argument(0, "value")
    if not value:
        test = file.definition(call.site.owner)
        data_sources.add_member(call, own_classes, space + test.fact.name, call.site)
        return
    for written in value.items or (value,):
        holder, _, name = (file.text(written) or "").partition("(")[0].rpartition("#")
        classes = own_classes
        if holder:
            classes = [atom for atom in file.value(written) if isinstance(atom, Class)]
        data_sources.add_member(call, classes, space + name, written)


def _naming(space: str, package: str, *names: str) -> OnCall:
    return OnCall(Names.within(package, *names), partial(_add_sources, space), if_unresolved=names)


RULES = Rules(
    decorators=(
        _naming(f.METHOD_SPACE, _PROVIDERS, "MethodSource"),
        _naming("", _PROVIDERS, "FieldSource"),
        _naming(f.METHOD_SPACE, "org.junit.jupiter.api.condition", "EnabledIf", "DisabledIf"),
    )
)
