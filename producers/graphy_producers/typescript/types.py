"""Types. Each is lowered to a term for a value of that type."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.syntax.builder import MAX_ITEMS
from graphy_producers.syntax.trees import first_part, parts
from graphy_producers.typescript import imports, terms
from graphy_producers.typescript.functions import function
from graphy_producers.typescript.members import Members
from graphy_producers.typescript.scopes import Binding
from graphy_producers.typescript.walk import WRAPPERS, LowerType, Walk

_QUALIFIED = frozenset({"nested_type_identifier", "nested_identifier", "member_expression"})


def reference(w: Walk, node: Node, edge: f.EdgeType = f.REFERENCES) -> int:
    """A type that is named, with its arguments if it has any."""
    name = node
    if node.type == "generic_type":
        name = node.child_by_field_name("name") or node
    if name.type not in _QUALIFIED and (primitive := w.predefined(w.text(name))):
        return primitive
    named = _name(w, name, f.TYPE_SPACE, edge)
    return w.term(terms.NamedType(named, w.type_arguments(node)))


def _name(w: Walk, node: Node, space: str, edge: f.EdgeType = f.REFERENCES) -> int:
    flags = f.QUALIFIER if space == f.QUALIFIER_SPACE else 0
    inner = parts(node)
    if node.type in _QUALIFIED and len(inner) == 2:
        base, last = inner
        name = w.text(last)
        term = w.term(f.Member(space + name, _name(w, base, f.QUALIFIER_SPACE)))
        w.site(edge, term, name, w.brief(node), last, flags)
        return term
    if node.type == "call_expression":
        return _imported(w, node)
    name = w.text(node)
    if module := imports.repaired_import(w, node):
        return module
    binding = w.scope.find(space + name)
    term = w.lookup(name, space)
    if not binding or binding.is_node:
        w.site(edge, term, name, name, node, flags)
    return term


def _imported(w: Walk, call: Node) -> int:
    arguments = call.child_by_field_name("arguments")
    source = first_part(arguments) if arguments else None
    return imports.module_at(w, source) if source else f.NO_TERM


def asserted(w: Walk, node: Node) -> int:
    """The outermost type that is asserted of an expression, whose own code is not walked."""
    found = []
    while (inner := parts(node)) and node.type in WRAPPERS:
        is_prefix = node.type == "type_assertion"
        node, *types = inner[::-1] if is_prefix else inner
        found += [w.type(each) for each in types]
    return found[0] if found else f.NO_TERM


def _inner(w: Walk, node: Node) -> int:
    return w.type(first_part(node))


def _arms(w: Walk, node: Node) -> list[int]:
    """The grammar nests `A | B | C` as `(A | B) | C`, to any depth."""
    arms, pending = [], [node]
    while pending:
        each = pending.pop()
        if each.type == node.type:
            pending += reversed(parts(each))
        else:
            arms.append(w.type(each))
    return arms


def _literal(w: Walk, node: Node) -> int:
    return w.expr(first_part(node))


def _lookup(w: Walk, node: Node) -> int:
    operands = [w.type(each) for each in parts(node)]
    if len(operands) != 2:
        return f.NO_TERM
    container, key = operands
    return w.term(terms.Lookup(container, key))


def _tuple(w: Walk, node: Node) -> int:
    items, is_open = [], False
    for item in parts(node):
        name = item.child_by_field_name("name") if item.type.endswith("parameter") else None
        value = w.type(item.child_by_field_name("type") if name else item)
        if item.type == "rest_type" or (name and name.type == "rest_pattern"):
            value, is_open = w.term(f.Element(value)), True
        items.append(value)
    if is_open or len(items) > MAX_ITEMS:
        return w.term(f.Builtin("Array", (w.join_items(items),)))
    return w.term(f.Tuple(tuple(items)))


def _function(w: Walk, node: Node) -> int:
    key = w.anonymous(f.FUNCTION)
    function(w, node, key)
    return w.defined(key)


def _object(w: Walk, node: Node) -> int:
    signature = first_part(node)
    clause = first_part(signature) if signature and signature.type == "index_signature" else None
    if signature and clause and clause.type == "mapped_type_clause":
        return _mapped(w, signature, clause)
    alias = w.owner if w.owner and w.definitions[w.owner].sort == f.ALIAS else None
    key = w.anonymous(f.CLASS, f.CAPTURES | f.STRUCTURAL)
    with w.owned_by(key):
        Members(w, w.receiver, alias).add_all(node)
    return w.instance(key)


def _mapped(w: Walk, signature: Node, clause: Node) -> int:
    """`{[K in ...]: T[K]}` has the members of T. Any other mapped type is a table of its values."""
    name_node = clause.child_by_field_name("name")
    name = w.text(name_node) if name_node else ""
    with w.inside():
        keys = w.type(clause.child_by_field_name("type"))
        parameter = w.defined(w.anonymous(f.TYPE_PARAMETER, 0, name, keys))
        w.bind(f.TYPE_SPACE + name, parameter)
        w.type(clause.child_by_field_name("alias"))
        value = w.type(signature.child_by_field_name("type"))
    lookup = w.terms[value]
    if type(lookup) is terms.Lookup and w.terms[lookup.key] == terms.NamedType(parameter):
        return lookup.container
    is_renamed = clause.child_by_field_name("alias") is not None
    return w.term(f.Builtin("Record", (f.NO_TERM if is_renamed else keys, value)))


def _conditional(w: Walk, node: Node) -> int:
    checked = w.type(node.child_by_field_name("left"))
    outer = w.inferring
    with w.inside() as scope:
        w.inferring = scope
        pattern = w.type(node.child_by_field_name("right"))
        w.inferring = outer
        inferred = tuple([w.term(terms.NamedType(each.term)) for each in scope.names.values()])
        then = w.type(node.child_by_field_name("consequence"))
    otherwise = w.type(node.child_by_field_name("alternative"))
    return w.term(terms.Conditional(checked, pattern, then, otherwise, inferred))


def _infer(w: Walk, node: Node) -> int:
    name, *bounds = parts(node) or [node]
    bound = w.type(bounds[0]) if bounds else f.NO_TERM
    parameter = w.defined(w.anonymous(f.TYPE_PARAMETER, f.INFERRED, w.text(name), bound))
    scope = w.inferring or w.scope
    binding = scope.names.setdefault(f.TYPE_SPACE + w.text(name), Binding(parameter))
    return w.term(terms.NamedType(binding.term))


def _query(w: Walk, node: Node) -> int:
    subject = first_part(node)
    if subject and subject.type == "call_expression":
        return _imported(w, subject)
    return w.term(terms.TypeQuery(w.expr(subject)))


def _predicate(w: Walk, node: Node) -> int:
    return w.term(f.Guard(w.type(node.child_by_field_name("type"))))


def _this(w: Walk, node: Node) -> int:
    cls = w.receiver.cls
    return w.term(f.Typed(w.term(f.SelfType(cls)))) if cls else f.NO_TERM


def _text(w: Walk, node: Node) -> int:
    """`keyof T` and template literals, whose values are some strings."""
    for child in parts(node):
        w.type(child)
    return w.string


_TRANSPARENT = (
    "type_annotation", "opting_type_annotation", "omitting_type_annotation",
    "adding_type_annotation", "type_predicate_annotation", "asserts_annotation", "asserts",
    "parenthesized_type", "readonly_type", "optional_type", "rest_type", "constraint",
    "default_type", "type_arguments", "flow_maybe_type",
)  # fmt: skip
HANDLERS: dict[str, LowerType] = {
    **dict.fromkeys(_TRANSPARENT, _inner),
    **dict.fromkeys(
        ("type_identifier", "nested_type_identifier", "generic_type", "member_expression"),
        reference,
    ),
    "predefined_type": lambda w, node: w.predefined(w.text(node)),
    "literal_type": _literal,
    "array_type": lambda w, node: w.term(f.Builtin("Array", (_inner(w, node),))),
    "tuple_type": _tuple,
    "union_type": lambda w, node: w.join(_arms(w, node)),
    "intersection_type": lambda w, node: w.term(terms.Intersection(tuple(_arms(w, node)))),
    "lookup_type": _lookup,
    "function_type": _function,
    "constructor_type": _function,
    "object_type": _object,
    "conditional_type": _conditional,
    "infer_type": _infer,
    "type_query": _query,
    "type_predicate": _predicate,
    "this_type": _this,
    "this": _this,
    "index_type_query": _text,
    "template_literal_type": _text,
    "call_expression": _imported,
}
