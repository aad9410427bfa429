"""Python expressions as terms, with a site for each use of a name."""

from __future__ import annotations

import re

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.python import scopes
from graphy_producers.python.conditions import condition
from graphy_producers.python.targets import bind
from graphy_producers.python.terms import AsyncElement, Operation, Operator, Sent
from graphy_producers.python.walk import Lower, Walk
from graphy_producers.syntax.builder import MAX_ITEMS, MAX_TEXT
from graphy_producers.syntax.trees import first_part, parts

OPERATORS = {
    "+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod", "**": "pow",
    "@": "matmul", "&": "and", "|": "or", "^": "xor", "<<": "lshift", ">>": "rshift",
}  # fmt: skip
_PLAIN_PATH = re.compile(
    rf"(?!True\.|False\.|None\.|.{{{MAX_TEXT + 1}}})[A-Za-z_]\w*+(?:\.\w++)++", re.ASCII
)
_UNARY = {"-": "__neg__", "+": "__pos__", "~": "__invert__"}
_COMPARISONS = {
    "==": "__eq__",
    "!=": "__ne__",
    "<": "__lt__",
    "<=": "__le__",
    ">": "__gt__",
    ">=": "__ge__",
}


def use(w: Walk, node: Node, edge: f.EdgeType, flags: int = 0) -> int:
    """Lowers an expression at which an edge of this type starts: a callee, a base, a decorator."""
    kind = node.type
    if kind == "identifier":
        return identifier(w, node, edge, flags)
    if kind == "attribute":
        return attribute(w, node, edge, flags)
    if kind in ("parenthesized_expression", "list_splat") and len(inner := parts(node)) == 1:
        return use(w, inner[0], edge, flags)  # the grammar binds the star of `[*a.b()]` to `a`
    term = w.expr(node)
    if edge != f.REFERENCES:
        named = node.child(0) if kind == "subscript" else None
        at = (named.child_by_field_name("attribute") or named) if named else node
        w.site(edge, term, w.last_name(named), w.brief(node), at, flags)
    return term


def identifier(w: Walk, node: Node, edge: f.EdgeType = f.REFERENCES, flags: int = 0) -> int:
    name, scope = w.text(node), w.scope
    term = scope.env.get(name)
    if term is None:
        read = scope.read(name)
        term, is_node = read.term, read.is_node
    else:
        is_node = scope.holds_nodes or name in scope.defined
    if edge is not f.REFERENCES:
        w.site(edge, term, name, name, node, flags)
    elif is_node:
        w.site(edge, scope.unnarrowed(term), name, name, node, flags)
    return scope.env.get(name + ".", term) if scope.viewed else term


def attribute(w: Walk, node: Node, edge: f.EdgeType = f.REFERENCES, flags: int = 0) -> int:
    if path := _PLAIN_PATH.fullmatch(w.bytewise, node.start_byte, node.end_byte):
        return _plain_path(w, node, path[0], edge, flags)
    children = node.named_children
    base, name_node = use(w, children[0], f.REFERENCES, f.QUALIFIER), children[-1]
    name, text = w.text(name_node), w.brief(node).lstrip("*")
    term = w.term(f.Member(w.mangled(name), base))
    w.site(edge, term, name, text, name_node, flags)
    scope = w.scope
    return scope.env.get(text + ".", term) if scope.viewed else term


def _plain_path(w: Walk, node: Node, path: str, edge: f.EdgeType, flags: int) -> int:
    """Most attributes are like `self.cart.total`, whose text says all that its nodes would."""
    scope, names = w.scope, path.split(".")
    line, column = w.position(node)
    text = names[0]
    term = scope.env.get(text)
    if term is None:
        read = scope.read(text)
        term, is_node = read.term, read.is_node
    else:
        is_node = scope.holds_nodes or text in scope.defined
    its_edge, its_flags = f.REFERENCES, f.QUALIFIER | w.site_flags
    if is_node:
        root = scope.unnarrowed(term)
        w.sites.append(f.Site(w.owner, its_edge, root, text, text, line, column, its_flags))
    for name in names[1:]:
        if scope.viewed:
            term = scope.env.get(text + ".", term)
        at = column + len(text) + 1
        text = f"{text}.{name}"
        if text == path:
            its_edge, its_flags = edge, flags | w.site_flags
        term = w.term(f.Member(w.mangled(name) if name[:2] == "__" else name, term))
        w.sites.append(f.Site(w.owner, its_edge, term, name, text, line, at, its_flags))
    return scope.env.get(path + ".", term) if scope.viewed else term


def unknown(w: Walk, node: Node) -> int:
    for child in node.named_children:
        w.expr(child)
    return f.NO_TERM


def iterate(w: Walk, node: Node | None, is_async: bool = False) -> int:
    iterable = w.expr(node)
    if not node:
        return iterable
    start, step = ("__aiter__", "__anext__") if is_async else ("__iter__", "__next__")
    if w.implicit(start, iterable, node):
        w.implicit(step, w.call_method(iterable, start), node)
    return w.term(AsyncElement(iterable)) if is_async else w.term(f.Element(iterable))


def is_async(node: Node) -> bool:
    first = node.child(0)
    return bool(first and first.type == "async")


def _string(w: Walk, node: Node) -> int:
    first = w.source[node.start_byte]
    if first in b"'\"":
        return w.str
    for child in node.named_children:
        if child.type == "interpolation":
            unknown(w, child)
    return w.term(f.Builtin("builtins.bytes")) if first in b"bB" else w.str


def _concatenated(w: Walk, node: Node) -> int:
    first, *_ = map(w.expr, parts(node))  # all are lowered, as any may hold calls
    return first


def _items(w: Walk, nodes: list[Node]) -> list[int]:
    return [iterate(w, first_part(n)) if n.type == "list_splat" else w.expr(n) for n in nodes]


def _collection(path: str) -> Lower:
    return lambda w, node: w.term(f.Builtin(path, (w.join_items(_items(w, parts(node))),)))


def _tuple(w: Walk, node: Node) -> int:
    nodes = parts(node)
    items = _items(w, nodes)
    if len(items) > MAX_ITEMS or any(w.source[child.start_byte] == ord("*") for child in nodes):
        return w.term(f.Builtin("builtins.tuple", (w.join_items(items),)))
    return w.term(f.Tuple(tuple(items)))


def _dictionary(w: Walk, node: Node) -> int:
    keys, values = [], []
    for child in parts(node):
        if child.type == "pair":
            keys.append(w.expr(child.child(0)))
            values.append(w.expr(child.child_by_field_name("value")))
        else:
            values.append(unknown(w, child))
    return w.term(f.Builtin("builtins.dict", (w.join_items(keys), w.join_items(values))))


def _comprehension(path: str) -> Lower:
    def lower(w: Walk, node: Node) -> int:
        body, *clauses = parts(node)
        if not clauses or clauses[0].type != "for_in_clause":
            return unknown(w, node)
        # The first iterable is evaluated outside, where a class body's names are still visible.
        first = _iterated_by(w, clauses[0])
        with w.inside(scopes.INLINE) as scope:
            for clause in clauses:
                if target := clause.child_by_field_name("left"):
                    element = first if clause is clauses[0] else _iterated_by(w, clause)
                    bind(w, target, element, clause)
                else:
                    for test in parts(clause):
                        scope.env, _ = condition(w, test)
            yielded = parts(body) if body.type == "pair" else [body]
            made = [w.expr(part) for part in yielded]
        return w.term(f.Builtin(path, tuple(made)))

    return lower


def _iterated_by(w: Walk, clause: Node) -> int:
    return iterate(w, clause.child_by_field_name("right"), is_async(clause))


def _inner(w: Walk, node: Node) -> int:
    inner = [w.expr(child) for child in parts(node)]
    return inner[0] if len(inner) == 1 else f.NO_TERM


def _await(w: Walk, node: Node) -> int:
    awaited = _inner(w, node)
    if w.form(awaited) is not f.Call:
        w.implicit("__await__", awaited, node)
    return w.term(f.Await(awaited))


def _yield(w: Walk, node: Node) -> int:
    inner = parts(node)
    if delegates := any(child.type == "from" for child in node.children):
        value = iterate(w, inner[0] if inner else None)
    else:
        value = _inner(w, node) if inner else f.NOTHING
    scope = w.scope.statement_scope()
    scope.yields.append(value)
    if inner and not delegates:
        w.note_assignment("", f.Effect.RETURN, inner[0])
    return f.NO_TERM if delegates else w.term(Sent(scope.declared_result))


def _walrus(w: Walk, node: Node) -> int:
    value = w.expr(node.child_by_field_name("value"))
    if name := node.child_by_field_name("name"):
        w.bind_name(name, value, node, w.scope.statement_scope())
    return value


def operation(w: Walk, name: str, left: int, right: int, at: Node, in_place: bool = False) -> int:
    if left == w.str:
        return left
    methods = (f"__i{name}__", f"__{name}__") if in_place else (f"__{name}__",)
    operator = Operator(methods, f"__r{name}__", left, right)
    if f.is_value(left):
        w.site(f.CALLS, w.term(operator), methods[0], w.brief(at), at, f.IMPLICIT)
    return w.term(Operation(operator))


def _binary(w: Walk, node: Node) -> int:
    left, right = w.expr(node.child(0)), w.expr(node.child_by_field_name("right"))
    operator = node.child_by_field_name("operator")
    return operation(w, OPERATORS[operator.type], left, right, operator) if operator else f.NO_TERM


def _unary(w: Walk, node: Node) -> int:
    operand, operator = w.expr(node.child_by_field_name("argument")), node.child(0)
    if not operator or w.form(operand) in (f.Builtin, f.Unknown):
        return operand
    w.implicit(_UNARY[operator.type], operand, operator)
    return w.call_method(operand, _UNARY[operator.type])


def _comparison(w: Walk, node: Node) -> int:
    left, operator = f.NO_TERM, None
    for child in node.children:
        if not child.is_named:
            operator = child
        elif not child.is_extra:
            right = w.expr(child)
            if operator and operator.type in _COMPARISONS:
                w.implicit(_COMPARISONS[operator.type], left, operator)
            elif operator and operator.type in ("in", "not in"):
                w.note_key(w.last_site_named("environ"), node.children[0])
                w.implicit("__contains__", right, operator)
            left = right
    return w.bool


HANDLERS: dict[str, Lower] = {
    "identifier": identifier,
    "attribute": attribute,
    "string": _string,
    "concatenated_string": _concatenated,
    "integer": lambda w, node: w.int,
    "float": lambda w, node: w.term(f.Builtin("builtins.float")),
    "true": lambda w, node: w.bool,
    "false": lambda w, node: w.bool,
    "none": lambda w, node: f.NOTHING,
    "ellipsis": lambda w, node: f.NO_TERM,
    "comment": lambda w, node: f.NO_TERM,
    "list": _collection("builtins.list"),
    "set": _collection("builtins.set"),
    "tuple": _tuple,
    "expression_list": _tuple,
    "tuple_expression": _tuple,
    "dictionary": _dictionary,
    "list_comprehension": _comprehension("builtins.list"),
    "set_comprehension": _comprehension("builtins.set"),
    "dictionary_comprehension": _comprehension("builtins.dict"),
    "generator_expression": _comprehension("typing.Generator"),
    "parenthesized_expression": _inner,
    "list_splat": _inner,
    "type": _inner,
    "keyword_argument": lambda w, node: w.expr(node.child_by_field_name("value")),
    "await": _await,
    "yield": _yield,
    "named_expression": _walrus,
    "binary_operator": _binary,
    "unary_operator": _unary,
    "comparison_operator": _comparison,
}
