"""Expressions as terms, with a site for each use of a name."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.syntax.trees import first_part, parts
from graphy_producers.typescript import imports, jsdoc, terms
from graphy_producers.typescript.scopes import Holder
from graphy_producers.typescript.walk import CONTEXTUAL, Lower, Walk, has_token, unwrapped

_MAX_LITERAL = 48  # a longer string is text, not a tag that tells types apart

_MAX_DIGITS = 3
_MAX_TUPLE = 8  # a longer array literal keeps no positions
_MODULE_EXPORTS = "module.exports"
_ASSERTIONS = ("as_expression", "satisfies_expression")
_AROUND_CALLEE = ("non_null_expression", "parenthesized_expression", "instantiation_expression")


def use(w: Walk, node: Node, edge: f.EdgeType, flags: int = 0) -> int:
    """Lowers an expression at which an edge of this type starts: a callee, a base, a decorator."""
    kind = node.type
    if kind == "identifier":
        return identifier(w, node, edge, flags)
    if kind == "member_expression":
        return member(w, node, edge, flags)
    if kind == "subscript_expression":
        return _subscript(w, node, edge, flags)
    if edge == f.REFERENCES:
        return w.expr(node)
    inner = parts(node)
    if inner and kind in _AROUND_CALLEE:
        for each in inner[1:]:
            w.type(each)
        return use(w, inner[0], edge, flags)
    if inner and kind == "sequence_expression":  # compilers write `(0, a.b)()`
        for each in inner[:-1]:
            w.expr(each)
        return use(w, inner[-1], edge, flags)
    if kind in _ASSERTIONS and unwrapped(node).type in ("identifier", "member_expression"):
        term = use(w, inner[0], edge, flags)  # an assertion does not change which function runs
        stated = w.type(inner[1]) if len(inner) > 1 else f.NO_TERM
        return stated or term
    term = w.expr(node)
    if w.form(term) is f.Defined:
        flags |= f.OPTIONAL
    w.site(edge, term, "", w.brief(node), node, flags)
    return term


def identifier(w: Walk, node: Node, edge: f.EdgeType = f.REFERENCES, flags: int = 0) -> int:
    name = w.text(node)
    binding = w.scope.find(name)
    if binding:
        term = w.read(binding)
        if edge != f.REFERENCES or binding.is_node:
            used = w.body.unnarrowed(term) if binding.is_node else term
            w.site(edge, used, name, name, node, flags)
        return term
    if name == "exports":
        return own_exports(w)
    if name == "undefined":
        return f.NOTHING
    if module := imports.repaired_import(w, node):
        return module
    term = w.term(f.Global(name))
    w.site(edge, term, name, name, node, flags)
    return term


def own_exports(w: Walk) -> int:
    term = w.term(terms.Required(w.module(t.THIS_MODULE), t.VALUE_SPACE))
    w.holders[term] = Holder(f.TOP)
    return term


def is_module_exports(w: Walk, node: Node) -> bool:
    return (
        node.end_byte - node.start_byte == len(_MODULE_EXPORTS)
        and w.text(node) == _MODULE_EXPORTS
        and not w.scope.find("module")
    )


def member(w: Walk, node: Node, edge: f.EdgeType = f.REFERENCES, flags: int = 0) -> int:
    base_node, name_node = node.child_by_field_name("object"), node.child_by_field_name("property")
    if not base_node or not name_node:
        return f.NO_TERM
    if is_module_exports(w, node):
        return own_exports(w)
    if not w.is_javascript and _ends_an_assertion(base_node):
        return _misread_assertion(w, node)
    name = w.text(name_node)
    term = w.term(f.Member(name, use(w, base_node, f.REFERENCES, f.QUALIFIER)))
    w.site(edge, term, name, w.brief(node), name_node, flags)
    body = w.body
    return body.env.get(w.path_of(node) + ".", term) if body.viewed else term


def _ends_an_assertion(base: Node) -> bool:
    inner = base.child(0) if base.type == "member_expression" else base
    return inner is not None and inner.type in _ASSERTIONS


def _misread_assertion(w: Walk, node: Node) -> int:
    """The grammar takes `x as a.b.C` for `(x as a.b).C`."""
    names: list[Node] = []
    while node.type == "member_expression" and len(inner := parts(node)) == 2:
        node, names = inner[0], [inner[1], *names]
    source, *types = parts(node)
    if types:
        names = [*(parts(types[0]) or types), *names]
    term, text = f.NO_TERM, ""
    for name_node in names:
        name, is_last = w.text(name_node), name_node is names[-1]
        space = f.TYPE_SPACE if is_last else f.QUALIFIER_SPACE
        term = w.term(f.Member(space + name, term)) if text else w.lookup(name, space)
        text = f"{text}.{name}".lstrip(".")
        flags = f.TYPE_ONLY if is_last else f.TYPE_ONLY | f.QUALIFIER
        w.site(f.REFERENCES, term, name, text, name_node, flags)
    stated = w.term(terms.NamedType(term))
    value = w.expr(source, stated)
    return value if node.type == "satisfies_expression" else stated


def _subscript(w: Walk, node: Node, edge: f.EdgeType = f.REFERENCES, flags: int = 0) -> int:
    base_node, index = node.child_by_field_name("object"), node.child_by_field_name("index")
    if not base_node or not index:
        return f.NO_TERM
    base = use(w, base_node, f.REFERENCES)
    table, key = w.last_site_named("env"), w.expr(index)
    name = w.string_value(index) or ""
    if not name:
        w.note_key(table, index)
    if not name and w.source.startswith(b"Symbol.", index.start_byte):
        name = f"[{w.text(index)}]"
    if name:
        term = w.term(f.Member(name, base))
    elif index.type == "identifier":  # perhaps a symbol, which names a member as it is written
        term = w.term(terms.Lookup(base, key, f"[{w.text(index)}]"))
    else:
        term = w.term(terms.Lookup(base, key))
    if name or edge != f.REFERENCES:
        w.site(edge, term, name, w.brief(node), index, flags)
    return term


def iterate(w: Walk, node: Node | None, is_async: bool = False) -> int:
    iterable = w.expr(node)
    if node and f.is_value(iterable) and w.form(iterable) not in (f.Builtin, f.Tuple, f.Literal):
        name = "[Symbol.asyncIterator]" if is_async else "[Symbol.iterator]"
        w.site(f.CALLS, w.term(f.Member(name, iterable)), name, w.brief(node), node, f.IMPLICIT)
    element = w.term(f.Element(iterable))
    return w.term(f.Await(element)) if is_async else element


def dispose(w: Walk, resource: int, at: Node, is_async: bool) -> None:
    name = "[Symbol.asyncDispose]" if is_async else "[Symbol.dispose]"
    w.site(f.CALLS, w.term(f.Member(name, resource)), name, w.brief(at), at, f.IMPLICIT)


def _string(w: Walk, node: Node, expected: int) -> int:
    if node.end_byte - node.start_byte > _MAX_LITERAL:
        return w.string
    return w.term(f.Literal(w.text(node)[1:-1]))


def _template(w: Walk, node: Node, expected: int) -> int:
    for child in node.named_children:
        if child.type == "template_substitution":
            w.expr(first_part(child))
    return w.string


def _number(w: Walk, node: Node, expected: int) -> int:
    text = w.text(node)
    is_small = len(text) <= _MAX_DIGITS and text.isdecimal()
    return w.term(f.Literal(int(text))) if is_small else w.number


def _array(w: Walk, node: Node, expected: int) -> int:
    nodes = parts(node)
    wanted = f.NO_TERM
    if expected and any(item.type in CONTEXTUAL for item in nodes):
        wanted = w.term(f.Element(expected))
    items, has_spread = [], False
    for item in nodes:
        if item.type == "spread_element":
            items.append(iterate(w, first_part(item)))
            has_spread = True
        else:
            items.append(w.expr(item, wanted))
    if 1 < len(items) <= _MAX_TUPLE and not has_spread:
        return w.term(f.Tuple(tuple(items)))
    return w.term(f.Builtin("Array", (w.join_items(items) if items else f.NOTHING,)))


def _parenthesized(w: Walk, node: Node, expected: int) -> int:
    cast = f.NO_TERM
    if w.is_javascript:  # as in `/** @type {Cart} */ (value)`
        cast = jsdoc.tags(w, w.comment_before(node.start_byte)).declared()
    value = w.expr(first_part(node), cast or expected)
    return cast or value


def _sequence(w: Walk, node: Node, expected: int) -> int:
    last = f.NO_TERM
    for child in parts(node):
        last = w.expr(child)
    return last


def _assertion(w: Walk, node: Node, expected: int) -> int:
    inner = parts(node)
    if len(inner) != 2:  # `as const`
        return w.expr(inner[0] if inner else None, expected)
    source, annotation = inner[::-1] if node.type == "type_assertion" else inner
    if w.text(annotation) in ("const", "<const>"):
        return w.expr(source, expected)
    stated = w.type(annotation)
    value = w.expr(source, stated)
    if node.type == "satisfies_expression":
        return value
    return stated or erased(w, value)


def erased(w: Walk, value: int) -> int:
    """What a value is once it has been given the type `any`."""
    return w.term(terms.Erased(value)) if w.form(value) in (f.Call, f.Member) else f.NO_TERM


def _instantiation(w: Walk, node: Node, expected: int) -> int:
    w.type(node.child_by_field_name("type_arguments"))
    return w.expr(first_part(node))


def _yield(w: Walk, node: Node, expected: int) -> int:
    if not has_token(node, "*"):
        w.body.yields.append(w.expr(first_part(node)))
        return f.NO_TERM
    element = iterate(w, first_part(node))
    w.body.yields.append(element)
    iteration = w.terms[element]
    assert type(iteration) is f.Element
    return w.term(terms.Delegated(iteration.container))


def _this(w: Walk, node: Node, expected: int) -> int:
    return w.body.env.get("this.", w.receiver.term)


def _super(w: Walk, node: Node, expected: int) -> int:
    receiver = w.receiver
    return w.term(f.Super(receiver.term, w.defined(receiver.cls))) if receiver.cls else f.NO_TERM


def _update(w: Walk, node: Node, expected: int) -> int:
    if operand := node.child_by_field_name("argument"):
        use(w, operand, f.REFERENCES, f.WRITE)
    return w.number


def _constant(term: int) -> Lower:
    return lambda w, node, expected: term


HANDLERS: dict[str, Lower] = {
    "identifier": lambda w, node, expected: identifier(w, node),
    "member_expression": lambda w, node, expected: member(w, node),
    "subscript_expression": lambda w, node, expected: _subscript(w, node),
    "string": _string,
    "template_string": _template,
    "number": _number,
    "regex": lambda w, node, expected: w.term(f.Builtin("RegExp")),
    "true": lambda w, node, expected: w.term(f.Literal(t.TRUE)),
    "false": lambda w, node, expected: w.term(f.Literal(t.FALSE)),
    "null": _constant(f.NOTHING),
    "undefined": _constant(f.NOTHING),
    "meta_property": lambda w, node, expected: w.term(f.Global(w.text(node))),
    "array": _array,
    "parenthesized_expression": _parenthesized,
    "non_null_expression": lambda w, node, expected: w.expr(first_part(node), expected),
    "sequence_expression": _sequence,
    "as_expression": _assertion,
    "satisfies_expression": _assertion,
    "type_assertion": _assertion,
    "instantiation_expression": _instantiation,
    "await_expression": lambda w, node, expected: w.term(f.Await(w.expr(first_part(node)))),
    "yield_expression": _yield,
    "this": _this,
    "super": _super,
    "update_expression": _update,
}
