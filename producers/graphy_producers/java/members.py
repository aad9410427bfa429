"""Fields, methods and constructors, and the calls that choose among constructors."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import ids
from graphy_producers.java import types
from graphy_producers.java.walk import Walk
from graphy_producers.syntax.trees import parts

FIELDS = ("field_declaration", "constant_declaration")
_METHODS = ("method_declaration", "annotation_type_element_declaration")
_CONSTRUCTORS = ("constructor_declaration", "compact_constructor_declaration")
_PARAMETERS = ("formal_parameter", "spread_parameter")
_FLAGS = {"private": f.PRIVATE, "static": f.STATIC, "abstract": f.ABSTRACT, "final": f.FINAL}


class Declared(NamedTuple):
    """A parameter, or a record's component."""

    name: Node
    written: str  # its type
    passing: f.Passing
    value: int  # of one argument

    def whole(self, w: Walk) -> int:
        return w.array(self.value) if self.passing == f.REST else self.value


def modifiers(node: Node) -> list[Node]:
    first = node.child(0) if node.child_count else None
    return first.children if first and first.type == "modifiers" else []


def flags_of(node: Node) -> int:
    return sum({_FLAGS.get(each.type, 0) for each in modifiers(node)})


def annotate(w: Walk, node: Node) -> tuple[int, ...]:
    return tuple(
        [types.annotate(w, each) for each in modifiers(node) if each.type in types.ANNOTATIONS]
    )


def header(w: Walk, node: Node, body: Node | None) -> str:
    """Without the annotations that it begins with."""
    words = [
        each
        for each in (*modifiers(node), *node.children)
        if each.type not in (*types.ANNOTATIONS, "modifiers")
    ]
    return w.header(node, body, next((each for each in words if not each.is_extra), None))


def doc(w: Walk, node: Node) -> str:
    return w.doc(node, ("/**", "///"))


def names_of(w: Walk, nodes: list[Node]) -> Iterator[str]:
    for node in nodes:
        if node.type in FIELDS:
            yield from (w.text(name) for _, name in declarators(node))
        elif node.type in _PARAMETERS and (name := _parameter_name(node)):
            yield from (w.text(name), f.METHOD_SPACE + w.text(name))
        elif node.type in (*_METHODS, "enum_constant") and (
            name := node.child_by_field_name("name")
        ):
            yield (f.METHOD_SPACE if node.type in _METHODS else "") + w.text(name)


def declarators(node: Node) -> list[tuple[Node, Node]]:
    """Each with its name."""
    listed = node.children_by_field_name("declarator")
    return [(each, name) for each in listed if (name := each.child_by_field_name("name"))]


def member(w: Walk, node: Node, components: list[Declared]) -> None:
    if node.type in FIELDS:
        _fields(w, node)
    elif node.type in (*_METHODS, *_CONSTRUCTORS):
        _function(w, node, components)
    else:
        w.lower(node)


def components(w: Walk, node: Node) -> list[Declared]:
    found = []
    for each in parts(node):
        if name := _parameter_name(each):
            key = w.define(f.VARIABLE, "var", w.text(name), w.classes[-1].key, f.PRIVATE)
            w.enter(w.classes[-1].key, w.text(name), key)
            w.span(key, name, each, header(w, each, None))
            with w.inside(key):
                found.append(declared := parameter(w, each, name))
            w.amend(key, value=declared.whole(w))
    return found


def parameters(node: Node | None) -> list[tuple[Node, Node]]:
    """Each with its name."""
    return [
        (each, name) for each in (parts(node) if node else ()) if (name := _parameter_name(each))
    ]


def parameter(w: Walk, node: Node, name: Node) -> Declared:
    for each in parts(node):
        if each.type in ("modifiers", *types.ANNOTATIONS):
            w.lower(each)
    value = w.array(w.lower(_parameter_type(node)), types.dimensions(w, node))
    return Declared(
        name, _written(w, node), f.REST if node.type == "spread_parameter" else f.POSITIONAL, value
    )


def signature(
    w: Walk, declared: list[Declared], result: int, own: tuple[int, ...] = ()
) -> tuple[f.Signature]:
    return (
        f.Signature(
            tuple([f.Parameter(w.text(each.name), each.passing, each.value) for each in declared]),
            result,
            own,
        ),
    )


def built_by(w: Walk, key: str) -> int:
    """What the constructors of a class give."""
    own = [w.term(f.Typed(each)) for each in w.definitions[key].type_parameters]
    return w.term(f.Instance(w.term(f.Defined(key)), tuple(own)))


def construct(
    w: Walk, made: int, at: Node, arguments: Node | None, flags: int, expected: int = f.NO_TERM
) -> int:
    """The call of the constructor that these arguments choose."""
    return invoke(w, w.term(f.Member(f.CONSTRUCTORS, made)), at, None, arguments, expected, flags)


def invoke(
    w: Walk,
    candidates: int,
    name: Node,
    whole: Node | None,
    arguments: Node | None,
    expected: int,
    flags: int = 0,
    explicit: tuple[int, ...] = (),
) -> int:
    values, slot = w.arguments(
        parts(arguments) if arguments else (), lambda node: _needs_context(w, node)
    )
    callee = w.term(f.Chosen(candidates, tuple(values)))
    text = (
        " ".join(w.between(max(whole.start_byte, name.end_byte - 120), name.end_byte).split())
        if whole
        else ""
    )
    site = w.site(f.CALLS, callee, w.text(name), text or w.text(name), name, flags)
    w.note_arguments(site, arguments.named_children if arguments else ())
    return w.call(f.Call(callee, tuple(values), type_arguments=explicit), slot, expected)


def _needs_context(w: Walk, node: Node) -> bool:
    start, end = node.start_byte, node.end_byte
    return w.source.find(b"->", start, end) >= 0 or node.type == "method_reference"


def _parameter_name(node: Node) -> Node | None:
    if node.type == "spread_parameter":
        node = parts(node)[-1]
    return (
        node.child_by_field_name("name")
        if node.type in ("formal_parameter", "variable_declarator")
        else None
    )


def _parameter_type(node: Node) -> Node | None:
    others = (each for each in parts(node) if each.type not in ("modifiers", *types.ANNOTATIONS))
    return node.child_by_field_name("type") or next(others, None)


def _written(w: Walk, node: Node) -> str:
    written = types.spelled(w, kind) if (kind := _parameter_type(node)) else ""
    return written + "[]" * (types.dimensions(w, node) + (node.type == "spread_parameter"))


def _erased(w: Walk, function: Node, written: list[str]) -> list[str]:
    """With bounds for the function's type parameters, since overloads may differ in those alone."""
    bounds = types.first_bounds(w, function.child_by_field_name("type_parameters"))
    return [
        bounds.get(name, name) + bracket + rest
        for name, bracket, rest in (each.partition("[") for each in written)
    ]


def _fields(w: Walk, node: Node) -> None:
    owner, listed = w.classes[-1].key, declarators(node)
    for declarator, name in listed:
        key = w.define(f.VARIABLE, "var", w.text(name), owner, flags_of(node))
        w.enter(owner, w.text(name), key)
        value = declarator.child_by_field_name("value")
        shown = header(
            w, node, value if value and value.end_byte - value.start_byte > 60 else None
        ).rstrip("= ")
        w.span(key, name, node if len(listed) == 1 else declarator, shown, doc(w, node))
        with w.inside(key):
            annotate(w, node)
            declared = w.array(w.field(node, "type"), types.dimensions(w, declarator))
            w.amend(key, value=declared)
            w.lower(value, declared)


def _function(w: Walk, node: Node, record: list[Declared]) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if not name:
        return
    owner, builds = w.classes[-1].key, node.type in _CONSTRUCTORS
    is_compact = node.type == "compact_constructor_declaration"
    listed = parameters(node.child_by_field_name("parameters"))
    written = (
        [each.written for each in record]
        if is_compact
        else [_written(w, each) for each, _ in listed]
    )
    flags = flags_of(node) | (f.CONSTRUCTOR if builds else 0)
    if not body and not any(
        each.type in ("default", "static", "native") for each in modifiers(node)
    ):
        flags |= f.ABSTRACT
    spelled = ids.overload(w.text(name), written)
    if f"{w.definitions[owner].path}.{spelled}" in w.definitions:
        spelled = ids.overload(w.text(name), _erased(w, node, written))
    key = w.define(f.FUNCTION, "method", w.text(name), owner, flags, spelled=spelled)
    w.enter(owner, f.CONSTRUCTORS if builds else f.METHOD_SPACE + w.text(name), key)
    w.span(key, name, node, header(w, node, body), doc(w, node))
    with w.inside(key):
        own = types.declare_parameters(w, node.child_by_field_name("type_parameters"), key)
        annotate(w, node)
        declared = record if is_compact else [parameter(w, *each) for each in listed]
        w.result = (
            built_by(w, owner)
            if builds
            else w.array(w.field(node, "type"), types.dimensions(w, node))
        )
        w.amend(key, signatures=signature(w, declared, w.result, own))
        for each in declared:
            w.declare(w.text(each.name), each.whole(w))
        for part in parts(node):
            if part.type == "throws":
                w.lower(part)
        w.field(node, "value")
        if (
            builds
            and body
            and not any(each.type == "explicit_constructor_invocation" for each in parts(body))
        ):
            construct(w, superclass(w), name, None, f.IMPLICIT)
        w.lower(body)


def superclass(w: Walk, scope: int = -1) -> int:
    """`super`, in one of the enclosing classes."""
    if not w.classes:
        return f.NO_TERM
    return w.term(f.Super(w.classes[scope].this, w.term(f.Defined(w.classes[scope].key))))
