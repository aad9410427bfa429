"""`@Test(dataProvider = "sizes")` depends on the `@DataProvider` that goes by that name."""

from __future__ import annotations

from collections.abc import Iterator

from graphy_producers import facts as f
from graphy_resolvers.binding.rule_call import Call
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.rules import OnCall, Rules
from graphy_resolvers.binding.values import Class, Function, Instance
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import data_sources
from graphy_resolvers.plugins.names import Names

_PROVIDER = Names("org.testng.annotations.DataProvider")


def _add_provider(call: Call) -> None:
    written = call.argument(None, "dataProvider")
    name = call.file.text(written) if written else None
    if not written or not name:
        return
    for cls in _searched(call):
        file = SourceFile(call.file.ev, cls.unit)
        providers: dict[str, Def] = file.remembered(("providers", cls), {}, _providers, file, cls)
        if name in providers:
            data_sources.add_source(call, (Function(providers[name]),), written, name)
            return


def _searched(call: Call) -> Iterator[Def]:
    """The test's class or the `dataProviderClass`, and then its bases."""
    starts = [cls.definition for cls in data_sources.enclosing_classes(call)]
    if literal := call.argument(None, "dataProviderClass"):
        classes = [atom for atom in call.file.value(literal) if isinstance(atom, Instance)]
        named = [atom for cls in classes for _, argument in cls.bindings for atom in argument]
        starts = [atom.definition for atom in named if isinstance(atom, Instance)]
    for start in starts[:1]:
        for ancestor in call.file.ev.ancestors(start):
            if isinstance(ancestor, Class) and not ancestor.definition.unit.is_prelude:
                yield ancestor.definition


def _providers(file: SourceFile, cls: Def) -> dict[str, Def]:
    found = {}
    for site in file.positions.sites:
        if site.edge_type is not f.DECORATES or not file.identity(site.term).is_among(_PROVIDER):
            continue
        method = file.definition(site.owner)
        names = [file.text(each) for each in site.arguments if each.keyword == "name"]
        if method.fact.parent == cls.key:
            found[next(filter(None, names), method.fact.name)] = method
    return found


RULES = Rules(
    decorators=(OnCall(Names.within("org.testng.annotations", "Test", "Factory"), _add_provider),)
)
