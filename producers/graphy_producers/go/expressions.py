"""Go's expressions: each gives the term of its value, and leaves a site for each use in it."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import go as g
from graphy_producers.go import strings, terms, types
from graphy_producers.go.walk import Walk
from graphy_producers.syntax import bridges
from graphy_producers.syntax.blocks import Lower, report_sum
from graphy_producers.syntax.trees import first_part, parts, parts_of_field

_COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">=", "&&", "||"})
_WITHOUT_FIELDS = ("map_type", "slice_type", "array_type", "implicit_length_array_type")
_NAMED_TYPES = ("type_identifier", "qualified_type")
_MAX_FIELDS = 64  # a longer literal is a table of data
_MAX_NAME = 64  # a longer string is no table's name


def use(w: Walk, node: Node | None, edge: f.EdgeType = f.REFERENCES, flags: int = 0) -> int:
    """An expression whose last name is used in this way."""
    if node is None:
        return f.NO_TERM
    kind = node.type
    if kind == "identifier":
        return w.mention(node, edge, flags)
    name = node.child_by_field_name("field") if kind == "selector_expression" else None
    if name and not name.is_missing:
        base = use(w, node.child_by_field_name("operand"), flags=f.QUALIFIER)
        return w.use(edge, w.term(f.Member(w.text(name), base)), name, node, flags)
    if edge != f.CALLS:
        return w.lower(node)
    if kind == "parenthesized_expression":
        return use(w, first_part(node), edge)
    if kind == "index_expression":  # it instantiates a function, or what is called is unknown
        base = use(w, node.child_by_field_name("operand"), edge)
        return w.term(terms.Indexed(base, (w.field(node, "index"),)))
    term = w.lower(node)
    if kind in ("call_expression", "type_assertion_expression"):  # a callee without a name
        w.site(edge, f.NO_TERM, "", w.brief(node), node)
    return term


def _selector(w: Walk, node: Node, expected: int) -> int:
    name = node.child_by_field_name("field")
    return use(w, node) if name and not name.is_missing else w.field(node, "operand")


def _call(w: Walk, node: Node, expected: int) -> int:
    start = len(w.sites)
    callee = use(w, node.child_by_field_name("function"), f.CALLS)
    site = w.site_since(start)
    if site and site.flags & f.LISTS_ARGUMENTS:  # it is a call within a callee that has no name
        site = None
    if written := node.child_by_field_name("type_arguments"):
        callee = w.term(terms.Indexed(callee, tuple(map(w.lower, parts(written)))))
    arguments = parts_of_field(node, "arguments")
    is_spread = bool(arguments) and arguments[-1].type == "variadic_argument"
    values = tuple(map(w.lower, arguments))
    w.note_arguments(site, arguments)
    return w.term(f.Call(callee, values, (f.SPREAD,) if is_spread else ()))


def _conversion(w: Walk, node: Node, expected: int) -> int:
    """The grammar cannot tell `f[T](x)` from a conversion."""
    written = node.child_by_field_name("type")
    if written and written.type == "generic_type":
        return w.term(f.Call(types.denoted(w, written, f.CALLS), (w.field(node, "operand"),)))
    return _assertion(w, node, expected)


def _assertion(w: Walk, node: Node, expected: int) -> int:
    w.field(node, "operand")
    return types.typed(w, node.child_by_field_name("type"))


def _unary(w: Walk, node: Node, expected: int) -> int:
    operator = node.children[0].type
    value = w.field(node, "operand")
    if operator == "&":
        return w.shaped(g.POINTER, value)
    if operator == "*":
        return w.term(terms.Starred(value))
    if operator == "<-":
        return w.term(terms.Received(value))
    return value


def _operator(node: Node) -> str:
    operator = node.child_by_field_name("operator") if node.type == "binary_expression" else None
    return operator.type if operator else ""


def _operands(node: Node, operator: str) -> list[Node | None]:
    """All three of `a + b + c`, which the tree has as `(a + b) + c`."""
    rights = []
    left: Node | None = node
    while left and _operator(left) == operator:
        rights.append(left.child_by_field_name("right"))
        left = left.child_by_field_name("left")
    return [left, *reversed(rights)]


def _binary(w: Walk, node: Node, expected: int) -> int:
    operator = _operator(node)
    if not operator:
        return f.NO_TERM
    contents = []
    values = []
    for operand in _operands(node, operator):
        content = strings.content(w, operand) if operator == "+" else None
        contents.append(content)
        values.append(w.lower(operand) if content is None else f.NO_TERM)
    report_sum(w, node, list(zip(contents, values, strict=True)))
    if operator in ("<<", ">>"):  # the count of a shift says nothing of its type
        values = values[:1]
    known = tuple(dict.fromkeys(filter(None, values)))
    if operator in _COMPARISONS or not known:
        return f.NO_TERM
    return w.term(terms.Arithmetic(known))


def _string(w: Walk, node: Node, expected: int) -> int:
    text = strings.content(w, node) or ""
    bridges.string(w, text, node)
    return f.NO_TERM


def constant(w: Walk, node: Node) -> int:
    """A constant keeps a short string, which a query may use as a table's name."""
    value, text = w.lower(node), strings.content(w, node)
    return w.term(f.Literal(text)) if text and len(text) <= _MAX_NAME else value


def _composite(w: Walk, node: Node, expected: int) -> int:
    written = node.child_by_field_name("type")
    body = node.child_by_field_name("body")
    start = len(w.sites)
    value = types.typed(w, written)
    site = w.site_since(start, f.REFERENCES)
    if body:
        _elements(w, body, value, not written or written.type not in _WITHOUT_FIELDS)
        if written and written.type in _NAMED_TYPES and _is_unkeyed(body):
            w.note_arguments(site, parts(body))
    return value


def _is_unkeyed(body: Node) -> bool:
    """`Point{1, 2}` must give every field, as a call must every argument."""
    first = first_part(body)
    is_short = body.named_child_count <= _MAX_FIELDS
    return is_short and first is not None and first.type == "literal_element"


def _elements(w: Walk, body: Node, literal: int, may_have_fields: bool = True) -> None:
    """In `T{a: 1}`, only `T`'s declaration tells whether `a` is a field or an expression."""
    for element in parts(body):
        key = element.child_by_field_name("key") if element.type == "keyed_element" else None
        if not key:
            _element(w, element, literal, is_key=False)
            continue
        name = first_part(key)
        if name and name.type == "identifier" and may_have_fields:
            holder = w.term(terms.Keyed(literal, w.named(w.text(name))))
            w.use(f.REFERENCES, w.term(f.Member(w.text(name), holder)), name)
        else:
            _element(w, key, literal, is_key=True)
        _element(w, element.child_by_field_name("value"), literal, is_key=False)


def _element(w: Walk, node: Node | None, literal: int, is_key: bool) -> None:
    inner = first_part(node) if node and node.type == "literal_element" else node
    if inner and inner.type == "literal_value":
        _elements(w, inner, w.term(terms.Elided(literal, is_key)))
    else:
        w.lower(inner)


def body(w: Walk, node: Node, names: dict[str, int]) -> None:
    """A function's parameters and its outermost statements share one block."""
    was_in_function = w.in_function
    w.in_function = True
    with w:
        for name, value in names.items():
            w.declare(name, value)
        for statements in parts_of_field(node, "body"):
            w.lower(statements)
    w.in_function = was_in_function


def _function(w: Walk, node: Node, expected: int) -> int:
    declared = types.signature(w, node)
    body(w, node, declared.names)
    return w.shaped(g.FUNCTION, declared.result, *declared.parameters)


def _slice(w: Walk, node: Node, expected: int) -> int:
    values = [w.lower(part) for part in parts(node)]
    return w.term(terms.Sliced(values[0])) if values else f.NO_TERM


def _index(w: Walk, node: Node, expected: int) -> int:
    values = [w.lower(part) for part in parts(node)]
    return w.term(terms.Indexed(values[0], tuple(values[1:]))) if values else f.NO_TERM


HANDLERS: dict[str, Lower] = {
    "identifier": lambda w, node, expected: w.mention(node),
    "selector_expression": _selector,
    "call_expression": _call,
    "type_conversion_expression": _conversion,
    "type_assertion_expression": _assertion,
    "type_instantiation_expression": _index,
    "index_expression": _index,
    "slice_expression": _slice,
    "unary_expression": _unary,
    "binary_expression": _binary,
    "composite_literal": _composite,
    "func_literal": _function,
    **dict.fromkeys(strings.STRINGS, _string),
    **dict.fromkeys(
        ("parenthesized_expression", "variadic_argument"),
        lambda w, node, _: w.lower(first_part(node)),
    ),
}
