"""Blocks, `let` and control flow."""

from __future__ import annotations

from collections.abc import Sequence

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import attributes, items, macros, patterns, terms
from graphy_producers.rust.walk import Walk
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import first_part, parts

_SKIPPED = ("attribute_item", "inner_attribute_item", "label", "empty_statement")
# A local that begins as one of these may leave a part of its type for later uses to tell.
_OPEN_CALLS = frozenset(
    {"new", "default", "with_capacity", "collect", "into", "channel", "with_hasher", "parse"}
)
_OPEN_TEXTS = ("None", "vec![]", "[]")


def _block(w: Walk, node: Node, expected: int) -> int:
    children = parts(node)
    if not any(_is_item(w, each) for each in children):
        return _labelled(w, node, children, expected)
    is_nested = bool(w.scope) and w.definitions[w.scope].path == (
        w.definitions[w.owner].path if w.owner else ""
    )
    key = w.define(f.NAMESPACE, "", "", w.scope if is_nested else w.owner, r.IS_BLOCK)
    wanted = [each for each in attributes.attach(children) if _is_item(w, each.node)]
    with items.scope(w, key):
        nodes = [
            node
            for each in wanted
            for node in (*(a.parent or a for a in each.attributes), each.node)
        ]
        items.define_all(w, list(items.gather(w, nodes)))
        return _labelled(w, node, [each for each in children if not _is_item(w, each)], expected)


def _is_item(w: Walk, node: Node) -> bool:
    kind = node.type
    if kind in ("expression_statement", "macro_invocation"):
        return w.source.startswith(macros.HOLD_STATICS, node.start_byte)
    return kind in items.DEFINERS or kind == "foreign_mod_item"


def _labelled(w: Walk, node: Node, children: Sequence[Node], expected: int) -> int:
    is_labelled = bool(children) and children[0].type == "label"
    if is_labelled:
        w.breaks.append((w.text(children[0]), []))
    with w:
        value = sequence(w, children, expected)
    return w.either([value, *w.breaks.pop()[1]]) if is_labelled else value


def sequence(w: Walk, children: Sequence[Node], expected: int) -> int:
    nodes = [each for each in children if each.type not in _SKIPPED]
    for each in nodes[:-1]:
        w.lower(each)
    if not nodes:
        return w.shape("tuple")
    last = nodes[-1]
    if last.type != "let_declaration" and w.source[last.end_byte - 1 : last.end_byte] != b";":
        return w.lower(last, expected)
    return f.NOTHING if w.lower(last) == f.NOTHING else w.shape("tuple")


def _let(w: Walk, node: Node, expected: int) -> int:
    pattern, written, initial = (
        node.child_by_field_name(each) for each in ("pattern", "type", "value")
    )
    declared = w.lower(written)
    is_name = bool(pattern and pattern.type == "identifier")
    if is_name and (not written or "_" in w.text(written)) and _is_open(w, initial):
        later, value = w.slot(), w.slot()
        w.hints[later] = w.hints[value] = []
        first = w.lower(initial, w.either([declared, later]))
        w.open_locals[value] = (later, w.either([declared, first]), _unprompted(w, first))
    else:
        value = w.lower(initial, declared)
        value = declared if written and "_" not in w.text(written) else w.either([declared, value])
    w.field(node, "alternative")
    patterns.bind(w, pattern, value)
    return f.NO_TERM


def _unprompted(w: Walk, term: int) -> int:
    """A value without what is expected of it."""
    found = w.terms[term]
    if isinstance(found, (terms.Call, terms.PathValue)):
        return w.term(f.replace(found, expected=f.NO_TERM))
    if type(found) is terms.Type and found.arguments:  # `vec![]` takes its item from the context
        return w.term(f.replace(found, arguments=(f.NO_TERM, *found.arguments[1:])))
    return term


def _is_open(w: Walk, node: Node | None) -> bool:
    if not node:
        return True
    if node.type == "closure_expression":
        return True
    if node.type == "call_expression" and (callee := node.child_by_field_name("function")):
        name = callee.child_by_field_name("name") or callee.child_by_field_name("field")
        return bool(name and w.text(name) in _OPEN_CALLS)
    return node.end_byte - node.start_byte < 8 and w.text(node) in _OPEN_TEXTS


def _condition(w: Walk, node: Node, expected: int) -> int:
    patterns.bind(w, node.child_by_field_name("pattern"), w.field(node, "value"))
    return f.NO_TERM


def _if(w: Walk, node: Node, expected: int) -> int:
    with w:
        w.field(node, "condition")
        taken = w.field(node, "consequence", expected)
    other = node.child_by_field_name("alternative")
    return w.either([taken, w.lower(first_part(other), expected)]) if other else w.shape("tuple")


def _match(w: Walk, node: Node, expected: int) -> int:
    subject, body = w.field(node, "value"), node.child_by_field_name("body")
    arms = []
    for arm in parts(body) if body else ():
        with w:
            patterns.bind(w, arm.child_by_field_name("pattern"), subject)
            arms.append(
                w.field(arm, "value", expected) if arm.type == "match_arm" else w.lower(arm)
            )
    return w.either(arms)


def _loop(w: Walk, node: Node, expected: int) -> int:
    label = first_part(node)
    w.breaks.append((w.text(label) if label and label.type == "label" else "", []))
    with w:
        w.field(node, "condition")
        if source := node.child_by_field_name("value"):
            iterated = w.lower(source)
            iterator = w.term(
                terms.Qualified(
                    iterated, w.standard("std.iter.IntoIterator"), f.TYPE_SPACE + "IntoIter"
                )
            )
            w.implicit("std.iter.IntoIterator", "into_iter", source, iterated)
            w.implicit("std.iter.Iterator", "next", source, w.term(terms.Type(iterator)))
            patterns.bind(w, node.child_by_field_name("pattern"), w.term(f.Element(iterated)))
        w.field(node, "body")
    _, values = w.breaks.pop()
    return w.either(values) if node.type == "loop_expression" else w.shape("tuple")


def _break(w: Walk, node: Node, expected: int) -> int:
    label = next((w.text(each) for each in parts(node) if each.type == "label"), None)
    values = [w.lower(each) for each in parts(node) if each.type != "label"]
    left = next((found for name, found in reversed(w.breaks) if label in (None, name)), [])
    left += values or [w.shape("tuple")]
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
