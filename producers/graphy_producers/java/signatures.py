"""What the head of any declaration holds: modifiers, parameters, its text and its doc comment."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.java import types
from graphy_producers.java.walk import Named, Walk, listed
from graphy_producers.syntax.trees import parts

PARAMETERS = ("formal_parameter", "spread_parameter")
_FLAGS = {"private": f.PRIVATE, "static": f.STATIC, "abstract": f.ABSTRACT, "final": f.FINAL}
_DEPRECATED = ("Deprecated", "java.lang.Deprecated")
_BEFORE_TYPE = ("modifiers", *types.ANNOTATIONS)


class Parameter(NamedTuple):
    """A parameter, or a record's component."""

    name: str
    spelled_type: str
    passing: f.Passing
    argument: int  # a value of one argument

    def value(self, w: Walk) -> int:
        """What the body sees: for `int... sizes`, an array."""
        return w.array(self.argument) if self.passing == f.REST else self.argument


def modifiers(node: Node) -> list[Node]:
    first = node.child(0) if node.child_count else None
    return first.children if first and first.type == "modifiers" else []


def flags_of(node: Node) -> int:
    flags = 0
    for modifier in modifiers(node):
        flags |= _FLAGS.get(modifier.type, 0)
    return flags


def annotations_of(node: Node) -> list[Node]:
    return [modifier for modifier in modifiers(node) if modifier.type in types.ANNOTATIONS]


def annotate(w: Walk, node: Node) -> tuple[int, ...]:
    return tuple([types.annotate(w, annotation) for annotation in annotations_of(node)])


def header(w: Walk, node: Node, body: Node | None) -> str:
    """Without the annotations that it begins with."""
    for word in (*modifiers(node), *node.children):
        if word.type not in _BEFORE_TYPE and not word.is_extra:
            return w.header(node, body, word)
    return w.header(node, body)


def span(w: Walk, key: str, name: Node, node: Node, body: Node | None) -> None:
    comment = doc(w, node)
    w.span(key, name, node, header(w, node, body), comment)
    note_deprecation(w, key, node, comment)


def note_deprecation(w: Walk, key: str, node: Node, comment: str) -> None:
    """The compiler takes the annotation or the doc's tag."""
    names = (each.child_by_field_name("name") for each in annotations_of(node))
    is_annotated = any(name and w.text(name) in _DEPRECATED for name in names)
    w.note_deprecation(key, is_annotated or "\n@deprecated" in f"\n{comment}")


def doc(w: Walk, node: Node) -> str:
    return w.doc(node, ("/**", "///"))


def declarators(node: Node) -> list[Named]:
    """The `a` and the `b = 1` of `int a, b = 1;`."""
    written = node.children_by_field_name("declarator")
    return [Named(each, name) for each in written if (name := each.child_by_field_name("name"))]


def parameters(node: Node | None) -> list[Named]:
    return [Named(each, name) for each in listed(node) if (name := parameter_name(each))]


def parameter_name(node: Node) -> Node | None:
    if node.type == "spread_parameter":
        node = parts(node)[-1]
    if node.type in ("formal_parameter", "variable_declarator"):
        return node.child_by_field_name("name")
    return None


def lower_parameter(w: Walk, parameter: Named) -> Parameter:
    node = parameter.node
    for part in parts(node):
        if part.type in _BEFORE_TYPE:
            w.lower(part)
    argument = w.array(w.lower(_type_of(node)), types.dimensions(w, node))
    passing = f.REST if node.type == "spread_parameter" else f.POSITIONAL
    return Parameter(w.text(parameter.name), spelled_type(w, node), passing, argument)


def _type_of(parameter: Node) -> Node | None:
    """The grammar gives the type of `int... sizes` no field."""
    if written := parameter.child_by_field_name("type"):
        return written
    return next((part for part in parts(parameter) if part.type not in _BEFORE_TYPE), None)


def spelled_type(w: Walk, parameter: Node) -> str:
    """`int[]`, for each of `int[] a`, `int a[]` and `int... a`."""
    written = _type_of(parameter)
    dimensions = types.dimensions(w, parameter)
    if parameter.type == "spread_parameter":
        dimensions += 1
    return (types.spelled(w, written) if written else "") + "[]" * dimensions


def signature(
    parameters: list[Parameter], result: int, type_parameters: tuple[int, ...] = ()
) -> f.Signature:
    declared = [f.Parameter(each.name, each.passing, each.argument) for each in parameters]
    return f.Signature(tuple(declared), result, type_parameters)
