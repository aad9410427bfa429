"""The edges to a service's class: from where it is registered, and from all that are given it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import terms
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.edge_rules import PROVIDER
from graphy_resolvers.binding.routes import Position
from graphy_resolvers.binding.rule_file import BoundFile, Placed, SourceFile
from graphy_resolvers.binding.rules import Rules
from graphy_resolvers.binding.values import Atom, Function, Instance, Value
from graphy_resolvers.frameworks.aspnet_services import registrations
from graphy_resolvers.frameworks.aspnet_services.registrations import Registration
from graphy_resolvers.frameworks.wiring import providers, types
from graphy_resolvers.plugins.names import Names

_ASKING = ("GetService", "GetRequiredService", "GetServices")
_LOOKUPS = Names.exported("Microsoft.Extensions.DependencyInjection", *_ASKING)
_OF_HOSTED_SERVICES = ("StartAsync", "ExecuteAsync", "StopAsync")
_ALL_OF = "System.Collections.Generic.IEnumerable"


class _Need(NamedTuple):
    owner: str
    service: Value
    at: Placed


def _add_rows(file: BoundFile) -> None:
    registering = _registering_files(file)
    if not registering:
        return
    if file.unit.key in registering:
        for registration in registrations.in_file(file):
            _add_for_registration(file, registration)
    for need in _needs(file):
        for atom in need.service:
            _add_for_need(file, need, atom)


def _registering_files(file: SourceFile) -> tuple[str, ...]:
    root = file.ev.link(file.unit, c.ROOT)
    return file.ev.holder_keys(root, c.REGISTERS) if isinstance(root, str) else ()


def _add_for_registration(file: BoundFile, registration: Registration) -> None:
    site, provider, is_sure = registration.site, registration.provider, registration.is_sure
    if registration.is_built:
        providers.add_use(file, site.owner, provider, site, is_sure)
    if site.name != "AddHostedService":
        return
    for name in _OF_HOSTED_SERVICES:
        for atom in file.ev.member((Instance(provider),), name):
            if isinstance(atom, Function) and not atom.definition.unit.is_prelude:
                method = atom.definition.id
                file.add_edge(site.owner, method, site, rule=PROVIDER, text=name, is_sure=is_sure)


def _needs(file: BoundFile) -> Iterator[_Need]:
    """The parameters of constructors, and what is asked of a provider."""
    ev, unit = file.ev, file.unit
    for key, fact in unit.summary.definitions.items():
        if fact.flags & f.CONSTRUCTOR and (span := file.span(key) or file.span(fact.parent)):
            for taken in types.parameter_types(ev, file.definition(key)):
                yield _Need(span.key, taken, Position(span.line))
    for site in file.positions.sites:
        call = unit.terms[site.term]
        if site.name not in _ASKING or not isinstance(call, terms.Overload):
            continue
        if call.type_arguments and file.identity(site.term).is_among(_LOOKUPS):
            yield _Need(site.owner, ev.value(unit, call.type_arguments[0]), site)


def _add_for_need(file: BoundFile, need: _Need, service: Atom) -> None:
    ev = file.ev
    takes_all = types.key_of(ev, service) == _ALL_OF
    if takes_all and isinstance(service, Instance) and service.bindings:
        (service, *_) = service.bindings[0][1] or v.UNKNOWN
    if not (key := types.key_of(ev, service)) or key.startswith("System."):
        return
    table: dict[str, list[Registration]] = file.shared(_by_service, {})
    fitting = [each for each in table.get(key, ()) if _has_same_arguments(file, each, service)]
    found = {each.provider: each.is_sure for each in fitting}
    for provider, is_sure in found.items():
        is_chosen = takes_all or len(found) == 1
        providers.add_use(file, need.owner, provider, need.at, is_sure and is_chosen)


def _has_same_arguments(file: SourceFile, registration: Registration, wanted: Atom) -> bool:
    """`IRepository<Cart>` is no `IRepository<Tax>`, but `IRepository<>` is both."""

    def arguments(atom: Atom) -> list[set[str]]:
        bindings = atom.bindings if isinstance(atom, Instance) else ()
        return [{types.key_of(file.ev, each) for each in value} - {""} for _, value in bindings]

    return any(
        all(
            not a or not b or a == b
            for a, b in zip(arguments(each), arguments(wanted), strict=False)
        )
        for each in registration.service
    )


def _by_service(file: SourceFile) -> dict[str, list[Registration]]:
    """What a test registers holds only in that test."""
    found: dict[str, list[Registration]] = {}
    for source in file.files(_registering_files(file), with_tests=False):
        if source.unit.place.member == file.unit.place.member:
            for registration in registrations.in_file(source):
                for atom in registration.service:
                    found.setdefault(types.key_of(file.ev, atom), []).append(registration)
    return found


RULES = Rules(files=(_add_rows,))
