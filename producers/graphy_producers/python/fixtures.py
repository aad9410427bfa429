"""What a function offers to pytest and asks of it. Finding the fixture is the resolver's job."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.python import (
    AUTOUSE,
    AUTOUSED,
    CONFTEST,
    FIXTURE,
    FIXTURE_SPACE,
    INSTALLED_PLUGINS,
    REQUEST,
)
from graphy_producers.python.scopes import Kind, Scope
from graphy_producers.python.walk import Walk
from graphy_producers.syntax.trees import parts

if TYPE_CHECKING:
    from graphy_producers.python.functions import Parameter


def requests(
    w: Walk, key: str, home: Scope, decorators: list[Node], parameters: list[Parameter], node: Node
) -> dict[str, int]:
    """Adds the sites of a test's or a fixture's requests, and returns the value of each parameter."""
    definition = w.definitions[key]
    declaration = next(
        (d for d in decorators if w.last_name(d) in ("fixture", "yield_fixture")), None
    )
    if home.kind is Kind.FUNCTION or not (declaration or definition.name.startswith("test")):
        return {}
    w.module(CONFTEST)
    w.module(INSTALLED_PLUGINS)
    if declaration:
        _offer(w, key, home, declaration)
    marks = [*decorators, *_inherited_marks(home)]
    given = {name for mark in marks for name in _parametrized(w, mark)}
    patched = sum(_passes_a_mock(w, decorator) for decorator in decorators)
    values = {}
    for parameter in parameters[patched:]:
        if parameter.default is None and parameter.passing < f.REST and parameter.name not in given:
            values[parameter.name] = w.term(f.Special(REQUEST, (parameter.name, key, True)))
            _request(w, key, parameter.name, parameter.node)
    if not declaration:
        for mark in marks:
            if w.last_name(mark) == "usefixtures":
                for argument in _arguments(mark):
                    _request(w, key, w.string_value(argument) or "", argument)
        autoused = w.term(f.Special(AUTOUSED, home.key))
        w.site(
            f.REFERENCES,
            autoused,
            "",
            "autouse",
            node.child_by_field_name("name") or node,
            f.OPTIONAL,
        )
    return values


def _request(w: Walk, key: str, name: str, at: Node) -> None:
    w.site(f.REFERENCES, w.term(f.Special(REQUEST, (name, key, False))), name, name, at)


def _offer(w: Walk, key: str, home: Scope, declaration: Node) -> None:
    definition = w.definitions[key]
    w.amend(key, flags=definition.flags | FIXTURE)
    entries = w.scopes.setdefault(home.key, {})
    name = w.string_value(_keyword(w, declaration, "name")) or definition.name
    entries[FIXTURE_SPACE + name] = w.term(f.Defined(key))
    if (autouse := _keyword(w, declaration, "autouse")) and autouse.type != "false":
        entries[AUTOUSE] = w.join((entries.get(AUTOUSE, f.NOTHING), w.term(f.Literal(name))))


def _inherited_marks(home: Scope) -> Iterator[Node]:
    scope: Scope | None = home
    while scope:
        yield from scope.marks
        scope = scope.parent


def _arguments(call: Node) -> list[Node]:
    arguments = call.child_by_field_name("arguments")
    return parts(arguments) if arguments else []


def _keyword(w: Walk, call: Node, name: str) -> Node | None:
    for argument in _arguments(call):
        if argument.type == "keyword_argument" and w.last_name(argument.child(0)) == name:
            return argument.child_by_field_name("value")
    return None


def _parametrized(w: Walk, mark: Node) -> list[str]:
    """The parameters that a mark fills with plain values, so that no fixture does."""
    arguments = _arguments(mark)
    if w.last_name(mark) == "given":
        return [
            w.last_name(argument.child(0))
            for argument in arguments
            if argument.type == "keyword_argument"
        ]
    if w.last_name(mark) != "parametrize" or not arguments:
        return []
    indirect = _keyword(w, mark, "indirect")
    if indirect and indirect.type == "true":
        return []
    through_fixtures = _names(w, indirect) if indirect else []
    return [
        name
        for name in _names(w, _keyword(w, mark, "argnames") or arguments[0])
        if name not in through_fixtures
    ]


def _names(w: Walk, node: Node) -> list[str]:
    strings = [node] if node.type == "string" else parts(node)
    return [
        name.strip() for string in strings for name in (w.string_value(string) or "").split(",")
    ]


def _passes_a_mock(w: Walk, decorator: Node) -> bool:
    callee = decorator.child(0) if decorator.type == "call" else None
    text = f".{w.text(callee)}" if callee else ""
    wanted = 1 if text.endswith(".patch") else 2 if text.endswith(".patch.object") else None
    positional = sum(argument.type != "keyword_argument" for argument in _arguments(decorator))
    return positional == wanted and not _keyword(w, decorator, "new")
