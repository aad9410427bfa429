"""What tests and fixtures ask of pytest: an edge to each fixture, and each parameter's value."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.rule_file import BoundFile, SourceFile
from graphy_resolvers.binding.rules import Rules, Supplies
from graphy_resolvers.binding.values import Function, Instance, Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.pytest import fixtures, marks
from graphy_resolvers.kits import calls
from graphy_resolvers.kits.matching import ANY_ARGUMENTS
from graphy_resolvers.kits.objects import ObjectSemantics

_RULE = "fixture"
_NOT_FOUND: Value = (v.Unknown(reasons.UNKNOWN_FIXTURE),)
_GENERATORS = ("typing.Generator", "typing.Iterator", "typing.Iterable")
_ASYNC_GENERATORS = ("typing.AsyncGenerator", "typing.AsyncIterator", "typing.AsyncIterable")


def _add_requests(file: BoundFile) -> None:
    for key, header in file.positions.headers.items():
        function = file.definition(key)
        if function.fact.sort != f.FUNCTION:
            continue
        requested = _requested(file, function)
        for parameter in header.parameters:
            if parameter.keyword in requested:
                _add_request(file, function, parameter.keyword, parameter)
        if _is_test(file, function):
            for name in marks.used_fixtures(file, function):
                _add_request(file, function, file.text(name) or "", name)
            for fixture in _autoused(file, file.ev.parent(function)):
                file.add_use(key, (Function(fixture),), header, rule=_RULE, text="autouse")


def _add_request(file: BoundFile, asker: Def, name: str, at: f.Expression) -> None:
    found = fixtures.nearest(file, file.ev.parent(asker), name, asker)
    target = tuple([Function(each) for each in found]) or _NOT_FOUND
    file.add_use(asker.key, target, at, rule=_RULE, text=name)


def _autoused(file: SourceFile, cls: Def | None) -> list[Def]:
    return file.remembered(("autouse", cls), [], fixtures.autoused, file, cls)


def _is_test(file: SourceFile, function: Def) -> bool:
    return function.fact.name.startswith("test") and fixtures.declaration(file.ev, function) is None


def _requested(file: SourceFile, function: Def) -> list[str]:
    """The names of the parameters that fixtures fill."""
    return file.remembered(("requests", function), [], _read_requests, file, function)


def _read_requests(file: SourceFile, function: Def) -> list[str]:
    is_test = _is_test(file, function)
    signatures = file.ev.body(function).signatures
    if not signatures or (not is_test and fixtures.declaration(file.ev, function) is None):
        return []
    is_method = function.fact.kind == "method" and function.fact.flags & f.RECEIVES
    filled = marks.mocks_passed(file, function) + (1 if is_method else 0)
    given = marks.given_parameters(file, function) if is_test else set()
    return [
        parameter.name
        for parameter in signatures[-1].parameters[filled:]
        if parameter.passing < f.REST and not parameter.is_optional
        if parameter.name not in given
    ]


def _parameter_value(file: SourceFile, function: Def, name: str) -> Value | None:
    if name not in _requested(file, function):
        return None
    ev = file.ev
    assert isinstance(ev, ObjectSemantics)
    found = fixtures.nearest(file, ev.parent(function), name, function)
    return v.union([_provided(ev, each) for each in found]) if found else v.UNKNOWN


def _provided(ev: ObjectSemantics, fixture: Def) -> Value:
    """What a fixture returns or yields."""
    values = []
    for atom in calls.function_result(ev, Function(fixture), ANY_ARGUMENTS):
        name = ev.qualified_name(atom.definition) if isinstance(atom, Instance) else ""
        if name in _GENERATORS:
            values.append(ev.element(atom, None))
        elif name in _ASYNC_GENERATORS:
            steps = ev.call_member(ev.call_member((atom,), "__aiter__"), "__anext__")
            values += [ev.awaited(step) for step in steps]
        elif name == "typing.Coroutine":
            values.append(ev.awaited(atom))
        else:
            values.append((atom,))
    return v.union(values)


RULES = Rules(files=(_add_requests,), parameters=(Supplies(_parameter_value, _RULE),))
