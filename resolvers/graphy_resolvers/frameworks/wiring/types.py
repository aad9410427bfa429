"""Types as the keys of a container's tables, and where code names them."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.semantics import Semantics
from graphy_resolvers.binding.values import Atom, Class, External, Instance, Value
from graphy_resolvers.binding.world import Def

_ROOTS = ("java.lang.Object", "System.Object")


def key_of(ev: Semantics, atom: Atom) -> str:
    """Of a class or its instance, be it read or not. Empty for anything else."""
    if isinstance(atom, External):
        return "" if atom.is_opaque else atom.literal
    if not isinstance(atom, Class | Instance):
        return ""
    definition = atom.definition
    return ev.qualified_name(definition) if definition.unit.is_prelude else definition.id


def keys_above(ev: Semantics, atom: Atom) -> list[str]:
    """Of all that it derives from, but for the root of all classes."""
    if not isinstance(atom, Class | Instance):
        return []
    keys = dict.fromkeys(key_of(ev, each) for each in ev.ancestors(atom.definition))
    return [key for key in keys if key and key not in (key_of(ev, atom), *_ROOTS)]


def parameter_types(ev: Semantics, function: Def) -> list[Value]:
    signatures = ev.body(function).signatures
    parameters = signatures[-1].parameters if signatures else ()
    return [ev.value(function.unit, each.value) for each in parameters]


def named_after(file: SourceFile, site: f.Site, written: f.Expression) -> Value:
    """The class in `typeof(Cart)`, whose value says only that it is some type."""
    start = (written.line, written.column)
    for each in file.positions.sites:
        if each.line == written.line and (each.line, each.column) > start:
            named = file.ev.denoted(file.unit, each.term)
            if each.owner == site.owner and any(isinstance(atom, Class) for atom in named):
                return named
    return ()
