"""The edge from what is given a service to what provides it."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.edge_rules import PROVIDER
from graphy_resolvers.binding.rule_file import BoundFile, Placed
from graphy_resolvers.binding.world import Def


def add_use(file: BoundFile, owner: str, provider: Def, at: Placed, is_sure: bool) -> None:
    """As if the owner built the class, called the factory or read the value itself."""
    ev, used = file.ev, [provider]
    if provider.fact.sort == f.CLASS:
        declared = (*ev.constructors(v.Class(provider)), *_overloaded_constructors(file, provider))
        used += [atom.definition for atom in declared if isinstance(atom, v.Function)]
    for each in used:
        if each.id and not each.unit.is_prelude and (each.unit, each.key) != (file.unit, owner):
            edge_type = f.REFERENCES if each.fact.sort == f.VARIABLE else f.CALLS
            name = provider.fact.name
            file.add_edge(
                owner, each.id, at, rule=PROVIDER, text=name, edge_type=edge_type, is_sure=is_sure
            )


def _overloaded_constructors(file: BoundFile, cls: Def) -> v.Value:
    term = file.ev.entry(cls.unit, cls.key, f.CONSTRUCTORS)
    return () if term is None else file.ev.denoted(cls.unit, term)
