"""Blocks, and all that declares a local: variables, functions, loops, `catch` and `using`."""

from __future__ import annotations

from collections.abc import Sequence

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import calls, functions, patterns, types
from graphy_producers.csharp.nodes import after, child, last_operand, listed, operands
from graphy_producers.csharp.walk import Walk
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import parts


def hoist(w: Walk, nodes: Sequence[Node], parent: str) -> None:
    """A local function can be called before it is written."""
    # Broken code can leave one without a parent to make its id unique, and then it is no node.
    kind = "func" if parent else ""
    for node in nodes:
        if node.type == "local_function_statement" and (name := node.child_by_field_name("name")):
            w.hoisted[node.id] = key = functions.define(w, node, w.name(name), kind, parent)
            w.declare(w.name(name), w.term(f.Defined(key)))


def _block(w: Walk, node: Node, expected: int) -> int:
    nodes = node.named_children
    with w:
        hoist(w, nodes, w.owner)
        for each in nodes:
            w.lower(each)
    return f.NO_TERM


def _local_function(w: Walk, node: Node, expected: int) -> int:
    if node.id not in w.hoisted:
        hoist(w, [node], w.owner)
    if name := node.child_by_field_name("name"):
        functions.lower(w, node, w.hoisted[node.id], name)
    return f.NO_TERM


def _variables(w: Walk, node: Node, expected: int) -> int:
    written, statement = node.child_by_field_name("type"), node.parent
    declared = None if types.is_inferred(w, written) else types.typed(w, written)
    for declarator in parts(node):
        if declarator.type != "variable_declarator":
            continue
        name, initial = declarator.children[0], after(declarator, "=")
        if declared is None:
            value = w.lower(initial)
            patterns.designate(w, name, value)
        else:
            value = declared
            w.declare(w.name(name), value)
            w.coerced(initial, declared)
        if statement and child(statement, "using"):
            _dispose(w, statement, value, name)
    return f.NO_TERM


def _dispose(w: Walk, statement: Node, value: int, at: Node) -> None:
    calls.unwritten(w, "DisposeAsync" if child(statement, "await") else "Dispose", value, at)


def _using(w: Walk, node: Node, expected: int) -> int:
    with w:
        for each in operands(node):
            if value := w.lower(each):
                _dispose(w, node, value, each)
    return f.NO_TERM


def _for_each(w: Walk, node: Node, expected: int) -> int:
    target, source = node.child_by_field_name("left"), node.child_by_field_name("right")
    with w:
        items = w.lower(source)
        if target and source:
            method = "GetAsyncEnumerator" if child(node, "await") else "GetEnumerator"
            calls.unwritten(w, method, items, source)
            written = node.child_by_field_name("type")
            is_inferred = types.is_inferred(w, written)
            item = w.term(f.Element(items)) if is_inferred else types.typed(w, written)
            if target.type.endswith("expression"):
                patterns.unpack(w, target, item)
            else:
                patterns.designate(w, target, item)
        w.field(node, "body")
    return f.NO_TERM


def _caught(w: Walk, node: Node, expected: int) -> int:
    value = types.typed(w, node.child_by_field_name("type"))
    if name := node.child_by_field_name("name"):
        w.declare(w.name(name), value)
    return f.NO_TERM


def _switch(w: Walk, node: Node, expected: int) -> int:
    subject = w.field(node, "value")
    with w:
        for section in listed(node.child_by_field_name("body")):
            nodes = parts(section)
            hoist(w, nodes, w.owner)
            for part in nodes:
                w.lower(part, subject if part.type.endswith("pattern") else f.NO_TERM)
    return f.NO_TERM


def _return(w: Walk, node: Node, expected: int) -> int:
    if value := last_operand(node):
        w.returned.append(w.coerced(value, w.result))
    return f.NO_TERM


def _yield(w: Walk, node: Node, expected: int) -> int:
    w.lower(last_operand(node), w.term(f.Element(w.result)) if w.result else f.NO_TERM)
    return f.NO_TERM


def _labeled(w: Walk, node: Node, expected: int) -> int:
    w.lower(last_operand(node))
    return f.NO_TERM


def _goto(w: Walk, node: Node, expected: int) -> int:
    """A label is no use of a name, but the constant in `goto case Color.Red` is."""
    w.lower(after(node, "case"))
    return f.NO_TERM


def _arrow(w: Walk, node: Node, expected: int) -> int:
    return w.coerced(last_operand(node), f.NO_TERM if w.result == w.builtin(c.VOID) else w.result)


HANDLERS: dict[str, Lower] = {
    **dict.fromkeys(
        ("block", "for_statement", "while_statement", "catch_clause", "fixed_statement"), _block
    ),
    "local_function_statement": _local_function,
    "variable_declaration": _variables,
    "using_statement": _using,
    "foreach_statement": _for_each,
    "catch_declaration": _caught,
    "switch_statement": _switch,
    "return_statement": _return,
    "yield_statement": _yield,
    "arrow_expression_clause": _arrow,
    "labeled_statement": _labeled,
    "goto_statement": _goto,
}
