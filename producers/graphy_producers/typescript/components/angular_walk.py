"""Walks the translation of an Angular template, whose names are members of its component."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.syntax.trees import parts
from graphy_producers.typescript import calls, terms
from graphy_producers.typescript.components.angular import KEYWORDS, Tag, Template
from graphy_producers.typescript.components.component import names_in
from graphy_producers.typescript.components.translation import Translation
from graphy_producers.typescript.scopes import Receiver, Scope
from graphy_producers.typescript.walk import Walk

_OF_EVERY_ELEMENT = ("class", "id", "style")


def walk(w: Walk, out: Translation, template: Template, code: list[Node], instance: int) -> None:
    """Its uses belong to the present owner."""
    outer = w.scope, w.tables
    handlers = {t.PIPE: _pipe, "call_expression": _call}
    w.scope = Scope(None)
    w.tables = w.tables._replace(expressions={**w.tables.expressions, **handlers})
    for name in sorted(set(names_in(w, code))):
        if name not in template.references:
            member = w.term(f.Member(KEYWORDS.get(name, name), instance))
            w.bind(name, member, is_node=True).is_import = True
    for name, tag in template.references.items():
        w.bind(name, _instance_of(w, t.ELEMENT, tag) if tag else f.NO_TERM)
    start = len(w.sites)
    with w.receiving(Receiver(instance)), w.inside():
        w.run(code)
    for site in w.sites[start:]:
        if site.name in KEYWORDS:
            site.name = site.text = KEYWORDS[site.name]
    w.scope, w.tables = outer
    for each in template.tags:
        _use_tag(w, out, each)


def _instance_of(w: Walk, kind: str, name: str) -> int:
    return w.term(f.Typed(w.term(terms.Registered(kind, name))))


def _use_tag(w: Walk, out: Translation, tag: Tag) -> None:
    """Its component and directives, and those of their inputs and outputs that it binds."""

    def use(edge: f.EdgeType, term: int, name: str, offset: int, flags: int) -> None:
        w.sites.append(f.Site(w.owner, edge, term, name, name, *out.point(offset), flags))

    attributes = [each for each in tag.attributes if each.name not in _OF_EVERY_ELEMENT]
    attributes = [each for each in attributes if each.name.replace("-", "_").isidentifier()]
    holders = [_instance_of(w, t.ATTRIBUTE, attribute.name) for attribute in attributes]
    if tag.name:
        component = w.term(terms.Registered(t.ELEMENT, tag.name))
        use(f.REFERENCES, component, tag.name, tag.start, 0)
        use(f.CALLS, component, tag.name, tag.start, f.IMPLICIT)
        holders.append(_instance_of(w, t.ELEMENT, tag.name))
    for attribute in attributes:
        name, start = attribute.name, attribute.start
        use(f.REFERENCES, w.term(terms.Registered(t.ATTRIBUTE, name)), name, start, f.OPTIONAL)
        bound = w.term(terms.Bound(name, tuple(holders)))
        use(f.REFERENCES, bound, name, start, f.OPTIONAL)


def _operands(node: Node, operator: str) -> list[Node]:
    """Of `a ^ b ^ c`, all three."""
    found: list[Node] = []
    while (token := node.child_by_field_name("operator")) and token.type == operator:
        node, *rest = parts(node)
        found += reversed(rest)
    return [node, *reversed(found)]


def _pipe(w: Walk, node: Node, expected: int) -> int:
    name, *rest = _operands(node.child_by_field_name("right") or node, "^")
    given = [w.expr(each) for each in (node.child_by_field_name("left"), *rest)]
    text = w.text(name)
    if name.type != "identifier":
        w.expr(name)
        return f.NO_TERM
    if text == "async":
        return w.term(terms.Preferred(w.term(terms.Stored(given[0])), w.term(f.Await(given[0]))))
    transform = w.term(f.Member("transform", _instance_of(w, t.PIPE, text)))
    w.site(f.REFERENCES, w.term(terms.Registered(t.PIPE, text)), text, text, name, f.OPTIONAL)
    w.site(f.CALLS, transform, text, text, name, f.IMPLICIT)
    return given[0] if text == "slice" else w.term(f.Call(transform, tuple(given)))


def _call(w: Walk, node: Node, expected: int) -> int:
    callee = node.child_by_field_name("function")
    if callee and w.text(callee) == "$any":
        w.expr(node.child_by_field_name("arguments"))
        return f.NO_TERM
    return calls.call(w, node, expected)
