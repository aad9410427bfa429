"""Types, type parameters and their bounds. A type's term is that of a value of it."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import paths, terms
from graphy_producers.rust.walk import Walk
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import has_child, parts, parts_of_field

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
    return found.value if type(found) is f.TypeOf else w.instance(path)


def bounds(w: Walk, node: Node | None, edge: f.EdgeType = f.REFERENCES) -> list[int]:
    if not node or node.type in _NO_BOUNDS:
        return []
    if node.type in ("trait_bounds", "bounded_type"):
        return [term for each in parts(node) for term in bounds(w, each, edge)]
    return [named(w, node, edge)]


def all_of(w: Walk, terms: list[int]) -> int:
    return terms[0] if len(terms) == 1 else w.shaped(r.BOTH, *terms)


def parameters(w: Walk, item: Node, owner: str) -> tuple[int, ...]:
    """Declares an item's type parameters, each with its own bounds and those after `where`."""
    own: dict[str, Node] = {}  # by key
    for node in parts_of_field(item, "type_parameters"):
        name = node.child_by_field_name("name")
        if name and node.type in ("type_parameter", "const_parameter"):
            own[w.type_parameter(w.name(name), owner)] = node
            if node.type == "const_parameter":
                w.declare(w.name(name), w.field(node, "type"))
    own_bounds = {key: bounds(w, node.child_by_field_name("bounds")) for key, node in own.items()}
    if clause := next((child for child in item.children if child.type == "where_clause"), None):
        for predicate in parts(clause):
            _predicate(w, predicate, own_bounds)
    for key, node in own.items():
        default = node.child_by_field_name("default_type")
        defaults = (w.lower(default),) if default else ()
        w.amend(key, value=w.shaped(r.BOTH, *own_bounds[key]), bases=defaults)
    return tuple([w.defined(key) for key in own])


def _predicate(w: Walk, node: Node, own_bounds: dict[str, list[int]]) -> None:
    """`where T: Clone` adds to the bounds of the item's own `T`. Any other is listed apart."""
    left = node.child_by_field_name("left")
    if not left or left.type == "lifetime":
        return
    subject = w.lower(left)
    given = bounds(w, node.child_by_field_name("bounds"))
    key = _root(w, subject)
    if key in own_bounds and left.type == "type_identifier":
        own_bounds[key] += given
    elif key:
        is_parameter = w.form(_beginning(w, subject)) is f.Defined
        w.append(key, r.ASSUMED, w.term(terms.Assumed(subject, all_of(w, given), is_parameter)))


def _root(w: Walk, term: int) -> str:
    """The key of the type parameter that a type begins with: `I` for `&I::Item`. It may be none."""
    while inner := _beginning(w, term):
        term = inner
    key = w.key_of(term)
    return key if key and w.definitions[key].sort == f.TYPE_PARAMETER else ""


def _beginning(w: Walk, term: int) -> int:
    """The path of a type, the base of a path, or the first part of a type without a name."""
    written = w.terms[term]
    if not isinstance(written, (f.LanguageTerm, f.TypeOf)):
        return f.NO_TERM
    return next(iter(f.parts_of(written).operands), f.NO_TERM)


def applied_to_own(w: Walk, key: str, own: tuple[int, ...]) -> int:
    """The `Stack<T>` that `Self` is within `struct Stack<T>`."""
    return w.instance(w.defined(key), *map(w.instance, own))


def core(node: Node) -> Node:
    """The `Read` of `&dyn Read + Send`."""
    while node.named_child_count:
        if node.type == "bounded_type":
            node = parts(node)[0]
        elif node.type in ("reference_type", "pointer_type", "dynamic_type"):
            node = parts(node)[-1]
        else:
            break
    return node


def word(w: Walk, node: Node) -> str:
    """What a type is called in the ids of its methods."""
    node = core(node)
    name = _WORDS.get(node.type) or w.name(paths.last_name(node))
    return name if name.isidentifier() else "impl"


def _named(w: Walk, node: Node, expected: int) -> int:
    return named(w, node, f.REFERENCES)


def _reference(w: Walk, node: Node, expected: int) -> int:
    is_mutable = has_child(node, "mutable_specifier")
    return w.shaped(r.MUTABLE if is_mutable else r.REFERENCE, w.field(node, "type"))


def _array(w: Walk, node: Node, expected: int) -> int:
    length = node.child_by_field_name("length")
    w.lower(length)
    return w.shaped(r.ARRAY if length else r.SLICE, w.field(node, "element"))


def _tuple(w: Walk, node: Node, expected: int) -> int:
    items = [w.lower(part) for part in parts(node)]
    is_grouping = len(items) == 1 and node.children[-2].type != ","
    return items[0] if is_grouping else w.shaped(r.TUPLE, *items)


def _function(w: Walk, node: Node, expected: int) -> int:
    given = []
    for parameter in parts(node.child_by_field_name("parameters") or node):
        is_named = parameter.type == "parameter"
        given.append(w.field(parameter, "type") if is_named else w.lower(parameter))
    return w.shaped(r.CALLABLE, w.field(node, "return_type") or w.unit(), *given)


HANDLERS: dict[str, Lower] = {
    **dict.fromkeys(("type_identifier", "scoped_type_identifier", "generic_type"), _named),
    **dict.fromkeys(
        ("trait_bounds", "bounded_type"), lambda w, node, _: all_of(w, bounds(w, node))
    ),
    **dict.fromkeys(("dynamic_type", "abstract_type"), lambda w, node, _: w.field(node, "trait")),
    "higher_ranked_trait_bound": lambda w, node, _: w.field(node, "type"),
    "primitive_type": lambda w, node, _: w.standard(w.text(node)),
    "reference_type": _reference,
    "pointer_type": lambda w, node, _: w.shaped(r.POINTER, w.field(node, "type")),
    "array_type": _array,
    "tuple_type": _tuple,
    "unit_type": lambda w, node, _: w.unit(),
    "never_type": lambda w, node, _: f.NOTHING,
    "function_type": _function,
    "lifetime": lambda w, node, _: f.NO_TERM,
}
