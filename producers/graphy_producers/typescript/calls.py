"""Calls and `new`."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.syntax.trees import first_part, parts
from graphy_producers.typescript import (
    file_references,
    imports,
    option_objects,
    patterns,
    prototypes,
    terms,
)
from graphy_producers.typescript.expressions import iterate, use
from graphy_producers.typescript.functions import Argument, Context, function_expression
from graphy_producers.typescript.walk import CONTEXTUAL, FUNCTIONS, Lower, Walk

# With type arguments, the grammar takes `await f<T>()` for a call of `await f`.
_MISREAD_CALLEES = frozenset({"await_expression", "unary_expression", "binary_expression"})
_TYPED_BY_CALLEE = frozenset({"object", "array", "parenthesized_expression", "ternary_expression"})


def call(w: Walk, node: Node, expected: int) -> int:
    callee_node = node.child_by_field_name("function")
    listed = node.child_by_field_name("arguments")
    if not callee_node or not listed:
        return f.NO_TERM
    if source := imports.required_source(w, node):
        return w.term(terms.Required(imports.module_at(w, source), t.VALUE_SPACE))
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
        callee = w.term(terms.Constructed(callee))
    else:
        callee = use(w, callee_node, f.CALLS)
    site = w.site_since(start)
    _note_indirect_call(w, callee, callee_node)
    result = _applied(w, callee, listed, w.type_arguments(node), expected)
    if listed.type != "template_string":
        w.note_arguments(site, listed.named_children)
    elif site:  # a tag is passed each hole as well
        site.arguments = w.literals.read_all([listed])
    if site and site.name in file_references.CALLEES:
        file_references.note_call(w, site, parts(listed))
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
    if type(member) is not f.Member or member.name not in ("call", "apply"):
        return
    if subject := node.child_by_field_name("object"):
        at = subject.child_by_field_name("property") or subject
        invoked = w.term(terms.Invoked(member.base))
        w.site(f.CALLS, invoked, w.brief(at), w.brief(subject), at, f.IMPLICIT)


def _note_push(w: Walk, callee: int, node: Node, result: int) -> None:
    """An array that starts empty, with no declared type, holds what is pushed to it."""
    member, push = w.terms[callee], w.terms[result]
    if type(member) is not f.Member or member.name not in ("push", "unshift"):
        return
    subject = node.child_by_field_name("object")
    if not subject or subject.type != "identifier" or type(push) is not f.Call:
        return
    binding = w.scope.find(w.text(subject))
    if not binding or binding.declared is not None:
        return
    empty_array = w.term(f.Builtin("Array", (f.NOTHING,)))
    if not binding.values or binding.values[0] != empty_array:
        return
    filled = w.term(f.Builtin("Array", (w.join_items(push.arguments),)))
    if binding.is_mutable:
        patterns.assign(w, binding, w.join((w.read(binding), filled)))
    else:
        binding.values.append(filled)


def _dynamic_import(w: Walk, keyword: Node, listed: Node) -> int:
    source = first_part(listed)
    if source and w.string_value(source):
        flags = 0 if w.site_flags & f.TYPE_ONLY else f.LAZY
        module = imports.module_at(w, source, flags)
        file_references.note_components(w, module, source)
        return w.term(f.Builtin("Promise", (module,)))
    w.expr(listed)
    module = file_references.computed_module(w, source) if source else f.NO_TERM
    imports.import_site(w, module, "import", w.brief(source or listed), keyword, f.LAZY)
    file_references.note_components(w, module, keyword)
    return f.NO_TERM


def _new(w: Walk, node: Node, expected: int) -> int:
    callee_node = node.child_by_field_name("constructor")
    if not callee_node:
        return f.NO_TERM
    types = w.type_arguments(node)
    start, listed = len(w.sites), node.child_by_field_name("arguments")
    callee = w.term(terms.Constructed(use(w, callee_node, f.CALLS), types))
    site = w.site_since(start)
    made = _applied(w, callee, listed, types, expected)
    w.note_arguments(site, listed.named_children if listed else ())
    if site and listed and site.name == "URL":
        file_references.note_call(w, site, parts(listed))
    return made


def _applied(
    w: Walk, callee: int, listed: Node | None, types: tuple[int, ...], expected: int
) -> int:
    if listed and listed.type == "template_string":
        w.expr(listed)
        return w.term(f.Call(callee, (f.NO_TERM,), (f.SPREAD,), types))
    values: list[int] = []
    keywords: list[str] = []
    slot = 0  # stands for this call in the terms of arguments that take their types from it
    w.call_depth += 1
    nodes = parts(listed) if listed else []
    for position, node in enumerate(nodes):
        kind = node.type
        if keywords or kind == "spread_element":
            keywords.append(f.SPREAD)
        if kind == "spread_element":
            values.append(iterate(w, first_part(node)))
        elif kind in FUNCTIONS:
            slot = slot or w.slot()
            values.append(function_expression(w, node, Context(passed_as=Argument(slot, position))))
            w.lowered[node.byte_range] = values[-1]
        elif kind == "object" and (options := option_objects.taken_by(w, callee)):
            slot = slot or w.slot()
            wanted = w.term(f.Expected(position, slot))
            values.append(option_objects.literal(w, node, options, wanted))
            w.lowered[node.byte_range] = values[-1]
        elif kind in _TYPED_BY_CALLEE or (kind in CONTEXTUAL and _holds_function(node)):
            slot = slot or w.slot()
            values.append(w.expr(node, w.term(f.Expected(position, slot))))
        else:
            values.append(w.expr(node))
    w.call_depth -= 1
    if not slot:
        return w.term(f.Call(callee, tuple(values), tuple(keywords), types))
    w.terms[slot] = f.Call(callee, tuple(values), tuple(keywords), types, expected)
    return slot


def _holds_function(node: Node) -> bool:
    """In `pipe(map((x) => x))`, the outer call tells the inner one what `x` is."""
    listed = node.child_by_field_name("arguments")
    return listed is not None and any(child.type in FUNCTIONS for child in listed.named_children)


HANDLERS: dict[str, Lower] = {
    "call_expression": call,
    "new_expression": _new,
}
