"""JSX elements. A component's tag is a use of it, and the framework calls it."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.syntax.trees import first_part, parts
from graphy_producers.typescript import terms
from graphy_producers.typescript.expressions import use
from graphy_producers.typescript.walk import Lower, Walk


def _element(w: Walk, node: Node, expected: int) -> int:
    tag = node.child_by_field_name("name")
    properties = f.NO_TERM
    if tag and _is_component(w, tag):
        component = use(w, tag, f.REFERENCES)
        at = tag.child_by_field_name("property") or tag
        callee = w.body.unnarrowed(component)
        call = w.site(f.CALLS, callee, w.text(at), w.brief(tag), at, f.IMPLICIT)
        call.arguments = _attribute_names(w, node)
        properties = w.term(terms.ParameterOf(component, position=0))
    w.type_arguments(node)
    w.call_depth += 1
    for attribute in node.children_by_field_name("attribute"):
        _attribute(w, attribute, properties)
    w.call_depth -= 1
    return f.NO_TERM


def _attribute_names(w: Walk, element: Node) -> tuple[f.Expression, ...]:
    """As keywords without values."""
    attributes = element.children_by_field_name("attribute")
    keys = [
        key for each in attributes if each.type == "jsx_attribute" and (key := first_part(each))
    ]
    return tuple([f.Expression(f.NO_TERM, *w.position(key), w.text(key)) for key in keys])


def _is_component(w: Walk, tag: Node) -> bool:
    """`<Cart>` and `<shop.cart>` are components. `<div>` is only a string."""
    if tag.type == "identifier":
        return not w.text(tag)[:1].islower()
    return tag.type == "member_expression"


def _attribute(w: Walk, attribute: Node, properties: int) -> None:
    key, *values = parts(attribute) or [attribute]
    if attribute.type != "jsx_attribute":
        w.expr(attribute)
    for value in values:
        wanted = w.term(f.Member(w.text(key), properties)) if properties else f.NO_TERM
        w.expr(value, wanted)


HANDLERS: dict[str, Lower] = {
    "jsx_opening_element": _element,
    "jsx_self_closing_element": _element,
    "jsx_closing_element": lambda w, node, expected: f.NO_TERM,
    "jsx_expression": lambda w, node, expected: w.expr(first_part(node), expected),
}
