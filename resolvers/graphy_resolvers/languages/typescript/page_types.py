"""The module `./$types`, which SvelteKit writes for each folder of routes.

`PageData` is what the `load` functions of the page and of the layouts around it return. The locator
makes a module without files, whose children are the folder's scripts and its parent's module.
"""

from __future__ import annotations

from typing import Final

from graphy_producers import facts as f
from graphy_resolvers.binding import modules, outcomes, reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import NOTHING, UNKNOWN, Function, Instance, Value
from graphy_resolvers.kits import calls
from graphy_resolvers.kits.matching import ANY_ARGUMENTS
from graphy_resolvers.kits.objects import ObjectSemantics

PARENT: Final = "<parent>"
SCRIPTS: Final = ("+page", "+page.server", "+layout", "+layout.server")  # the other children


def export(ev: ObjectSemantics, key: str, name: str) -> Value | None:
    folder = _Folder(ev, key)
    if name in ("<Page loads>", "<Layout loads>"):
        loads = folder.loads("+page") if "Page" in name else []
        used = [each for each in (*loads, *folder.layout_loads()) if outcomes.targets(each)]
        return (v.Composite(v.EACH, tuple(used)),)
    if not name.startswith(f.TYPE_SPACE):
        return None
    value = folder.value_of_type(f.written_name(name))
    unknown = v.External(f"$types.{f.written_name(name)}", reasons.FRAMEWORK, is_opaque=True)
    return v.type_of(value) if value else (unknown,)


class _Folder:
    def __init__(self, ev: ObjectSemantics, key: str) -> None:
        self._ev = ev
        self._key = key

    def value_of_type(self, name: str) -> Value:
        ev = self._ev
        role = "+layout" if name.startswith("Layout") else "+page"
        match name.removeprefix("Page").removeprefix("Layout"):
            case "Data":
                return self._data(role)
            case "ServerData":
                return self._merged([self._exported(f"{role}.server", "load")])
            case "ActionData":
                return self._action_data()
            case "Props":
                return ev.builtin("$kit.PageProps", self._data(role), self._action_data())
            case "Load" | "LoadEvent" as kind:
                served = self._merged([self._exported(f"{role}.server", "load")])
                path = "$kit.Load" if kind == "Load" else "$kit.RequestEvent"
                return ev.builtin(path, served, self._merged(self._loads_around(role)))
            case "ServerLoad" | "Action" | "RequestHandler":
                return ev.builtin("$kit.Load", UNKNOWN, self._merged(self._loads_around(role)))
            case "ServerLoadEvent" | "RequestEvent":
                return ev.builtin("$kit.RequestEvent", UNKNOWN, UNKNOWN)
            case "Actions":
                return ev.builtin("Record", UNKNOWN, ev.builtin("$kit.Load", UNKNOWN, UNKNOWN))
        return NOTHING

    def loads(self, role: str) -> list[Value]:
        """The one that runs last comes first, since its data wins."""
        return [self._exported(script, "load") for script in (role, f"{role}.server")]

    def layout_loads(self) -> list[Value]:
        return [*self.loads("+layout"), *self._loads_around("+layout")]

    def _loads_around(self, role: str) -> list[Value]:
        if role == "+page":
            return self.layout_loads()
        parent = self._ev.child(self._key, PARENT)
        return _Folder(self._ev, parent).layout_loads() if isinstance(parent, str) else []

    def _data(self, role: str) -> Value:
        return self._merged([*self.loads(role), *self._loads_around(role)])

    def _exported(self, script: str, name: str) -> Value:
        module = self._ev.child(self._key, script)
        return modules.member(self._ev, module, name) if isinstance(module, str) else NOTHING

    def _merged(self, loads: list[Value]) -> Value:
        results = [result for load in loads if (result := self._result(load))]
        return (v.Composite(v.BOTH, tuple(results)),) if results else UNKNOWN

    def _result(self, function: Value) -> Value:
        """What its body returns, whatever type it is declared to have."""
        ev = self._ev
        functions = [atom for atom in ev.held(function) if isinstance(atom, Function)]
        results = v.union([calls.function_result(ev, each, ANY_ARGUMENTS) for each in functions])
        return v.union([ev.awaited(each) for each in results])

    def _action_data(self) -> Value:
        ev = self._ev
        tables = [
            a for a in ev.held(self._exported("+page.server", "actions")) if type(a) is Instance
        ]
        actions = [
            ev.member((table,), name)
            for table in tables
            if not table.definition.unit.is_prelude
            for name in ev.names(table.definition.unit, table.definition.key)
        ]
        return self._merged(actions)
