"""A constructor's parameter depends on the provider that a module lists for its token.

Which modules export what is not followed. So where several provide a token, each is `may`.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding.routes import Position
from graphy_resolvers.binding.rule_file import BoundFile, Placed, SourceFile
from graphy_resolvers.binding.values import Class, Function, Instance, Variable
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.nest_container import NAME, tokens
from graphy_resolvers.frameworks.wiring import providers, types
from graphy_resolvers.frameworks.written import follow
from graphy_resolvers.frameworks.written.code import Written, WrittenCall, calls_named
from graphy_resolvers.plugins.names import Names

_MODULE = Names.exported("@nestjs/common", "Module")
_INJECT = Names.exported("@nestjs/common", "Inject")
_MOST_ALIASES = 5


class _Provider(NamedTuple):
    token: str
    definition: Def | None
    existing: str = ""  # the token that this one is another name for
    needs: tuple[str, ...] = ()  # the tokens that a factory is given


def add_edges(file: BoundFile) -> None:
    if not any(site.edge_type is f.DECORATES for site in file.positions.sites):
        return
    for module, provider in _in_file(file):
        if provider.definition:
            providers.add_use(file, module.site.owner, provider.definition, module.site, True)
    for owner, token, at in _needs(file):
        _add_for_token(file, owner, token, at, True, _MOST_ALIASES)


def _add_for_token(
    file: BoundFile, owner: str, token: str, at: Placed, is_sure: bool, hops: int
) -> None:
    table: dict[str, list[_Provider]] = file.shared(_by_token, {})
    found = table.get(token, [])
    is_sure = is_sure and len(found) == 1
    for provider in found:
        if provider.definition:
            providers.add_use(file, owner, provider.definition, at, is_sure)
        for other in filter(None, (provider.existing, *provider.needs)):
            if hops:
                _add_for_token(file, owner, other, at, is_sure, hops - 1)


def _needs(file: BoundFile) -> Iterator[tuple[str, str, Placed]]:
    """Each with its owner. A parameter's token is its class, unless `@Inject` gives one."""
    sites = file.positions.sites
    for site in sites:
        if (
            site.edge_type is f.CALLS
            and site.arguments
            and file.identity(site.term).is_among(_INJECT)
        ):
            for token in tokens.of(WrittenCall.at(file, site).argument(0)):
                yield site.owner, token, site
    decorated = {site.owner for site in sites if site.edge_type is f.DECORATES}
    for span in file.positions.spans[1:]:
        constructor = file.definition(span.key)
        if constructor.fact.flags & f.CONSTRUCTOR and constructor.fact.parent in decorated:
            for taken in types.parameter_types(file.ev, constructor):
                for atom in taken:
                    yield span.key, types.key_of(file.ev, atom), Position(span.line)


def _by_token(file: SourceFile) -> dict[str, list[_Provider]]:
    found: dict[str, list[_Provider]] = {}
    for source in file.importers_of(NAME, with_tests=False):
        for _, provider in _in_file(source):
            if provider not in found.setdefault(provider.token, []):
                found[provider.token].append(provider)
    return found


def _in_file(file: SourceFile) -> Iterator[tuple[WrittenCall, _Provider]]:
    for module in calls_named(file, ("@Module",)):
        if not module.is_of(_MODULE):
            continue
        for settings in (*module.positional[:1], *_dynamic_modules(file)):
            for listed in follow.entries(settings, "providers", "controllers"):
                for item in follow.read_items(listed):
                    yield from ((module, provider) for provider in _of_item(item))


def _dynamic_modules(file: SourceFile) -> list[Written]:
    """What a method such as `forRoot` returns."""
    return [
        Written(file, literal.definition.fact.parent, returned.value)
        for returned in file.positions.assignments
        if any(entry.keyword == "module" for entry in returned.value.items or ())
        for literal in file.value(returned.value)
        if isinstance(literal, Instance) and literal.definition.unit is file.unit
    ]


def _of_item(item: Written) -> Iterator[_Provider]:
    for atom in item.value:
        if isinstance(atom, Class):
            yield _Provider(atom.definition.id, atom.definition)
    entries = {each.keyword: each for each in follow.read_items(item)}
    needs = [
        token for each in follow.read_items(entries.get("inject")) for token in tokens.of(each)
    ]
    for token in tokens.of(entries.get("provide")):
        for existing in tokens.of(entries.get("useExisting")):
            yield _Provider(token, None, existing)
        for key in ("useClass", "useFactory", "useValue"):
            if key in entries:
                for definition in _definitions(entries[key]):
                    yield _Provider(token, definition, needs=tuple(needs))


def _definitions(written: Written) -> list[Def]:
    """What it names, or the function that it is. Of an object, its class."""
    ev = written.file.ev
    named = [x for x in written.denoted if isinstance(x, Class | Function | Variable | Instance)]
    found = [each.definition for each in named if each.definition.id]
    keys = [(each.file.unit, each.body.key) for each in follow.functions(written) if each.body.key]
    return found or [ev.definition(unit, key) for unit, key in keys]
