"""Types as they are written: each gives the term of a value of that type."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import go as g
from graphy_producers.go import terms
from graphy_producers.go.walk import Walk
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import first_part, parts, parts_of_field

_NAMES = ("type_identifier", "qualified_type", "generic_type")
_AROUND_A_NAME = ("pointer_type", "parenthesized_type", "type_elem")


class Signature(NamedTuple):
    parameters: list[int]
    result: int  # a tuple, unless there is just one
    names: dict[str, int]  # that the parameters and the results give the body

    def as_fact(self, type_parameters: tuple[int, ...] = ()) -> f.Signature:
        numbered = enumerate(self.parameters)
        parameters = [f.Parameter(str(position), f.POSITIONAL, term) for position, term in numbered]
        return f.Signature(tuple(parameters), self.result, type_parameters)


def typed(w: Walk, node: Node | None) -> int:
    if node is None:
        return f.NO_TERM
    lower = _BY_TYPE.get(node.type)
    return lower(w, node) if lower else w.term(f.Typed(w.lower(node)))


def name_of(node: Node | None) -> Node | None:
    """The `T` of `*p.T[int]`."""
    while node and node.type != "type_identifier":
        if node.type in _AROUND_A_NAME:
            node = first_part(node)
        elif node.type == "qualified_type":
            node = node.child_by_field_name("name")
        elif node.type == "generic_type":
            node = node.child_by_field_name("type")
        else:
            return None
    return node


def denoted(w: Walk, node: Node, edge: f.EdgeType = f.REFERENCES) -> int:
    """What a type's name means. The grammar also takes the `a.b` of `a.b[i](x)` for one."""
    if node.type == "type_identifier":
        return w.mention(node, edge)
    package = node.child_by_field_name("package")
    name = node.child_by_field_name("name")
    if node.type == "qualified_type" and package and name:
        if w.library is not None:
            path = w.library.get(w.text(package), w.text(package))
            return w.term(f.Global(f"{path}.{w.text(name)}"))
        qualifier = w.mention(package, flags=f.QUALIFIER)
        return w.use(edge, w.term(f.Member(w.text(name), qualifier)), name, node)
    base = node.child_by_field_name("type")
    arguments = node.child_by_field_name("type_arguments")
    if node.type == "generic_type" and base and arguments:
        generic = denoted(w, base, edge)
        return w.term(terms.Indexed(generic, tuple(map(w.lower, parts(arguments)))))
    return w.lower(node)


def type_parameters(w: Walk, node: Node, owner: str) -> tuple[int, ...]:
    """Of `[S ~[]E, E any]`. All are declared first, since a constraint may mention any of them."""
    declarations = parts_of_field(node, "type_parameters")
    groups = []
    for declaration in declarations:
        names = declaration.children_by_field_name("name")
        groups.append([w.type_parameter(w.text(name), owner) for name in names])
    keys = [key for group in groups for key in group]
    for key in keys:
        w.declare(w.definitions[key].name, w.term(f.Defined(key)))
    for declaration, group in zip(declarations, groups, strict=True):
        constraint = typed(w, declaration.child_by_field_name("type"))
        for key in group:
            w.amend(key, value=constraint)
    return tuple([w.term(f.Defined(key)) for key in keys])


def signature(w: Walk, node: Node) -> Signature:
    names: dict[str, int] = {}
    parameters = _parameter_list(w, parts_of_field(node, "parameters"), names)
    written = node.child_by_field_name("result")
    if written and written.type != "parameter_list":
        return Signature(parameters, typed(w, written), names)
    results = _parameter_list(w, parts_of_field(node, "result"), names)
    result = results[0] if len(results) == 1 else w.term(f.Tuple(tuple(results)))
    return Signature(parameters, result, names)


def _parameter_list(w: Walk, declarations: Sequence[Node], names: dict[str, int]) -> list[int]:
    """The type of each parameter. Adds to `names` what each is in the body: `...T` is a `[]T`."""
    values = []
    for declaration in declarations:
        for_caller = for_body = typed(w, declaration.child_by_field_name("type"))
        if declaration.type == "variadic_parameter_declaration":
            for_body = w.shaped(g.SLICE, for_body)
            for_caller = w.shaped(g.VARIADIC, for_caller)
        written = declaration.children_by_field_name("name")
        for name in written:
            names[w.text(name)] = for_body
        values += [for_caller] * max(1, len(written))
    return values


def fill_struct(w: Walk, node: Node, key: str, are_nodes: bool) -> None:
    """Defines a struct's fields. The types that it embeds are its bases."""
    w.scopes.setdefault(key, {})
    bases = []
    for field in (each for listed in parts(node) for each in parts(listed)):
        written = field.child_by_field_name("type")
        names = field.children_by_field_name("name")
        if written and not names and (name := name_of(written)):
            start = len(w.sites)
            base = denoted(w, written, f.INHERITS if w.definitions[key].kind else f.REFERENCES)
            w.note_arguments(w.site_since(start, f.INHERITS), field.children_by_field_name("tag"))
            bases.append(base)
            _embedded_field(w, field, w.text(name), base, key)
        for name in names:
            _named_field(w, field, name, key, is_node=are_nodes and w.text(name) != "_")
    w.amend(key, bases=tuple(bases))


def _embedded_field(w: Walk, field: Node, name: str, base: int, struct: str) -> None:
    """It is no node: its name would make its type's ambiguous wherever users give that."""
    value = w.term(f.Typed(base))
    if field.children[0].type == "*":
        value = w.shaped(g.POINTER, value)
    key = w.define(f.VARIABLE, "", name, struct, f.FIELD, value)
    w.scopes[struct][name] = w.term(f.Defined(key))


def _named_field(w: Walk, field: Node, name: Node, struct: str, is_node: bool) -> None:
    kind = "var" if is_node else ""
    key = w.define(f.VARIABLE, kind, w.text(name), struct, f.FIELD | f.ANNOTATED)
    if tags := field.children_by_field_name("tag"):
        w.note_header(key, name, arguments=tags)
    w.scopes[struct][w.text(name)] = w.term(f.Defined(key))
    if is_node:
        first_line = w.text(field).partition("\n")[0]
        w.span(key, name, field, first_line.rstrip(" {"), w.comment(field))
    with w.inside(key if is_node else w.owner):
        w.amend(key, value=typed(w, field.child_by_field_name("type")))


def fill_interface(w: Walk, node: Node, key: str) -> None:
    """Defines an interface's methods. What it embeds and the unions that it lists are its bases."""
    w.scopes.setdefault(key, {})
    is_named = bool(w.definitions[key].kind)
    # The methods of one that is written in place lie below the node around it.
    are_nodes = is_named or w.owner != f.TOP
    bases = []
    for element in parts(node):
        if name := element.child_by_field_name("name"):
            _abstract_method(w, element, name, key, are_nodes)
            continue
        arms = parts(element)
        if len(arms) == 1 and arms[0].type in _NAMES and (name := name_of(arms[0])):
            bases.append(denoted(w, arms[0], f.INHERITS if is_named else f.REFERENCES))
            if is_named:
                w.enter(f.TOP, g.EMBEDS + w.text(name), key)
        else:
            union = w.shaped(g.UNION, *[typed(w, arm) for arm in arms])
            bases.append(w.term(f.TypeOf(union)))
    w.amend(key, bases=tuple(bases))


def _abstract_method(w: Walk, node: Node, name: Node, interface: str, is_node: bool) -> None:
    text = w.text(name)
    kind = "method" if is_node else ""
    key = w.define(f.FUNCTION, kind, text, interface, f.ABSTRACT, spelled=w.unused(text, interface))
    w.scopes[interface][text] = w.term(f.Defined(key))
    if is_node:
        w.span(key, name, node, w.text(node), w.comment(node))
        w.enter(f.TOP, g.ASKS + text, interface)
    with w.inside(key if is_node else w.owner):
        w.amend(key, signatures=(signature(w, node).as_fact(),))


def _struct(w: Walk, node: Node) -> int:
    if not any(map(parts, parts(node))):
        return w.shaped(g.EMPTY)
    key = w.define(f.CLASS, "", "", w.owner, g.IS_STRUCT | f.CAPTURES)
    around = w.definitions[w.owner].kind if w.owner else ""
    fill_struct(w, node, key, are_nodes=around in ("var", "type") and not w.in_function)
    return w.term(f.Typed(w.term(f.Defined(key))))


def _interface(w: Walk, node: Node) -> int:
    if not parts(node):
        return w.term(f.Typed(w.term(f.Global("any"))))
    key = w.define(f.CLASS, "", "", w.owner, f.STRUCTURAL | f.CAPTURES)
    fill_interface(w, node, key)
    return w.term(f.Typed(w.term(f.Defined(key))))


def _function(w: Walk, node: Node) -> int:
    declared = signature(w, node)
    return w.shaped(g.FUNCTION, declared.result, *declared.parameters)


def _array(w: Walk, node: Node) -> int:
    w.field(node, "length")
    return w.shaped(g.ARRAY, typed(w, node.child_by_field_name("element")))


def _channel(w: Walk, node: Node) -> int:
    marks = [child.type for child in node.children if not child.is_named]
    shape = g.CHANNEL
    if "<-" in marks:
        shape = g.RECEIVER if marks[0] == "<-" else g.SENDER
    return w.shaped(shape, typed(w, node.child_by_field_name("value")))


def _union(w: Walk, node: Node) -> int:
    arms = [typed(w, arm) for arm in parts(node)]
    return arms[0] if len(arms) == 1 else w.shaped(g.UNION, *arms)


def _around(shape: str) -> Callable[[Walk, Node], int]:
    return lambda w, node: w.shaped(shape, *[typed(w, part) for part in parts(node)])


_BY_TYPE: dict[str, Callable[[Walk, Node], int]] = {
    "pointer_type": _around(g.POINTER),
    "slice_type": _around(g.SLICE),
    "map_type": _around(g.MAP),
    "negated_type": _around(g.APPROXIMATE),
    "array_type": _array,
    "implicit_length_array_type": _array,
    "channel_type": _channel,
    "function_type": _function,
    "struct_type": _struct,
    "interface_type": _interface,
    "type_constraint": _union,
    "type_elem": _union,
    "parenthesized_type": _union,
}


def _inner(w: Walk, node: Node, expected: int) -> int:
    """What the grammar takes for a type argument may be an index."""
    if node.named_child_count == 1:
        return w.lower(first_part(node))
    return _as_expression(w, node, expected)


def _as_expression(w: Walk, node: Node, expected: int) -> int:
    return w.term(f.TypeOf(typed(w, node)))


def _name(w: Walk, node: Node, expected: int) -> int:
    is_whole = node.type == "type_identifier" or not node.has_error
    return denoted(w, node) if is_whole else f.NO_TERM


HANDLERS: dict[str, Lower] = (
    dict.fromkeys(_BY_TYPE, _as_expression)
    | dict.fromkeys(_NAMES, _name)
    | {"type_elem": _inner, "parenthesized_type": _inner}
)
