"""What a name in a `.proto` file means. The rules for code in other languages ask this too."""

from __future__ import annotations

from collections.abc import Iterator

from graphy_producers import facts as f
from graphy_producers import proto as p
from graphy_producers.proto.terms import TypeName
from graphy_resolvers.binding.world import Def, Unit, World
from graphy_resolvers.languages.proto import CATALOG, catalog


def full_name(definition: Def) -> str:
    return definition.unit.place.dotted_of(definition.fact.path)


def members(world: World, unit: Unit, scope: str) -> list[Def]:
    """Of a definition, or of the file's top."""
    entries = [world.entry(unit, scope, name) for name in world.names(unit, scope)]
    return [world.definition(unit, unit.term(each, f.Defined).key) for each in entries if each]


def namesakes(world: World, definition: Def) -> list[Def]:
    """Each with its full name and its kind, in whichever file and repo. It is one of them."""
    top = definition.fact.path.partition(".")[0]
    key = catalog.DEFINES + definition.unit.place.dotted_of(top)
    found = (world.find(unit, definition.key) for unit in world.holders(CATALOG, key))
    return [each for each in found if each and each.fact.kind == definition.fact.kind]


def type_at(world: World, unit: Unit, term: int) -> Def | None:
    """The message or the enum that a field or an rpc names. None for a scalar, too."""
    written = unit.terms[term]
    return resolved(world, unit, written) if isinstance(written, TypeName) else None


def resolved(world: World, unit: Unit, written: TypeName) -> Def | None:
    """In `shop.Cart`, the name `Item` is `shop.Cart.Item`, or else `shop.Item`, or else `Item`."""
    visible = [unit, *imported(world, unit)]
    for name in _full_names(unit, written):
        for holder in visible:
            package = holder.place.scope
            if package and not name.startswith(f"{package}."):
                continue
            found = world.find(holder, name.removeprefix(f"{package}."))
            if found and found.fact.kind in (p.MESSAGE, p.ENUM):
                return found
    return None


def _full_names(unit: Unit, written: TypeName) -> Iterator[str]:
    scope = unit.place.dotted_of(written.scope) if written.scope else unit.place.scope
    while scope and not written.name.startswith("."):
        yield f"{scope}.{written.name}"
        scope = scope.rpartition(".")[0]
    yield written.name.removeprefix(".")


def imported(world: World, unit: Unit) -> list[Unit]:
    """With what those pass on by `import public`."""
    found = _linked(world, unit, p.IMPORTS)
    for each in found:  # which grows as we go
        found += [other for other in _linked(world, each, p.PUBLIC_IMPORTS) if other not in found]
    return found


def _linked(world: World, unit: Unit, scope: str) -> list[Unit]:
    targets = [world.link(unit, specifier) for specifier in world.names(unit, scope)]
    files = [file for key in targets if isinstance(key, str) for file in world.module(key).files]
    return [found for file in files if (found := world.unit(file))]
