"""The repo's methods that are called through an interface of the standard library.

Such an interface has no node for a walk to pass through, so the calls get `may` edges of their own:

    r.Read(buffer)        to the `Read` of each type of the repo that is an `io.Reader`
    io.ReadAll(&tap{})    to each method by which `tap` satisfies one of the library's interfaces
"""

from __future__ import annotations

from collections.abc import Iterator

from graphy_producers import facts as f
from graphy_producers import go as g
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.edge_rules import METHOD_SET
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.rule_file import BoundFile
from graphy_resolvers.binding.values import Atom, External, Function, Instance
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import members
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.go import embedding, interfaces, types

# The prelude writes some types as interfaces, though nothing can stand in for them.
_CONCRETE = (
    "sync.Mutex",
    "sync.RWMutex",
    "sync.WaitGroup",
    "sync.Once",
    "sync/",
    "unique.",
    "weak.",
)
_PRINTING = ("fmt.", "log.", "log/slog.", "testing.")
_CALLED_TO_PRINT = ("Error", "Format", "GoString", "String", "Write")


def add(ev: ObjectSemantics, file: BoundFile) -> None:
    for site in file.positions.sites:
        if site.edge_type is not f.CALLS or type(file.unit.terms[site.term]) is not f.Member:
            continue
        callee = types.only(ev.denoted(file.unit, site.term))
        if (name := _name_in_library(ev, callee)) is None:
            continue
        methods = [*_implementations(ev, file, callee), *_of_arguments(ev, file, site, name)]
        for method in {each.definition.id: each for each in methods}.values():
            file.add_use(
                site.owner,
                (method,),
                site,
                rule=METHOD_SET,
                text=site.text,
                edge_type=f.CALLS,
                is_sure=False,
            )


def _name_in_library(ev: ObjectSemantics, callee: Atom) -> str | None:
    if isinstance(callee, Function) and callee.definition.unit.is_prelude:
        return ev.outside_name(callee.definition).literal
    is_standard = isinstance(callee, External) and callee.reason == reasons.STDLIB
    return callee.literal if isinstance(callee, External) and is_standard else None


def _implementations(ev: ObjectSemantics, file: BoundFile, callee: Atom) -> list[Function]:
    if not isinstance(callee, Function) or not isinstance(callee.receiver, Instance):
        return []
    declarer = ev.parent(callee.definition)
    if not declarer or declarer.fact.path.startswith(_CONCRETE):
        return []
    # `io.ReadCloser` asks more than the `io.Reader` that declares its `Read`.
    receiver = callee.receiver.definition
    interface = receiver if receiver.unit.is_prelude else declarer
    name = callee.definition.fact.name
    return file.remembered((interface, name), [], _find_implementations, ev, file, interface, name)


def _find_implementations(
    ev: ObjectSemantics, file: BoundFile, interface: Def, name: str
) -> list[Function]:
    """None if there are so many that a call says nothing of any. The product calls no test's."""
    unit = file.unit
    found = [
        method
        for block in embedding.in_scope(ev, unit, g.INTERFACES, g.HAS + name)
        if unit.place.is_test or not block.unit.place.is_test
        for cls in members.extended(ev, block)
        if (method := interfaces.library_methods(ev, cls.definition).get(interface, {}).get(name))
    ]
    return found if len(found) <= v.MAX_ARMS else []


def _of_arguments(
    ev: ObjectSemantics, file: BoundFile, site: f.Site, callee: str
) -> Iterator[Function]:
    """Generic code only holds the values that it is given."""
    if callee.startswith(types.GENERIC_PACKAGES):
        return
    is_printed = callee.startswith(_PRINTING)
    for argument in site.arguments:
        given = types.pointed_at(types.only(file.value(argument)))
        if not isinstance(given, Instance) or given.definition.unit.place.origin != OWN:
            continue
        for methods in interfaces.library_methods(ev, given.definition).values():
            for name, method in methods.items():
                if not is_printed or name in _CALLED_TO_PRINT:
                    yield method
