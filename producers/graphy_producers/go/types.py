"""Types as they are written: each gives the term of a value of that type."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import go as g
from graphy_producers.go import tables, terms
from graphy_producers.go.walk import Walk
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import first_part, parts

_NAMES = ("type_identifier", "qualified_type", "generic_type")
_AROUND_A_NAME = ("pointer_type", "parenthesized_type", "type_elem")


def typed(w: Walk, node: Node | None) -> int:
    if node is None:
        return f.NO_TERM
    lower = _BY_TYPE.get(node.type)
    return lower(w, node) if lower else w.term(f.Typed(w.lower(node)))


def name_of(node: Node | None) -> Node | None:
    """The `T` of `*p.T[int]`."""
    while node and node.type != "type_identifier":
        inner = node.child_by_field_name("name" if node.type == "qualified_type" else "type")
        node = (
            first_part(node)
            if node.type in _AROUND_A_NAME
            else inner
            if node.type in _NAMES
            else None
        )
    return node


def denoted(w: Walk, node: Node, edge: f.EdgeType = f.REFERENCES) -> int:
    """What a type's name means. The grammar also takes the `a.b` of `a.b[i](x)` for one."""
    if node.type == "type_identifier":
        return w.mention(node, edge)
    package, name = node.child_by_field_name("package"), node.child_by_field_name("name")
    if node.type == "qualified_type" and package and name:
        if w.library is not None:
            return w.term(
                f.Global(f"{w.library.get(w.text(package), w.text(package))}.{w.text(name)}")
            )
        return w.use(
            edge, w.term(f.Member(w.text(name), w.mention(package, flags=f.QUALIFIER))), name, node
        )
    base, arguments = node.child_by_field_name("type"), node.child_by_field_name("type_arguments")
    if node.type == "generic_type" and base and arguments:
        return w.term(terms.Indexed(denoted(w, base, edge), tuple(map(w.lower, parts(arguments)))))
    return w.lower(node)


def type_parameters(w: Walk, node: Node, owner: str) -> tuple[int, ...]:
    listed = node.child_by_field_name("type_parameters")
    groups = [
        (
            each,
            [w.type_parameter(w.text(name), owner) for name in each.children_by_field_name("name")],
        )
        for each in (parts(listed) if listed else ())
    ]
    keys = [key for _, group in groups for key in group]
    for key in keys:
        w.declare(w.definitions[key].name, w.term(f.Defined(key)))
    for declaration, group in groups:
        constraint = typed(w, declaration.child_by_field_name("type"))
        for key in group:
            w.amend(key, value=constraint)
    return tuple([w.term(f.Defined(key)) for key in keys])


def signature(w: Walk, node: Node) -> tuple[list[int], int, dict[str, int]]:
    """A function's parameters, its result, and the names that they give its body."""
    names: dict[str, int] = {}
    parameters = _listed(w, node.child_by_field_name("parameters"), names)
    result = node.child_by_field_name("result")
    results = (
        [typed(w, result)]
        if result and result.type != "parameter_list"
        else _listed(w, result, names)
    )
    return parameters, results[0] if len(results) == 1 else w.term(f.Tuple(tuple(results))), names


def sign(
    w: Walk, key: str, parameters: Sequence[int], result: int, own: tuple[int, ...] = ()
) -> None:
    declared = tuple(
        [f.Parameter(str(at), f.POSITIONAL, term) for at, term in enumerate(parameters)]
    )
    w.amend(key, signatures=(f.Signature(declared, result, own),))


def _listed(w: Walk, node: Node | None, names: dict[str, int]) -> list[int]:
    values = []
    for declaration in parts(node) if node else ():
        value = typed(w, declaration.child_by_field_name("type"))
        is_rest = declaration.type == "variadic_parameter_declaration"
        written = declaration.children_by_field_name("name")
        names.update(
            {w.text(name): w.shaped(g.SLICE, value) if is_rest else value for name in written}
        )
        values += [w.shaped(g.VARIADIC, value) if is_rest else value] * max(1, len(written))
    return values


def fill_struct(w: Walk, node: Node, key: str, are_nodes: bool) -> None:
    scope, bases = w.scopes.setdefault(key, {}), []
    for field in (each for listed in parts(node) for each in parts(listed)):
        written = field.child_by_field_name("type")
        names = field.children_by_field_name("name")
        tables.from_tag(w, field, key)
        if written and not names and (name := name_of(written)):
            bases.append(
                base := denoted(w, written, f.INHERITS if w.definitions[key].kind else f.REFERENCES)
            )
            value = w.term(f.Typed(base))
            value = w.shaped(g.POINTER, value) if field.children[0].type == "*" else value
            # It is no node: its name would make its type's ambiguous wherever users give that.
            scope[w.text(name)] = w.term(
                f.Defined(w.define(f.VARIABLE, "", w.text(name), key, f.FIELD, value))
            )
        for name in names:
            is_node = are_nodes and w.text(name) != "_"
            member = w.define(
                f.VARIABLE, "var" if is_node else "", w.text(name), key, f.FIELD | f.ANNOTATED
            )
            scope[w.text(name)] = w.term(f.Defined(member))
            if is_node:
                w.span(
                    member,
                    name,
                    field,
                    w.text(field).partition("\n")[0].rstrip(" {"),
                    w.comment(field),
                )
            with w.inside(member if is_node else w.owner):
                w.amend(member, value=typed(w, written))
    w.amend(key, bases=tuple(bases))


def fill_interface(w: Walk, node: Node, key: str) -> None:
    scope, bases = w.scopes.setdefault(key, {}), []
    is_named = bool(w.definitions[key].kind)
    is_node = (
        is_named or w.owner != f.TOP
    )  # the methods of one that is written in place lie below the node around it
    for element in parts(node):
        if name := element.child_by_field_name("name"):
            kind, spelled = "method" if is_node else "", w.unused(w.text(name), key)
            method = w.define(f.FUNCTION, kind, w.text(name), key, f.ABSTRACT, spelled=spelled)
            scope[w.text(name)] = w.term(f.Defined(method))
            if is_node:
                w.span(method, name, element, w.text(element), w.comment(element))
                w.enter(f.TOP, g.ASKS + w.text(name), key)
            with w.inside(method if is_node else w.owner):
                parameters, result, _ = signature(w, element)
            sign(w, method, parameters, result)
        elif (
            len(arms := parts(element)) == 1
            and arms[0].type in _NAMES
            and (name := name_of(arms[0]))
        ):
            bases.append(denoted(w, arms[0], f.INHERITS if is_named else f.REFERENCES))
            if is_named:
                w.enter(f.TOP, g.EMBEDS + w.text(name), key)
        else:
            bases.append(w.term(f.TypeOf(w.shaped(g.UNION, *[typed(w, arm) for arm in arms]))))
    w.amend(key, bases=tuple(bases))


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
    parameters, result, _ = signature(w, node)
    return w.shaped(g.FUNCTION, result, *parameters)


def _array(w: Walk, node: Node) -> int:
    w.field(node, "length")
    return w.shaped(g.ARRAY, typed(w, node.child_by_field_name("element")))


def _channel(w: Walk, node: Node) -> int:
    marks = [child.type for child in node.children if not child.is_named]
    shape = g.CHANNEL if "<-" not in marks else g.RECEIVER if marks[0] == "<-" else g.SENDER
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
    return (
        w.lower(first_part(node))
        if node.named_child_count == 1
        else _as_expression(w, node, expected)
    )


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
