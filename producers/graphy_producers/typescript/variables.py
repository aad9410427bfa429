"""Variable declarations. In a module or a namespace they are nodes, and own their values' code."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.typescript import imports, jsdoc, objects, patterns
from graphy_producers.typescript.classes import class_body
from graphy_producers.typescript.expressions import dispose, erased
from graphy_producers.typescript.functions import Context, function
from graphy_producers.typescript.hoisting import names_in
from graphy_producers.typescript.types import asserted
from graphy_producers.typescript.walk import Visit, Walk, unwrapped

_MAX_SHARED_SITES = 2000


def _declaration(w: Walk, node: Node) -> None:
    # It was hoisted already, unless it heads a loop or stands in broken code.
    w.tables.hoist(w, [node])
    statement_start = w.statement_start
    for declarator in node.named_children:
        if name := declarator.child_by_field_name("name"):
            doc = w.comment_before(declarator.start_byte) or w.comment_before(statement_start)
            key = w.hoisted.get(name.start_byte, "")
            if not key:
                _variable(w, declarator, name, doc)
            elif key != imports.HOISTED_IMPORT:
                _definition(w, declarator, name, key, doc)


def _definition(w: Walk, declarator: Node, name: Node, key: str, doc: str) -> None:
    """`const f = () => {}` defines a function, and `const C = class {}` a class."""
    value = declarator.child_by_field_name("value")
    assert value
    held = unwrapped(value)
    w.place(key, name, declarator, doc, held.child_by_field_name("body"))
    with w.owned_by(key):
        declared = w.type(declarator.child_by_field_name("type"))
        declared = asserted(w, value) if not declared and held != value else declared
    if held.type == "class":
        class_body(w, held, key, doc)
        return
    if declared:
        w.amend(key, value=declared)
        w.add_flags(key, f.ANNOTATED)
    function(w, held, key, Context(declared), doc)
    if binding := w.scope.find(w.text(name)):
        is_let = declarator.parent is not None and not w.source.startswith(
            b"const", declarator.parent.start_byte
        )
        if is_let and binding.body is w.body and w.scope.exports is None:
            w.body.assign(binding.path, w.defined(key))


def _variable(w: Walk, declarator: Node, pattern: Node, doc: str) -> None:
    owners = []
    for name in names_in(pattern):
        binding = w.scope.find(w.text(name))
        if binding and binding.key and w.definitions[binding.key].sort == f.VARIABLE:
            owners.append(binding.key)
            if binding.key not in w.spans:
                w.place(binding.key, name, declarator, doc)
    first, *others = owners or [w.owner]
    annotation = declarator.child_by_field_name("type")
    source = declarator.child_by_field_name("value")
    start = len(w.sites)
    with w.owned_by(first):
        declared = w.type(annotation) if annotation else jsdoc.tags(w, doc).declared()
        if source and source.type == "object" and pattern.type == "identifier" and not owners:
            value = objects.literal(w, source, declared, w.text(pattern))
            w.lowered[source.byte_range] = value
        else:
            value = w.expr(source, declared) if source else f.NOTHING
        if w.source.endswith(b"using ", 0, declarator.start_byte):
            dispose(w, value, pattern, w.source.endswith(b"await using ", 0, declarator.start_byte))
        if pattern.type == "identifier":
            declared = erased(w, value) if annotation and not declared else declared
            patterns.initialise(w, pattern, value, declared if annotation or declared else None)
        else:
            patterns.destructure(
                w, pattern, declared or value, lambda name, part: patterns.initialise(w, name, part)
            )
    # In `{a, b} = f()`, both depend on `f`.
    if others and len(others) * (len(w.sites) - start) <= _MAX_SHARED_SITES:
        shared = [site for site in w.sites[start:] if site.owner == first]
        w.sites += [f.replace(site, owner=owner) for owner in others for site in shared]


HANDLERS: dict[str, Visit] = dict.fromkeys(
    ("lexical_declaration", "variable_declaration", "using_declaration"), _declaration
)
