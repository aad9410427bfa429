"""Names and fields that are read or written, and not called.

In `a.b.c`, each name may be a variable, a type or a package. Where this file cannot tell, the term
lists the places to try, in the order of the language.
"""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.java import terms as t
from graphy_producers.java.walk import ClassScope, Walk
from graphy_producers.syntax.blocks import Lower


def _name(w: Walk, node: Node, flags: int = 0) -> int:
    text = w.text(node)
    if (local := w.variable(text)) is not None:
        return local
    places = _places_of_qualifier(w, text) if flags & f.QUALIFIER else w.places(text).terms
    return w.use(f.REFERENCES, w.first(places), node, flags=flags)


def _places_of_qualifier(w: Walk, name: str) -> list[int]:
    """Before a dot, a name may be a type's too."""
    as_variable = w.places(name)
    if as_variable.is_known:
        if f.TYPE_SPACE + name in w.static_types:
            return [*as_variable.terms, w.named(f.TYPE_SPACE + name)]
        return as_variable.terms
    as_type = w.places(f.TYPE_SPACE + name)
    if as_type.is_known:
        return as_type.terms
    *inherited_or_imported, _as_global = as_variable.terms
    return [*inherited_or_imported, *as_type.terms]


def qualifying(w: Walk, node: Node) -> int:
    """What stands before a dot, which may also be a type."""
    if node.type == "identifier":
        return _name(w, node, f.QUALIFIER)
    if node.type == "field_access":
        return _access(w, node, f.QUALIFIER)
    return w.lower(node)


def receiver(w: Walk, qualifier: Node) -> int:
    """Of a field access or a call. The grammar leaves the `super` of `Outer.super.x` beside it."""
    if qualifier.type == "method_invocation":  # in a long chain, finding a sibling costs much
        return w.lower(qualifier)
    following = qualifier.next_named_sibling
    if following and following.type == "super":
        return qualified_super(w, qualifier)
    return qualifying(w, qualifier)


def qualified_super(w: Walk, qualifier: Node) -> int:
    """`Outer.super` or `Interface.super`."""
    scope = _enclosing_class(w, qualifier)
    return w.superclass(scope) if scope else _exactly(w, qualifier)


def _qualified_this(w: Walk, qualifier: Node) -> int:
    scope = _enclosing_class(w, qualifier)
    return scope.this if scope else _exactly(w, qualifier)


def _enclosing_class(w: Walk, qualifier: Node) -> ClassScope | None:
    name = w.text(qualifier).rpartition(".")[2].strip()
    for scope in reversed(w.classes):
        if w.definitions[scope.key].name == name:
            return scope
    return None


def _exactly(w: Walk, type_name: Node) -> int:
    """A value whose methods are those of this type, and no override of them."""
    return w.term(t.Built(w.term(f.Instance(qualifying(w, type_name)))))


def _access(w: Walk, node: Node, flags: int = 0) -> int:
    qualifier, field = node.child_by_field_name("object"), node.child_by_field_name("field")
    if not qualifier or not field:
        return f.NO_TERM
    if field.type == "this":
        return _qualified_this(w, qualifier)
    name = w.text(field)
    may_be_type = name[:1].isupper()
    if may_be_type and (package := _package(w, qualifier)):
        term = w.term(f.Member(f.TYPE_SPACE + name, w.module(package)))
    else:
        base = receiver(w, qualifier)
        term = w.term(f.Member(name, base))
        if may_be_type and flags & f.QUALIFIER:
            term = w.first([term, w.term(f.Member(f.TYPE_SPACE + name, base))])
    return w.use(f.REFERENCES, term, field, node, flags)


def _package(w: Walk, node: Node) -> str:
    """The package that this spells, if it can be nothing else that this file knows of."""
    path: list[str] = []
    head: Node | None = node
    while head and head.type == "field_access" and (field := head.child_by_field_name("field")):
        path.insert(0, w.text(field))
        head = head.child_by_field_name("object")
    if not head or head.type != "identifier" or w.places(w.text(head)).is_known:
        return ""
    path.insert(0, w.text(head))
    may_be_inherited = len(path) == 1 and any(scope.inherits for scope in w.classes)
    is_lower_case = all(name[:1].islower() and name != "this" for name in path)
    return ".".join(path) if is_lower_case and not may_be_inherited else ""


def assigned(w: Walk, node: Node | None) -> int:
    """What stands on the left of `=`, or beside `++`."""
    if node and node.type == "identifier":
        return _name(w, node, f.WRITE)
    if node and node.type == "field_access":
        return _access(w, node, f.WRITE)
    return w.lower(node)


HANDLERS: dict[str, Lower] = {
    "identifier": lambda w, node, expected: _name(w, node),
    "field_access": lambda w, node, expected: _access(w, node),
    "this": lambda w, node, expected: w.this,
    "super": lambda w, node, expected: w.superclass(),
}
