"""Export statements and namespaces: what a scope shows to others."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.syntax.trees import first_part, parts
from graphy_producers.typescript import hoisting, imports
from graphy_producers.typescript.classes import class_body
from graphy_producers.typescript.functions import function
from graphy_producers.typescript.members import decorate
from graphy_producers.typescript.scopes import Scope
from graphy_producers.typescript.walk import FUNCTIONS, Visit, Walk, bare, has_token

_SPACES_DECLARED = {
    "interface_declaration": (f.TYPE_SPACE,),
    "type_alias_declaration": (f.TYPE_SPACE,),
    "lexical_declaration": (t.VALUE_SPACE,),
    "function_declaration": (t.VALUE_SPACE,),
}


def _export(w: Walk, node: Node) -> None:
    declaration, value = node.child_by_field_name("declaration"), node.child_by_field_name("value")
    if declaration:
        w.statement(declaration)
        _export_declared(w, declaration, has_token(node, "default"))
        name = declaration.child_by_field_name("name")
        if name and (key := w.hoisted.get(name.start_byte)):
            with w.owned_by(key):
                decorate(w, node.children_by_field_name("decorator"))
    elif value:
        _publish(w, "default", exported_value(w, value, node, "default"))
    elif has_token(node, "=") and (value := first_part(node)):
        _publish(w, t.EXPORTS, exported_value(w, value, node, "default"))
        _publish(w, t.COMMONJS, {t.VALUE_SPACE: f.NO_TERM})
    elif not has_token(node, "namespace"):
        _export_listed(w, node)


def _publish(w: Walk, name: str, terms: dict[str, int]) -> None:
    if w.scope.exports is not None:
        w.scope.exports.update({space + name: term for space, term in terms.items()})


def _export_declared(w: Walk, node: Node, is_default: bool) -> None:
    if node.type == "ambient_declaration":
        node = first_part(node) or node
    if node.type in ("lexical_declaration", "variable_declaration"):
        patterns = [
            pattern
            for child in node.named_children
            if (pattern := child.child_by_field_name("name"))
        ]
        names = [w.text(name) for pattern in patterns for name in hoisting.names_in(pattern)]
    else:
        name = node.child_by_field_name("name") or first_part(node)
        names = [w.text(name).partition(".")[0]] if name else []
    for each in names:
        bindings = {
            space: w.scope.names.get(space + each)
            for space in _SPACES_DECLARED.get(node.type, t.SPACES)
        }
        _publish(
            w,
            "default" if is_default else each,
            {s: binding.term for s, binding in bindings.items() if binding},
        )


def exported_value(w: Walk, node: Node, whole: Node, name: str) -> dict[str, int]:
    """What has no name of its own becomes a node under this one."""
    held = bare(node)
    doc = w.comment_before(w.lead)
    if node.type == "identifier":
        terms = imports.meanings(w, node)
        text = w.text(node)
        w.site(f.REFERENCES, w.special(t.IMPORTED, None, *terms.values()), text, text, node)
        return terms
    if held.type in FUNCTIONS or held.type == "class":
        own_name = held.child_by_field_name("name")
        is_class = held.type == "class"
        sort, kind = (f.CLASS, "class") if is_class else (f.FUNCTION, "func")
        key = w.node(sort, kind, w.text(own_name) if own_name else name, held.start_byte)
        w.place(key, own_name or held, whole, doc, held.child_by_field_name("body"))
        if not is_class:
            function(w, held, key, doc=doc)
            return {t.VALUE_SPACE: w.defined(key)}
        class_body(w, held, key, doc)
        with w.owned_by(key):
            decorate(w, whole.children_by_field_name("decorator"))
        return dict.fromkeys((t.VALUE_SPACE, f.TYPE_SPACE), w.defined(key))
    key = w.node(f.VARIABLE, "var", name, node.start_byte, f.CONSTANT)
    w.place(key, node, whole, doc)
    with w.owned_by(key):
        w.amend(key, value=w.expr(node))
    return {t.VALUE_SPACE: w.defined(key)}


def _export_listed(w: Walk, node: Node) -> None:
    source, clause = node.child_by_field_name("source"), first_part(node)
    is_type_only = has_token(node, "type") or w.source.startswith(b"export type", node.start_byte)
    flags = f.TYPE_ONLY if is_type_only else 0
    if not clause:
        return
    if clause.type == "namespace_export" and source:
        name = w.key_name(clause.children[-1])
        _publish(
            w, name, imports.whole_module(imports.module_at(w, source, flags | f.REEXPORT, name))
        )
    elif clause.type != "export_clause":
        if source and (module := imports.module_at(w, source, flags | f.REEXPORT | f.EVERY_EXPORT)):
            w.stars.append(module)
        return
    module = (
        imports.module_at(w, source, flags)
        if source and clause.type == "export_clause"
        else f.NO_TERM
    )
    for specifier in parts(clause) if clause.type == "export_clause" else ():
        if name_node := specifier.child_by_field_name("name"):
            name = w.key_name(name_node)
            alias = w.key_name(specifier.child_by_field_name("alias") or name_node)
            own_flags = flags | f.REEXPORT | (f.TYPE_ONLY if has_token(specifier, "type") else 0)
            if source:
                _publish(
                    w, alias, imports.named_import(w, module, name, name_node, own_flags, alias)
                )
            elif terms := imports.meanings(w, name_node):
                _publish(w, alias, terms)
                _note_reexport(w, terms, name_node, own_flags, alias)


def _note_reexport(w: Walk, terms: dict[str, int], name: Node, flags: int, alias: str) -> None:
    text = w.text(name)
    binding = w.scope.find(text)
    if binding and binding.is_import and w.scope is w.top:
        imports.import_site(
            w, w.special(t.IMPORTED, None, *terms.values()), text, text, name, flags, alias
        )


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
        w.place(key, name, node, w.comment_before(w.lead), body)
    with w.owned_by(key), w.inside(w.entries(key)) as scope:
        if deeper:
            _nested_namespace(w, node, deeper, body)
            export_everything(scope)
        else:
            _namespace_body(w, scope, body)
    host = w.scope.names.get(w.text(name))
    if host and host.key and w.definitions[host.key].sort in (f.FUNCTION, f.CLASS):
        values = {
            f.STATIC_SPACE + n: term
            for n, term in w.entries(key).items()
            if not n.startswith(f.TYPE_SPACE)
        }
        w.entries(host.key).update(values)


def _namespace_body(w: Walk, scope: Scope, body: Node | None) -> None:
    with w.inside(
        scope.exports
    ) as inner:  # apart from what earlier parts of the namespace exported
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
    "export_statement": _export,
    "internal_module": _namespace,
    "module": _namespace,
    "ambient_declaration": _ambient,
}
