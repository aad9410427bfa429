"""Classes, interfaces and enumerations."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.syntax.trees import parts
from graphy_producers.typescript import jsdoc, terms
from graphy_producers.typescript.expressions import use
from graphy_producers.typescript.functions import instance_receiver, type_parameters
from graphy_producers.typescript.members import Members, decorate
from graphy_producers.typescript.types import reference
from graphy_producers.typescript.walk import Lower, Visit, Walk

_VIEWS = ("Omit<", "Pick<", "Partial<", "Required<", "Readonly<")


def class_body(w: Walk, node: Node, key: str, doc: str = "") -> None:
    with w.owned_by(key), w.inside():
        if node.type == "class" and (name := node.child_by_field_name("name")):
            for space in (t.VALUE_SPACE, f.TYPE_SPACE):
                w.bind(space + w.text(name), w.defined(key), key, is_node=True)
        decorate(w, node.children_by_field_name("decorator"))
        tags = jsdoc.tags(w, doc)
        own = type_parameters(w, node, w.definitions[key].type_parameters)
        w.amend(key, type_parameters=own or tags.type_parameters())
        with w.receiving(instance_receiver(w, key)):
            base, bases = _heritage(w, node)
        w.amend(key, bases=(*tags.bases(), *bases, *w.definitions[key].bases))
        if base in w.body.env.values() and f.is_value(base):
            w.mixins[w.defined(key)] = w.term(terms.Intersection((w.defined(key), base)))
        receiver = instance_receiver(w, key, base)
        with w.receiving(receiver):
            Members(w, receiver).add_all(node.child_by_field_name("body"))


def _heritage(w: Walk, node: Node) -> tuple[int, list[int]]:
    """The value that a class extends, and every type that it extends or implements."""
    base, bases = f.NO_TERM, []
    for clause in _heritage_clauses(node):
        if clause.type in ("implements_clause", "extends_type_clause"):
            with w.owned_by(w.owner, f.TYPE_ONLY):
                bases += [_base_type(w, each) for each in parts(clause)]
        else:
            base = use(w, clause.child_by_field_name("value") or clause, f.INHERITS)
            arguments = w.type_arguments(clause) if clause.type == "extends_clause" else ()
            bases.append(w.term(terms.Extended(base, arguments)))
    return base, bases


def _heritage_clauses(node: Node) -> list[Node]:
    clauses = []
    for child in node.named_children:
        if child.type == "class_heritage":
            clauses += parts(child)
        elif child.type == "extends_type_clause":
            clauses.append(child)
    return clauses


def _base_type(w: Walk, node: Node) -> int:
    base = w.type_of(reference(w, node, f.INHERITS))
    if w.text(node).startswith(_VIEWS):  # the base of `Omit<Cart, "id">` is `Cart`
        w.site(f.INHERITS, w.term(terms.NearestNamed(base)), "", w.brief(node), node, f.OPTIONAL)
    return base


def _declared_key(w: Walk, node: Node) -> str:
    name = node.child_by_field_name("name")
    if name and name.start_byte not in w.hoisted:
        w.tables.hoist(w, [node])
    key = w.hoisted.get(name.start_byte, "") if name else ""
    if name and key and (key not in w.spans or "class" in node.type):
        w.place(
            key, name, node, w.comment_before(w.statement_start), node.child_by_field_name("body")
        )
    return key


def _declaration(w: Walk, node: Node) -> None:
    if key := _declared_key(w, node):
        class_body(w, node, key, w.comment_before(w.statement_start))


def _expression(w: Walk, node: Node, expected: int) -> int:
    name = node.child_by_field_name("name")
    key = w.define_node(
        f.CLASS, "class", w.text(name) if name else "class", node.start_byte, f.CAPTURES
    )
    w.place(key, name or node, node, body=node.child_by_field_name("body"))
    class_body(w, node, key)
    return w.defined(key)


def _enumeration(w: Walk, node: Node) -> None:
    key, body = _declared_key(w, node), node.child_by_field_name("body")
    if not key or not body:
        return
    with w.owned_by(key), w.inside():
        for item in parts(body):
            name_node = item.child_by_field_name("name") or item
            name = w.key_name(name_node)
            member = w.define_node(f.VARIABLE, "var", name, key)
            w.place(member, name_node, item, w.comment_before(item.start_byte))
            source = item.child_by_field_name("value")
            with w.owned_by(member):
                value = w.expr(source)
            is_literal = w.form(value) is f.Literal
            w.amend(member, value=value if is_literal else w.term(f.Literal(f"<{key}.{name}>")))
            w.entries(key)[name] = w.entries(key)[f.TYPE_SPACE + name] = w.defined(member)
            w.bind(name, w.defined(member), is_node=True)


def _alias(w: Walk, node: Node) -> None:
    if key := _declared_key(w, node):
        with w.owned_by(key), w.inside():
            own = type_parameters(w, node)
            w.amend(
                key, type_parameters=own, value=w.type_of(w.type(node.child_by_field_name("value")))
            )


EXPRESSIONS: dict[str, Lower] = {"class": _expression}
HANDLERS: dict[str, Visit] = {
    "class_declaration": _declaration,
    "abstract_class_declaration": _declaration,
    "interface_declaration": _declaration,
    "enum_declaration": _enumeration,
    "type_alias_declaration": _alias,
}
