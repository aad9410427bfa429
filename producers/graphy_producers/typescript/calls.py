"""Calls, `new`, and JSX elements."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.syntax.trees import first_part, parts
from graphy_producers.typescript import imports, patterns, prototypes
from graphy_producers.typescript.expressions import iterate, use
from graphy_producers.typescript.functions import Context, function_expression
from graphy_producers.typescript.walk import CONTEXTUAL, FUNCTIONS, Lower, Walk

# With type arguments, the grammar takes `await f<T>()` for a call of `await f`.
_MISREAD_CALLEES = frozenset({"await_expression", "unary_expression", "binary_expression"})
_TYPED_BY_CALLEE = frozenset({"object", "array", "parenthesized_expression", "ternary_expression"})


def call(w: Walk, node: Node, expected: int) -> int:
    callee_node, listed = (
        node.child_by_field_name("function"),
        node.child_by_field_name("arguments"),
    )
    if not callee_node or not listed:
        return f.NO_TERM
    if source := imports.required_source(w, node):
        return w.special(t.REQUIRED, t.VALUE_SPACE, imports.module_at(w, source))
    if callee_node.type == "import":
        return _dynamic_import(w, callee_node, listed)
    if w.is_javascript and (made := prototypes.well_known_call(w, callee_node, listed)) is not None:
        return made
    prefixes, start = [], len(w.sites)
    while callee_node.type in _MISREAD_CALLEES and (inner := parts(callee_node)):
        prefixes.append(callee_node.type)
        for operand in inner[:-1]:
            w.expr(operand)
        callee_node = inner[-1]
    if callee_node.type == "super":
        callee = w.receiver.base
        w.site(f.CALLS, callee, "super", "super", callee_node)
        callee = w.special(t.CONSTRUCTED, None, callee)
    else:
        callee = use(w, callee_node, f.CALLS)
    site = w.site_since(start)
    _note_indirect_call(w, callee, callee_node)
    result = _applied(w, callee, listed, _type_arguments(w, node), expected)
    w.note_arguments(site, [listed] if listed.type == "template_string" else listed.named_children)
    _note_push(w, callee, callee_node, result)
    if prefixes and prefixes != ["await_expression"]:
        return f.NO_TERM
    # An `await` that was misread into the callee belongs around the whole chain.
    is_awaited = (
        w.source.startswith(b"await ", node.start_byte)
        and (node.parent or node).type != "member_expression"
    )
    return w.term(f.Await(result)) if is_awaited else result


def _note_indirect_call(w: Walk, callee: int, node: Node) -> None:
    """`f.call(x)` runs `f`."""
    member = w.terms[callee]
    if (
        type(member) is f.Member
        and member.name in ("call", "apply")
        and (subject := node.child_by_field_name("object"))
    ):
        at = subject.child_by_field_name("property") or subject
        w.site(
            f.CALLS,
            w.special(t.INVOKED, None, member.base),
            w.brief(at),
            w.brief(subject),
            at,
            f.IMPLICIT,
        )


def _note_push(w: Walk, callee: int, node: Node, result: int) -> None:
    """An array that starts empty, with no declared type, holds what is pushed to it."""
    member, push = w.terms[callee], w.terms[result]
    subject = (
        node.child_by_field_name("object")
        if type(member) is f.Member and member.name in ("push", "unshift")
        else None
    )
    binding = w.scope.find(w.text(subject)) if subject and subject.type == "identifier" else None
    if (
        binding
        and type(push) is f.Call
        and binding.declared is None
        and binding.values[:1] == [w.term(f.Builtin("Array", (f.NOTHING,)))]
    ):
        filled = w.term(f.Builtin("Array", (w.join_items(push.arguments),)))
        if binding.is_mutable:
            patterns.assign(w, binding, w.join((w.read(binding), filled)))
        else:
            binding.values.append(filled)


def _dynamic_import(w: Walk, keyword: Node, listed: Node) -> int:
    source = first_part(listed)
    if source and w.string_value(source):
        return w.term(
            f.Builtin(
                "Promise",
                (imports.module_at(w, source, 0 if w.site_flags & f.TYPE_ONLY else f.LAZY),),
            )
        )
    w.expr(listed)
    imports.import_site(w, f.NO_TERM, "import", w.brief(source or listed), keyword, f.LAZY)
    return f.NO_TERM


def _new(w: Walk, node: Node, expected: int) -> int:
    callee_node = node.child_by_field_name("constructor")
    if not callee_node:
        return f.NO_TERM
    types = _type_arguments(w, node)
    start, listed = len(w.sites), node.child_by_field_name("arguments")
    callee = w.special(t.CONSTRUCTED, None, use(w, callee_node, f.CALLS), *types)
    site = w.site_since(start)
    made = _applied(w, callee, listed, types, expected)
    w.note_arguments(site, listed.named_children if listed else ())
    return made


def _type_arguments(w: Walk, node: Node) -> list[int]:
    listed = node.child_by_field_name("type_arguments")
    return [w.type(each) for each in parts(listed)] if listed else []


def _applied(w: Walk, callee: int, listed: Node | None, types: list[int], expected: int) -> int:
    if listed and listed.type == "template_string":
        w.expr(listed)
        return w.term(f.Call(callee, (f.NO_TERM,), (f.SPREAD,), tuple(types)))
    values: list[int] = []
    keywords: list[str] = []
    slot = 0  # stands for this call in the terms of arguments that take their types from it
    w.call_depth += 1
    for position, node in enumerate(parts(listed) if listed else ()):
        kind = node.type
        if keywords or kind == "spread_element":
            keywords.append(f.SPREAD)
        if kind == "spread_element":
            values.append(iterate(w, first_part(node)))
        elif kind in FUNCTIONS:
            slot = slot or w.slot()
            values.append(function_expression(w, node, Context(passed_to=(slot, position))))
            w.lowered[node.byte_range] = values[-1]
        elif kind in _TYPED_BY_CALLEE or (kind in CONTEXTUAL and _holds_function(node)):
            slot = slot or w.slot()
            values.append(w.expr(node, w.term(f.Expected(position, slot))))
        else:
            values.append(w.expr(node))
    w.call_depth -= 1
    if not slot:
        return w.term(f.Call(callee, tuple(values), tuple(keywords), tuple(types)))
    w.terms[slot] = f.Call(callee, tuple(values), tuple(keywords), tuple(types), expected)
    return slot


def _holds_function(node: Node) -> bool:
    """In `pipe(map((x) => x))`, the outer call tells the inner one what `x` is."""
    listed = node.child_by_field_name("arguments")
    return listed is not None and any(child.type in FUNCTIONS for child in listed.named_children)


def _element(w: Walk, node: Node, expected: int) -> int:
    """A component's tag is a use of it, and the framework calls it. A lower-case tag is only a string."""
    name = node.child_by_field_name("name")
    properties = f.NO_TERM
    if name and (
        name.type == "member_expression"
        or (name.type == "identifier" and not w.text(name)[:1].islower())
    ):
        component = use(w, name, f.REFERENCES)
        at = name.child_by_field_name("property") or name
        w.site(f.CALLS, w.body.unnarrowed(component), w.text(at), w.brief(name), at, f.IMPLICIT)
        properties = w.special(t.PARAMETER, 0, component)
    _type_arguments(w, node)
    w.call_depth += 1
    for attribute in node.children_by_field_name("attribute"):
        key, *values = parts(attribute) or [attribute]
        if attribute.type != "jsx_attribute":
            w.expr(attribute)
        for value in values:
            w.expr(value, w.term(f.Member(w.text(key), properties)) if properties else f.NO_TERM)
    w.call_depth -= 1
    return f.NO_TERM


HANDLERS: dict[str, Lower] = {
    "call_expression": call,
    "new_expression": _new,
    "jsx_opening_element": _element,
    "jsx_self_closing_element": _element,
    "jsx_closing_element": lambda w, node, expected: f.NO_TERM,
    "jsx_expression": lambda w, node, expected: w.expr(first_part(node), expected),
}
