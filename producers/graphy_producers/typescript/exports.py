"""Export statements: what a scope shows to others."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.syntax.trees import first_part, parts
from graphy_producers.typescript import hoisting, imports
from graphy_producers.typescript.classes import class_body
from graphy_producers.typescript.functions import function
from graphy_producers.typescript.members import decorate
from graphy_producers.typescript.walk import FUNCTIONS, Visit, Walk, has_token, unwrapped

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


def _publish(w: Walk, name: str, meanings: dict[str, int]) -> None:
    if w.scope.exports is not None:
        w.scope.exports.update({space + name: term for space, term in meanings.items()})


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
        meanings = {}
        for space in _SPACES_DECLARED.get(node.type, t.SPACES):
            if binding := w.scope.names.get(space + each):
                meanings[space] = binding.term
        _publish(w, "default" if is_default else each, meanings)


def exported_value(w: Walk, node: Node, whole: Node, name: str) -> dict[str, int]:
    """What has no name of its own becomes a node under this one."""
    held = unwrapped(node)
    doc = w.comment_before(w.statement_start)
    if node.type == "identifier":
        meanings = imports.meanings(w, node)
        text = w.text(node)
        w.site(f.REFERENCES, imports.imported(w, meanings), text, text, node)
        return meanings
    if held.type in FUNCTIONS or held.type == "class":
        own_name = held.child_by_field_name("name")
        is_class = held.type == "class"
        sort, kind = (f.CLASS, "class") if is_class else (f.FUNCTION, "func")
        key = w.define_node(sort, kind, w.text(own_name) if own_name else name, held.start_byte)
        w.place(key, own_name or held, whole, doc, held.child_by_field_name("body"))
        if not is_class:
            function(w, held, key, doc=doc)
            return {t.VALUE_SPACE: w.defined(key)}
        class_body(w, held, key, doc)
        with w.owned_by(key):
            decorate(w, whole.children_by_field_name("decorator"))
        return dict.fromkeys((t.VALUE_SPACE, f.TYPE_SPACE), w.defined(key))
    key = w.define_node(f.VARIABLE, "var", name, node.start_byte, f.CONSTANT)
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
    if clause.type == "export_clause":
        start = len(w.sites)
        module = imports.module_at(w, source, flags) if source else None
        for specifier in parts(clause):
            _export_specifier(w, specifier, module, flags | f.REEXPORT)
        if module:
            imports.note_taken_names(w.sites[start:])
    elif source and clause.type == "namespace_export":
        name = w.key_name(clause.children[-1])
        module = imports.module_at(w, source, flags | f.REEXPORT, name)
        _publish(w, name, imports.whole_module(module))
    elif source and (module := imports.module_at(w, source, flags | f.REEXPORT | f.EVERY_EXPORT)):
        w.stars.append(module)


def _export_specifier(w: Walk, specifier: Node, module: int | None, flags: int) -> None:
    """The `a as b` of `export { a as b }`. It has a module if the statement ends in `from`."""
    name = specifier.child_by_field_name("name")
    if not name:
        return
    alias = w.key_name(specifier.child_by_field_name("alias") or name)
    if has_token(specifier, "type"):
        flags |= f.TYPE_ONLY
    if module is not None:
        _publish(w, alias, imports.named_import(w, module, w.key_name(name), name, flags, alias))
    elif meanings := imports.meanings(w, name):
        _publish(w, alias, meanings)
        _note_reexport(w, meanings, name, flags, alias)


def _note_reexport(w: Walk, meanings: dict[str, int], name: Node, flags: int, alias: str) -> None:
    text = w.text(name)
    binding = w.scope.find(text)
    if binding and binding.is_import and w.scope is w.top:
        imports.import_site(w, imports.imported(w, meanings), text, text, name, flags, alias)


HANDLERS: dict[str, Visit] = {
    "export_statement": _export,
}
