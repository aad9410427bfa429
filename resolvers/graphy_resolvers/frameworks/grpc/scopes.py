"""Where a plain name is sought that no code in the repo defines, as its compiler would seek it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.csharp import terms as csharp
from graphy_producers.rust import terms as rust
from graphy_resolvers.binding.values import Class, ModuleValue
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.frameworks.grpc import places
from graphy_resolvers.frameworks.grpc.things import Thing
from graphy_resolvers.frameworks.tracing.tracer import is_read
from graphy_resolvers.languages.proto import catalog

if TYPE_CHECKING:
    from graphy_resolvers.frameworks.grpc.tracer import ProtoTracer
    from graphy_resolvers.kits.objects import ObjectSemantics
    from graphy_resolvers.kits.overloading import OverloadSemantics
    from graphy_resolvers.languages.rust.names import Scope


def sought(tracer: ProtoTracer, unit: Unit, index: int) -> list[Thing]:
    ev, term = tracer.ev, unit.terms[index]
    denoted = ev.denoted(unit, index)
    if isinstance(term, f.Import) and ev.family == "java":
        packages = [ev.module(atom.key).name for atom in denoted if isinstance(atom, ModuleValue)]
        return [places.namespace(ev, catalog.JAVA + package) for package in packages]
    if is_read(denoted):
        return []
    if isinstance(term, f.First):
        return next(filter(None, ([*tracer.of_term(unit, each)] for each in term.places)), [])
    if isinstance(term, csharp.Named) and term.sought is not csharp.Sought.CALLEE:
        holders = _around_in_csharp(tracer, unit, term)
        found = (tracer.member(unit, holder, term.name) for holder in holders)
        return next(filter(None, found), [])
    if isinstance(term, rust.Name | rust.Path):
        return _in_rust(tracer, unit, term)
    return []


def _around_in_csharp(tracer: ProtoTracer, unit: Unit, term: csharp.Named) -> Iterator[Thing]:
    from graphy_resolvers.languages.csharp import contexts

    ev = cast("OverloadSemantics", tracer.ev)
    for level in contexts.levels(ev, unit, term.context):
        for name in (level.namespace, *(each.literal for each in level.used_namespaces)):
            yield places.namespace(ev, catalog.CSHARP + name)
        yield from tracer.of_value(unit, tuple(level.used_statics))


def _in_rust(tracer: ProtoTracer, unit: Unit, term: rust.Name | rust.Path) -> list[Thing]:
    from graphy_resolvers.languages.rust import library, names

    ev = cast("ObjectSemantics", tracer.ev)
    if isinstance(term, rust.Name):
        scopes = [*names.outward(ev, names.Scope(unit, term.scope or f.TOP))]
    else:
        bases = library.entered(ev, ev.denoted(unit, term.base))
        modules = tuple([atom for atom in bases if isinstance(atom, Class | ModuleValue)])
        scopes = [*names.unseen_scopes(ev, modules, set())]
    seen = set(scopes)
    return next(filter(None, (_in_module(tracer, each, term.name, seen) for each in scopes)), [])


def _in_module(tracer: ProtoTracer, scope: Scope, name: str, seen: set[Scope]) -> list[Thing]:
    """What it imports under the name, or includes, or gets by a glob."""
    from graphy_resolvers.languages.rust import names

    ev, (unit, key) = cast("ObjectSemantics", tracer.ev), scope
    if (entry := ev.entry(unit, key, name)) is not None:
        return [*tracer.of_term(unit, entry)]
    holders = [
        places.of_rust_output(ev, str(unit.term(each, f.Literal).value))
        for each in names.listed(ev, unit, key, r.INCLUDED)
    ]
    for glob in names.listed(ev, unit, key, r.GLOBS):
        module = unit.term(glob, rust.Glob).module
        holders += tracer.of_term(unit, module)
        for source in names.unseen_scopes(ev, ev.denoted(unit, module), seen):
            if found := _in_module(tracer, source, name, seen):
                return found
    return [
        each for holder in holders for each in tracer.member(unit, holder, f.written_name(name))
    ]
