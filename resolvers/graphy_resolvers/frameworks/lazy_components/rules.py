"""`const Sheet = lazy(() => import("./sheet"))` depends on the default export of `./sheet`."""

from __future__ import annotations

from graphy_resolvers.binding import outcomes
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.rule_call import Call
from graphy_resolvers.binding.rules import OnCall, Rules
from graphy_resolvers.binding.values import Atom, Function, Value
from graphy_resolvers.kits import calls
from graphy_resolvers.kits.matching import ANY_ARGUMENTS
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.plugins.names import Names

_LOADERS = (
    Names.exported("react", "lazy")
    | Names.exported("preact", "lazy")
    | Names.exported("preact-iso", "lazy")
    | Names.exported("solid-js", "lazy")
    | Names.exported("next", "dynamic", "dynamic.default")
    | Names.exported("vue", "defineAsyncComponent")
    | Names.exported("@vue/runtime-core", "defineAsyncComponent")
    | Names("next/dynamic", "@loadable/component", "@loadable/component.lazy")
    | Names.exported("loadable__component", "loadable", "lazy")  # as its types are published
)


def _add_component(call: Call) -> None:
    file, loader = call.file, call.argument(0)
    if not loader:
        return
    ev = file.ev
    assert isinstance(ev, ObjectSemantics)
    promises = v.union([_promise(ev, atom) for atom in file.value(loader)])
    loaded = v.union([ev.awaited(promise) for promise in promises])
    component = v.union([_component(ev, atom) for atom in loaded])
    if outcomes.targets(component):
        file.add_use(call.site.owner, component, call.site, rule="lazy", text=call.site.text)


def _promise(ev: ObjectSemantics, loader: Atom) -> Value:
    """It may also be the `loader` of an object of options, or the promise itself."""
    options = (loader, *ev.held(ev.member((loader,), "loader")))
    functions = tuple([atom for atom in options if isinstance(atom, Function)])
    return calls.result(ev, functions, ANY_ARGUMENTS) if functions else (loader,)


def _component(ev: ObjectSemantics, loaded: Atom) -> Value:
    """Of a module, or of an object like one. A loader that names its component uses it already."""
    return ev.member((loaded,), "default") if isinstance(loaded, v.ModuleValue | v.Instance) else ()


RULES = Rules(calls=(OnCall(_LOADERS, _add_component),))
