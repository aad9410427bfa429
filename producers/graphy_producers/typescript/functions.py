"""Functions of every form: their signatures, their bodies, and what they return."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.syntax.trees import first_part
from graphy_producers.typescript import hoisting, jsdoc, patterns, terms
from graphy_producers.typescript.declaring import says_deprecated
from graphy_producers.typescript.scopes import Body, Holder, Receiver, Scope
from graphy_producers.typescript.walk import (
    CONTEXTUAL,
    WITH_OWN_THIS,
    Lower,
    Visit,
    Walk,
    has_token,
    listed_in,
)

_WITH_OUTER_THIS = frozenset({"arrow_function", "function_type", "constructor_type"})
_MODIFIERS = frozenset({"accessibility_modifier", "readonly", "override_modifier"})


class Argument(NamedTuple):
    call: int
    position: int


class Context(NamedTuple):
    """What the place where a function is written says about it."""

    expected: int = f.NO_TERM  # a function like it
    passed_as: Argument | None = None
    receiver: Receiver | None = None
    # Takes the name, the whole and the value of a constructor's `private x: X`.
    on_property: Callable[[Node, Node, int], None] | None = None


class Parameter(NamedTuple):
    node: Node
    pattern: Node
    annotation: Node | None
    default: Node | None
    is_rest: bool


NO_CONTEXT = Context()


def type_parameters(w: Walk, node: Node, earlier: tuple[int, ...] = ()) -> tuple[int, ...]:
    """Binds a declaration's own in the present scope. An interface's parts share the first's."""
    items = [
        (item, name)
        for item in listed_in(node, "type_parameters")
        if (name := item.child_by_field_name("name"))
    ]
    parameters = [*earlier]
    for position, (_, name) in enumerate(items):
        if position >= len(parameters):
            parameters.append(w.defined(w.anonymous(f.TYPE_PARAMETER, 0, w.text(name))))
        w.bind(f.TYPE_SPACE + w.text(name), parameters[position])
    for (item, _), term in zip(items, parameters, strict=False):
        key = w.key_of(term)
        assert key
        if bound := item.child_by_field_name("constraint"):
            w.amend(key, value=w.type(bound))
        if default := item.child_by_field_name("value"):
            w.amend(key, bases=(w.type(default),))
    return tuple(parameters)


def function(w: Walk, node: Node, key: str, context: Context = NO_CONTEXT, doc: str = "") -> None:
    """Adds one signature to a definition, and walks the body if there is one."""
    body = node.child_by_field_name("body")
    tags = jsdoc.tags(w, doc)
    if not context.expected and (declared := tags.declared()):
        context = context._replace(expected=declared)
    outer_body, outer_receiver, statement_start = w.body, w.receiver, w.statement_start
    with w.owned_by(key), w.inside():
        if node.type in WITH_OWN_THIS and (name := node.child_by_field_name("name")):
            w.scope.parent = _with_own_name(w, name, key)
        if body:
            w.body = Body(w, outer_body)
        if node.type not in _WITH_OUTER_THIS:
            w.receiver = _receiver(w, key, context)
        generics = type_parameters(w, node) or tags.type_parameters()
        parameters = _parameters(w, node, context, tags)
        result = _declared_result(w, node, key) or tags.result()
        if body:
            inferred = _walk_body(w, node, body, result, context)
            is_declared = result or node.child_by_field_name("return_type")
            result = result if is_declared else inferred
    w.body, w.receiver, w.statement_start = outer_body, outer_receiver, statement_start
    signatures = w.definitions[key].signatures
    if not (body and signatures):  # callers see the overloads, not the implementation
        w.amend(key, signatures=(*signatures, f.Signature(parameters, result, generics)))


def _with_own_name(w: Walk, name: Node, key: str) -> Scope:
    """A function expression sees its own name, in a scope just outside its own."""
    scope = Scope(w.scope.parent)
    w.bind(w.text(name), w.defined(key), key, is_node=True)
    scope.names[w.text(name)] = w.scope.names.pop(w.text(name))
    return scope


def _receiver(w: Walk, key: str, context: Context) -> Receiver:
    if (given := context.receiver) and (given.cls or not context.expected):
        return given
    if given:  # the type that is expected of an object's method may declare another `this`
        declared = _from_context(w, context, f.RECEIVER_POSITION)
        term = w.term(terms.Preferred(declared, given.term))
        if holder := w.holder(given.term):
            w.holders[term] = holder
        return Receiver(term)
    name = w.definitions[key].name
    if w.is_javascript and name and (name[0].isupper() or f"{name}.prototype".encode() in w.source):
        return instance_receiver(w, key)
    return Receiver(_from_context(w, context, f.RECEIVER_POSITION))


def instance_receiver(w: Walk, key: str, base: int = f.NO_TERM) -> Receiver:
    """`this` in the methods of a class, or of a function that is used as one."""
    term = w.term(f.Typed(w.term(f.SelfType(key))))
    w.holders[term] = Holder(key)
    return Receiver(term, key, base)


def _from_context(w: Walk, context: Context, position: int) -> int:
    """The value of a parameter that declares no type, such as the `x` of `carts.map((x) => x)`."""
    if argument := context.passed_as:
        return w.term(f.CallbackParameter(argument.position, position, argument.call))
    if context.expected:
        return w.term(terms.ParameterOf(context.expected, position))
    return f.NO_TERM


def _listed(node: Node) -> list[Parameter]:
    if single := node.child_by_field_name("parameter"):
        return [Parameter(single, single, None, None, False)]
    found = []
    for item in listed_in(node, "parameters"):
        pattern = item.child_by_field_name("pattern") or item.child_by_field_name("left") or item
        default = item.child_by_field_name("value") or item.child_by_field_name("right")
        is_rest = pattern.type == "rest_pattern"
        pattern = (first_part(pattern) or pattern) if is_rest else pattern
        found.append(Parameter(item, pattern, item.child_by_field_name("type"), default, is_rest))
    return found


def _parameters(w: Walk, node: Node, context: Context, tags: jsdoc.Tags) -> tuple[f.Parameter, ...]:
    declared: list[f.Parameter] = []
    receiver: list[f.Parameter] = []
    has_body = node.child_by_field_name("body") is not None
    for parameter in _listed(node):
        if parameter.pattern.type == "this":
            value = w.type(parameter.annotation)
            w.receiver = w.receiver._replace(term=value)
            receiver = [f.Parameter("this", f.RECEIVER_ONLY, value, is_optional=True)]
        else:
            declared.append(_parameter(w, parameter, len(declared), context, tags, has_body))
    return (*declared, *receiver)


def _parameter(
    w: Walk, parameter: Parameter, position: int, context: Context, tags: jsdoc.Tags, has_body: bool
) -> f.Parameter:
    """Binds its names to the `value` that the body sees. Callers see only what is `stated`."""
    node, pattern, annotation = parameter.node, parameter.pattern, parameter.annotation
    for decorator in node.children_by_field_name("decorator"):
        w.expr(first_part(decorator))
    value = stated = w.type(annotation) if annotation else tags.parameter(w.text(pattern), position)
    if not annotation and not stated:
        value = _from_context(w, context, position)
        if parameter.is_rest:
            value = w.term(f.Builtin("Array", (value,)))
    if parameter.default:
        initial = w.expr(parameter.default, value)
        is_only_evidence = not annotation and not value and initial != f.NOTHING
        if is_only_evidence and w.is_javascript:  # a caller may pass anything
            value = w.join((f.NO_TERM, initial))
        elif is_only_evidence:
            value = stated = w.widened(initial)
    if has_body or pattern.type == "identifier":
        patterns.bind_parameter(w, pattern, value, is_declared=annotation is not None)
    if context.on_property and any(child.type in _MODIFIERS for child in node.children):
        context.on_property(pattern, node, value)
    if parameter.is_rest:
        element = w.term(f.Element(stated)) if stated else f.NO_TERM
        return f.Parameter(str(position), f.REST, element, is_optional=True)
    is_optional = bool(parameter.default) or node.type == "optional_parameter" or w.is_javascript
    return f.Parameter(str(position), f.POSITIONAL, stated, is_optional)


def _declared_result(w: Walk, node: Node, key: str) -> int:
    returns = node.child_by_field_name("return_type")
    if node.type in ("construct_signature", "constructor_type"):
        returns = node.child_by_field_name("type")
        w.add_flags(key, t.CONSTRUCTS)
    result = w.type(returns)
    if returns and w.form(result) is f.Guard:
        # Only a test of the first argument, or of the receiver where there is none, narrows.
        subject = w.text(returns).lstrip(": ").removeprefix("asserts ").split()[0]
        names = [w.text(each.pattern) for each in _listed(node) if each.pattern.type != "this"]
        if subject == (names[0] if names else "this"):
            w.add_flags(key, f.IS_GUARD)
    return result


def _walk_body(w: Walk, node: Node, body: Node, declared: int, context: Context) -> int:
    is_async, flow = has_token(node, "async"), w.body
    if body.type in CONTEXTUAL or body.type == "statement_block":
        expected = context.expected
        if argument := context.passed_as:
            expected = w.term(f.Expected(argument.position, argument.call))
        flow.expected = declared or (w.term(f.Returned(expected)) if expected else f.NO_TERM)
        if is_async and flow.expected:
            flow.expected = w.term(f.Await(flow.expected))
    if body.type == "statement_block":
        w.tables.hoist(w, body.named_children)
        hoisting.hoist_nested_vars(w, body)
        w.walk_statements(body.named_children)
    else:
        flow.returns.append(w.expr(body, flow.expected))
    if has_token(node, "*"):
        return w.term(
            f.Builtin("AsyncGenerator" if is_async else "Generator", (w.join_items(flow.yields),))
        )
    # A body that never returns a value is often abstract, and says nothing about its overrides.
    returns = [w.mixins.get(term, term) for term in flow.returns]
    result = w.join_items(returns) if any(term != f.NOTHING for term in returns) else f.NO_TERM
    return w.term(f.Builtin("Promise", (w.term(f.Await(result)),))) if is_async else result


def function_expression(w: Walk, node: Node, context: Context) -> int:
    doc = w.comment_before(node.start_byte) if w.is_javascript else ""
    if name := node.child_by_field_name("name"):
        key = w.define_node(f.FUNCTION, "func", w.text(name), node.start_byte, f.CAPTURES)
        w.place(key, name, node, doc, node.child_by_field_name("body"))
        # What encloses it hands it on, and so depends on it, as on a function passed by name.
        w.site(f.REFERENCES, w.defined(key), w.text(name), w.text(name), name)
    else:
        key = w.anonymous(f.FUNCTION)
    function(w, node, key, context, doc)
    return w.defined(key)


def _declaration(w: Walk, node: Node) -> None:
    name = node.child_by_field_name("name")
    if name and name.start_byte not in w.hoisted:  # the body of an `if`, with no braces
        w.tables.hoist(w, [node])
    if not name or not (key := w.hoisted.get(name.start_byte)):
        return
    body, doc = node.child_by_field_name("body"), w.comment_before(w.statement_start)
    place_overload(w, key, name, node, doc, body)
    function(w, node, key, doc=doc)


def place_overload(w: Walk, key: str, name: Node, node: Node, doc: str, body: Node | None) -> None:
    """The node stands at the implementation. Without a comment there, it keeps an overload's."""
    earlier = w.spans.get(key)
    if not (body and earlier):  # callers see the overloads, not the implementation
        w.note_deprecation(key, says_deprecated(doc))
    if body or not earlier:
        earlier_doc = earlier.doc if earlier else ""
        w.locate(key, name, node, doc or earlier_doc, body)


def _expression(w: Walk, node: Node, expected: int) -> int:
    return function_expression(w, node, Context(expected))


EXPRESSIONS: dict[str, Lower] = dict.fromkeys(
    ("arrow_function", "function_expression", "generator_function"), _expression
)
HANDLERS: dict[str, Visit] = dict.fromkeys(
    ("function_declaration", "generator_function_declaration", "function_signature"), _declaration
)
