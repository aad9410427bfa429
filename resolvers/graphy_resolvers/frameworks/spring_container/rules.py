"""Whoever publishes an event calls the listeners of its class and of that class's bases."""

from __future__ import annotations

from collections.abc import Iterator

from graphy_producers import facts as f
from graphy_resolvers.binding.rule_call import Call
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.rules import OnCall, Rules
from graphy_resolvers.binding.values import Atom, Class, Function
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.spring_container import NAME, annotated, injections
from graphy_resolvers.frameworks.wiring import types
from graphy_resolvers.frameworks.wiring.listeners import Listener, Listeners
from graphy_resolvers.plugins.names import Names

_PUBLISHING = Names.exported(
    "org.springframework", "publishEvent", "multicastEvent", "registerEvent", "andEvent"
)
_LISTENING = frozenset({"EventListener", "TransactionalEventListener", "ApplicationModuleListener"})
_INTERFACES = Names.exported("org.springframework", "*ApplicationListener")


def _add_calls(call: Call) -> None:
    file = call.file
    if event := call.argument(0):
        file.shared(_listeners, Listeners()).add_calls(
            file, call.site, file.value(event), bases_listen=True, is_sure=call.is_resolved
        )


def _listeners(file: SourceFile) -> Listeners:
    sources = file.importers_of(NAME)
    return Listeners(file.ev, [listener for each in sources for listener in _in_file(each)])


def _in_file(file: SourceFile) -> Iterator[Listener]:
    ev = file.ev
    for method in ev.decorated(file.unit):
        if method.fact.sort == f.FUNCTION and annotated.on(ev, method) & _LISTENING:
            yield from _annotated(file, method)
    for cls in ev.heirs(file.unit):
        if any(_INTERFACES.holds(key) for key in types.keys_above(ev, Class(cls))):
            declared = ev.entry(cls.unit, cls.key, f"{f.METHOD_SPACE}onApplicationEvent")
            for atom in ev.denoted(cls.unit, declared or f.NOTHING):
                if isinstance(atom, Function):
                    yield from (Listener(atom.definition, x) for x in _taken(file, atom.definition))


def _annotated(file: SourceFile, method: Def) -> Iterator[Listener]:
    """`@EventListener(classes = Paid.class)` says more than the method's parameter."""
    sites = [each for each in file.sites_of(method.key) if each.edge_type is f.DECORATES]
    marks = [x for x in sites if annotated.at(file.ev, file.unit, x.term) & _LISTENING]
    arguments = [argument for site in marks for argument in site.arguments]
    listed = [item for each in arguments for item in each.items or (each,)]
    literals = [file.unit.terms[each.term] for each in listed]
    named = [x.arguments[0] for x in literals if isinstance(x, f.Builtin) and x.arguments]
    events = [atom for term in named for atom in file.ev.value(file.unit, term)]
    is_sure = all(argument.keyword != "condition" for argument in arguments)
    for event in events or _taken(file, method):
        takes_any = types.key_of(file.ev, event) == "java.lang.Object"
        yield Listener(method, None if takes_any else event, is_sure)


def _taken(file: SourceFile, method: Def) -> list[Atom]:
    return [atom for taken in types.parameter_types(file.ev, method)[:1] for atom in taken]


RULES = Rules(
    calls=(OnCall(_PUBLISHING, _add_calls, if_unresolved=("publishEvent",)),),
    files=(injections.add_edges,),
)
