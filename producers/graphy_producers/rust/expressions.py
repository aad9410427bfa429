"""Expressions, other than blocks and macros."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import paths, patterns, terms
from graphy_producers.rust.walk import Walk
from graphy_producers.syntax import bridges
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import first_part, parts

_OPERATORS = {
    "+": "Add", "-": "Sub", "*": "Mul", "/": "Div", "%": "Rem",
    "&": "BitAnd", "|": "BitOr", "^": "BitXor", "<<": "Shl", ">>": "Shr",
}  # fmt: skip
_NUMBER_SUFFIX = re.compile(r"(?:[iu](?:8|16|32|64|128|size)|f(?:32|64))$")
_SELF_TYPED = frozenset(
    {"field_expression", "self", "string_literal", "integer_literal", "boolean_literal"}
)
_FILLERS = frozenset(
    {
        "push",
        "push_back",
        "push_front",
        "insert",
        "extend",
        "extend_from_slice",
        "get_or_insert",
        "replace",
        "set",
    }
)
_MAX_NAME = 64
_MAX_ITEMS = 4  # of an array, that are asked for its type


def _identifier(w: Walk, node: Node, expected: int) -> int:
    local = w.local(w.name(node)) if node.type != "scoped_identifier" else None
    if local is not None:
        w.hint(local, expected)
        return local
    return (
        f.NO_TERM
        if node.type == "self"
        else w.term(terms.PathValue(paths.denoted(w, node, ""), expected))
    )


def _field(w: Walk, node: Node, expected: int, flags: int = 0) -> int:
    base, name = w.field(node, "value"), node.child_by_field_name("field")
    if not name:
        return f.NO_TERM
    term = w.term(terms.Field(base, w.name(name)))
    return term if name.type == "integer_literal" else w.use(f.REFERENCES, term, name, node, flags)


def _call(w: Walk, node: Node, expected: int) -> int:
    callee, listed = node.child_by_field_name("function"), node.child_by_field_name("arguments")
    types: list[int] = []
    if callee and callee.type == "generic_function":
        types, _ = paths.arguments(w, callee.child_by_field_name("type_arguments"))
        callee = callee.child_by_field_name("function")
    if not callee or not listed:
        return f.NO_TERM
    name, receiver = callee.child_by_field_name("field"), f.NO_TERM
    if name and name.type == "field_identifier":
        receiver = w.field(callee, "value", _unwrapped(w, w.name(name), expected))
        candidates = w.term(terms.Method(receiver, w.context, w.name(name)))
    elif callee.type in ("identifier", "scoped_identifier"):
        name, candidates = paths.last_name(callee), paths.denoted(w, callee, "", edge=None)
    else:
        name, candidates = callee, w.lower(callee)
    nodes = [each for each in parts(listed) if each.type != "attribute_item"]
    call, values = invoke(w, candidates, nodes, types, expected)
    written = w.name(name) if not name.named_child_count else w.brief(name)
    if callee.type != "macro_invocation":
        site = w.site(f.CALLS, w.term(terms.Target(call)), written, w.brief(callee), name)
        w.note_arguments(site, nodes)
    if candidates in w.hints:
        w.hint(candidates, w.shape("callable", f.NO_TERM, *values))
    elif receiver in w.open_locals and written in _FILLERS:
        _fill(w, receiver, written, values)
    elif receiver in w.open_locals and written == "entry" and values:
        w.entries[call] = (receiver, values[0])
    elif receiver in w.entries:
        _fill_entry(w, call, receiver, written, values)
    elif receiver and not values:
        _unwritten(w, written, name, receiver, expected)
    return call


def _fill(w: Walk, local: int, method: str, values: Sequence[int]) -> None:
    _, _, unprompted = w.open_locals[local]
    callee = w.term(terms.Method(unprompted, w.context, method))
    w.hint(local, w.term(terms.Filled(w.term(terms.Call(callee, f.NO_TERM, tuple(values))))))


def _fill_entry(w: Walk, call: int, receiver: int, method: str, values: Sequence[int]) -> None:
    """`map.entry(key).or_insert(value)`, and a `push` to what that gives, say what the map holds."""
    local, key = w.entries[receiver]
    if method.startswith("or_"):
        w.entries[call] = (local, key)
    for value in values[:1]:
        made = w.term(terms.Call(value, f.NO_TERM, ())) if method == "or_insert_with" else value
        if method in ("or_insert", "or_insert_with", "push"):
            _fill(
                w,
                local,
                "insert",
                [key, w.standard("std.vec.Vec", value) if method == "push" else made],
            )


def _unwrapped(w: Walk, method: str, expected: int) -> int:
    return w.shape(r.TRIED, expected) if expected and method in ("unwrap", "expect") else f.NO_TERM


def _unwritten(w: Walk, method: str, at: Node, receiver: int, expected: int) -> None:
    """The standard library passes these calls on to an impl of another trait."""
    if method in ("into", "try_into", "parse") and expected:
        w.site(
            f.CALLS,
            w.term(terms.Conversion(receiver, expected, terms.Converter(method))),
            method,
            method,
            at,
            f.IMPLICIT,
        )
    elif method == "to_string":
        w.implicit("std.fmt.Display", "fmt", at, receiver)


def invoke(
    w: Walk, callee: int, nodes: Sequence[Node], types: Sequence[int], expected: int
) -> tuple[int, list[int]]:
    slot, values = f.NO_TERM, []
    for position, node in enumerate(nodes):
        wanted = f.NO_TERM
        if _needs_context(w, node):
            slot = slot or w.slot()
            wanted = w.term(terms.Expected(slot, position))
        values.append(w.lower(node, wanted))
    call = terms.Call(callee, expected, tuple(values), tuple(types))
    if slot:
        w.terms[slot] = call
    return slot or w.term(call), values


def _needs_context(w: Walk, node: Node) -> bool:
    if node.type == "reference_expression":
        node = node.child_by_field_name("value") or node
    return (
        w.local(w.name(node)) in w.hints
        if node.type == "identifier"
        else node.type not in _SELF_TYPED
    )


def _struct(w: Walk, node: Node, expected: int) -> int:
    written, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if not written or not body:
        return f.NO_TERM
    path = paths.denoted(w, written, f.TYPE_SPACE, f.CALLS)
    if w.text(written) == "Self":
        w.use(f.CALLS, w.term(terms.Target(path)), written)
    plain = w.term(terms.Built(path, expected))
    values: dict[str, int] = {}
    for each in parts(body):
        name = each.child_by_field_name("field") or next(reversed(parts(each)), None)
        if each.type == "base_field_initializer":
            w.lower(name, plain)
        elif name and each.type != "attribute_item":
            member = w.term(terms.NamedField(path, plain, w.name(name)))
            if name.type != "integer_literal":
                w.use(f.REFERENCES, member, name, flags=f.WRITE)
            values[w.name(name)] = w.lower(each.child_by_field_name("value") or name, member)
    return w.term(terms.Built(path, expected, terms.by_name(values)))


def _closure(w: Walk, node: Node, expected: int) -> int:
    listed, written = (
        node.child_by_field_name("parameters"),
        node.child_by_field_name("return_type"),
    )
    nodes = (
        [each for each in listed.children if each.is_named or each.type == "_"] if listed else []
    )
    result = w.lower(written) or (expected and w.term(terms.ResultOf(expected)))
    values = []
    with w.inside(w.owner, result) as returned:
        for at, each in enumerate(each for each in nodes if not each.is_extra):
            passed = expected and w.term(terms.ParameterOf(expected, at))
            is_typed = each.type == "parameter"
            values.append(w.either([w.field(each, "type"), passed]) if is_typed else passed)
            patterns.bind(w, each.child_by_field_name("pattern") if is_typed else each, values[-1])
        value = w.field(node, "body", result)
    result = result if written else w.either([value, *returned])
    is_async = any(each.type == "async" for each in node.children)
    return w.shape("callable", w.future(result) if is_async else result, *values)


def _reference(w: Walk, node: Node, expected: int) -> int:
    is_mutable = any(each.type == "mutable_specifier" for each in node.children)
    value = w.field(node, "value", expected and w.term(terms.Deref(expected)))
    return w.shape(r.MUTABLE if is_mutable else r.REFERENCE, value)


def _unary(w: Walk, node: Node, expected: int) -> int:
    operator, value = node.children[0], w.lower(first_part(node))
    if operator.type == "*":
        w.implicit("std.ops.Deref", "deref", operator, value)
        return w.term(terms.Deref(value))
    trait = "Neg" if operator.type == "-" else "Not"
    w.implicit(f"std.ops.{trait}", trait.lower(), operator, value)
    return w.term(terms.Operator(f"std.ops.{trait}", value))


def _binary(w: Walk, node: Node, expected: int) -> int:
    left, operator = w.field(node, "left"), node.child_by_field_name("operator") or node
    symbol = operator.type
    right = w.field(node, "right", left if symbol in ("==", "!=") else f.NO_TERM)
    if node.type == "compound_assignment_expr":
        trait = _OPERATORS.get(symbol[:-1], "Add")
        w.implicit(f"std.ops.{trait}Assign", f"{trait.lower()}_assign", operator, left, right)
        return w.shape("tuple")
    if trait := _OPERATORS.get(symbol, ""):
        w.implicit(f"std.ops.{trait}", trait.lower(), operator, left, right)
        return w.term(terms.Operator(f"std.ops.{trait}", left, right))
    if symbol in ("==", "!="):
        w.implicit("std.cmp.PartialEq", "eq", operator, left, right)
    elif symbol not in ("&&", "||"):
        w.implicit("std.cmp.PartialOrd", "partial_cmp", operator, left, right)
    return w.standard("bool")


def _assignment(w: Walk, node: Node, expected: int) -> int:
    left = node.child_by_field_name("left")
    place = (
        _field(w, left, f.NO_TERM, f.WRITE)
        if left and left.type == "field_expression"
        else w.lower(left)
    )
    w.hint(place, w.field(node, "right", f.NO_TERM if place in w.hints else place))
    return w.shape("tuple")


def _try(w: Walk, node: Node, expected: int) -> int:
    value = w.lower(first_part(node), expected and w.shape(r.TRIED, expected))
    if w.result and value:
        w.site(
            f.CALLS,
            w.term(terms.Conversion(value, w.result, terms.Converter.QUESTION_MARK)),
            "from",
            "?",
            node.children[-1],
            f.IMPLICIT,
        )
    return w.term(terms.Try(value))


def _index(w: Walk, node: Node, expected: int) -> int:
    container, index, *_ = (*[w.lower(each) for each in parts(node)], f.NO_TERM, f.NO_TERM)
    w.implicit("std.ops.Index", "index", node, container, index)
    return w.term(terms.Index(container, index))


def _range(w: Walk, node: Node, expected: int) -> int:
    ends = [w.lower(each) for each in parts(node)]
    has_start, has_end = node.children[0].is_named, node.children[-1].is_named
    name = {(True, True): "", (True, False): "From", (False, True): "To", (False, False): "Full"}[
        has_start, has_end
    ]
    is_inclusive = has_end and any(each.type in ("..=", "...") for each in node.children)
    return w.standard(
        f"std.ops.Range{name}{'Inclusive' * is_inclusive}", w.either(ends) if ends else f.NO_TERM
    )


def _tuple(w: Walk, node: Node, expected: int) -> int:
    items = [
        w.lower(each, expected and w.term(terms.Part(expected, at)))
        for at, each in enumerate(parts(node))
    ]
    return w.shape("tuple", *items)


def items_of(w: Walk, node: Node, expected: int) -> int:
    """Lowers the items of an array, and gives their type."""
    wanted, length = (
        expected and w.term(terms.Part(expected, None)),
        node.child_by_field_name("length"),
    )
    items = [
        w.lower(each, wanted)
        for each in parts(node)
        if each != length and each.type != "attribute_item"
    ]
    w.lower(length)
    return w.either(items[:_MAX_ITEMS]) if items else wanted


def _cast(w: Walk, node: Node, expected: int) -> int:
    value = w.field(node, "value")
    return w.either([w.field(node, "type"), value])


def content(w: Walk, node: Node) -> str:
    """Of a string literal."""
    text = w.text(node)
    inner = text[text.find('"') + 1 : text.rfind('"')]
    return inner if node.type == "raw_string_literal" else bridges.unescaped(inner)


def _string(w: Walk, node: Node, expected: int) -> int:
    if w.source.startswith(b"b", node.start_byte):
        return w.shape(r.REFERENCE, w.shape(r.ARRAY, w.standard("u8")))
    text = content(w, node)
    bridges.string(w, text, node)
    return w.term(f.Literal(text if len(text) <= _MAX_NAME and text.isidentifier() else ""))


def _number(w: Walk, node: Node, expected: int) -> int:
    text = w.text(node)
    suffix = (
        _NUMBER_SUFFIX.search(text)
        if not text.startswith("0x") or "u" in text or "i" in text
        else None
    )
    return w.standard(
        suffix[0] if suffix else "integer" if node.type == "integer_literal" else "f64"
    )


def _generic_function(w: Walk, node: Node, expected: int) -> int:
    paths.arguments(w, node.child_by_field_name("type_arguments"))
    return w.field(node, "function", expected)


HANDLERS: dict[str, Lower] = {
    **dict.fromkeys(("identifier", "scoped_identifier", "self"), _identifier),
    **dict.fromkeys(("binary_expression", "compound_assignment_expr"), _binary),
    **dict.fromkeys(("string_literal", "raw_string_literal"), _string),
    **dict.fromkeys(("integer_literal", "float_literal"), _number),
    **dict.fromkeys(("tuple_expression", "unit_expression"), _tuple),
    "field_expression": _field,
    "call_expression": _call,
    "generic_function": _generic_function,
    "struct_expression": _struct,
    "closure_expression": _closure,
    "reference_expression": _reference,
    "unary_expression": _unary,
    "assignment_expression": _assignment,
    "try_expression": _try,
    "await_expression": lambda w, node, _: w.term(f.Await(w.lower(first_part(node)))),
    "index_expression": _index,
    "range_expression": _range,
    "array_expression": lambda w, node, expected: w.shape(r.ARRAY, items_of(w, node, expected)),
    "type_cast_expression": _cast,
    "boolean_literal": lambda w, node, _: w.standard("bool"),
    "char_literal": lambda w, node, _: w.standard("u8" if w.text(node).startswith("b") else "char"),
}
