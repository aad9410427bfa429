"""The repo's beans, and which of them an injection gets."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.values import Atom, Instance
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.spring_container import NAME, annotated
from graphy_resolvers.frameworks.wiring import types
from graphy_resolvers.kits import generics, members
from graphy_resolvers.kits.objects import ObjectSemantics

STEREOTYPES = frozenset({
    "Component", "Service", "Repository", "Controller", "RestController", "Configuration",
    "ControllerAdvice", "RestControllerAdvice", "SpringBootApplication", "AutoConfiguration",
    "TestConfiguration", "TestComponent", "Named",
})  # fmt: skip
_NAMING = STEREOTYPES | {"Bean", "Qualifier"}


class Bean(NamedTuple):
    provider: Def  # its class, or the method that makes it
    made: Atom
    marks: frozenset[str]
    is_conditional: bool


class Wish(NamedTuple):
    """What an injection point asks for."""

    type: Atom
    name: str  # of the field or the parameter
    qualifiers: frozenset[str] = frozenset()
    takes_all: bool = False


class Choice(NamedTuple):
    beans: list[Bean]
    is_sure: bool


def chosen(file: SourceFile, wish: Wish) -> Choice:
    """By type, then by qualifier, then the primary one, then by name, as Spring chooses."""
    table: dict[str, list[Bean]] = file.shared(_by_type, {})
    beans = [
        bean
        for bean in table.get(types.key_of(file.ev, wish.type), ())
        if file.unit.place.is_test or not bean.provider.unit.place.is_test
        if _has_same_arguments(file, bean.made, wish.type)
    ]
    if wish.qualifiers:
        beans = [each for each in beans if wish.qualifiers <= {*each.marks, *_names_of(file, each)}]
    if len(beans) > 1 and not wish.takes_all:
        primary = [each for each in beans if "Primary" in each.marks]
        preferred = primary or [each for each in beans if wish.name in _names_of(file, each)]
        if preferred and not all(each.is_conditional for each in preferred):
            beans = preferred
    return Choice(beans, is_sure=wish.takes_all or len(beans) == 1)


def _has_same_arguments(file: SourceFile, made: Atom, wanted: Atom) -> bool:
    """A `Store<Cart>` is no `Store<Tax>`."""
    ev = file.ev
    assert isinstance(ev, ObjectSemantics)
    if not isinstance(made, Instance) or not isinstance(wanted, Instance) or not wanted.bindings:
        return True
    ancestor = members.ancestor(ev, made.definition, wanted.definition)
    offered = dict(generics.rebound(ancestor.bindings, dict(made.bindings))) if ancestor else {}
    for parameter, arguments in wanted.bindings:
        keys = {types.key_of(ev, atom) for atom in arguments} - {"", "java.lang.Object"}
        for atom in offered.get(parameter, ()):
            key = types.key_of(ev, atom)
            if key and keys and keys.isdisjoint([key, *types.keys_above(ev, atom)]):
                return False
    return True


def _names_of(file: SourceFile, bean: Bean) -> list[str]:
    provider = bean.provider
    home = SourceFile(file.ev, provider.unit)
    given, is_renamed = [], False
    for site in home.sites_of(provider.key):
        marks = annotated.at(file.ev, home.unit, site.term) if site.arguments else frozenset()
        if site.edge_type is f.DECORATES and marks & _NAMING:
            names = annotated.names_given_by(home, site)
            given += names
            is_renamed |= bool(names) and "Qualifier" not in marks
    name = provider.fact.name
    default = name if name[:2].isupper() else name[:1].lower() + name[1:]
    return given if is_renamed else [*given, default]


def _by_type(file: SourceFile) -> dict[str, list[Bean]]:
    found: dict[str, list[Bean]] = {}
    for source in file.importers_of(NAME):
        for bean in _in_file(source):
            for key in (types.key_of(file.ev, bean.made), *types.keys_above(file.ev, bean.made)):
                found.setdefault(key, []).append(bean)
    found.pop("", None)
    return found


def _in_file(file: SourceFile) -> Iterator[Bean]:
    ev = file.ev
    for definition in ev.decorated(file.unit):
        marks, fact = annotated.on(ev, definition), definition.fact
        if is_bean_class(file, definition):
            yield Bean(definition, Instance(definition), marks, _has_condition(marks))
        elif fact.sort == f.FUNCTION and "Bean" in marks:
            cls = ev.parent(definition)
            is_conditional = _has_condition(marks | annotated.on(ev, cls or definition))
            for made in ev.value(file.unit, ev.body(definition).signatures[-1].result):
                yield Bean(definition, made, marks, is_conditional)


def is_bean_class(file: SourceFile, definition: Def) -> bool:
    fact = definition.fact
    if fact.sort != f.CLASS or fact.kind != "class" or fact.flags & f.ABSTRACT:
        return False
    return not STEREOTYPES.isdisjoint(annotated.on(file.ev, definition))


def _has_condition(marks: frozenset[str]) -> bool:
    return any(mark.startswith(("Conditional", "Profile")) for mark in marks)
