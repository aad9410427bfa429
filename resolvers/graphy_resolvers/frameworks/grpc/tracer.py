"""Follows clients and messages through code.

In `pb.NewTillClient(conn).Charge(ctx, sum)`, `pb` is a namespace, `NewTillClient` a client, and so
is what calling it gives. `Charge` is then an rpc, and calling that gives its response.
"""

from __future__ import annotations

from collections.abc import Iterable

from graphy_producers import facts as f
from graphy_producers import proto as p
from graphy_producers.csharp import INDEXER
from graphy_resolvers.binding import qualified_names
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.semantics import Semantics
from graphy_resolvers.binding.values import Atom, Class, Literal
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.frameworks.grpc import naming, places, runtime, scopes
from graphy_resolvers.frameworks.grpc.things import Role, Thing
from graphy_resolvers.frameworks.tracing import steps
from graphy_resolvers.frameworks.tracing.tracer import Tracer
from graphy_resolvers.kits import folders
from graphy_resolvers.languages.proto import CATALOG, catalog


class ProtoTracer(Tracer[Thing]):
    def __init__(self, ev: Semantics, served: Def | None = None) -> None:
        """Inside a handler of the rpc `served`, JavaScript's `call.request` is its request."""
        super().__init__(ev, (ProtoTracer, served))
        self._served = served

    def of_atom(self, unit: Unit, atom: Atom) -> list[Thing]:
        address = places.of_atom(self.ev, atom)
        if not address:
            return []
        things = [address.namespace]
        for name in address.path:
            things = [each for thing in things for each in self.member(unit, thing, name)]
        return [each for each in things if each.role is not Role.MISSING and self._exists(each)]

    def _exists(self, thing: Thing) -> bool:
        if thing.role is not Role.NAMESPACE or thing.files or thing.name == catalog.PACKAGE:
            return True
        return self.ev.child(CATALOG, thing.name) is not None

    def of_name(self, unit: Unit, index: int) -> list[Thing]:
        term = unit.terms[index]
        if isinstance(term, f.Supplied):
            return self._request_passed_as(unit, term)
        if self._served and isinstance(term, f.Member) and term.name == "request":
            return naming.request_of(self.ev, self._served)
        return scopes.sought(self, unit, index)

    def _request_passed_as(self, unit: Unit, parameter: f.Supplied) -> list[Thing]:
        """Python's `def Charge(self, request, context)`."""
        ev = self.ev
        method = ev.definition(unit, parameter.function)
        cls = ev.parent(method)
        if not cls or cls.fact.sort != f.CLASS:
            return []
        names = [each.name for each in ev.body(method).signatures[-1].parameters]
        if names[1:2] != [parameter.parameter]:
            return []
        rpcs = [naming.rpc_named(ev, each, method.fact.name) for each in self.services_of(cls)]
        return [request for rpc in rpcs if rpc for request in naming.request_of(ev, rpc)]

    def services_of(self, cls: Def) -> list[Def]:
        """Those whose generated base or interface it has, at any distance."""
        lineage = [atom.definition for atom in self.ev.ancestors(cls) if isinstance(atom, Class)]
        found = [
            thing.definition
            for each in lineage or [cls]
            if each.unit.place.origin == OWN
            for base in each.fact.bases
            for thing in self.of_term(each.unit, base)
            if thing.role is Role.SERVER and thing.definition
        ]
        return list(dict.fromkeys(found))

    def member(self, unit: Unit, thing: Thing, name: str) -> list[Thing]:
        if thing.role is Role.NAMESPACE:
            return self._in_namespace(unit, thing, name)
        if not thing.definition or name == f.CONSTRUCTORS:
            return []
        if thing.role is Role.MESSAGE:
            return self._in_message(thing, thing.definition, name)
        if thing.role is Role.RPC:
            return [thing.unnamed] if name in runtime.OF_RPCS else []
        if thing.role in (Role.SERVICE, Role.CLIENT):
            return self._in_service(thing, thing.definition, name)
        return []

    def _in_namespace(self, unit: Unit, namespace: Thing, name: str) -> list[Thing]:
        ev, folded = self.ev, naming.folded(name)
        files = [each for file in namespace.files if (each := ev.unit(file))]
        found = [thing for each in files if (thing := naming.in_file(ev, each).get(folded))]
        space, _, above = namespace.name.partition(" ")
        inner = f"{space} {catalog.dotted(above, name)}"
        is_spelled_so = any(each.definition and each.definition.fact.name == name for each in found)
        if not is_spelled_so and ev.child(CATALOG, inner) is not None:
            return [places.namespace(ev, inner)]
        return nearest(unit, found)

    def _in_message(self, thing: Thing, message: Def, name: str) -> list[Thing]:
        folded = naming.folded(name)
        if not thing.wrappers and (found := naming.in_message(self.ev, message, name)):
            return [found]
        if folded in runtime.UNWRAPPING or name == INDEXER:
            return [thing.unwrapped]
        if folded in runtime.KEEPING:
            return [thing.unnamed]
        if thing.wrappers or folded in runtime.OF_MESSAGES or name.startswith("__"):
            return []
        is_constant = message.fact.kind == p.ENUM
        return [
            Thing(Role.MISSING, message, name=name if is_constant else naming.likely_field(name))
        ]

    def _in_service(self, thing: Thing, service: Def, name: str) -> list[Thing]:
        ev, folded = self.ev, naming.folded(name)
        if thing.role is Role.SERVICE and (found := naming.in_service(ev, service).get(folded)):
            return [found]
        if thing.role is Role.SERVICE and ev.family != "typescript":
            return []
        if rpc := naming.rpc_named(ev, service, name):
            return [Thing(Role.RPC, rpc, named=rpc)]
        if folded.startswith("with") or folded in runtime.OF_CLIENTS:
            return [thing]
        if thing.role is Role.CLIENT and folded not in runtime.OF_MESSAGES:
            return [Thing(Role.MISSING, service, name=naming.likely_rpc(name))]
        return []

    def result(self, unit: Unit, call: steps.Invocation) -> list[Thing]:
        found = []
        for callee in self.of_term(unit, call.callee):
            access = steps.access_at(unit, call.callee)
            if callee.role is Role.RPC and callee.definition:
                is_bound = access is not None and access.name == "bind"
                found += [callee] if is_bound else naming.response_of(self.ev, callee.definition)
            elif callee.role is Role.SERVICE and self.ev.family == "typescript":
                found.append(callee._replace(role=Role.CLIENT))
            elif callee.role in (Role.MESSAGE, Role.CLIENT):
                found.append(callee.unnamed)
        return found or self._made_by_library(unit, call)

    def _made_by_library(self, unit: Unit, call: steps.Invocation) -> list[Thing]:
        if not call.arguments:
            return []
        ev = self.ev
        callee = qualified_names.of_value(ev, ev.denoted(unit, call.callee))
        if callee.is_among(runtime.LOADERS):
            return [places.namespace(ev, catalog.PACKAGE)]
        if callee.is_among(runtime.CLIENT_MAKERS):
            return _as_clients(self.of_term(unit, call.arguments[0]))
        if callee.is_among(runtime.PASSING_ON):
            return [each.unnamed for each in self.of_term(unit, call.arguments[0])]
        if callee.is_among(runtime.SERVICE_GETTERS):
            words = [a.value for a in ev.value(unit, call.arguments[0]) if isinstance(a, Literal)]
            return _as_clients(each for word in words for each in self.services(unit, str(word)))
        return []

    def services(self, unit: Unit, name: str) -> list[Thing]:
        """Nest looks a service up by its name alone, among the files that it has loaded."""
        found = (
            self.ev.find(each, name) for each in self.ev.holders(CATALOG, catalog.SERVICE + name)
        )
        return nearest(unit, [Thing(Role.SERVICE, service) for service in found if service])

    def content(self, thing: Thing) -> list[Thing]:
        return [thing.unwrapped] if thing.role in (Role.MESSAGE, Role.CLIENT) else []

    def generic(self, unit: Unit, step: steps.Generic) -> list[Thing]:
        if named := self.of_term(unit, step.type):  # or a list, and the arguments are an index
            return [each.unwrapped if each.wrappers else each for each in named]
        types = [atom for atom in self.ev.denoted(unit, step.type) if isinstance(atom, Class)]
        if any(each.definition.unit.place.origin == OWN for each in types):
            return []  # the language knows what its members give
        held = next(filter(None, (self.of_term(unit, each) for each in step.arguments)), ())
        messages = [each.wrapped for each in held if each.role is Role.MESSAGE]
        return [*messages, *_as_clients(held)]

    def passed(self, unit: Unit, step: steps.Passed) -> list[Thing]:
        if step.position == 1:  # `client.charge(sum, (error, response) => ...)`
            rpcs = [x.definition for x in self.of_term(unit, step.callee) if x.role is Role.RPC]
            return [each for rpc in rpcs if rpc for each in naming.response_of(self.ev, rpc)]
        access = steps.access_at(unit, step.callee)
        if step.position or not access:
            return []
        if naming.folded(f.written_name(access.name)) not in runtime.PASSING_ITEMS:
            return []
        holders = self.of_term(unit, access.base)
        return [each.unwrapped for each in holders if each.role is Role.MESSAGE]

    def stored(self, thing: Thing) -> Thing:
        return Thing(Role.SCALAR) if thing.role is Role.MISSING else thing.unnamed


def _as_clients(things: Iterable[Thing]) -> list[Thing]:
    services = (each for each in things if each.role in (Role.SERVICE, Role.CLIENT))
    return [each._replace(role=Role.CLIENT) for each in services]


def nearest(unit: Unit, things: list[Thing]) -> list[Thing]:
    """Of namesakes in several files, those that lie nearest to the code. Copies count once."""
    ranked: dict[str, tuple[int, Thing]] = {}
    for thing in things:
        if definition := thing.definition or thing.named:
            depth = folders.shared_depth(definition.unit.key, unit.key)
            if definition.id not in ranked or depth > ranked[definition.id][0]:
                ranked[definition.id] = (depth, thing)
    best = max((depth for depth, _ in ranked.values()), default=0)
    return [thing for depth, thing in ranked.values() if depth == best]
