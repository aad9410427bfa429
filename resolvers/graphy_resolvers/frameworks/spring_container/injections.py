"""The fields and the parameters that Spring fills, each with an edge to the bean that it gets."""

from __future__ import annotations

from collections.abc import Iterator

from graphy_producers import facts as f
from graphy_resolvers.binding.routes import Position
from graphy_resolvers.binding.rule_file import BoundFile
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.spring_container import annotated, beans
from graphy_resolvers.frameworks.spring_container.beans import Wish
from graphy_resolvers.frameworks.wiring import providers, types

_INJECTING = frozenset({"Autowired", "Inject", "Resource"})
_QUALIFYING = frozenset({"Qualifier", "Named", "Resource"})
_GIVING_ALL = ("List", "Set", "Collection", "Map", f.ARRAY)
_GIVING_ONE = ("Optional", "ObjectProvider", "ObjectFactory", "Provider")


def add_edges(file: BoundFile) -> None:
    if not file.ev.decorated(file.unit):
        return
    for span in file.positions.spans[1:]:
        definition = file.definition(span.key)
        if not _is_injected(file, definition, span):
            continue
        for wish in _wishes(file, definition):
            choice = beans.chosen(file, wish)
            for bean in choice.beans:
                is_sure = choice.is_sure and not (wish.takes_all and bean.is_conditional)
                providers.add_use(file, span.key, bean.provider, Position(span.line), is_sure)


def _is_injected(file: BoundFile, member: Def, span: f.Span) -> bool:
    ev, fact = file.ev, member.fact
    marks, cls = annotated.on(ev, member), ev.parent(member)
    if fact.sort == f.CLASS or not cls:
        return False
    if marks & _INJECTING or "Bean" in marks:
        return True
    if not beans.is_bean_class(file, cls) or fact.flags & f.STATIC:
        return False
    if fact.flags & f.CONSTRUCTOR:  # the only one needs no annotation
        return len(ev.denoted(cls.unit, ev.entry(cls.unit, cls.key, f.CONSTRUCTORS) or 0)) == 1
    if fact.sort != f.VARIABLE:
        return False
    of_class = annotated.on(ev, cls)
    is_required = "final" in span.signature.split() and not span.value
    return "AllArgsConstructor" in of_class or (
        is_required and "RequiredArgsConstructor" in of_class
    )


def _wishes(file: BoundFile, member: Def) -> Iterator[Wish]:
    body = file.ev.body(member)
    if member.fact.sort == f.VARIABLE:
        points, edge_type = [(member.fact.name, body.value)], f.DECORATES
    else:
        points = [(each.name, each.value) for each in body.signatures[-1].parameters]
        edge_type = f.REFERENCES  # as the annotation of a parameter is
    sites = [each for each in file.positions.sites if each.owner == member.key]
    if member.fact.sort == f.FUNCTION and not member.fact.flags & f.CONSTRUCTOR:
        sites = _after_name(file, member, sites)
    for name, term in points:
        own_sites, sites = _up_to_type(file, sites, term)
        marking = [each for each in own_sites if each.edge_type is edge_type]
        if any("Value" in annotated.at(file.ev, file.unit, each.term) for each in marking):
            continue
        qualifiers = frozenset(each for site in marking for each in _qualifiers(file, site))
        wanted, takes_all = _unwrapped(file, term)
        for atom in file.ev.value(file.unit, wanted):
            yield Wish(atom, name, qualifiers, takes_all)


def _after_name(file: BoundFile, method: Def, sites: list[f.Site]) -> list[f.Site]:
    """Without the site of its result's type, which may be that of a parameter too."""
    result = _type_of(file, file.ev.body(method).signatures[-1].result)
    in_order = sorted(sites, key=lambda site: (site.line, site.column))
    found = next((at for at, site in enumerate(in_order) if site.term == result), -1)
    return in_order[found + 1 :]


def _up_to_type(
    file: BoundFile, sites: list[f.Site], declared: int
) -> tuple[list[f.Site], list[f.Site]]:
    """The sites before that of a declared type, which are its annotations, and those after it."""
    in_order, named = sorted(sites, key=lambda x: (x.line, x.column)), _type_of(file, declared)
    for position, site in enumerate(in_order):
        if site.term == named:
            return in_order[:position], in_order[position + 1 :]
    return [], in_order


def _type_of(file: BoundFile, declared: int) -> int:
    term = file.unit.terms[declared]
    if isinstance(term, f.Builtin) and term.arguments:  # an array
        return _type_of(file, term.arguments[0])
    return term.type if isinstance(term, f.Instance) else -1


def _qualifiers(file: BoundFile, site: f.Site) -> list[str]:
    marks = annotated.at(file.ev, file.unit, site.term)
    if not marks & _QUALIFYING:
        return []
    own = [types.key_of(file.ev, atom) for atom in file.ev.denoted(file.unit, site.term)]
    return [key for key in own if key in marks] or annotated.names_given_by(file, site)


def _unwrapped(file: BoundFile, declared: int) -> tuple[int, bool]:
    """The `Tax` of `List<Tax>` or `Optional<Tax>`, and whether all such beans are wanted."""
    term = file.unit.terms[declared]
    if not isinstance(term, f.Instance | f.Builtin) or not term.arguments:
        return declared, False
    keys = [types.key_of(file.ev, atom) for atom in file.ev.value(file.unit, declared)]
    names = [key.rpartition(".")[2] for key in keys if "://" not in key]
    if any(name in _GIVING_ALL or name in _GIVING_ONE for name in names):
        return term.arguments[-1], names[0] in _GIVING_ALL
    return declared, False
