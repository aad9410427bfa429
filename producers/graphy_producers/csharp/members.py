"""Fields, events, properties, methods, constructors and operators."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers import ids
from graphy_producers.csharp import calls, creation, expressions, names, signatures, types
from graphy_producers.csharp.signatures import Declared
from graphy_producers.csharp.walk import Walk, after, child
from graphy_producers.syntax.trees import parts

_FIELDS = ("field_declaration", "event_field_declaration")
_PROPERTIES = ("property_declaration", "event_declaration")
_OPERATORS = ("operator_declaration", "conversion_operator_declaration")
_FUNCTIONS = (
    "method_declaration",
    "constructor_declaration",
    "destructor_declaration",
    "indexer_declaration",
)


def names_of(w: Walk, nodes: Sequence[Node]) -> Iterator[str]:
    for node in nodes:
        if node.type in _FIELDS:
            yield from (w.name(name) for _, name in _declarators(node))
        elif not child(node, "explicit_interface_specifier") and (
            name := node.child_by_field_name("name")
        ):
            yield w.name(name)


def declare_all(w: Walk, nodes: Sequence[Node], block: Node | None = None) -> None:
    """`block` is the `extension` block that they are in."""
    plain = {
        _head(w, node)
        for node in nodes
        if node.type == "method_declaration" and not types.parameter_names(node)
    }
    arities: dict[str, int] = {}
    for node in nodes:
        if node.type in _FIELDS:
            _fields(w, node)
        elif node.type in (*_FUNCTIONS, *_PROPERTIES, *_OPERATORS):
            arity = len(types.parameter_names(node))
            is_namesake = arity and (
                (head := _head(w, node)) in plain or arities.setdefault(head, arity) != arity
            )
            _member(
                w,
                node,
                str(arity) if is_namesake or (arity and _may_have_namesake(w, node)) else "",
                block,
            )
        elif node.type == "extension_declaration":
            declare_all(w, calls.listed(child(node, "extension_body")), node)
        else:
            w.lower(node)


def _may_have_namesake(w: Walk, node: Node) -> bool:
    """In another part of its type, as `Make<T>(int)` may have `Make(int)`."""
    if not w.definitions[w.types[-1].key].flags & f.IS_PART:
        return False
    mentioned = set(re.findall(r"\w+", " ".join(signatures.spelled(w, _parameters(w, node)))))
    return not all(w.name(name) in mentioned for _, name in types.parameter_names(node))


def _head(w: Walk, node: Node) -> str:
    listed = signatures.parameters(w, node.child_by_field_name("parameters"))
    return ids.overload(
        types.spelled(w, node.child_by_field_name("name")), signatures.spelled(w, listed)
    )


def _declarators(node: Node) -> list[tuple[Node, Node]]:
    listed = [
        each
        for each in calls.listed(child(node, "variable_declaration"))
        if each.type == "variable_declarator"
    ]
    return [(each, name) for each in listed if (name := each.child_by_field_name("name"))]


def _fields(w: Walk, node: Node) -> None:
    owner, listed, declaration = (
        w.types[-1].key,
        _declarators(node),
        child(node, "variable_declaration"),
    )
    for declarator, name in listed:
        key = w.define(f.VARIABLE, "var", w.name(name), owner, signatures.member_flags(w, node))
        w.enter(owner, w.name(name), key)
        value = after(declarator, "=")
        unshown = value if value and value.end_byte - value.start_byte > 60 else None
        signatures.span(w, key, name, node if len(listed) == 1 else declarator, unshown, node)
        with w.inside(key):
            creation.decorate(w, node)
            declared = types.typed(w, declaration and declaration.child_by_field_name("type"))
            w.amend(key, value=declared)
            _initialiser(w, value, declared)


def _initialiser(w: Walk, value: Node | None, declared: int) -> None:
    w.locals[-1].update(w.types[-1].parameters)  # here they hide the members of their names
    w.coerced(value, declared)


def _named(w: Walk, node: Node) -> tuple[Node | None, str, str]:
    """Where a member is named, its name, and what tells it from others with its name and parameters."""
    if node.type == "indexer_declaration":
        return child(node, "this"), c.INDEXER, ""
    if node.type == "conversion_operator_declaration":
        name = "op_Implicit" if child(node, "implicit") else "op_Explicit"
        return child(node, "operator"), name, types.spelled(w, node.child_by_field_name("type"))
    if node.type == "operator_declaration":
        sign, is_unary = (
            types.spelled(w, node.child_by_field_name("operator")),
            len(_parameters(w, node)) == 1,
        )
        table = expressions.UNARY if is_unary and sign in expressions.UNARY else expressions.BINARY
        name = table.get(sign) or f"{table.get(sign[:-1], '')}Assignment"
        return child(node, "operator"), f"op_{'Checked' * bool(child(node, 'checked'))}{name}", ""
    at = node.child_by_field_name("name")
    is_static = node.type == "constructor_declaration" and signatures.flags_of(w, node) & f.STATIC
    return (
        at,
        "Finalize" if node.type == "destructor_declaration" else w.name(at) if at else "",
        "static" * bool(is_static),
    )


def _parameters(w: Walk, node: Node) -> list[Declared]:
    return signatures.parameters(w, node.child_by_field_name("parameters"))


def _member(w: Walk, node: Node, arity: str, block: Node | None) -> None:
    at, name, mark = _named(w, node)
    if not at:
        return
    owner, flags = w.types[-1].key, signatures.member_flags(w, node) & ~f.IS_PART
    specifier = child(node, "explicit_interface_specifier")
    interface = next(iter(calls.listed(specifier)), None)
    builds = node.type == "constructor_declaration" and not flags & f.STATIC
    flags |= (
        f.CONSTRUCTOR * builds
        | f.PROPERTY * (node.type in _PROPERTIES)
        | c.EXPLICIT * bool(interface)
    )
    if (block and not flags & f.STATIC) or any(
        "this" in each.words for each in _parameters(w, node)[:1]
    ):
        flags |= c.EXTENSION | w.fallback_flag(node)
    marks = [
        mark,
        types.spelled(w, interface),
        arity,
        *signatures.spelled(w, signatures.parameters(w, block)),
    ]
    key = define_function(
        w, node, name, "method", owner, flags, "".join([f"#{each}" for each in marks if each])
    )
    if interface:
        w.enter(owner, c.IMPLEMENTATIONS, key)
    elif not block and (builds or node.type != "constructor_declaration"):
        w.enter(owner, f.CONSTRUCTORS if builds else name, key)
    if flags & c.EXTENSION:
        w.offer(w.namespace, c.EXTENSION_SPACE + name, key)
    function(w, node, key, at, block)
    if interface:
        with w.inside(key):
            w.amend(key, value=types.typed(w, interface))


def define_function(
    w: Walk, node: Node, name: str, kind: str, parent: str, flags: int, mark: str = ""
) -> str:
    marked = name + "".join(mark.split()).replace("(", "[").replace(")", "]")
    written = signatures.spelled(w, _parameters(w, node))
    spelled = ids.segment(marked) if flags & f.PROPERTY else ids.overload(marked, written)
    return w.define(f.FUNCTION, kind, name, parent, flags, spelled=spelled)


def function(w: Walk, node: Node, key: str, at: Node, block: Node | None = None) -> None:
    body, accessors, value = (
        node.child_by_field_name(each) for each in ("body", "accessors", "value")
    )
    flags = w.definitions[key].flags | signatures.flags_of(w, node) & c.ASYNC
    is_short = accessors and not any(each.child_by_field_name("body") for each in parts(accessors))
    signatures.span(w, key, at, node, value if is_short else body or accessors or value)
    with w.inside(key):
        own = types.declare_parameters(w, block, key) if block else ()
        own += types.declare_parameters(w, node, key, bool(flags & (c.OVERRIDE | c.EXPLICIT)))
        listed = [*signatures.parameters(w, block), *_parameters(w, node)]
        values = [signatures.lowered(w, each) for each in listed]
        written = node.child_by_field_name("returns") or node.child_by_field_name("type")
        result = types.typed(w, written) if written else w.builtin(c.VOID)
        w.amend(key, signatures=(f.Signature(signatures.of(w, listed, values), result, own),))
        w.locals[-1].update(
            {w.name(each.name): term for each, term in zip(listed, values, strict=True)}
        )
        creation.decorate(w, node)
        w.result = w.term(f.Await(result)) if flags & c.ASYNC else result
        if flags & f.CONSTRUCTOR:
            _delegate(w, child(node, "constructor_initializer"), at)
        w.lower(body)
        for accessor in calls.listed(accessors):
            with w:
                w.locals[-1].update(value=result, field=result) if _is_backed(w) else w.declare(
                    "value", result
                )
                creation.decorate(w, accessor)
                w.field(accessor, "body")
        if value and value.type == "arrow_expression_clause":
            w.locals[-1].update({"field": result} if _is_backed(w) else {})
            w.lower(value)
        elif value:
            _initialiser(w, value, result)


def _is_backed(w: Walk) -> bool:
    """Whether `field` is the keyword. In older code it is a member's name."""
    return "field" not in w.types[-1].names


def _delegate(w: Walk, initialiser: Node | None, name: Node) -> None:
    keyword = initialiser and child(initialiser, "this", "base")
    if initialiser and keyword:
        calls.construct(
            w, w.lower(keyword), keyword, calls.listed(child(initialiser, "argument_list")), 0
        )
    else:
        calls.construct(w, names.superclass(w), name, ())
