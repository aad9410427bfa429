"""Names and members that are read or written, and not called."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.csharp import terms as t
from graphy_producers.csharp import types
from graphy_producers.csharp.nodes import child, last_operand
from graphy_producers.csharp.walk import Walk
from graphy_producers.syntax.blocks import Lower

ACCESSES = ("member_access_expression", "member_binding_expression")
SIMPLE = ("identifier", "generic_name")


def may_be_method(w: Walk, node: Node) -> bool:
    return node.type in ACCESSES or (node.type in SIMPLE and w.local(w.name(node)) is None)


def _simple(w: Walk, node: Node, expected: int, flags: int = 0, following: str = "") -> int:
    name, arguments = types.split(w, node)
    text = w.name(name)
    local = w.local(text)
    if local is not None:
        key = w.key_of(local)
        is_function = key and w.definitions[key].kind == "func"
        return w.use(f.REFERENCES, local, name) if is_function else local
    if (parameter := w.local(f.TYPE_SPACE + text)) is not None:
        return w.term(f.Instance(parameter))
    if text == "_":
        return f.NO_TERM
    if flags & f.QUALIFIER:
        term = w.named(types.with_arity(text, len(arguments)), t.Sought.VALUE, following)
        return types.applied(w, w.use(f.REFERENCES, term, name, flags=flags), arguments)
    return _used(w, w.named(text, t.Sought.VALUE), name, None, expected, flags)


def _access(w: Walk, node: Node, expected: int, flags: int = 0) -> int:
    written = node.child_by_field_name("name")
    if not written:
        return f.NO_TERM
    name, arguments = types.split(w, written)
    text = w.name(name)
    base = receiver_of(w, node, text)
    if arguments and flags & f.QUALIFIER:
        term = w.term(f.Member(f.TYPE_SPACE + types.with_arity(text, len(arguments)), base))
        return types.applied(w, w.use(f.REFERENCES, term, name, node, flags), arguments)
    return _used(w, w.term(t.Accessed(text, base, w.context)), name, node, expected, flags)


def _used(w: Walk, term: int, name: Node, whole: Node | None, expected: int, flags: int) -> int:
    """Its value stays all the overloads, as the call that it is passed to must be chosen first."""
    meant = w.term(t.MethodGroup(term, expected)) if expected else term
    w.use(f.REFERENCES, meant, name, whole, flags)
    return term


def receiver_of(w: Walk, node: Node, following: str) -> int:
    """What stands before the dot, which may also be a type or a namespace."""
    base = node.child_by_field_name("expression")
    if not base:
        return w.tested
    if base.type in SIMPLE:
        term = _simple(w, base, f.NO_TERM, f.QUALIFIER, following)
    elif base.type in ACCESSES:
        term = _access(w, base, f.NO_TERM, f.QUALIFIER)
    elif base.type in types.NAMES:
        term = types.qualifying(w, base)
    elif base.type == "predefined_type":
        system = w.term(t.Named("System", t.Sought.TYPE))
        term = w.term(f.Member(f.TYPE_SPACE + types.KEYWORDS.get(w.text(base), "Object"), system))
    else:
        term = w.lower(base)
    is_through_pointer = b">" in w.source[base.end_byte : node.end_byte] and child(node, "->")
    return w.term(f.Element(term)) if is_through_pointer else term


def assigned(w: Walk, node: Node | None) -> int:
    """What stands on the left of `=`, or beside `++`."""
    if node and node.type in SIMPLE:
        return _simple(w, node, f.NO_TERM, f.WRITE)
    if node and node.type in ACCESSES:
        return _access(w, node, f.NO_TERM, f.WRITE)
    return w.lower(node)


def superclass(w: Walk) -> int:
    return w.term(f.Super(w.this, w.term(f.Defined(w.types[-1].key)))) if w.types else f.NO_TERM


def _conditional(w: Walk, node: Node, expected: int) -> int:
    """`cart?.Total`. The `.Total` is a node of its own, which finds its receiver in `w.tested`."""
    tested = w.term(t.NotNull(w.field(node, "condition")))
    outer, w.tested = w.tested, tested
    value = w.lower(last_operand(node))
    w.tested = outer
    return w.term(t.OrNull(value))


HANDLERS: dict[str, Lower] = {
    **dict.fromkeys(SIMPLE, _simple),
    **dict.fromkeys(ACCESSES, _access),
    "alias_qualified_name": lambda w, node, expected: types.typed(w, node),
    "conditional_access_expression": _conditional,
    "this": lambda w, node, expected: w.this,
    "base": lambda w, node, expected: superclass(w),
}
