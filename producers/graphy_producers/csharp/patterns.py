"""Patterns and deconstruction.

A pattern is lowered with its subject in place of what is expected, and gives what it proves: for
`Cart { Total: > 0 }`, a `Cart`.
"""

from __future__ import annotations

from collections.abc import Sequence

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import calls, names, types
from graphy_producers.csharp import terms as t
from graphy_producers.csharp.nodes import child, last_operand, listed, operands
from graphy_producers.csharp.walk import Walk
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import parts

_DESIGNATIONS = ("parenthesized_variable_designation", "tuple_pattern")


def _pieces(w: Walk, whole: Node, items: Sequence[Node], value: int) -> dict[Node, int]:
    """What each item gets when a value is taken apart, which may call its `Deconstruct`."""
    output = t.Argument(f.NO_TERM, t.ArgumentKind.TYPELESS, mode="out")
    calls.unwritten(w, "Deconstruct", value, whole, [output] * len(items))
    return {item: w.term(t.Piece(value, at, len(items))) for at, item in enumerate(items)}


def designate(w: Walk, node: Node, value: int) -> None:
    """Declares a variable, or several in brackets."""
    if node.type in _DESIGNATIONS:
        for each, piece in _pieces(w, node, parts(node), value).items():
            designate(w, each, piece)
    elif node.type == "identifier":
        w.declare(w.name(node), w.term(f.Held(value)))


def unpack(w: Walk, target: Node | None, value: int) -> None:
    """Assigns to something like `(total, var count)`."""
    if target and target.type == "tuple_expression":
        for each, piece in _pieces(w, target, parts(target), value).items():
            unpack(w, last_operand(each), piece)
    elif target and target.type == "declaration_expression":
        _declaration(w, target, value)
    else:
        names.assigned(w, target)


def _declaration(w: Walk, node: Node, subject: int) -> int:
    written = node.child_by_field_name("type")
    value = subject if types.is_inferred(w, written) else types.typed(w, written)
    if (name := last_operand(node)) and name != written:
        designate(w, name, value)
    return value


def _recursive(w: Walk, node: Node, subject: int) -> int:
    written = node.child_by_field_name("type")
    value = types.typed(w, written) if written else w.term(t.NotNull(subject))
    if positional := child(node, "positional_pattern_clause"):
        for each, piece in _pieces(w, positional, parts(positional), value).items():
            w.lower(last_operand(each), piece)
    for each in listed(child(node, "property_pattern_clause")):
        *path, pattern = parts(each) or [each]
        w.lower(pattern, _property(w, path[0], value) if path else f.NO_TERM)
    if name := node.child_by_field_name("name"):
        designate(w, name, value)
    return value


def _property(w: Walk, node: Node, holder: int) -> int:
    """The `Owner.Name` of `{ Owner.Name: "a" }`."""
    base, name = node.child_by_field_name("expression"), node.child_by_field_name("name")
    if base and name:
        node, holder = name, w.term(t.NotNull(_property(w, base, holder)))
    return w.use(f.REFERENCES, w.term(f.Member(w.name(node), holder)), node)


def _list(w: Walk, node: Node, subject: int) -> int:
    for each in parts(node):
        if each == node.child_by_field_name("name"):
            designate(w, each, subject)
        else:
            w.lower(each, subject if each.type == "slice_pattern" else w.term(f.Element(subject)))
    return subject


def _constant(w: Walk, node: Node, subject: int) -> int:
    """The grammar reads the patterns `Point(1, 2)` and `var (a, b)` as calls."""
    inner = last_operand(node)
    callee = None
    if inner and inner.type == "invocation_expression":
        callee = inner.child_by_field_name("function")
    if not inner or not callee or w.text(callee) == "nameof":
        w.lower(inner)
        return subject
    is_var = w.text(callee) == "var"
    value = subject if is_var else w.term(f.Instance(w.lower(callee)))
    arguments = listed(inner.child_by_field_name("arguments"))
    for argument, piece in _pieces(w, inner, arguments, value).items():
        if is_var:
            designate(w, last_operand(argument) or argument, piece)
        else:
            w.lower(argument, piece)
    return value


def _combined(w: Walk, node: Node, subject: int) -> int:
    """In `Cart and { Total: 0 }`, the second pattern has what the first proved as its subject."""
    for pattern in parts(node):
        proven = w.lower(pattern, subject)
        if proven and node.type in ("and_pattern", "parenthesized_pattern"):
            subject = proven
    return subject


def _is(w: Walk, node: Node, expected: int) -> int:
    written = operands(node)
    subject, test = w.lower(written[0]), written[-1]
    if node.type == "is_pattern_expression":
        w.lower(test, subject)
    else:
        _type_or_constant(w, test)
    return w.builtin(c.BOOLEAN)


def _type_or_constant(w: Walk, node: Node) -> None:
    """The name after `is` may be either."""
    if node.type == "qualified_name":
        at, arguments = types.split(w, node.child_by_field_name("name") or node)
        qualifier = node.child_by_field_name("qualifier")
        holder = types.qualifying(w, qualifier) if qualifier else f.NO_TERM
        entry = types.with_arity(w.name(at), len(arguments))
        w.use(f.REFERENCES, w.term(f.Member(entry, holder)), at, node)
    elif node.type != "identifier" or w.local(f.TYPE_SPACE + w.name(node)) is not None:
        types.typed(w, node)
    elif w.local(w.name(node)) is None:
        places = [w.named(w.name(node), sought) for sought in (t.Sought.TYPE, t.Sought.VALUE)]
        w.use(f.REFERENCES, w.first(places), node)


def _switch(w: Walk, node: Node, expected: int) -> int:
    first, *arms = operands(node)
    subject, values = w.lower(first), []
    for arm in arms:
        *tests, value = operands(arm) or [arm]
        with w:
            for each in tests:
                w.lower(each, subject)
            values.append(w.lower(value, expected))
    return w.either(dict.fromkeys(values))


HANDLERS: dict[str, Lower] = {
    **dict.fromkeys(
        ("declaration_pattern", "declaration_expression", "var_pattern", "type_pattern"),
        _declaration,
    ),
    **dict.fromkeys(
        ("and_pattern", "or_pattern", "negated_pattern", "parenthesized_pattern", "slice_pattern"),
        _combined,
    ),
    **dict.fromkeys(("is_expression", "is_pattern_expression"), _is),
    "recursive_pattern": _recursive,
    "list_pattern": _list,
    "constant_pattern": _constant,
    "switch_expression": _switch,
}
