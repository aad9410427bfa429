"""Control flow: where branches part and meet, and what loops, handlers and patterns bind."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.python.calls import call
from graphy_producers.python.conditions import condition
from graphy_producers.python.expressions import is_async, iterate, unknown
from graphy_producers.python.imports import note_all_call
from graphy_producers.python.matching import match_statement
from graphy_producers.python.targets import bind
from graphy_producers.python.walk import Visit, Walk
from graphy_producers.syntax.flow import Env
from graphy_producers.syntax.trees import first_part, parts


def _call(w: Walk, node: Node) -> None:
    scope = w.scope
    name, is_filling = "", False
    if scope.containers and (callee := node.child(0)):
        name, _, method = w.text(callee).partition(".")
        is_filling = name in scope.containers and method == "append"
    term = call(w, node, is_used=is_filling)
    if is_filling and type(filling := w.terms[term]) is f.Call:
        w.fill_container(name, *filling.arguments[:1])
    if w.scope is w.top and w.source.startswith(b"__all__.", node.start_byte):
        note_all_call(w, node)


def _if(w: Walk, node: Node) -> None:
    scope = w.scope
    ends: list[Env] = []
    for clause in (node, *node.children_by_field_name("alternative")):
        if clause.type == "else_clause":
            w.branch(clause.child_by_field_name("body"))
            break
        test = clause.child_by_field_name("condition")
        held, failed = condition(w, test)
        scope.enter(held)
        flags = w.site_flags
        if (
            test
            and w.source.endswith(b"TYPE_CHECKING", 0, test.end_byte)
            and w.last_name(test) == "TYPE_CHECKING"
        ):
            w.site_flags |= f.TYPE_ONLY
        w.branch(clause.child_by_field_name("consequence"))
        w.site_flags = flags
        scope.leave(ends)
        scope.enter(failed)
    scope.leave(ends)
    scope.meet(ends)


def _for(w: Walk, node: Node) -> None:
    iterable = node.child_by_field_name("right")
    element = iterate(w, iterable, is_async(node))
    with w.scope.loop(node) as exits:
        if target := node.child_by_field_name("left"):
            bind(w, target, element, target)
            if iterable:
                w.note_assignment(w.brief(target), f.Effect.ITERATE, iterable)
        w.block(node.child_by_field_name("body"))
    _after_loop(w, node, exits.breaks)


def _while(w: Walk, node: Node) -> None:
    test = node.child_by_field_name("condition")
    with w.scope.loop(node) as exits:
        head = dict(w.scope.env)
        held, failed = condition(w, test)
        w.scope.enter(held)
        w.block(node.child_by_field_name("body"))
    w.scope.env.update(failed.items() - head.items())
    w.scope.live = not (test and test.type == "true")
    _after_loop(w, node, exits.breaks)


def _after_loop(w: Walk, node: Node, ends: list[Env]) -> None:
    if otherwise := node.child_by_field_name("alternative"):
        w.block(otherwise.child_by_field_name("body"))
    w.scope.leave(ends)
    w.scope.meet(ends)


def _try(w: Walk, node: Node) -> None:
    scope = w.scope
    before, mark = dict(scope.env), len(scope.log)
    w.block(node.child_by_field_name("body"))
    interrupted = scope.interrupted(before, mark)
    clauses = node.named_children
    for clause in clauses:
        if clause.type == "else_clause":
            w.block(clause.child_by_field_name("body"))
    ends: list[Env] = []
    scope.leave(ends)
    for clause in clauses:
        if clause.type in ("except_clause", "except_group_clause"):
            scope.enter(interrupted)
            _handler(w, clause)
            scope.leave(ends)
        elif clause.is_error:
            w.block(clause)
    scope.meet(ends)
    for clause in clauses:
        if clause.type == "finally_clause":
            after, is_live, mark = scope.env, scope.live, len(scope.log)
            scope.enter(scope.merged([after, interrupted]))
            w.block(clause.named_children[-1])
            scope.env = after | {
                name: scope.env[name] for name, _ in scope.log[mark:] if name in scope.env
            }
            scope.live = scope.live and is_live


def _handler(w: Walk, clause: Node) -> None:
    for child in parts(clause):
        if child.type == "block":
            w.branch(child)
        elif child.type == "as_pattern" and (target := child.child_by_field_name("alias")):
            caught = w.term(f.Typed(w.expr(child.child(0))))
            is_group = any(token.type == "*" for token in clause.children)
            _bind_briefly(w, target, f.NO_TERM if is_group else caught)
        else:
            w.expr(child)


def _bind_briefly(w: Walk, target: Node, value: int) -> None:
    """A caught exception's name is deleted after its handler, so it is no module's variable."""
    w.scope.assign(w.text(target), w.term(f.Join((value,))))


def _with(w: Walk, node: Node) -> None:
    for clause in node.named_children:
        if clause.type == "with_clause":
            for item in parts(clause):
                _with_item(w, item, is_async(node))
    w.block(node.child_by_field_name("body"))
    w.scope.live = True  # a manager may swallow what the body raised


def _with_item(w: Walk, item: Node, is_awaited: bool) -> None:
    source, target = item.child_by_field_name("value"), None
    while source and source.type == "parenthesized_expression":
        source = first_part(source)
    if source and source.type == "as_pattern" and (target := source.child_by_field_name("alias")):
        source = source.child(0)
    if not source:
        return
    enter, leave = ("__aenter__", "__aexit__") if is_awaited else ("__enter__", "__exit__")
    manager = w.expr(source)
    w.implicit(enter, manager, source)
    w.implicit(leave, manager, source)
    if target:
        entered = w.call_method(manager, enter)
        bind(w, target, w.term(f.Await(entered)) if is_awaited else entered, item)


def _return(w: Walk, node: Node) -> None:
    returned = parts(node)
    values = [w.expr(child) for child in returned]
    w.scope.returns.append(values[0] if values else f.NOTHING)
    if returned:
        w.note_assignment("", f.Effect.RETURN, returned[0])
    w.scope.live = False


def _raise(w: Walk, node: Node) -> None:
    for position, child in enumerate(parts(node)):
        raised = w.expr(child)
        is_bare_name = position == 0 and child.type in ("identifier", "attribute")
        if is_bare_name and w.last_name(child)[:1].isupper():  # `raise Error` builds an instance
            w.site(f.CALLS, raised, w.last_name(child), w.brief(child), child, f.IMPLICIT)
    w.scope.live = False


def _assert(w: Walk, node: Node) -> None:
    test, *message = parts(node)
    held, failed = condition(w, test)
    w.scope.env = dict(failed) if message else failed
    for child in message:
        w.expr(child)
    w.scope.env = held


def _jump(w: Walk, node: Node) -> None:
    if w.scope.exits:
        exits = w.scope.exits[-1]
        w.scope.jump(exits.breaks if node.type == "break_statement" else exits.continues)


def _broken(w: Walk, node: Node) -> None:
    """Keeps the whole statements inside a syntax error. A loose name there may be anything."""
    for child in node.named_children:
        if child.type != "identifier":
            w.statements[child.kind_id](w, child)


HANDLERS: dict[str, Visit] = {
    "call": _call,
    "if_statement": _if,
    "for_statement": _for,
    "while_statement": _while,
    "try_statement": _try,
    "with_statement": _with,
    "match_statement": match_statement,
    "return_statement": _return,
    "raise_statement": _raise,
    "assert_statement": _assert,
    "break_statement": _jump,
    "continue_statement": _jump,
    "print_statement": unknown,
    "block": Walk.block,
    "expression_statement": Walk.block,
    "ERROR": _broken,
}
