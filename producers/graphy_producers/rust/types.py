"""Types, type parameters and their bounds. A type's term is that of a value of it."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import paths, terms
from graphy_producers.rust.walk import Walk
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import parts

_NO_BOUNDS = ("lifetime", "removed_trait_bound", "use_bounds")
_WORDS = {
    "array_type": "slice",
    "tuple_type": "tuple",
    "unit_type": "unit",
    "function_type": "fn",
    "never_type": "never",
}


def named(w: Walk, node: Node, edge: f.EdgeType | None) -> int:
    """A type or a trait, with a site of this type at its name."""
    if node.type in paths.GENERIC:
        return paths.applied(w, node, edge)
    if node.type not in ("type_identifier", "scoped_type_identifier"):
        return w.lower(node)
    if w.text(node) == "_":
        return f.NO_TERM
    path = paths.denoted(w, node, f.TYPE_SPACE, edge)
    found = w.terms[path]
    return found.value if type(found) is f.TypeOf else w.term(terms.Type(path))


def bounds(w: Walk, node: Node | None, edge: f.EdgeType = f.REFERENCES) -> list[int]:
    if not node or node.type in _NO_BOUNDS:
        return []
    if node.type in ("trait_bounds", "bounded_type"):
        return [term for each in parts(node) for term in bounds(w, each, edge)]
    return [named(w, node, edge)]


def all_of(w: Walk, terms: list[int]) -> int:
    return terms[0] if len(terms) == 1 else w.shape("both", *terms)


def parameters(w: Walk, item: Node, owner: str) -> tuple[int, ...]:
    """Declares an item's type parameters, with the bounds that its `where` clause gives them too."""
    listed = item.child_by_field_name("type_parameters")
    clause = next((each for each in item.children if each.type == "where_clause"), None)
    own: dict[str, Node] = {}
    for each in parts(listed) if listed else ():
        if each.type in ("type_parameter", "const_parameter") and (
            name := each.child_by_field_name("name")
        ):
            own[w.type_parameter(w.name(name), owner)] = each
            if each.type == "const_parameter":
                w.declare(w.name(name), w.field(each, "type"))
    found = {key: bounds(w, each.child_by_field_name("bounds")) for key, each in own.items()}
    for predicate in parts(clause) if clause else ():
        left = predicate.child_by_field_name("left")
        if not left or left.type == "lifetime":
            continue
        subject, given = w.lower(left), bounds(w, predicate.child_by_field_name("bounds"))
        key = _root(w, subject)
        if key in found and left.type == "type_identifier":
            found[key] += given
        elif key:
            is_parameter = w.form(f.parts_of(w.terms[subject]).operands[0]) is f.Defined
            w.append(
                key, r.ASSUMED, [w.term(terms.Assumed(subject, all_of(w, given), is_parameter))]
            )
    for key, each in own.items():
        default = each.child_by_field_name("default_type")
        w.amend(
            key, value=w.shape("both", *found[key]), bases=(w.lower(default),) if default else ()
        )
    return tuple([w.term(f.Defined(key)) for key in own])


def _root(w: Walk, term: int) -> str:
    """The key of the type parameter that a type begins with."""
    while isinstance(w.terms[term], (f.LanguageTerm, f.TypeOf)) and (
        inner := f.parts_of(w.terms[term]).operands
    ):
        term = inner[0]
    key = w.key_of(term)
    return key if key and w.definitions[key].sort == f.TYPE_PARAMETER else ""


def core(node: Node) -> Node:
    """A type without the references around it."""
    while (
        node.type in ("reference_type", "pointer_type", "dynamic_type", "bounded_type")
        and node.named_child_count
    ):
        node = parts(node)[0 if node.type == "bounded_type" else -1]
    return node


def word(w: Walk, node: Node) -> str:
    """What a type is called in the ids of its methods."""
    node = core(node)
    name = _WORDS.get(node.type) or w.name(paths.last_name(node))
    return name if name.isidentifier() else "impl"


def _named(w: Walk, node: Node, expected: int) -> int:
    return named(w, node, f.REFERENCES)


def _reference(w: Walk, node: Node, expected: int) -> int:
    is_mutable = any(each.type == "mutable_specifier" for each in node.children)
    return w.shape(r.MUTABLE if is_mutable else r.REFERENCE, w.field(node, "type"))


def _array(w: Walk, node: Node, expected: int) -> int:
    length = node.child_by_field_name("length")
    w.lower(length)
    return w.shape(r.ARRAY if length else r.SLICE, w.field(node, "element"))


def _tuple(w: Walk, node: Node, expected: int) -> int:
    items = [w.lower(each) for each in parts(node)]
    return (
        items[0] if len(items) == 1 and node.children[-2].type != "," else w.shape("tuple", *items)
    )


def _function(w: Walk, node: Node, expected: int) -> int:
    listed = node.child_by_field_name("parameters")
    given = [
        w.lower(each.child_by_field_name("type") if each.type == "parameter" else each)
        for each in parts(listed or node)
    ]
    return w.shape("callable", w.field(node, "return_type") or w.shape("tuple"), *given)


HANDLERS: dict[str, Lower] = {
    **dict.fromkeys(("type_identifier", "scoped_type_identifier", "generic_type"), _named),
    **dict.fromkeys(
        ("trait_bounds", "bounded_type"), lambda w, node, _: all_of(w, bounds(w, node))
    ),
    **dict.fromkeys(("dynamic_type", "abstract_type"), lambda w, node, _: w.field(node, "trait")),
    "higher_ranked_trait_bound": lambda w, node, _: w.field(node, "type"),
    "primitive_type": lambda w, node, _: w.standard(w.text(node)),
    "reference_type": _reference,
    "pointer_type": lambda w, node, _: w.shape(r.POINTER, w.field(node, "type")),
    "array_type": _array,
    "tuple_type": _tuple,
    "unit_type": lambda w, node, _: w.shape("tuple"),
    "never_type": lambda w, node, _: f.NOTHING,
    "function_type": _function,
    "lifetime": lambda w, node, _: f.NO_TERM,
}
