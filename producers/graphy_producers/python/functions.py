"""Functions and lambdas: their signatures, their bodies, and what they return."""

from __future__ import annotations

import re
from inspect import cleandoc
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.python import deprecations, scopes, supplied
from graphy_producers.python.annotations import annotated, type_of
from graphy_producers.python.expressions import is_async, use
from graphy_producers.python.scopes import Scope
from graphy_producers.python.walk import Walk
from graphy_producers.syntax.trees import first_part, parts

_PROPERTIES = frozenset({"property", "cached_property", "abstractproperty"})
_ACCESSORS = frozenset({"setter", "getter", "deleter"})
_CLASS_METHODS = frozenset({"__new__", "__init_subclass__", "__class_getitem__"})
_GUARD = re.compile(r"[\w.\"']*Type(?:Guard|Is)\[")
_CONSTRUCTORS = frozenset({"__init__", "__new__"})


class Argument(NamedTuple):
    """Where a lambda is passed. Its parameters take their types from there."""

    call: int
    position: int


class Parameter(NamedTuple):
    node: Node
    name: str
    passing: f.Passing
    declared: int | None
    default: int | None


def docstring(w: Walk, body: Node | None) -> str:
    text = w.string_value(first_part(body) if body else None)
    if not text:
        return ""
    return (cleandoc(text) if "\n" in text else text).strip()


def header(w: Walk, node: Node) -> str:
    for child in reversed(node.children):
        if child.type == ":":
            return w.between(node.start_byte, child.start_byte)
    return ""


def decorate(w: Walk, nodes: list[Node]) -> tuple[int, ...]:
    terms = []
    for node in nodes:
        if node.type == "call" and (callee := node.child(0)):
            start = len(w.sites)
            terms.append(w.expr(node))
            text = w.brief(callee)
            for site in w.sites[start:]:
                if site.edge_type is f.CALLS and site.text == text:
                    w.sites.append(f.replace(site, edge_type=f.DECORATES))
                    break
        else:
            terms.append(use(w, node, f.DECORATES))
    return tuple(terms)


def type_parameters(w: Walk, node: Node, parent: str) -> tuple[int, ...]:
    """Binds those of `def f[T]` in the current scope."""
    terms = []
    for item in parts(node):
        name, bound = item, None
        while name.type != "identifier" and (inner := parts(name)):
            if name.type == "constrained_type" and len(inner) > 1:
                bound = inner[1]
            name = inner[0]
        key = w.define(f.TYPE_PARAMETER, "", w.text(name), parent)
        terms.append(w.term(f.Defined(key)))
        w.scope.assign(w.text(name), terms[-1])
        if bound:
            w.amend(key, value=w.term(f.Typed(type_of(w, bound))))
    return tuple(terms)


def function(w: Walk, node: Node, decorators: list[Node] | None = None) -> None:
    name_node = node.child_by_field_name("name")
    if not name_node:
        return
    home, name, decorators = w.scope, w.text(name_node), decorators or []
    decorator_names = {w.last_name(decorator) for decorator in decorators}
    is_overload = "overload" in decorator_names
    in_class = home.kind is scopes.CLASS
    flags = _flags(name, decorator_names, in_class) | (
        f.CAPTURES if home.kind is scopes.FUNCTION else 0
    )
    earlier = home.overloads.pop(name, None)
    key = earlier or w.define(f.FUNCTION, "method" if in_class else "func", name, home.key, flags)
    body = node.child_by_field_name("body")
    if not earlier or not is_overload:
        doc = docstring(w, body)
        w.span(key, name_node, node, header(w, node), doc)
        if not is_overload:
            deprecations.note_docstring(w, key, doc)
    with w.owned_by(key):
        is_accessor = bool(decorator_names & _ACCESSORS) and name in home.env
        applied = () if is_accessor else decorate(w, decorators)
        if generics := node.child_by_field_name("type_parameters"):
            with w.inside(scopes.INLINE, sees_class=True):
                signature = _lower(
                    w, node, key, home, decorators, type_parameters(w, generics, key)
                )
        else:
            signature = _lower(w, node, key, home, decorators, ())
    if is_overload:
        home.overloads[name] = key
        deprecations.note_overload(w, key, applied)
    elif earlier:
        w.amend_deprecation(key, implementation=applied)
    if is_overload or not earlier:  # callers see the overloads, not the implementation
        w.amend(key, signatures=(*w.definitions[key].signatures, signature), decorators=applied)
    if not is_accessor:
        w.bind_definition(name, w.term(f.Defined(key)))


def lambda_function(w: Walk, node: Node, passed_as: Argument | None = None) -> int:
    parameters = _parameters(w, node.child_by_field_name("parameters"))
    key = w.define(f.FUNCTION, "", "", w.scope.key, f.RECEIVES | f.CAPTURES)
    with w.inside(scopes.FUNCTION) as scope:
        for index, parameter in enumerate(parameters):
            value = _parameter_value(w, parameter)
            if passed_as and value == f.NO_TERM:
                value = w.term(f.CallbackParameter(passed_as.position, index, passed_as.call))
            scope.assign(parameter.name, value)
        result = w.expr(node.child_by_field_name("body"))
    w.amend(key, signatures=(f.Signature(_declared(parameters), result),))
    return w.term(f.Defined(key))


def _flags(name: str, decorator_names: set[str], in_class: bool) -> int:
    flags = 0 if "staticmethod" in decorator_names and name != "__new__" else f.RECEIVES
    if not in_class:
        return flags
    if (
        "classmethod" in decorator_names
        or "classproperty" in decorator_names
        or name in _CLASS_METHODS
    ):
        flags |= f.RECEIVES_CLASS
    if decorator_names & _PROPERTIES:
        flags |= f.PROPERTY
    return flags | (f.CONSTRUCTOR if name in _CONSTRUCTORS else 0)


def _lower(
    w: Walk, node: Node, key: str, home: Scope, decorators: list[Node], generics: tuple[int, ...]
) -> f.Signature:
    parameters = _parameters(w, node.child_by_field_name("parameters"))
    returns = node.child_by_field_name("return_type")
    declared = annotated(w, returns)
    if returns and _GUARD.match(w.text(returns)):
        w.amend(key, flags=w.definitions[key].flags | f.IS_GUARD)
    flags = w.definitions[key].flags
    is_bound = home.kind is scopes.CLASS and bool(flags & f.RECEIVES)
    receives = is_bound and bool(parameters) and parameters[0].passing == f.POSITIONAL
    passed = parameters[1:] if receives else parameters
    untyped = supplied.values(w, key, home, decorators, passed, node)
    with w.inside(scopes.FUNCTION, key) as scope:
        scope.declared_result = declared
        if receives:
            _bind_receiver(w, parameters[0], home.key, flags)
        for parameter in passed:
            _bind_parameter(w, parameter, untyped.get(parameter.name, f.NO_TERM))
        body, inner_bodies = node.child_by_field_name("body"), len(w.bodies)
        was_for_rules, w.is_for_rules = w.is_for_rules, not w.is_installed
        w.block(body)
        w.is_for_rules = was_for_rules
        if body:
            w.bodies[inner_bodies:] = [body.byte_range]
            if not flags & f.CAPTURES:  # a decorator's wrapper warns of what it wraps
                deprecations.note_warnings(w, key, body)
    result = declared if returns else _inferred(w, scope, is_async(node))
    if is_async(node) and not scope.yields:
        result = w.term(f.Builtin("typing.Coroutine", (f.NO_TERM, f.NO_TERM, result)))
    return f.Signature(_declared(parameters), result, generics)


def _bind_receiver(w: Walk, parameter: Parameter, class_key: str, flags: int) -> None:
    """Binds `self` or `cls`."""
    scope = w.scope
    own_class = w.term(f.SelfType(class_key))
    scope.receiver = parameter.name
    scope.receiver_term = own_class if flags & f.RECEIVES_CLASS else w.term(f.Typed(own_class))
    if parameter.declared is None:
        scope.assign(parameter.name, scope.receiver_term)
    else:
        _bind_parameter(w, parameter)


def _bind_parameter(w: Walk, parameter: Parameter, untyped: int = f.NO_TERM) -> None:
    value = _parameter_value(w, parameter, untyped)
    if parameter.declared is not None and parameter.passing < f.REST:
        w.scope.declared[parameter.name] = value
    w.scope.assign(parameter.name, value)


def _inferred(w: Walk, scope: Scope, is_async: bool) -> int:
    if scope.yields:
        generator = "typing.AsyncGenerator" if is_async else "typing.Generator"
        return w.term(f.Builtin(generator, (w.join(scope.yields),)))
    # A body that never returns a value is often abstract, and says nothing about its overrides.
    return w.join(scope.returns) if any(term != f.NOTHING for term in scope.returns) else f.NO_TERM


def _parameters(w: Walk, node: Node | None) -> list[Parameter]:
    if not node:
        return []
    found = []
    passing = f.POSITIONAL
    for item in node.named_children:
        kind = item.type
        if kind == "identifier":
            found.append(Parameter(item, w.text(item), passing, declared=None, default=None))
            continue
        if kind == "keyword_separator":
            passing = f.KEYWORD_ONLY
        name = first_part(item) if kind.endswith("parameter") else item
        how = passing
        if name and name.type == "list_splat_pattern":
            name, how, passing = first_part(name), f.REST, f.KEYWORD_ONLY
        elif name and name.type == "dictionary_splat_pattern":
            name, how = first_part(name), f.REST_KEYWORDS
        if name and name.type == "identifier":
            annotation = item.child_by_field_name("type")
            default = item.child_by_field_name("value")
            declared = annotated(w, annotation) if annotation else None
            found.append(
                Parameter(name, w.text(name), how, declared, w.expr(default) if default else None)
            )
    return found


def _parameter_value(w: Walk, parameter: Parameter, untyped: int = f.NO_TERM) -> int:
    value = parameter.declared or f.NO_TERM
    if parameter.passing == f.REST:
        return w.term(f.Builtin("builtins.tuple", (value,)))
    if parameter.passing == f.REST_KEYWORDS:
        return w.term(f.Builtin("builtins.dict", (w.str, value)))
    if (
        parameter.declared is None
        and parameter.default
        and w.form(parameter.default) not in (f.Builtin, f.Tuple)
    ):
        return w.join((untyped, parameter.default))  # a caller may pass anything instead
    return value or untyped


def _declared(parameters: list[Parameter]) -> tuple[f.Parameter, ...]:
    return tuple(
        [
            f.Parameter(p.name, p.passing, p.declared or f.NO_TERM, p.default is not None)
            for p in parameters
        ]
    )
