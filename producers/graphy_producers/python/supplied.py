"""Parameters without a type. A framework may fill one, and the file's own calls say what it may be.

    def total(cart): return cart.sum()
    total(Cart())

Here `cart` may be a `Cart`. Callers in other files are not seen, so it may be anything else too.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.python import INSTALLED_PLUGINS, scopes
from graphy_producers.python.scopes import Scope
from graphy_producers.python.walk import Walk
from graphy_producers.syntax.builder import MAX_ITEMS

if TYPE_CHECKING:
    from graphy_producers.python.functions import Parameter

_MAX_ALIASES: Final = 4


def values(
    w: Walk, key: str, home: Scope, decorators: list[Node], parameters: list[Parameter], node: Node
) -> dict[str, int]:
    """A term for each, by name."""
    named = [each for each in parameters if each.passing < f.REST]
    is_test = w.definitions[key].name.startswith("test")
    if home.kind is not scopes.FUNCTION and (decorators or is_test):
        _note_requests(w, key, [each for each in named if each.default is None], is_test, node)
    terms = {
        each.name: w.term(f.Supplied(key, each.name)) for each in named if each.declared is None
    }
    if terms:
        w.untyped[key] = terms
    return terms


def _note_requests(w: Walk, key: str, required: list[Parameter], is_test: bool, node: Node) -> None:
    """A test runner fills parameters by their names."""
    if is_test or "pytest" in w.imports:
        w.module(INSTALLED_PLUGINS)
    if is_test or required:
        written = [f.Expression(f.NO_TERM, *w.position(each.node), each.name) for each in required]
        w.note_header(key, node.child_by_field_name("name") or node, tuple(written))


def note_what_is_passed(w: Walk) -> None:
    """At the end of the file, when all of its functions are known."""
    passed: dict[int, list[int]] = {}
    callees: dict[int, str] = {}
    for call in w.calls:
        if call.callee not in callees:
            callees[call.callee] = _function_called(w, call.callee)
        if terms := w.untyped.get(callees[call.callee]):
            for name, argument in _by_parameter(w, callees[call.callee], call).items():
                if name in terms and argument != terms[name] and _says_something(w, argument):
                    passed.setdefault(terms[name], []).append(argument)
    for term, arguments in passed.items():
        supplied = w.terms[term]
        assert type(supplied) is f.Supplied
        arms = list(dict.fromkeys(arguments))[: MAX_ITEMS // 2]
        w.terms[term] = f.replace(supplied, passed=w.join(arms))


def _function_called(w: Walk, callee: int) -> str:
    """The key of a function, of a class's `__init__`, or of a method that is called on `self`."""
    found: int | None = callee
    for _ in range(_MAX_ALIASES):
        term = w.terms[found or f.NO_TERM]
        if type(term) is f.Defined:
            if w.definitions[term.key].sort != f.CLASS:
                return term.key
            found = w.scopes.get(term.key, {}).get("__init__")
        elif type(term) is f.Name:
            found = w.scopes[f.TOP].get(term.name)
        elif type(term) is f.Join and len(term.arms) == 1:
            found = term.arms[0]
        elif type(term) is f.Member and (cls := _class_of_receiver(w, term.base)):
            found = w.scopes.get(cls, {}).get(term.name)
        else:
            break
    return ""


def _class_of_receiver(w: Walk, receiver: int) -> str:
    term = w.terms[receiver]
    if type(term) is f.Typed:
        term = w.terms[term.annotation]
    return term.key if type(term) is f.SelfType else ""


def _by_parameter(w: Walk, key: str, call: f.Call) -> dict[str, int]:
    function = w.definitions[key]
    if len(function.signatures) != 1:
        return {}
    names = [each.name for each in function.signatures[0].parameters if not each.passing]
    if function.kind == "method" and function.flags & f.RECEIVES:
        names = names[1:]
    positional = len(call.arguments) - len(call.keywords)
    found = dict(zip(names, call.arguments[:positional], strict=False))
    found.update(zip(call.keywords, call.arguments[positional:], strict=True))
    return found


def _says_something(w: Walk, argument: int) -> bool:
    """A string or a number leads to none of the repo's code."""
    term = w.terms[argument]
    if type(term) is f.Builtin:
        return any(_says_something(w, each) for each in term.arguments)
    return f.is_value(argument) and type(term) is not f.Literal
