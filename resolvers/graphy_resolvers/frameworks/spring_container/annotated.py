"""The annotations of Spring, Jakarta and Lombok on a definition, by their last names."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.semantics import Semantics
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.plugins.names import last_name

_PACKAGES = ("org.springframework.", "jakarta.", "javax.", "lombok.")


def on(ev: Semantics, definition: Def) -> frozenset[str]:
    """An annotation of the repo's own goes by its id, and has those that it is made of too."""
    return ev.get(definition.memos, on, frozenset(), _on, ev, definition)


def _on(ev: Semantics, definition: Def) -> frozenset[str]:
    return frozenset().union(
        *(at(ev, definition.unit, term) for term in definition.fact.decorators)
    )


def at(ev: Semantics, unit: Unit, term: int) -> frozenset[str]:
    found: set[str] = set()
    for atom in ev.denoted(unit, term):
        if isinstance(atom, v.Class) and atom.definition.unit.place.origin == OWN:
            found |= {atom.definition.id, *on(ev, atom.definition)}
        elif isinstance(atom, v.Unknown):
            found.update(_under_wildcards(unit, term))
    names = SourceFile(ev, unit).identity(term).names
    return frozenset(found.union(last_name(each) for each in names if each.startswith(_PACKAGES)))


def _under_wildcards(unit: Unit, term: int) -> list[str]:
    """With several `import a.*` of jars that are not read, Spring's is taken to be the one."""
    written = unit.terms[term]
    places = [unit.terms[each] for each in written.places] if isinstance(written, f.First) else []
    return [
        f.written_name(place.name)
        for place in places
        if isinstance(place, f.Member) and isinstance(package := unit.terms[place.base], f.Import)
        if f"{package.specifier}.".startswith(_PACKAGES)
    ]


def names_given_by(file: SourceFile, site: f.Site) -> list[str]:
    """Of `@Bean("a")` or `@Bean(name = {"a", "b"})`."""
    given = [each for each in site.arguments if each.keyword in ("", "value", "name")]
    return [text for each in given for item in each.items or (each,) if (text := file.text(item))]
