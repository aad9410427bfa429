"""Where a type's members come from, by depth of embedding.

After `type Store struct{ *DB; sync.Mutex }`, the first level has `Store`'s own fields and methods,
the second has those of `DB` and of `Mutex`, and the third has what those two embed.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_producers import go as g
from graphy_producers.ids import bare
from graphy_resolvers.binding.values import (
    Atom,
    Bindings,
    External,
    Function,
    Instance,
    Unknown,
    Variable,
)
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.go import names, types

_MAX_EMBEDDED = 200


class Holder(NamedTuple):
    """A scope that gives a type members: its fields, or one file's methods of it."""

    scope: Def
    receiver: Instance
    bindings: Bindings

    def names(self, ev: ObjectSemantics) -> list[str]:
        return ev.names(self.scope.unit, self.scope.key)

    def member(self, ev: ObjectSemantics, name: str) -> Function | Variable | None:
        term = ev.entry(self.scope.unit, self.scope.key, name)
        found = None if term is None else types.only(ev.denoted(self.scope.unit, term))
        if not isinstance(found, (Function, Variable)):
            return None
        return type(found)(found.definition, self.receiver, self.bindings)


class Level(NamedTuple):
    """All that lies at one depth."""

    types: list[list[Holder]]  # the scopes of each type
    unread: list[Atom]  # types whose members we cannot list
    embedded: list[Atom]  # the types of the next level


def levels(ev: ObjectSemantics, atom: Instance) -> Sequence[Level]:
    return ev.get(atom.definition.memos, ("levels", atom.bindings), (), _levels, ev, atom)


def _levels(ev: ObjectSemantics, start: Instance) -> Sequence[Level]:
    found = []
    seen: set[Def] = set()
    current: list[Atom] = [start]
    while current:
        level = Level(types=[], unread=[], embedded=[])
        for atom in current[:_MAX_EMBEDDED]:
            if not isinstance(atom, Instance):
                level.unread.append(atom)
            elif atom.definition not in seen:
                _add_type(ev, atom, level)
        seen.update(atom.definition for atom in current if isinstance(atom, Instance))
        found.append(level)
        current = level.embedded
    return found


def _add_type(ev: ObjectSemantics, atom: Instance, level: Level) -> None:
    """After `type B A`, `B` has its own methods and `A`'s fields, but not `A`'s methods."""
    holders = [Holder(block, atom, atom.bindings) for block in _method_blocks(ev, atom.definition)]
    below = types.underlying(ev, atom)
    if types.has_shape(below, g.POINTER):
        below = types.underlying(ev, types.pointed_at(below))
    if isinstance(below, (External, Unknown)):
        level.unread.append(below)
    elif isinstance(below, Instance) and types.is_interface(below):
        for interface in _with_embedded(ev, below, level):
            holders.append(Holder(interface.definition, atom, interface.bindings))
    elif isinstance(below, Instance):
        holders.append(Holder(below.definition, below, below.bindings))
        for base in types.embedded(ev, below):
            if _is_more(base):
                level.unread.append(_as_unread(ev, below))
            else:
                level.embedded.append(base)
    level.types.append(holders)


def _with_embedded(ev: ObjectSemantics, start: Instance, level: Level) -> list[Instance]:
    """What an interface embeds is as much its own as what it lists, so it lies at its level."""
    found = [start]
    for interface in found:
        for written in types.embedded(ev, interface):
            base = types.underlying(ev, written)
            if _is_more(base):
                level.unread.append(_as_unread(ev, interface))
            elif isinstance(base, (External, Unknown)):
                level.unread.append(base)
            elif isinstance(base, Instance) and types.is_interface(base):
                is_new = all(base.definition is not other.definition for other in found)
                if is_new:
                    found.append(base)
    return found


def _is_more(atom: Atom) -> bool:
    if not isinstance(atom, Instance):
        return False
    return atom.definition.unit.is_prelude and atom.definition.key == names.MORE


def _as_unread(ev: ObjectSemantics, atom: Instance) -> External:
    return ev.outside_name(atom.definition)._replace(is_instance=True)


def _method_blocks(ev: ObjectSemantics, cls: Def) -> list[Def]:
    """One for each file that gives the type methods, by its own name or through an alias."""
    is_of_package = cls.id and not cls.fact.parent and bare(cls.fact.path) == cls.fact.path
    if not is_of_package:
        return []
    own_name = cls.fact.path if cls.unit.is_prelude else cls.fact.name
    aliases = in_scope(ev, cls.unit, f.OWN_SCOPE, g.ALIASES + own_name)
    blocks = []
    for name in [own_name, *[alias.fact.name for alias in aliases]]:
        blocks += in_scope(ev, cls.unit, f.OWN_SCOPE, g.METHODS + name)
    return blocks


def in_scope(ev: ObjectSemantics, unit: Unit, specifier: str, name: str) -> list[Def]:
    """What the files of a scope put under a name."""
    scope = None if unit.is_prelude else ev.link(unit, specifier)
    files = ev.holders(scope, name) if isinstance(scope, str) else [unit]
    found = []
    for file in files:
        if (term := ev.entry(file, f.TOP, name)) is not None:
            entry = file.terms[term]  # not evaluated, since a value has room for few arms
            arms = entry.arms if type(entry) is f.Join else (term,)
            found += [ev.definition(file, file.term(arm, f.Defined).key) for arm in arms]
    return found
