"""Namespaces, and the blocks of `declare module` and `declare global`."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.syntax.trees import parts
from graphy_producers.typescript import hoisting
from graphy_producers.typescript.scopes import Scope
from graphy_producers.typescript.walk import Visit, Walk


def export_everything(scope: Scope) -> None:
    """A declaration shows its names without `export`."""
    if scope.exports is not None:
        for name, binding in scope.names.items():
            if not binding.is_import:
                scope.exports.setdefault(name, binding.term)


def _namespace(w: Walk, node: Node) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if not name:
        return
    if not w.text(name).strip():  # a `global` block, as it was repaired
        _unnamed_namespace(w, t.GLOBALS, "global", body)
        return
    if (specifier := w.string_value(name)) is not None:
        w.augmented = w.module(specifier)
        _unnamed_namespace(w, t.AMBIENT + specifier, specifier, body)
        w.augmented = f.NO_TERM
        return
    names: list[Node] = []
    while name.type != "identifier" and len(inner := parts(name)) == 2:
        name, last = inner
        names.insert(0, last)
    _nested_namespace(w, node, [name, *names], body)


def _nested_namespace(w: Walk, node: Node, names: list[Node], body: Node | None) -> None:
    name, *deeper = names
    key = w.hoisted.get(name.start_byte) or hoisting.declare_namespace(w, name)
    if key not in w.spans:
        w.place(key, name, node, w.comment_before(w.statement_start), body)
    with w.owned_by(key), w.inside(w.entries(key)) as scope:
        if deeper:
            _nested_namespace(w, node, deeper, body)
            export_everything(scope)
        else:
            _namespace_body(w, scope, body)
    host = w.scope.names.get(w.text(name))
    if host and host.key and w.definitions[host.key].sort in (f.FUNCTION, f.CLASS):
        # A namespace that is named like a function or a class adds static members to it.
        statics = w.entries(host.key)
        for entry, term in w.entries(key).items():
            if not entry.startswith(f.TYPE_SPACE):
                statics[f.STATIC_SPACE + entry] = term


def _namespace_body(w: Walk, scope: Scope, body: Node | None) -> None:
    # The body has a scope of its own. What earlier parts of the namespace exported is outside it.
    with w.inside(scope.exports) as inner:
        for name, term in (scope.exports or {}).items():
            scope.names[name] = binding = w.bind(name, term, is_node=True)
            binding.is_import = True
            del inner.names[name]
        w.run(body.named_children if body else [])
        if inner.is_ambient:
            export_everything(inner)


def _unnamed_namespace(w: Walk, entry: str, label: str, body: Node | None) -> None:
    top = w.scopes[f.TOP]
    w.module(t.GLOBALS)
    if entry not in top:
        top[entry] = w.defined(w.anonymous(f.NAMESPACE, 0, label))
    key = w.key_of(top[entry])
    assert key
    stars = w.stars
    w.stars = []  # they would be the declared module's, not this file's
    with w.owned_by(key), w.inside(w.entries(key)) as scope:
        _namespace_body(w, scope, body)
    w.stars = stars


def _ambient(w: Walk, node: Node) -> None:
    scope = w.scope
    was_ambient, scope.is_ambient = scope.is_ambient, True
    for child in parts(node):
        if child.type == "statement_block":
            _unnamed_namespace(w, t.GLOBALS, "global", child)
        else:
            w.statement(child)
    scope.is_ambient = was_ambient


HANDLERS: dict[str, Visit] = {
    "internal_module": _namespace,
    "module": _namespace,
    "ambient_declaration": _ambient,
}
