"""Reads the annotations, attributes and decorators that make a method a route."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.written.code import WrittenCall, all_calls
from graphy_resolvers.plugins.names import Names

Marks = dict[str, list[WrittenCall]]  # by the key of what they stand on


def is_of(call: WrittenCall, names: Names, package: str) -> bool:
    """Under several wildcard imports of absent packages, one of the package is enough."""
    if call.is_of(names):
        return True
    file = call.file
    file.ev.link(file.unit, package)
    is_imported = package in file.unit.links and "." not in call.site.text
    return is_imported and call.identity.is_unknown and names.resembles(call.name)


def marks_in(file: SourceFile) -> Marks:
    return file.remembered(marks_in, {}, _marks_in, file)


def _marks_in(file: SourceFile) -> Marks:
    found: Marks = {}
    for call in all_calls(file):
        if call.site.edge_type is f.DECORATES:
            found.setdefault(call.site.owner, []).append(call)
    return found


def marks_of(asker: SourceFile, definition: Def) -> list[WrittenCall]:
    return marks_in(SourceFile(asker.ev, definition.unit)).get(definition.key, [])


def classes_marked(asker: SourceFile, framework: str, spellings: Collection[str]) -> Iterator[Def]:
    """Those of the files where some mark has one of these names."""
    wanted = [f"@{name}" for name in spellings]
    for file in asker.importers_of(framework, with_tests=False):
        if file.ev.uses(file.unit, wanted):
            yield from classes_in(file)


def classes_in(file: SourceFile) -> Iterator[Def]:
    file.ev.watch_positions(file.unit)
    for key, fact in file.unit.summary.definitions.items():
        if fact.sort == f.CLASS and fact.kind:
            yield file.definition(key)


def lineage(asker: SourceFile, cls: Def) -> list[Def]:
    """The class, and those of the repo's that it derives from, the nearest first."""
    classes = [atom.definition for atom in asker.ev.ancestors(cls) if isinstance(atom, v.Class)]
    return [each for each in classes if each.unit.place.origin == OWN]


def methods_of(asker: SourceFile, cls: Def) -> list[Def]:
    """Those that its own body defines, in order."""
    home = SourceFile(asker.ev, cls.unit)
    home.ev.watch_positions(home.unit)
    by_class: dict[str, list[str]] = home.remembered(methods_of, {}, _methods_by_class, home)
    return [home.definition(key) for key in by_class.get(cls.key, [])]


def _methods_by_class(file: SourceFile) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for key, fact in file.unit.summary.definitions.items():
        if fact.sort == f.FUNCTION and fact.kind and not fact.flags & f.CONSTRUCTOR:
            found.setdefault(fact.parent, []).append(key)
    return found


def nearest_method(asker: SourceFile, cls: Def, method: Def) -> Def:
    """The one that an object of this class runs for it."""
    count = _parameter_count(asker, method)
    namesakes = (
        each
        for ancestor in lineage(asker, cls)
        for each in methods_of(asker, ancestor)
        if each.fact.name == method.fact.name and _parameter_count(asker, each) == count
    )
    return (
        method
        if method.unit is cls.unit and method.fact.parent == cls.key
        else next(namesakes, method)
    )


def _parameter_count(asker: SourceFile, method: Def) -> int:
    signatures = asker.ev.body(method).signatures
    return len(signatures[0].parameters) if signatures else 0


def stands_before(mark: WrittenCall, method: Def, span: f.Span) -> bool:
    """Whether it marks the method, and not one of its parameters."""
    if mark.site.line != span.line:
        return mark.site.line < span.line
    _, _, parameters = span.signature.partition(f"{method.fact.name}(")
    return mark.name not in parameters
