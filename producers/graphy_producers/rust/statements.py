"""Blocks, `let` and control flow."""

from __future__ import annotations

from collections.abc import Sequence

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import (
    attributes,
    items,
    macro_items,
    open_locals,
    patterns,
    terms,
)
from graphy_producers.rust.walk import Breakable, Walk
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import first_part, parts, parts_of_field

_SKIPPED = ("attribute_item", "inner_attribute_item", "label", "empty_statement")


def _block(w: Walk, node: Node, expected: int) -> int:
    """A block with items is a scope of its own, and its items are seen throughout it."""
    children = parts(node)
    if not any(_is_item(w, child) for child in children):
        return _labelled(w, children, expected)
    owner_path = w.definitions[w.owner].path if w.owner else ""
    is_in_block = bool(w.scope) and w.definitions[w.scope].path == owner_path
    key = w.define(f.NAMESPACE, "", "", w.scope if is_in_block else w.owner, r.IS_BLOCK)
    item_nodes = []
    for item in attributes.attach(children):
        if _is_item(w, item.node):
            item_nodes += [attribute.parent or attribute for attribute in item.attributes]
            item_nodes.append(item.node)
    with w.in_scope(key):
        items.define_all(w, item_nodes)
        return _labelled(w, [child for child in children if not _is_item(w, child)], expected)


def _is_item(w: Walk, node: Node) -> bool:
    kind = node.type
    if kind in ("expression_statement", "macro_invocation"):
        return w.starts_with(node, macro_items.HOLD_STATICS)
    return kind in items.DEFINERS or kind == "foreign_mod_item"


def _labelled(w: Walk, children: Sequence[Node], expected: int) -> int:
    """A block's statements. With a label, a `break` may give its value too."""
    is_labelled = bool(children) and children[0].type == "label"
    if is_labelled:
        w.breakables.append(Breakable(w.text(children[0]), []))
    with w:
        value = _sequence(w, children, expected)
    return w.either([value, *w.breakables.pop().values]) if is_labelled else value


def _sequence(w: Walk, children: Sequence[Node], expected: int) -> int:
    nodes = [child for child in children if child.type not in _SKIPPED]
    if not nodes:
        return w.unit()
    *earlier, last = nodes
    for statement in earlier:
        w.lower(statement)
    has_semicolon = w.source.endswith(b";", 0, last.end_byte)
    if last.type != "let_declaration" and not has_semicolon:
        return w.lower(last, expected)
    return f.NOTHING if w.lower(last) == f.NOTHING else w.unit()


def _let(w: Walk, node: Node, expected: int) -> int:
    pattern = node.child_by_field_name("pattern")
    written = node.child_by_field_name("type")
    initial = node.child_by_field_name("value")
    declared = w.lower(written)
    if written and "_" not in w.text(written):  # the type is spelled in full
        w.lower(initial, declared)
        value = declared
    elif pattern and pattern.type == "identifier" and open_locals.is_open(w, initial):
        value = open_locals.begin(w, declared, initial)
    else:
        value = w.either([declared, w.lower(initial, declared)])
    w.field(node, "alternative")
    patterns.bind(w, pattern, value)
    return f.NO_TERM


def _condition(w: Walk, node: Node, expected: int) -> int:
    patterns.bind(w, node.child_by_field_name("pattern"), w.field(node, "value"))
    return f.NO_TERM


def _if(w: Walk, node: Node, expected: int) -> int:
    with w:
        w.field(node, "condition")
        taken = w.field(node, "consequence", expected)
    other = node.child_by_field_name("alternative")
    return w.either([taken, w.lower(first_part(other), expected)]) if other else w.unit()


def _match(w: Walk, node: Node, expected: int) -> int:
    subject = w.field(node, "value")
    values = []
    for arm in parts_of_field(node, "body"):
        with w:
            patterns.bind(w, arm.child_by_field_name("pattern"), subject)
            if arm.type == "match_arm":
                values.append(w.field(arm, "value", expected))
            else:
                values.append(w.lower(arm))
    return w.either(values)


def _loop(w: Walk, node: Node, expected: int) -> int:
    first = first_part(node)
    label = w.text(first) if first and first.type == "label" else ""
    w.breakables.append(Breakable(label, []))
    with w:
        w.field(node, "condition")
        if iterable := node.child_by_field_name("value"):
            patterns.bind(w, node.child_by_field_name("pattern"), _iterate(w, iterable))
        w.field(node, "body")
    values = w.breakables.pop().values
    return w.either(values) if node.type == "loop_expression" else w.unit()


def _iterate(w: Walk, node: Node) -> int:
    """A `for` calls `into_iter`, and then `next` on what that gives. Gives the item."""
    iterable = w.lower(node)
    trait = w.standard("std.iter.IntoIterator")
    iterator = w.term(terms.Qualified(iterable, trait, f.TYPE_SPACE + "IntoIter"))
    w.implicit("std.iter.IntoIterator", "into_iter", node, iterable)
    w.implicit("std.iter.Iterator", "next", node, w.instance(iterator))
    return w.term(f.Element(iterable))


def _break(w: Walk, node: Node, expected: int) -> int:
    label = next((w.text(part) for part in parts(node) if part.type == "label"), None)
    values = [w.lower(part) for part in parts(node) if part.type != "label"]
    for breakable in reversed(w.breakables):
        if label in (None, breakable.label):
            breakable.values.extend(values or [w.unit()])
            break
    return f.NOTHING


def _return(w: Walk, node: Node, expected: int) -> int:
    if value := first_part(node):
        w.returned.append(w.lower(value, w.result))
    return f.NOTHING


def _async(w: Walk, node: Node, expected: int) -> int:
    with w.inside(w.owner) as returned:
        value = w.lower(parts(node)[-1])
    return w.future(w.either([value, *returned]))


def _inner(w: Walk, node: Node, expected: int) -> int:
    return w.lower(first_part(node), expected)


HANDLERS: dict[str, Lower] = {
    **dict.fromkeys(
        ("expression_statement", "parenthesized_expression", "unsafe_block", "const_block"), _inner
    ),
    **dict.fromkeys(("loop_expression", "while_expression", "for_expression"), _loop),
    **dict.fromkeys((*_SKIPPED, "token_tree"), lambda w, node, _: f.NO_TERM),
    "block": _block,
    "let_declaration": _let,
    "let_condition": _condition,
    "if_expression": _if,
    "match_expression": _match,
    "break_expression": _break,
    "continue_expression": lambda w, node, _: f.NOTHING,
    "return_expression": _return,
    "async_block": _async,
}
