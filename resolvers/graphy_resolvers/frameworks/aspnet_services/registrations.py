"""What a file adds to a collection of services."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import terms
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.values import Class, Function, Instance, Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.wiring import types
from graphy_resolvers.plugins.names import Names

_COLLECTIONS = Names("Microsoft.Extensions.DependencyInjection.*")


class Registration(NamedTuple):
    service: Value
    provider: Def  # a class
    site: f.Site
    is_built: bool  # by the container, and not by a factory that has its own edges
    is_sure: bool


def in_file(file: SourceFile) -> Iterator[Registration]:
    ev, unit = file.ev, file.unit
    for site in file.positions.sites:
        call = unit.terms[site.term]
        if site.name not in c.REGISTERING or not isinstance(call, terms.Overload):
            continue
        callees = [atom for atom in ev.denoted(unit, site.term) if isinstance(atom, Function)]
        if not call.receiver or not all(each.definition.unit.is_prelude for each in callees):
            continue
        is_resolved = file.identity(call.receiver).is_among(_COLLECTIONS)
        # Most steps of a chain such as `AddControllers().Services` give what is not known.
        if is_resolved or not v.is_known(ev.value(unit, call.receiver)):
            yield from _of_call(file, site, call, is_resolved)


def _of_call(
    file: SourceFile, site: f.Site, call: terms.Overload, is_sure: bool
) -> Iterator[Registration]:
    named = [file.ev.value(file.unit, each) for each in call.type_arguments]
    given: list[Value] = []
    for argument in site.arguments:
        value = file.value(argument)
        if any(types.key_of(file.ev, atom) == "System.Type" for atom in value):
            named.append(types.named_after(file, site, argument))
        else:
            given.append(_made_by(file, value))
    made = _classes(v.union(given)) if site.name not in c.CONFIGURING and len(named) < 2 else []
    services = named[0] if named else tuple([Instance(each) for each in made])
    for provider in made or _classes(named[-1] if named else ()):
        yield Registration(services, provider, site, not made, is_sure and len(made) < 2)


def _made_by(file: SourceFile, given: Value) -> Value:
    """An object that is passed, or what a factory gives."""
    ev = file.ev
    factories = [atom.definition for atom in given if isinstance(atom, Function)]
    results = [ev.value(x.unit, each.result) for x in factories for each in ev.body(x).signatures]
    return v.union(results) if factories else given


def _classes(value: Value) -> list[Def]:
    found = [atom.definition for atom in value if isinstance(atom, Class | Instance)]
    return [each for each in found if not each.unit.is_prelude and each.fact.kind == "class"]
