"""What macros may add to a type, as far as that shows without expanding them."""

from __future__ import annotations

from collections.abc import Iterator

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust.terms import Name
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import Atom, Class, External
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.rust import names
from graphy_resolvers.languages.rust.names import entry
from graphy_resolvers.languages.rust.types import one


def writers(ev: ObjectSemantics, cls: Def, trait: Def) -> Iterator[Def]:
    """The macros that are given a type, and whose rules implement the trait for an argument."""
    given, name = r.TOUCHED + cls.fact.name, f.TYPE_SPACE + trait.fact.name
    crates = filter(None, dict.fromkeys(names.crate_of(ev, each.unit) for each in (cls, trait)))
    for unit in (unit for crate in crates for unit in ev.holders(crate, given)):
        terms = names.listed(ev, unit, f.TOP, given)
        for macro_term, type_term, scope in zip(terms[::3], terms[1::3], terms[2::3], strict=True):
            macro = one(ev.denoted(unit, macro_term))
            if isinstance(macro, v.Function) and (
                written := entry(ev, macro.definition, r.WRITTEN_SPACE + name)
            ):
                meant = (
                    *written,
                    *names.lexical(ev, unit, Name(str(unit.term(scope, f.Literal).value), name)),
                )
                if Class(trait) in meant and Class(cls) in ev.denoted(unit, type_term):
                    yield macro.definition


def is_touched(ev: ObjectSemantics, cls: Def) -> bool:
    """Whether a macro may give the type members that we do not see."""
    derived = (atom for term in cls.fact.decorators for atom in ev.denoted(cls.unit, term))
    if cls.fact.flags & r.IS_OPEN or any(
        isinstance(atom, v.Function | External) and not _only_implements(atom) for atom in derived
    ):
        return True
    return bool(ev.holders(names.crate_of(ev, cls.unit), r.TOUCHED + cls.fact.name))


def _only_implements(derive: Atom) -> bool:
    name = (
        derive.literal
        if isinstance(derive, External)
        else derive.definition.fact.name
        if isinstance(derive, v.Function)
        else ""
    )
    return name.lower().endswith(("serialize", "error"))
