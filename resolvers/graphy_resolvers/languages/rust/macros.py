"""What macros may add to a type, as far as that shows without expanding them."""

from __future__ import annotations

from collections.abc import Iterator

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import terms
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import Atom, Class, External
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.rust import names
from graphy_resolvers.languages.rust.names import entry
from graphy_resolvers.languages.rust.types import one


def writers(ev: ObjectSemantics, cls: Def, trait: Def) -> Iterator[Def]:
    """`show!(Cart)` gives `Cart` a `Display`, if a rule of `show` has `impl Display for $t`."""
    listing = r.TOUCHED + cls.fact.name
    crates = dict.fromkeys([names.crate_of(ev, cls.unit), names.crate_of(ev, trait.unit)])
    for crate in filter(None, crates):
        for unit in ev.holders(crate, listing):
            for term in names.listed(ev, unit, f.TOP, listing):
                if macro := _writer(ev, unit, unit.term(term, terms.Touched), cls, trait):
                    yield macro


def _writer(
    ev: ObjectSemantics, unit: Unit, invocation: terms.Touched, cls: Def, trait: Def
) -> Def | None:
    macro = one(ev.denoted(unit, invocation.macro))
    if not isinstance(macro, v.Function):
        return None
    name = f.TYPE_SPACE + trait.fact.name
    where_defined = entry(ev, macro.definition, r.WRITTEN_SPACE + name)
    if not where_defined:
        return None
    where_invoked = names.lexical(ev, unit, terms.Name(invocation.scope, name))
    is_trait = Class(trait) in where_defined + where_invoked
    if is_trait and Class(cls) in ev.denoted(unit, invocation.type):
        return macro.definition
    return None


def derives(ev: ObjectSemantics, cls: Def) -> Iterator[Atom]:
    for term in cls.fact.decorators:
        yield from ev.denoted(cls.unit, term)


def is_touched(ev: ObjectSemantics, cls: Def) -> bool:
    """Whether a macro may give the type members that we do not see."""
    if cls.fact.flags & r.IS_OPEN or any(map(_may_add_members, derives(ev, cls))):
        return True
    return bool(ev.holders(names.crate_of(ev, cls.unit), r.TOUCHED + cls.fact.name))


def _may_add_members(derive: Atom) -> bool:
    """Those of serde and thiserror are known only to implement a trait."""
    if isinstance(derive, External):
        name = derive.literal
    elif isinstance(derive, v.Function):
        name = derive.definition.fact.name
    else:
        return False
    return not name.lower().endswith(("serialize", "error"))
