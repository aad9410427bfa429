"""What a name was given: by assignments, by a function's caller, or by a test's parameters."""

from __future__ import annotations

from collections.abc import Iterator

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.pytest import fixtures
from graphy_resolvers.frameworks.written import lexical
from graphy_resolvers.frameworks.written.code import (
    AFTER_ALL,
    Written,
    WrittenCall,
    decorators_of,
    index_of,
)
from graphy_resolvers.frameworks.written.given import BY_EFFECT, Given, How, is_settled

_EXTENDING = ("extend", "update")


def given_to(name: Written) -> list[Given]:
    """In the order in which it happens. Nothing, if the name cannot be followed."""
    file, scope, line = name.file, name.scope, name.expression.line
    if (index := index_of(file, scope)).has_bodies:
        return lexical.given_to(name, index)
    found = _in_scope(name, scope, line)
    definition = file.definition(scope) if scope else None
    while definition and not is_settled(found):
        if parameter := _parameter(name, definition):
            return [*parameter, *found]
        definition, line = file.ev.parent(definition), AFTER_ALL
        if definition and definition.fact.sort == f.FUNCTION:
            found = [*_in_scope(name._replace(caller=None), definition.key, line), *found]
    return found if is_settled(found) else [*_by_meaning(name, found), *found]


def returned_by(function: Def, caller: WrittenCall | None, asker: SourceFile) -> list[Written]:
    home = SourceFile(asker.ev, function.unit)
    returns = index_of(home, function.key).assignments.get((function.key, ""), ())
    return [Written(home, function.key, each.value, caller) for each in returns]


def _in_scope(name: Written, scope: str, line: int) -> list[Given]:
    """All since the last assignment that must have run before this line."""
    index, text = index_of(name.file, scope), name.expression.name
    here = name._replace(scope=scope)
    events = [
        (each.end_line, Given(BY_EFFECT[each.effect], here.inner(each.value)))
        for each in index.assignments.get((scope, text), ())
        if text
    ]
    for each, position in index.unpacked.get((scope, text), ()):
        events.append((each.end_line, Given(How.ITEM_OF, here.inner(each.value), True, position)))
    for site in index.additions.get((scope, text), ()):
        events += [(site.line, each) for each in _by_method(here, site)]
    found: list[Given] = []
    events.sort(key=lambda event: event[0])
    for its_line, given in events[::-1]:
        if its_line < line and not is_settled(found):
            found.append(given._replace(is_sure=not index.is_conditional(its_line, given=line)))
    return found[::-1]


def _by_method(name: Written, site: f.Site) -> Iterator[Given]:
    skipped = 1 if site.name == "insert" else 0
    for argument in site.arguments[skipped:]:
        extends = site.name in _EXTENDING and argument.keyword in ("", f.SPREAD)
        yield Given(How.EXTENDED if extends else How.ENTRY, name.inner(argument))


def _parameter(name: Written, function: Def) -> list[Given]:
    text, signatures = name.expression.name, name.file.ev.body(function).signatures
    parameters = list(signatures[-1].parameters) if signatures else []
    if function.fact.kind == "method" and function.fact.flags & f.RECEIVES:
        parameters = parameters[1:]
    position = next((at for at, each in enumerate(parameters) if each.name == text), None)
    if position is None:
        return []
    caller = name.caller if function.key == name.scope else None
    if not caller:
        return _by_test_runner(name, function) or [Given(How.PARAMETER, name)]
    passing = parameters[position].passing
    if passing == f.REST_KEYWORDS:
        named = {each.name for each in parameters}
        others = [each for each in caller.keywords if each.keyword not in named]
        return [Given(How.KEYWORDS, each) for each in others]
    argument = caller.argument(position if passing == f.POSITIONAL else None, text)
    unknown = name.inner(f.Expression(f.NO_TERM, name.expression.line, 1))
    return [Given(How.WHOLE, argument or unknown)]


def _by_test_runner(name: Written, function: Def) -> list[Given]:
    file, text = name.file, name.expression.name
    is_test = function.fact.name.startswith("test")
    if not is_test and fixtures.declaration(file.ev, function) is None:
        return []
    for mark in decorators_of(file, function):
        names, values = mark.argument(0, "argnames"), mark.argument(1, "argvalues")
        if mark.name == "parametrize" and names and values:
            listed = names.expression.items or (names.expression,)
            spelled = ",".join(each.text or "" for each in listed).replace(" ", "").split(",")
            if text in spelled:
                position = spelled.index(text) if len(spelled) > 1 else None
                return [Given(How.ITEM_OF, values, position=position)]
    found = fixtures.nearest(file, file.ev.parent(function), text, function)
    returned = [each for fixture in found for each in returned_by(fixture, None, file)]
    unknown = name.inner(f.Expression(f.NO_TERM, name.expression.line, 1))
    return [Given(How.WHOLE, each) for each in returned or [unknown]]


def _by_meaning(name: Written, known: list[Given]) -> list[Given]:
    """From the variable or the property that it denotes, in whichever file."""
    found: list[Given] = []
    seen = {(name.file.unit.key, name.scope, name.expression.name)} if known else set()
    for atom in name.denoted:
        if not isinstance(atom, (v.Variable, v.Function)) or atom.definition.unit.is_prelude:
            continue
        definition = atom.definition
        identity = (definition.unit.key, definition.fact.parent, definition.fact.name)
        if identity in seen:
            continue
        seen.add(identity)
        if isinstance(atom, v.Variable):
            found += _of_variable(name.file, definition)
        elif definition.fact.flags & f.PROPERTY and definition.unit.place.origin == OWN:
            found += [Given(How.WHOLE, each) for each in returned_by(definition, None, name.file)]
    return found


def _of_variable(asker: SourceFile, variable: Def) -> list[Given]:
    name, fact = Written.of_variable(asker, variable), variable.fact
    found = _in_scope(name, fact.parent, AFTER_ALL)
    if fact.parent and any(each.written.expression.text == "" for each in found):
        return []  # it is a placeholder, which each object or heir fills
    if not fact.parent or not (fact.flags & f.FIELD or variable.unit.place.is_test):
        return found
    name.file.ev.positions(variable.unit)
    definitions = variable.unit.summary.definitions
    for scope, target in index_of(name.file, f.TOP).assignments:
        method = definitions.get(scope)
        is_field = target in (f"self.{fact.name}", f"cls.{fact.name}")
        # What one test sets, no other test sees.
        if is_field and method and method.parent == fact.parent and method.name[:4] != "test":
            field = name.inner(f.replace(name.expression, name=target))
            found += _in_scope(field, scope, AFTER_ALL)
    return found
