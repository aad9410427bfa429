"""Names, literals and operators."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import java as j
from graphy_producers.java import members, types
from graphy_producers.java import terms as t
from graphy_producers.java.walk import Walk
from graphy_producers.syntax import bridges
from graphy_producers.syntax.blocks import Lower, report_sum
from graphy_producers.syntax.trees import first_part, parts

_TESTS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||", "!"})


def name(w: Walk, node: Node, flags: int = 0) -> int:
    text = w.text(node)
    if (local := w.variable(text)) is not None:
        return local
    places, is_known = w.places(text)
    if flags & f.QUALIFIER and is_known and f.TYPE_SPACE + text in w.static_types:
        places = [*places, w.named(f.TYPE_SPACE + text)]
    elif flags & f.QUALIFIER and not is_known:
        as_type, is_type = w.places(f.TYPE_SPACE + text)
        places = as_type if is_type else [*places[:-1], *as_type]
    return w.use(f.REFERENCES, w.first(places), node, flags=flags)


def receiver(w: Walk, node: Node) -> int:
    """What stands before a dot, which may also be a type."""
    if node.type == "identifier":
        return name(w, node, f.QUALIFIER)
    return access(w, node, f.QUALIFIER) if node.type == "field_access" else w.lower(node)


def enclosing(w: Walk, qualifier: Node, keyword: str) -> int:
    """`Outer.this`, `Outer.super` or `Interface.super`."""
    text = w.text(qualifier).rpartition(".")[2].strip()
    for at in reversed(range(len(w.classes))):
        if w.definitions[w.classes[at].key].name == text:
            return w.classes[at].this if keyword == "this" else members.superclass(w, at)
    return w.term(t.Built(w.term(f.Instance(receiver(w, qualifier)))))


def base_of(w: Walk, node: Node, qualifier: Node) -> int:
    """The receiver of a field access or a call."""
    after = qualifier.next_named_sibling
    return (
        enclosing(w, qualifier, "super")
        if after and after.type == "super"
        else receiver(w, qualifier)
    )


def access(w: Walk, node: Node, flags: int = 0) -> int:
    qualifier, field = node.child_by_field_name("object"), node.child_by_field_name("field")
    if not qualifier or not field:
        return f.NO_TERM
    if field.type == "this":
        return enclosing(w, qualifier, "this")
    text = w.text(field)
    if text[:1].isupper() and (package := _package(w, qualifier)):
        return w.use(
            f.REFERENCES,
            w.term(f.Member(f.TYPE_SPACE + text, w.module(package))),
            field,
            node,
            flags,
        )
    base = base_of(w, node, qualifier)
    term = w.term(f.Member(text, base))
    if flags & f.QUALIFIER and text[:1].isupper():
        term = w.first([term, w.term(f.Member(f.TYPE_SPACE + text, base))])
    return w.use(f.REFERENCES, term, field, node, flags)


def _package(w: Walk, node: Node) -> str:
    """The package that this spells, if it can be nothing else that this file knows of."""
    names: list[str] = []
    head: Node | None = node
    while head and head.type == "field_access" and (field := head.child_by_field_name("field")):
        names.insert(0, w.text(field))
        head = head.child_by_field_name("object")
    if not head or head.type != "identifier" or w.places(text := w.text(head))[1]:
        return ""
    could_be_inherited = not names and any(scope.inherits for scope in w.classes)
    is_plain = all(each[:1].islower() and each != "this" for each in (text, *names))
    return ".".join([text, *names]) if is_plain and not could_be_inherited else ""


def _assignment(w: Walk, node: Node, expected: int) -> int:
    target = _written(w, node.child_by_field_name("left"))
    w.field(node, "right", target)
    return target


def _written(w: Walk, node: Node | None) -> int:
    if node and node.type in ("identifier", "field_access"):
        return (name if node.type == "identifier" else access)(w, node, f.WRITE)
    return w.lower(node)


def _binary(w: Walk, node: Node, expected: int) -> int:
    operator = _operator(node)
    if operator == "+":
        return _sum(w, node)
    left, right = w.field(node, "left"), w.field(node, "right")
    if operator in _TESTS:
        return w.primitive("boolean")
    return w.term(t.Arithmetic(tuple([left] if operator in ("<<", ">>", ">>>") else [left, right])))


def _sum(w: Walk, whole: Node) -> int:
    nodes: list[Node] = []
    node: Node | None = whole
    while node and node.type == "binary_expression" and _operator(node) == "+":
        nodes += filter(None, [node.child_by_field_name("right")])
        node = node.child_by_field_name("left")
    operands = []
    for each in filter(None, (node, *reversed(nodes))):
        content = types.string_content(w, each)
        operands.append((content, w.lower(each) if content is None else f.NO_TERM))
    report_sum(w, whole, operands)
    if any(content is not None for content, _ in operands):
        return w.term(f.Builtin(j.STRING))
    return w.term(t.Arithmetic(tuple([term for _, term in operands]), may_concatenate=True))


def _operator(node: Node) -> str:
    operator = node.child_by_field_name("operator")
    return operator.type if operator else ""


def _unary(w: Walk, node: Node, expected: int) -> int:
    operand = w.field(node, "operand")
    return w.primitive("boolean") if _operator(node) == "!" else w.term(t.Arithmetic((operand,)))


def _ternary(w: Walk, node: Node, expected: int) -> int:
    with w:
        w.field(node, "condition")
        arms = [w.field(node, arm, expected) for arm in ("consequence", "alternative")]
    return w.term(t.Either(tuple(arms)))


def _cast(w: Walk, node: Node, expected: int) -> int:
    listed = [w.lower(each) for each in node.children_by_field_name("type")]
    target = listed[0] if len(listed) == 1 else w.term(f.Both(tuple(listed)))
    w.field(node, "value", target)
    return target


def _index(w: Walk, node: Node, expected: int) -> int:
    items = w.term(f.Element(w.field(node, "array")))
    w.field(node, "index")
    return items


def _new_array(w: Walk, node: Node, expected: int) -> int:
    value = w.field(node, "type")
    for each in node.children_by_field_name("dimensions"):
        w.lower(each)
        value = w.array(value, 1 if each.type == "dimensions_expr" else w.text(each).count("["))
    w.field(node, "value", value)
    return value


def _items(w: Walk, node: Node, expected: int) -> int:
    for each in parts(node):
        w.lower(each, w.term(f.Element(expected)) if expected else f.NO_TERM)
    return expected


def _string(w: Walk, node: Node, expected: int) -> int:
    bridges.string(w, types.string_content(w, node) or "", node)
    return w.term(f.Builtin(j.STRING))


def _integer(w: Walk, node: Node, expected: int) -> int:
    return w.primitive("long" if w.source[node.end_byte - 1] in b"lL" else "int")


def _fraction(w: Walk, node: Node, expected: int) -> int:
    return w.primitive("float" if w.source[node.end_byte - 1] in b"fF" else "double")


HANDLERS: dict[str, Lower] = {
    "identifier": lambda w, node, expected: name(w, node),
    "field_access": lambda w, node, expected: access(w, node),
    "this": lambda w, node, expected: w.this,
    "super": lambda w, node, expected: members.superclass(w),
    "parenthesized_expression": lambda w, node, expected: w.lower(first_part(node), expected),
    "assignment_expression": _assignment,
    "update_expression": lambda w, node, expected: _written(w, first_part(node)),
    "binary_expression": _binary,
    "unary_expression": _unary,
    "ternary_expression": _ternary,
    "cast_expression": _cast,
    "array_access": _index,
    "array_creation_expression": _new_array,
    "array_initializer": _items,
    "class_literal": lambda w, node, expected: w.term(
        f.Builtin("java.lang.Class", (w.lower(first_part(node)),))
    ),
    "string_literal": _string,
    "character_literal": lambda w, node, expected: w.primitive("char"),
    "null_literal": lambda w, node, expected: f.NOTHING,
    **dict.fromkeys(("true", "false"), lambda w, node, expected: w.primitive("boolean")),
    **{f"{base}_integer_literal": _integer for base in ("decimal", "hex", "octal", "binary")},
    **{f"{base}_floating_point_literal": _fraction for base in ("decimal", "hex")},
}
