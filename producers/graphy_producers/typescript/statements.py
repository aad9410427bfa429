"""Control flow: where branches part and meet, and what loops and handlers bind."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.syntax.flow import Env, Exits
from graphy_producers.syntax.trees import first_part, parts
from graphy_producers.typescript import patterns
from graphy_producers.typescript.assignments import store
from graphy_producers.typescript.conditions import Compared, condition, guarded
from graphy_producers.typescript.expressions import iterate
from graphy_producers.typescript.hoisting import declare_pattern
from graphy_producers.typescript.walk import Visit, Walk, has_token


def _block(w: Walk, node: Node) -> None:
    with w.inside():
        w.run(node.named_children)


def _expression(w: Walk, node: Node) -> None:
    inner = first_part(node)
    if not inner or inner.type != "call_expression":
        w.statement(inner)
        return
    term = w.expr(inner)
    # Any call might assert something. To keep terms short, only those named so are asked.
    callee, listed = inner.child_by_field_name("function"), inner.child_by_field_name("arguments")
    name = w.brief(callee).lower() if callee else ""
    may_assert = name.startswith(("assert", "invariant")) or ".assert" in name
    if listed and may_assert and (narrowed := guarded(w, inner, term)):
        w.body.env, _ = narrowed


def _if(w: Walk, node: Node) -> None:
    body = w.body
    ends: list[Env] = []
    clause: Node | None = node
    while clause and clause.type == "if_statement":
        held, failed = condition(w, clause.child_by_field_name("condition"))
        body.enter(held)
        w.statement(clause.child_by_field_name("consequence"))
        body.leave(ends)
        body.enter(failed)
        otherwise = clause.child_by_field_name("alternative")
        clause = first_part(otherwise) if otherwise else None
    w.statement(clause)
    body.leave(ends)
    body.meet(ends)


def _loop(w: Walk, node: Node) -> None:
    """`for`, `while` and `do`."""
    body = w.body
    with w.inside():
        initializer = node.child_by_field_name("initializer")
        if initializer and initializer.type == "variable_declaration":
            w.statement(initializer)
        elif initializer:
            w.run([initializer])
        test = node.child_by_field_name("condition")
        if test and test.type == "expression_statement":
            test = first_part(test)
        with body.loop(node) as exits:
            if node.type == "do_statement":
                w.statement(node.child_by_field_name("body"))
            held, _ = condition(w, test)
            body.enter(held)
            if node.type != "do_statement":
                w.statement(node.child_by_field_name("body"))
            w.expr(node.child_by_field_name("increment"))
    body.meet([body.env, *exits.breaks])


def _for_each(w: Walk, node: Node) -> None:
    source, target = node.child_by_field_name("right"), node.child_by_field_name("left")
    if has_token(node, "in"):
        w.expr(source)
        element = w.string
    else:
        element = iterate(w, source, has_token(node, "await"))
    with w.inside(), w.body.loop(node) as exits:
        if target and node.child_by_field_name("kind"):
            if not has_token(node, "var"):
                declare_pattern(w, target, has_token(node, "let"))
            patterns.destructure(
                w, target, element, lambda name, part: patterns.initialise(w, name, part)
            )
        elif target:
            store(w, target, element)
        w.statement(node.child_by_field_name("body"))
    w.body.meet([w.body.env, *exits.breaks])


def _switch(w: Walk, node: Node) -> None:
    body = w.body
    subject, block = node.child_by_field_name("value"), node.child_by_field_name("body")
    if not subject or not block:
        return
    compared = Compared(w, subject)
    before = body.env
    exits = Exits(continues=body.exits[-1].continues if body.exits else [])
    body.exits.append(exits)
    cases = parts(block)
    falling: list[Env] = []
    with w.inside():
        w.tables.hoist(w, [each for case in cases for each in case.children_by_field_name("body")])
        for case in cases:
            body.enter(before)
            matched = body.env  # of `default`: what the cases above it left
            if tag := case.child_by_field_name("value"):
                is_test = compared.node.type == "true"
                matched, before = (
                    condition(w, tag) if is_test else compared.equal_to(tag, w.expr(tag))
                )
            body.meet([matched, *falling])
            w.walk_statements(case.children_by_field_name("body"))
            falling = []
            body.leave(falling)
    body.exits.pop()
    ends = [*exits.breaks, *falling]
    if not any(case.type == "switch_default" for case in cases):
        ends.append(before)
    body.meet(ends)


def _try(w: Walk, node: Node) -> None:
    body = w.body
    before, mark = dict(body.env), len(body.log)
    w.statement(node.child_by_field_name("body"))
    interrupted = body.interrupted(before, mark)
    ends: list[Env] = []
    body.leave(ends)
    if handler := node.child_by_field_name("handler"):
        body.enter(interrupted)
        with w.inside():
            if caught := handler.child_by_field_name("parameter"):
                patterns.bind_parameter(
                    w, caught, w.type(handler.child_by_field_name("type")), is_declared=False
                )
            w.statement(handler.child_by_field_name("body"))
        body.leave(ends)
    body.meet(ends)
    if finalizer := node.child_by_field_name("finalizer"):
        after, is_live, mark = body.env, body.live, len(body.log)
        body.enter(body.merged([after, interrupted]))
        w.statement(finalizer.child_by_field_name("body"))
        body.env = after | {name: body.env[name] for name, _ in body.log[mark:] if name in body.env}
        body.live = body.live and is_live


def _return(w: Walk, node: Node) -> None:
    source = first_part(node)
    value = w.expr(source, w.body.expected) if source else f.NOTHING
    w.body.returns.append(value)
    w.body.live = False


def _throw(w: Walk, node: Node) -> None:
    w.expr(first_part(node))
    w.body.live = False


def _jump(w: Walk, node: Node) -> None:
    if w.body.exits:
        exits = w.body.exits[-1]
        w.body.jump(exits.breaks if node.type == "break_statement" else exits.continues)


def _broken(w: Walk, node: Node) -> None:
    """Keeps the whole statements inside a syntax error. A loose name there may be anything."""
    w.walk_statements([child for child in node.named_children if child.named_child_count])


HANDLERS: dict[str, Visit] = {
    "statement_block": _block,
    "expression_statement": _expression,
    "if_statement": _if,
    "for_statement": _loop,
    "while_statement": _loop,
    "do_statement": _loop,
    "for_in_statement": _for_each,
    "switch_statement": _switch,
    "try_statement": _try,
    "return_statement": _return,
    "throw_statement": _throw,
    "break_statement": _jump,
    "continue_statement": _jump,
    "ERROR": _broken,
}
