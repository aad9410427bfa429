"""Blocks, and all that declares a local: variables, local functions, loops, `catch` and `using`."""

from __future__ import annotations

from collections.abc import Sequence

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import calls, members, patterns, types
from graphy_producers.csharp.walk import Walk, after, child, last_operand, operands
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import parts


def hoist(w: Walk, nodes: Sequence[Node], parent: str) -> None:
    """A local function can be called before it is written."""
    for node in nodes:
        if node.type == "local_function_statement" and (name := node.child_by_field_name("name")):
            kind = (
                "func" if parent else ""
            )  # broken code can leave one in nothing that would make its id unique
            w.hoisted[node.id] = key = members.define_function(
                w, node, w.name(name), kind, parent, 0
            )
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
        members.function(w, node, w.hoisted[node.id], name)
    return f.NO_TERM


def _variables(w: Walk, node: Node, expected: int) -> int:
    written, statement = node.child_by_field_name("type"), node.parent
    declared = None if types.is_inferred(w, written) else types.typed(w, written)
    for each in parts(node):
        if each.type != "variable_declarator":
            continue
        name, value = each.children[0], after(each, "=")
        if declared is None:
            patterns.designate(w, name, held := w.lower(value))
        else:
            w.declare(w.name(name), held := declared)
            w.coerced(value, declared)
        if statement and child(statement, "using"):
            _dispose(w, statement, held, name)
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
    written, left, right = (node.child_by_field_name(each) for each in ("type", "left", "right"))
    with w:
        items = w.lower(right)
        if left and right:
            calls.unwritten(
                w, "GetAsyncEnumerator" if child(node, "await") else "GetEnumerator", items, right
            )
            item = (
                w.term(f.Element(items))
                if types.is_inferred(w, written)
                else types.typed(w, written)
            )
            (patterns.unpack if left.type.endswith("expression") else patterns.designate)(
                w, left, item
            )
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
        for section in calls.listed(node.child_by_field_name("body")):
            hoist(w, nodes := parts(section), w.owner)
            for each in nodes:
                w.lower(each, subject if each.type.endswith("pattern") else f.NO_TERM)
    return f.NO_TERM


def _return(w: Walk, node: Node, expected: int) -> int:
    if value := last_operand(node):
        w.returned.append(w.coerced(value, w.result))
    return f.NO_TERM


def _yield(w: Walk, node: Node, expected: int) -> int:
    w.lower(last_operand(node), w.result and w.term(f.Element(w.result)))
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
    "labeled_statement": lambda w, node, expected: w.lower(last_operand(node)) and f.NO_TERM,
    "goto_statement": lambda w, node, expected: w.lower(after(node, "case")) and f.NO_TERM,
}
