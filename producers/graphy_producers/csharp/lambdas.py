"""Lambdas and `delegate { }`. Their flags say which delegate types they could stand for."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import signatures, types
from graphy_producers.csharp.nodes import child
from graphy_producers.csharp.signatures import Parameter
from graphy_producers.csharp.walk import Walk
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import parts

NODE_TYPES = ("lambda_expression", "anonymous_method_expression")
# A lambda whose body is one of these may drop its value.
_STATEMENTS = (
    "invocation_expression",
    "object_creation_expression",
    "assignment_expression",
    "await_expression",
    "postfix_unary_expression",
    "prefix_unary_expression",
    "conditional_access_expression",
    "throw_expression",
)
# A block that ends in one of these may never end, and so suits a delegate with any result.
_MAY_NEVER_END = ("throw_statement", "while_statement")


def _lambda(w: Walk, node: Node, expected: int) -> int:
    body = node.child_by_field_name("body") or child(node, "block")
    if not body:
        return f.NO_TERM
    parameters = signatures.parameters_of(w, node)
    flags = signatures.flags_of(w, node) & c.ASYNC
    if not node.child_by_field_name("parameters"):
        flags |= c.ANY_PARAMETERS
    if any(parameter.type for parameter in parameters):
        flags |= c.TYPED_PARAMETERS
    wanted = _wanted_of_body(w, node, expected, is_async=bool(flags & c.ASYNC))
    with w.inside(w.owner, wanted) as returned:
        values = _declare(w, parameters, expected)
        result = w.lower(body, wanted)
    if body.type != "block":
        return w.closure(
            values, result, flags if body.type in _STATEMENTS else flags | f.GIVES_VALUE
        )
    if returned:
        return w.closure(values, w.either(returned), flags | f.GIVES_VALUE)
    written = parts(body)
    if written and written[-1].type in _MAY_NEVER_END:
        return w.closure(values, w.untyped(), flags)
    return w.closure(values, w.builtin(c.VOID), flags | c.GIVES_NOTHING)


def _wanted_of_body(w: Walk, node: Node, expected: int, is_async: bool) -> int:
    result = types.typed(w, node.child_by_field_name("type"))
    if not result and expected:
        result = w.term(f.Returned(expected))
    return w.term(f.Await(result)) if result and is_async else result


def _declare(w: Walk, parameters: list[Parameter], expected: int) -> list[int]:
    values = []
    for position, parameter in enumerate(parameters):
        if parameter.type:
            value = signatures.lower_parameter(w, parameter)
        else:
            value = w.passed(expected, position)
        w.declare(w.name(parameter.name), value)
        values.append(value)
    return values


HANDLERS: dict[str, Lower] = dict.fromkeys(NODE_TYPES, _lambda)
