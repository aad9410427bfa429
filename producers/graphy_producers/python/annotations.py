"""Expressions in type position, where a string is code and a name may be defined further down."""

from __future__ import annotations

from tree_sitter import Node, Parser, Range

from graphy_producers import facts as f
from graphy_producers.python import scopes
from graphy_producers.python.expressions import use
from graphy_producers.python.walk import Lower, Walk
from graphy_producers.syntax.trees import first_part, grammar, parts

# Subscripts of these hold types even outside an annotation, as in `Pair = Union["A", "B"]`.
_TYPE_FORMS = frozenset({
    "Annotated", "Awaitable", "Callable", "Coroutine", "Dict", "Generic", "Iterable", "Iterator",
    "List", "Literal", "Mapping", "Optional", "Protocol", "Sequence", "Set", "Tuple", "Type",
    "Union", "dict", "list", "set", "tuple", "type",
})  # fmt: skip
_MAX_QUOTED = 2000  # bytes; this also bounds the depth of the string's own tree

_MAX_DIGITS = 9  # a literal term holds only a small integer


def annotated(w: Walk, node: Node | None) -> int:
    """A value of the annotated type."""
    if not node:
        return f.NO_TERM
    flags, w.site_flags = w.site_flags, w.site_flags | f.TYPE_ONLY
    annotation = type_of(w, node)
    w.site_flags = flags
    return w.term(f.Typed(annotation))


def type_of(w: Walk, node: Node, edge: f.EdgeType = f.REFERENCES, flags: int = 0) -> int:
    kind = node.type
    if kind == "identifier":
        return _name(w, node, edge, flags)
    inner = parts(node)
    if kind in ("type", "parenthesized_expression") and len(inner) == 1:
        return type_of(w, inner[0], edge, flags)
    if kind in ("attribute", "member_type") and len(inner) == 2:
        base, name = type_of(w, inner[0], flags=f.QUALIFIER), w.text(inner[1])
        term = w.term(f.Member(name, base))
        w.site(edge, term, name, w.brief(node), inner[1], flags)
        return _own_class(w) if name == "Self" and w.scope.class_scope else term
    if kind == "generic_type" and len(inner) == 2:
        return _application(w, inner[0], parts(inner[1]), edge)
    if kind == "subscript" and inner:
        return _application(w, inner[0], inner[1:], edge)
    if edge != f.REFERENCES:
        return use(w, node, edge)
    if _is_union(node):
        return w.join([type_of(w, child) for child in inner])
    if kind in ("list", "tuple"):
        return w.term(f.Tuple(tuple([type_of(w, child) for child in inner])))
    if kind == "string":
        return _quoted(w, node)
    return w.term(f.Literal("...")) if kind == "ellipsis" else w.expr(node)


def _is_union(node: Node) -> bool:
    """`A | B`, which the grammar takes for an operator unless it knows that it is in a type."""
    if node.type == "binary_operator":
        operator = node.child(1)
        return operator is not None and operator.type == "|"
    return node.type == "union_type"


def _own_class(w: Walk) -> int:
    assert w.scope.class_scope
    return w.term(f.SelfType(w.scope.class_scope.key))


def _name(w: Walk, node: Node, edge: f.EdgeType, flags: int) -> int:
    name, scope = w.text(node), w.scope
    read = scope.read(name) if edge == f.INHERITS else scope.read_forward(name)
    key = w.key_of(read.term) if scope.kind is scopes.CLASS and name in scope.env else None
    if key and (w.definitions[key].sort == f.FUNCTION or name in scope.declared):
        read = scope.read_unshadowed(name)
    if read.is_node or edge != f.REFERENCES:
        w.site(edge, read.term, name, name, node, flags)
    return _own_class(w) if name == "Self" and scope.class_scope else read.term


def _application(w: Walk, base_node: Node, nodes: list[Node], edge: f.EdgeType) -> int:
    base, name = type_of(w, base_node, edge), w.last_name(base_node)
    if name == "Literal":
        arguments = [_index(w, _as_expression(node)) for node in nodes]
    elif name == "Annotated":
        arguments = [type_of(w, node) for node in nodes[:1]]
        # The rest is code that frameworks run, such as `Depends(provider)`.
        flags, w.site_flags = w.site_flags, w.site_flags & ~f.TYPE_ONLY
        for node in nodes[1:]:
            w.expr(node)
        w.site_flags = flags
    else:
        arguments = [type_of(w, node) for node in nodes]
    return w.term(f.Apply(base, tuple(arguments)))


def _as_expression(node: Node) -> Node:
    """The grammar wraps each argument of an annotation in a `type` node."""
    return (first_part(node) or node) if node.type == "type" else node


def _quoted(w: Walk, node: Node) -> int:
    inner = node.named_children[1:-1]
    if (
        len(inner) != 1
        or inner[0].type != "string_content"
        or node.end_byte - node.start_byte > _MAX_QUOTED
    ):
        return f.NO_TERM
    content = inner[0]
    # Parsed in place, so that its sites have their true lines and columns.
    within = Range(content.start_point, content.end_point, content.start_byte, content.end_byte)
    root = Parser(grammar("python"), included_ranges=[within]).parse(w.source).root_node
    found = parts(root)
    if (
        root.has_error
        or len(found) != 1
        or found[0].type.endswith(("statement", "definition", "assignment"))
    ):
        return f.NO_TERM
    return type_of(w, found[0])


def _subscript(w: Walk, node: Node) -> int:
    base_node, *nodes = parts(node)
    if _is_type_form(w, base_node, nodes):
        return type_of(w, node)
    base = use(w, base_node, f.REFERENCES)
    table = w.last_site_named("environ")
    w.implicit("__getitem__", base, node)
    subscript = w.term(f.Apply(base, tuple([_index(w, child) for child in nodes])))
    if nodes:
        w.note_key(table, nodes[0])
    return subscript


def _is_type_form(w: Walk, base: Node, indexes: list[Node]) -> bool:
    """`Union["A", "B"]` and `list[A]` are. `self.list[0]`, `dict["key"]` and a local's are not."""
    name = w.last_name(base)
    if name not in _TYPE_FORMS or not (base.type == "identifier" or name.istitle()):
        return False
    if not w.scope.read(w.text(base).partition(".")[0]).is_node:
        return False
    return not (name.islower() and indexes and indexes[0].type == "string")


def _index(w: Walk, node: Node) -> int:
    kind = node.type
    if (
        kind in ("integer", "unary_operator")
        and (text := w.text(node)).removeprefix("-").isdecimal()
    ):
        return w.term(f.Literal(int(text[:_MAX_DIGITS])))
    term = w.literal(node)
    return w.term(f.Builtin("builtins.slice")) if kind == "slice" else term


HANDLERS: dict[str, Lower] = {"subscript": _subscript}
