"""Patterns and deconstruction. A pattern is lowered with its subject as what is expected, and gives what it proves."""

from __future__ import annotations

from collections.abc import Sequence

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import calls, names, types
from graphy_producers.csharp import terms as t
from graphy_producers.csharp.walk import Walk, child, last_operand, operands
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
    if target and target.type == "tuple_expression":
        for each, piece in _pieces(w, target, parts(target), value).items():
            unpack(w, last_operand(each), piece)
    elif target and target.type == "declaration_expression":
        _declaration(w, target, value)
    else:
        names.written(w, target)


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
    for each in calls.listed(child(node, "property_pattern_clause")):
        *path, pattern = parts(each) or [each]
        w.lower(pattern, _property(w, path[0], value) if path else f.NO_TERM)
    if name := node.child_by_field_name("name"):
        designate(w, name, value)
    return value


def _property(w: Walk, node: Node, holder: int) -> int:
    if (base := node.child_by_field_name("expression")) and (
        name := node.child_by_field_name("name")
    ):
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
    """The grammar reads some positional patterns as calls and tuples."""
    inner = last_operand(node)
    callee = (
        inner.child_by_field_name("function")
        if inner and inner.type == "invocation_expression"
        else None
    )
    if not inner or not callee or w.text(callee) == "nameof":
        w.lower(inner)
        return subject
    is_var = w.text(callee) == "var"
    value = subject if is_var else w.term(f.Instance(w.lower(callee)))
    for each, piece in _pieces(
        w, inner, calls.listed(inner.child_by_field_name("arguments")), value
    ).items():
        designate(w, last_operand(each) or each, piece) if is_var else w.lower(each, piece)
    return value


def _each(w: Walk, node: Node, subject: int) -> int:
    for each in parts(node):
        proven = w.lower(each, subject)
        subject = (
            proven or subject if node.type in ("and_pattern", "parenthesized_pattern") else subject
        )
    return subject


def _is(w: Walk, node: Node, expected: int) -> int:
    subject, *_, test = operands(node) * 2
    value = w.lower(subject)
    if node.type == "is_pattern_expression":
        w.lower(test, value)
    elif test.type == "qualified_name":  # a type or a constant
        holder = test.child_by_field_name("qualifier")
        name, arguments = types.split(w, test.child_by_field_name("name") or test)
        base = (
            types.applied(w, *types.type_name(w, holder, f.REFERENCES, f.QUALIFIER))
            if holder
            else f.NO_TERM
        )
        w.use(
            f.REFERENCES,
            w.term(f.Member(types.with_arity(w.name(name), len(arguments)), base)),
            name,
            test,
        )
    elif test.type == "identifier" and w.local(f.TYPE_SPACE + w.name(test)) is None:
        if w.local(w.name(test)) is None:
            w.use(
                f.REFERENCES,
                w.first([w.named(w.name(test), how) for how in (t.Sought.TYPE, t.Sought.VALUE)]),
                test,
            )
    else:
        types.typed(w, test)
    return w.builtin(c.BOOLEAN)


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
        _each,
    ),
    **dict.fromkeys(("is_expression", "is_pattern_expression"), _is),
    "recursive_pattern": _recursive,
    "list_pattern": _list,
    "constant_pattern": _constant,
    "switch_expression": _switch,
}
