"""After `@show.register def show_int(...)`, `show` may call `show_int`."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.binding import qualified_names
from graphy_resolvers.binding.rule_file import BoundFile
from graphy_resolvers.binding.rules import Rules
from graphy_resolvers.binding.values import Function, Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.plugins.names import Names

_MAKERS = Names("functools.singledispatch", "functools.singledispatchmethod")


def _add_implementations(file: BoundFile) -> None:
    for site in [site for site in file.positions.sites if site.name == "register"]:
        for generic in _generic_functions(file, site):
            if registered := _registered(file, site):
                file.add_use(
                    generic.id,
                    registered,
                    site,
                    rule="dispatch",
                    text=site.text,
                    edge_type=f.CALLS,
                    is_sure=False,
                )


def _generic_functions(file: BoundFile, site: f.Site) -> list[Def]:
    """What the `show` of `show.register` is, if it is one."""
    callee = file.unit.terms[site.term]
    if not isinstance(callee, f.Member):
        return []
    denoted = file.ev.denoted(file.unit, callee.base)
    functions = [atom.definition for atom in denoted if isinstance(atom, Function)]
    return [
        function
        for function in functions
        if function.id
        for decorator in function.fact.decorators
        if qualified_names.of_decorator(file.ev, function, decorator).is_among(_MAKERS)
    ]


def _registered(file: BoundFile, site: f.Site) -> Value:
    """What it decorates, or the last argument of `show.register(int, show_int)`."""
    if site.edge_type is f.DECORATES:
        return file.ev.named(file.definition(site.owner))
    if site.edge_type is f.CALLS and site.arguments:
        last = file.ev.denoted(file.unit, site.arguments[-1].term)
        return tuple([atom for atom in last if isinstance(atom, Function)])
    return ()


RULES = Rules(files=(_add_implementations,))
