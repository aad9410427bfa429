"""Expressions, other than calls, literals, blocks and macros."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import paths, patterns, terms
from graphy_producers.rust.walk import Walk
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import first_part, has_child, parts

_OPERATORS = {
    "+": "Add", "-": "Sub", "*": "Mul", "/": "Div", "%": "Rem",
    "&": "BitAnd", "|": "BitOr", "^": "BitXor", "<<": "Shl", ">>": "Shr",
}  # fmt: skip
_MAX_ITEMS = 4  # of an array, that are asked for its type


def _identifier(w: Walk, node: Node, expected: int) -> int:
    local = w.local(w.name(node)) if node.type != "scoped_identifier" else None
    if local is not None:
        w.hint(local, expected)
        return local
    if node.type == "self":
        return f.NO_TERM
    return w.term(terms.PathValue(paths.denoted(w, node, r.VALUE_SPACE), expected))


def _field(w: Walk, node: Node, expected: int, flags: int = 0) -> int:
    receiver = w.field(node, "value")
    name = node.child_by_field_name("field")
    if not name:
        return f.NO_TERM
    term = w.term(terms.Field(receiver, w.name(name)))
    if name.type != "integer_literal":  # the `0` of `pair.0` is no node
        w.use(f.REFERENCES, term, name, node, flags)
    return term


def _struct(w: Walk, node: Node, expected: int) -> int:
    written = node.child_by_field_name("name")
    body = node.child_by_field_name("body")
    if not written or not body:
        return f.NO_TERM
    start = len(w.sites)
    path = paths.denoted(w, written, f.TYPE_SPACE, f.CALLS)
    if w.text(written) == "Self":
        w.use(f.CALLS, w.term(terms.Target(path)), written)
    site = w.site_since(start)
    # What is expected of a field must not depend on the fields' values.
    without_fields = w.term(terms.Built(path, expected))
    values: dict[str, int] = {}
    given: list[f.Expression] = []
    for initializer in parts(body):
        name = initializer.child_by_field_name("field") or next(reversed(parts(initializer)), None)
        if initializer.type == "base_field_initializer":  # `..other`
            other = w.lower(name, without_fields)
            given.append(f.Expression(other, *w.position(initializer), f.SPREAD))
        elif name and initializer.type != "attribute_item":
            field = w.term(terms.NamedField(path, without_fields, w.name(name)))
            if name.type != "integer_literal":
                w.use(f.REFERENCES, field, name, flags=f.WRITE)
            values[w.name(name)] = w.lower(initializer.child_by_field_name("value") or name, field)
            given.append(f.Expression(values[w.name(name)], *w.position(name), w.name(name)))
    if site:
        site.arguments = tuple(given)
        site.flags |= f.LISTS_ARGUMENTS
    return w.term(terms.Built(path, expected, terms.by_name(values)))


def _closure(w: Walk, node: Node, expected: int) -> int:
    listed = node.child_by_field_name("parameters")
    nodes = patterns.items_among(listed.children) if listed else []
    written = node.child_by_field_name("return_type")
    result = w.lower(written)
    if expected and not result:
        result = w.term(terms.ResultOf(expected))
    parameters = []
    with w.inside(w.owner, result) as returned:
        for position, parameter in enumerate(nodes):
            passed = w.term(terms.ParameterOf(expected, position)) if expected else f.NO_TERM
            parameters.append(_closure_parameter(w, parameter, passed))
        value = w.field(node, "body", result)
    if not written:
        result = w.either([value, *returned])
    if has_child(node, "async"):
        result = w.future(result)
    return w.shaped(r.CALLABLE, result, *parameters)


def _closure_parameter(w: Walk, node: Node, passed: int) -> int:
    if node.type != "parameter":  # a bare pattern
        patterns.bind(w, node, passed)
        return passed
    value = w.either([w.field(node, "type"), passed])
    patterns.bind(w, node.child_by_field_name("pattern"), value)
    return value


def _reference(w: Walk, node: Node, expected: int) -> int:
    referent = w.term(terms.Deref(expected)) if expected else f.NO_TERM
    shape = r.MUTABLE if has_child(node, "mutable_specifier") else r.REFERENCE
    return w.shaped(shape, w.field(node, "value", referent))


def _unary(w: Walk, node: Node, expected: int) -> int:
    operator = node.children[0]
    value = w.lower(first_part(node))
    if operator.type == "*":
        w.implicit("std.ops.Deref", "deref", operator, value)
        return w.term(terms.Deref(value))
    trait = "Neg" if operator.type == "-" else "Not"
    w.implicit(f"std.ops.{trait}", trait.lower(), operator, value)
    return w.term(terms.Operator(f"std.ops.{trait}", value))


def _binary(w: Walk, node: Node, expected: int) -> int:
    operator = node.child_by_field_name("operator") or node
    symbol = operator.type
    is_equality = symbol in ("==", "!=")
    left = w.field(node, "left")
    right = w.field(node, "right", left if is_equality else f.NO_TERM)
    if node.type == "compound_assignment_expr":
        trait = _OPERATORS.get(symbol.removesuffix("="), "Add")
        w.implicit(f"std.ops.{trait}Assign", f"{trait.lower()}_assign", operator, left, right)
        return w.unit()
    if trait := _OPERATORS.get(symbol, ""):
        w.implicit(f"std.ops.{trait}", trait.lower(), operator, left, right)
        return w.term(terms.Operator(f"std.ops.{trait}", left, right))
    if is_equality:
        w.implicit("std.cmp.PartialEq", "eq", operator, left, right)
    elif symbol not in ("&&", "||"):
        w.implicit("std.cmp.PartialOrd", "partial_cmp", operator, left, right)
    return w.standard("bool")


def _assignment(w: Walk, node: Node, expected: int) -> int:
    left = node.child_by_field_name("left")
    if left and left.type == "field_expression":
        place = _field(w, left, f.NO_TERM, f.WRITE)
    else:
        place = w.lower(left)
    if place in w.hints:  # the value tells the local's type, and not the other way round
        w.hint(place, w.field(node, "right"))
    else:
        w.field(node, "right", place)
    return w.unit()


def _try(w: Walk, node: Node, expected: int) -> int:
    wrapper = w.shaped(r.TRIED, expected) if expected else f.NO_TERM
    value = w.lower(first_part(node), wrapper)
    if w.result and value:
        conversion = w.term(terms.Conversion(value, w.result, terms.Converter.QUESTION_MARK))
        w.site(f.CALLS, conversion, "from", "?", node.children[-1], f.IMPLICIT)
    return w.term(terms.Try(value))


def _index(w: Walk, node: Node, expected: int) -> int:
    operands = iter([w.lower(part) for part in parts(node)])
    container = next(operands, f.NO_TERM)
    index = next(operands, f.NO_TERM)
    w.implicit("std.ops.Index", "index", node, container, index)
    return w.term(terms.Index(container, index))


def _range(w: Walk, node: Node, expected: int) -> int:
    ends = [w.lower(part) for part in parts(node)]
    return w.standard(f"std.ops.{_range_type(node)}", w.either(ends) if ends else f.NO_TERM)


def _range_type(node: Node) -> str:
    has_start = node.children[0].is_named
    has_end = node.children[-1].is_named
    if not has_end:
        return "RangeFrom" if has_start else "RangeFull"
    if has_child(node, "..=") or has_child(node, "..."):
        return "RangeInclusive" if has_start else "RangeToInclusive"
    return "Range" if has_start else "RangeTo"


def _tuple(w: Walk, node: Node, expected: int) -> int:
    numbered = enumerate(parts(node))
    items = [w.lower(item, w.expected_part(expected, position)) for position, item in numbered]
    return w.shaped(r.TUPLE, *items)


def items_of(w: Walk, node: Node, expected: int) -> int:
    """Lowers the items of an array, and gives their type."""
    wanted = w.expected_part(expected)
    length = node.child_by_field_name("length")
    nodes = [part for part in parts(node) if part != length and part.type != "attribute_item"]
    items = [w.lower(item, wanted) for item in nodes]
    w.lower(length)
    return w.either(items[:_MAX_ITEMS]) if items else wanted


def _cast(w: Walk, node: Node, expected: int) -> int:
    value = w.field(node, "value")
    return w.either([w.field(node, "type"), value])


HANDLERS: dict[str, Lower] = {
    **dict.fromkeys(("identifier", "scoped_identifier", "self"), _identifier),
    **dict.fromkeys(("binary_expression", "compound_assignment_expr"), _binary),
    **dict.fromkeys(("tuple_expression", "unit_expression"), _tuple),
    "field_expression": _field,
    "struct_expression": _struct,
    "closure_expression": _closure,
    "reference_expression": _reference,
    "unary_expression": _unary,
    "assignment_expression": _assignment,
    "try_expression": _try,
    "await_expression": lambda w, node, _: w.term(f.Await(w.lower(first_part(node)))),
    "index_expression": _index,
    "range_expression": _range,
    "array_expression": lambda w, node, expected: w.shaped(r.ARRAY, items_of(w, node, expected)),
    "type_cast_expression": _cast,
}
