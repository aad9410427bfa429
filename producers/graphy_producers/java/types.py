"""Types as they are written. Each lowers to a value of that type, and each name in it is a use."""

from __future__ import annotations

import re

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import java as j
from graphy_producers.java import terms as t
from graphy_producers.java.walk import Named, Walk, listed
from graphy_producers.syntax import bridges
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import parts

_CLASS_OF_MEMBER = re.compile(r"(?:[a-z_]\w*\.)+[A-Z]\w*(?:[.$]\w+)*(?=#\w)")
ANNOTATIONS = ("annotation", "marker_annotation")
_SCOPED = ("scoped_type_identifier", "scoped_identifier", "generic_type", "annotated_type")
_NAMES = ("type_identifier", "identifier", "scoped_type_identifier", "scoped_identifier")


def typed(w: Walk, node: Node | None, edge: f.EdgeType = f.REFERENCES) -> int:
    """`edge` is how the type itself is used. Its qualifiers and arguments are only mentioned."""
    if not node:
        return f.NO_TERM
    if node.type == "annotated_type":
        *annotations, inner = parts(node)
        for annotation in annotations:
            w.lower(annotation)
        return typed(w, inner, edge)
    if node.type == "generic_type":
        return _generic(w, node, edge)
    if node.type in _NAMES:
        return w.term(f.Instance(type_name(w, node, edge)))
    return w.lower(node)


def _generic(w: Walk, node: Node, edge: f.EdgeType) -> int:
    name, *_, argument_list = parts(node)
    generic = type_name(w, name, edge)
    arguments = parts(argument_list)
    value = w.term(f.Instance(generic, tuple([w.lower(argument) for argument in arguments])))
    wildcards = [at for at, argument in enumerate(arguments) if w.text(argument) == "?"]
    return w.term(t.Wildcards(value, tuple(wildcards))) if wildcards else value


def all_of(w: Walk, values: list[int]) -> int:
    """A value of the type `A & B`."""
    if not values:
        return f.NO_TERM
    return values[0] if len(values) == 1 else w.term(f.Both(tuple(values)))


def type_name(w: Walk, node: Node, edge: f.EdgeType = f.REFERENCES) -> int:
    """The type itself, and not a value of it. Each name of `Map.Entry` is a use."""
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
    """The names of a dotted name. Any annotations and type arguments among them are lowered."""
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
    if "@" in text or "/" in text:
        return " ".join([spelled(w, child) for child in node.children])
    return text


def _type_parameters(declaration: Node) -> list[Named]:
    return [
        Named(parameter, name)
        for parameter in listed(declaration.child_by_field_name("type_parameters"))
        for name in parts(parameter)
        if name.type == "type_identifier"
    ]


def _bounds(parameter: Node) -> list[Node]:
    clauses = [part for part in parts(parameter) if part.type == "type_bound"]
    return [bound for clause in clauses for bound in parts(clause)]


def first_bounds(w: Walk, declaration: Node) -> dict[str, str]:
    """As written, by the type parameter's name."""
    found = {}
    for parameter, name in _type_parameters(declaration):
        bounds = _bounds(parameter)
        found[w.text(name)] = spelled(w, bounds[0]) if bounds else "Object"
    return found


def declare_parameters(w: Walk, declaration: Node, owner: str) -> tuple[int, ...]:
    """All are declared before any bound is read, as in `<A extends B, B>`."""
    parameters = _type_parameters(declaration)
    keys = [w.type_parameter(w.text(parameter.name), owner) for parameter in parameters]
    for key, parameter in zip(keys, parameters, strict=True):
        bound = all_of(w, [w.lower(written) for written in _bounds(parameter.node)])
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
    for argument in listed(arguments):
        if key := argument.child_by_field_name("key"):
            element = w.term(f.Member(f.METHOD_SPACE + w.text(key), annotation))
            w.use(f.REFERENCES, element, key, flags=f.OPTIONAL)
            w.field(argument, "value")
        else:
            w.lower(argument)
    if arguments:
        w.note_arguments(site, arguments.named_children)
        if site and w.source.find(b"#", arguments.start_byte, arguments.end_byte) >= 0:
            site.arguments = tuple([_with_classes(w, each) for each in site.arguments])
    return annotation


def _with_classes(w: Walk, argument: f.Expression) -> f.Expression:
    """A string such as `"shop.Sizes#all"` gets the term of its class, for a rule to look in."""
    if argument.items:
        return f.replace(argument, items=tuple([_with_classes(w, each) for each in argument.items]))
    if found := _CLASS_OF_MEMBER.match(argument.text or ""):
        return f.replace(argument, term=w.qualified(re.split(r"[.$]", found[0]))[-1])
    return argument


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
    """`? super T` is taken for `T` too, as that is what a lambda written for it is given."""
    bound = None
    for part in parts(node):
        if part.type in ANNOTATIONS:
            w.lower(part)
        elif part.type != "super":
            bound = w.lower(part)
    return w.term(f.Builtin(j.OBJECT)) if bound is None else bound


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
