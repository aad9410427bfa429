"""An edge from `entry_points(group="shop.plugins")` to each of the repo's entries in that group."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.binding.layout import NoModule
from graphy_resolvers.binding.rule_file import BoundFile
from graphy_resolvers.binding.rules import Rules
from graphy_resolvers.frameworks.written import paths, strings
from graphy_resolvers.frameworks.written.code import WrittenCall
from graphy_resolvers.languages.python import dotted, entry_points
from graphy_resolvers.plugins.names import Names

_LOADERS = (
    Names("importlib.metadata.entry_points")
    | Names.exported("importlib_metadata", "entry_points")
    | Names.exported("pkg_resources", "iter_entry_points")
    | Names.exported("pluggy", "load_setuptools_entrypoints")
    | Names.exported("stevedore", "*Manager")
)
_ENDINGS = ("entry_points", "entrypoints", "Manager", "select")


def _add_loads(file: BoundFile) -> None:
    for site in file.positions.sites:
        if site.edge_type is f.CALLS and site.arguments and site.name.endswith(_ENDINGS):
            call = WrittenCall.at(file, site)
            loader = call.earlier_step if call.name == "select" else call
            if loader and loader.is_of(_LOADERS):
                for group in strings.known(call.argument(0, "group", "namespace")):
                    _add_group(file, site, group)


def _add_group(file: BoundFile, site: f.Site, group: str) -> None:
    key = dotted.module_key(file.unit, entry_points.key_of(group))
    for name in file.ev.module(key).name.split():
        target = file.ev.child(key, name)
        if isinstance(target, tuple) and (found := paths.meaning(file, NoModule.of(target).name)):
            file.add_use(site.owner, found, site, rule="entry-point", text=name, is_sure=False)


RULES = Rules(files=(_add_loads,))
