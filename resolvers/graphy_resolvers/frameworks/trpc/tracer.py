"""Follows routers from `initTRPC` to the clients that are made of their types."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.semantics import Semantics
from graphy_resolvers.binding.values import Atom, External, Function, Instance, Value, Variable
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.frameworks.tracing import steps
from graphy_resolvers.frameworks.tracing.tracer import Tracer
from graphy_resolvers.plugins.names import Names

RESOLVING = ("query", "mutation", "subscription")
_INITIALISER = Names.exported("@trpc/server", "initTRPC")
_CLIENT_MAKERS = Names("@trpc/*[.]create*", "@trpc/*[.]experimental_create*", "trpc-*[.]create*")
# What the makers give beside a client, and members of a client that give another like it.
_GIVING_CLIENTS = frozenset({
    "useUtils", "useContext", "useTRPC", "useTRPCClient", "createClient", "client", "trpc",
})  # fmt: skip


class Role(Enum):
    ROOT = auto()  # `initTRPC`, and the `t` that is made of it
    MAKER = auto()  # `t.router` or `t.mergeRouters`
    BUILDER = auto()  # `t.procedure`, until it is given its resolver
    PROCEDURE = auto()
    ROUTER = auto()
    CLIENT_MAKER = auto()
    CLIENT = auto()  # also a server's caller, and the part of either for a nested router
    CALLED = auto()  # a procedure, as a client has it


class Thing(NamedTuple):
    role: Role
    value: Value = ()
    """Of a router or a client, the object that lists its procedures. Before that, the context."""
    procedure: Def | None = None


_OF_ROOT = {
    "router": Role.MAKER,
    "mergeRouters": Role.MAKER,
    "procedure": Role.BUILDER,
    "createCallerFactory": Role.CLIENT_MAKER,
}


class RouterTracer(Tracer[Thing]):
    def __init__(self, ev: Semantics) -> None:
        super().__init__(ev, RouterTracer)

    def of_atom(self, unit: Unit, atom: Atom) -> list[Thing]:
        if isinstance(atom, External):
            name = atom.literal
        elif isinstance(atom, Function | Variable) and atom.definition.unit.place.origin != OWN:
            name = self.ev.qualified_name(atom.definition)
        else:
            return []
        if _INITIALISER.holds(name):
            return [Thing(Role.ROOT)]
        return [Thing(Role.CLIENT_MAKER)] if _CLIENT_MAKERS.holds(name) else []

    def member(self, unit: Unit, thing: Thing, name: str) -> list[Thing]:
        if thing.role is Role.ROOT:
            return [thing._replace(role=_OF_ROOT.get(name, Role.ROOT))]
        if thing.role is Role.BUILDER:
            return [thing._replace(role=Role.PROCEDURE) if name in RESOLVING else thing]
        if thing.role is Role.ROUTER and name == "createCaller":
            return [thing._replace(role=Role.CLIENT)]
        if thing.role is not Role.CLIENT:
            return []
        found = [x for entry in self.ev.member(thing.value, name) for x in self._entry(unit, entry)]
        return found or ([thing] if name in _GIVING_CLIENTS else [])

    def _entry(self, unit: Unit, entry: Atom) -> list[Thing]:
        """A procedure, a router, or a plain object of more."""
        things = self.of_value(unit, (entry,))
        if isinstance(entry, Variable) and any(each.role is Role.PROCEDURE for each in things):
            return [Thing(Role.CALLED, procedure=entry.definition)] if entry.definition.id else []
        return _as_clients(things) or [Thing(Role.CLIENT, x.value) for x in self._listing((entry,))]

    def _listing(self, denoted: Value) -> list[Thing]:
        objects = [atom for atom in self.ev.held(denoted) if isinstance(atom, Instance)]
        return [Thing(Role.ROUTER, (each,)) for each in objects if not each.definition.id]

    def result(self, unit: Unit, call: steps.Invocation) -> list[Thing]:
        callees = self.of_term(unit, call.callee)
        return [each for callee in callees for each in self._result_of(unit, callee, call)]

    def _result_of(self, unit: Unit, callee: Thing, call: steps.Invocation) -> list[Thing]:
        ev = self.ev
        if callee.role is Role.ROOT and call.type_arguments:
            access = steps.access_at(unit, call.callee)
            if access and access.name == "context":
                return [callee._replace(value=ev.value(unit, call.type_arguments[0]))]
        if callee.role is Role.MAKER:
            merged = [each for term in call.arguments for each in self.of_term(unit, term)]
            listed = v.union([ev.denoted(unit, term) for term in call.arguments])
            return merged or self._listing(listed)
        if callee.role is Role.CLIENT_MAKER:
            given = (*call.type_arguments[:1], *call.arguments[:1])
            routers = [each for term in given for each in self.of_term(unit, term)]
            options = v.union([ev.value(unit, term) for term in call.arguments[:1]])
            return _as_clients(routers or self.of_value(unit, ev.member(options, "router")))
        return [] if callee.role in (Role.CALLED, Role.ROUTER) else [callee]

    def content(self, thing: Thing) -> list[Thing]:
        return [thing] if thing.role is Role.CLIENT else []

    def generic(self, unit: Unit, step: steps.Generic) -> list[Thing]:
        """Any type that is made of a router's, such as `TRPCClient<AppRouter>`, mirrors it."""
        given = [each for term in step.arguments[:1] for each in self.of_term(unit, term)]
        return [*self.of_term(unit, step.type)] or _as_clients(given)


def _as_clients(things: list[Thing] | tuple[Thing, ...]) -> list[Thing]:
    routers = (each for each in things if each.role in (Role.ROUTER, Role.CLIENT))
    return [each._replace(role=Role.CLIENT) for each in routers]
