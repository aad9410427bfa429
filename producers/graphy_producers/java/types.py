"""Types as they are written. Each lowers to a value of that type, and each name in it is a use."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import java as j
from graphy_producers.java import terms as t
from graphy_producers.java.walk import Walk
from graphy_producers.syntax import bridges
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import parts

ANNOTATIONS = ("annotation", "marker_annotation")
_SCOPED = ("scoped_type_identifier", "scoped_identifier", "generic_type", "annotated_type")


def typed(w: Walk, node: Node | None, edge: f.EdgeType = f.REFERENCES) -> int:
    """`edge` is how the type itself is used. Its qualifiers and arguments are only mentioned."""
    if not node:
        return f.NO_TERM
    if node.type == "annotated_type":
        *annotations, inner = parts(node)
        for each in annotations:
            w.lower(each)
        return typed(w, inner, edge)
    if node.type == "generic_type":
        name, *_, arguments = parts(node)
        value = w.term(
            f.Instance(
                type_name(w, name, edge), tuple([w.lower(each) for each in parts(arguments)])
            )
        )
        unbounded = tuple([at for at, each in enumerate(parts(arguments)) if w.text(each) == "?"])
        return w.term(t.Wildcards(value, unbounded)) if unbounded else value
    if node.type in (
        "type_identifier",
        "identifier",
        "scoped_type_identifier",
        "scoped_identifier",
    ):
        return w.term(f.Instance(type_name(w, node, edge)))
    return w.lower(node)


def type_name(w: Walk, node: Node, edge: f.EdgeType = f.REFERENCES) -> int:
    """The type itself."""
    names = path_of(w, node)
    head = w.text(names[0])
    places, is_known = w.places(f.TYPE_SPACE + head)
    if len(names) > 1 and not is_known and not head[:1].isupper():
        terms = w.qualified([w.text(name) for name in names])
    else:
        terms = [w.first(places)]
        for name in names[1:]:
            terms.append(w.term(f.Member(f.TYPE_SPACE + w.text(name), terms[-1])))
    for name, term in zip(names[:-1], terms, strict=False):
        if term:
            w.use(f.REFERENCES, term, name, flags=f.QUALIFIER)
    key = w.key_of(terms[-1])
    if not key or w.definitions[key].sort != f.TYPE_PARAMETER:
        w.use(edge, terms[-1], names[-1], node)
    return terms[-1]


def path_of(w: Walk, node: Node) -> list[Node]:
    if node.type not in _SCOPED:
        return [node]
    names = []
    for child in parts(node):
        if child.type in (*ANNOTATIONS, "type_arguments"):
            w.lower(child)
        else:
            names += path_of(w, child)
    return names or [node]


def dimensions(w: Walk, node: Node) -> int:
    """Those written after a variable's name."""
    after = node.child_by_field_name("dimensions")
    return w.text(after).count("[") if after else 0


def spelled(w: Walk, node: Node) -> str:
    """Without annotations and comments."""
    if node.type in ANNOTATIONS or node.is_extra:
        return ""
    text = w.text(node)
    return (
        " ".join([spelled(w, child) for child in node.children])
        if "@" in text or "/" in text
        else text
    )


def _parameters(node: Node | None) -> list[tuple[Node, Node]]:
    """Each with its name."""
    return [
        (each, name)
        for each in (parts(node) if node else ())
        for name in parts(each)
        if name.type == "type_identifier"
    ]


def _bounds(parameter: Node) -> list[Node]:
    return [
        bound for part in parts(parameter) if part.type == "type_bound" for bound in parts(part)
    ]


def first_bounds(w: Walk, node: Node | None) -> dict[str, str]:
    """As written, by the type parameter's name."""
    return {
        w.text(name): spelled(w, bounds[0]) if (bounds := _bounds(each)) else "Object"
        for each, name in _parameters(node)
    }


def declare_parameters(w: Walk, node: Node | None, owner: str) -> tuple[int, ...]:
    listed = _parameters(node)
    keys = [w.type_parameter(w.text(name), owner) for _, name in listed]
    for key, (each, _) in zip(keys, listed, strict=True):
        bounds = [w.lower(bound) for bound in _bounds(each)]
        bound = (
            bounds[0]
            if len(bounds) == 1
            else w.term(f.Both(tuple(bounds)))
            if bounds
            else f.NO_TERM
        )
        # Where a call does not say what it stands for, that is unknown, and not Object.
        w.amend(key, value=bound or w.term(f.Builtin(j.OBJECT)), bases=(bound,))
    return tuple([w.term(f.Defined(key)) for key in keys])


def annotate(w: Walk, node: Node, edge: f.EdgeType = f.DECORATES) -> int:
    name, arguments = node.child_by_field_name("name"), node.child_by_field_name("arguments")
    if not name:
        return f.NO_TERM
    start = len(w.sites)
    annotation = type_name(w, name, edge)
    site = w.site_since(start, edge)
    for argument in parts(arguments) if arguments else ():
        key = argument.child_by_field_name("key")
        if key:
            w.use(
                f.REFERENCES,
                w.term(f.Member(f.METHOD_SPACE + w.text(key), annotation)),
                key,
                flags=f.OPTIONAL,
            )
        if value := argument.child_by_field_name("value") if key else argument:
            w.lower(value)
    w.note_arguments(site, arguments.named_children if arguments else ())
    return annotation


def string_content(w: Walk, node: Node) -> str | None:
    if node.type != "string_literal":
        return None
    text = w.text(node)
    return bridges.unescaped(text[3:-3] if text.startswith('"""') else text[1:-1])


def _primitive(w: Walk, node: Node, expected: int) -> int:
    return w.primitive(w.text(node))


def _array(w: Walk, node: Node, expected: int) -> int:
    return w.array(w.field(node, "element"), dimensions(w, node))


def _wildcard(w: Walk, node: Node, expected: int) -> int:
    """What is read from `? super T` could be any object, but a lambda written for it is given a `T`."""
    lowered = [(each.type, w.lower(each)) for each in parts(node) if each.type != "super"]
    return next(
        (term for kind, term in lowered if kind not in ANNOTATIONS), w.term(f.Builtin(j.OBJECT))
    )


HANDLERS: dict[str, Lower] = {
    **dict.fromkeys(("integral_type", "floating_point_type", "boolean_type"), _primitive),
    **dict.fromkeys(
        ("type_identifier", "scoped_type_identifier", "generic_type", "annotated_type"),
        lambda w, node, expected: typed(w, node),
    ),
    **dict.fromkeys(ANNOTATIONS, lambda w, node, expected: annotate(w, node, f.REFERENCES)),
    "void_type": lambda w, node, expected: f.NOTHING,
    "array_type": _array,
    "wildcard": _wildcard,
}
