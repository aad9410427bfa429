"""Which of a file's functions serve which rpcs. The rpc calls the function."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_producers import go as g
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.roles import GENERATED
from graphy_resolvers.binding.routes import Position
from graphy_resolvers.binding.rule_file import BoundFile, Placed
from graphy_resolvers.binding.values import Class, Composite, Function, Instance, Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.grpc import naming, runtime
from graphy_resolvers.frameworks.grpc.things import Role
from graphy_resolvers.frameworks.grpc.tracer import ProtoTracer

# JavaScript's methods that take a service's description, and then its implementation.
_ADDING = ("addService", "addProtoService", "service", "add")


class Handler(NamedTuple):
    rpc: Def
    function: Def
    at: Placed


def in_file(file: BoundFile, tracer: ProtoTracer) -> Iterator[Handler]:
    for span in file.positions.spans[1:]:
        yield from _by_base(file, tracer, file.definition(span.key), span)
    for site in file.positions.sites:
        if site.edge_type is f.CALLS and site.arguments:
            yield from _by_registration(file, tracer, site)
        elif site.edge_type is f.DECORATES and file.ev.family == "typescript":
            yield from _by_decorator(file, tracer, site)


def _by_base(file: BoundFile, tracer: ProtoTracer, method: Def, span: f.Span) -> Iterator[Handler]:
    """The method may be written apart from its type, as in Go and Rust."""
    ev = file.ev
    holder = ev.parent(method) if method.fact.sort == f.FUNCTION else None
    if not holder or holder.fact.sort != f.CLASS or method.fact.flags & f.ABSTRACT:
        return
    classes = [holder] if ev.family == "rust" else [holder, *ev.extended_by(holder)]
    for service in dict.fromkeys(each for cls in classes for each in tracer.services_of(cls)):
        if rpc := naming.members(ev, service).get(naming.folded(method.fact.name)):
            yield Handler(rpc, method, Position(span.line))


def _by_registration(file: BoundFile, tracer: ProtoTracer, site: f.Site) -> Iterator[Handler]:
    """An object serves the rpcs that it has methods for, whatever its class derives from."""
    given = site.arguments
    things = [x for x in tracer.of_term(file.unit, site.term) if x.role is Role.REGISTRATION]
    if not things and site.name in _ADDING and file.ev.family == "typescript":
        things = [x for x in tracer.of_term(file.unit, given[0].term) if x.role is Role.SERVICE]
        given = given[1:2]
    for service in (thing.definition for thing in things if thing.definition):
        for server in (each for argument in given for each in _objects(file.value(argument))):
            if isinstance(server, Instance) and service in tracer.services_of(server.definition):
                continue  # its methods have their edges where they are written
            for rpc in naming.members(file.ev, service).values():
                yield from (Handler(rpc, each, site) for each in _methods(file, server, rpc))


def _objects(value: Value) -> Iterator[v.Atom]:
    for atom in value:
        if isinstance(atom, Composite) and atom.shape == g.POINTER:
            yield from _objects(atom.parts[0])
        elif isinstance(atom, Instance | Class | v.ModuleValue):
            yield atom


def _methods(file: BoundFile, server: v.Atom, rpc: Def) -> list[Def]:
    ev, name = file.ev, rpc.fact.name
    spellings = (name, name[:1].lower() + name[1:], name[:1].upper() + name[1:])
    for spelling in spellings:
        named = ev.select(file.unit, (server,), spelling)
        functions = [atom.definition for atom in ev.held(named) if isinstance(atom, Function)]
        # A variable is the node of a handler that a wrapper has made.
        variables = [atom.definition for atom in named if isinstance(atom, v.Variable)]
        if written := [*filter(_is_written, functions)] or [*filter(_is_written, variables)]:
            return written
    return []


def _is_written(definition: Def) -> bool:
    place = definition.unit.place
    return bool(definition.id) and place.origin == OWN and place.role != GENERATED


def _by_decorator(file: BoundFile, tracer: ProtoTracer, site: f.Site) -> Iterator[Handler]:
    """Nest's `@GrpcMethod("Till", "Charge")`. The class and the method give what is left out."""
    if not file.identity(site.term).is_among(runtime.NEST_HANDLERS):
        return
    method = file.definition(site.owner)
    cls = file.ev.parent(method)
    names = [cls.fact.name if cls else "", method.fact.name]
    for position, argument in enumerate(site.arguments[:2]):
        names[position] = file.text(argument) or ""
    service_name, rpc_name = names
    for thing in tracer.services(file.unit, service_name):
        if thing.definition and (rpc := naming.rpc_named(file.ev, thing.definition, rpc_name)):
            yield Handler(rpc, method, site)
