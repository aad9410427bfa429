"""One TypeScript or JavaScript file's bytes to its facts."""

from __future__ import annotations

import re

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.syntax.text import source_text
from graphy_producers.syntax.trees import grammar, parse, syntax_problem
from graphy_producers.typescript import (
    assignments,
    calls,
    classes,
    conditions,
    databases,
    exports,
    expressions,
    functions,
    hoisting,
    imports,
    jsdoc,
    jsx,
    namespaces,
    objects,
    statements,
    types,
    variables,
)
from graphy_producers.typescript.repair import damage, repaired, with_default_named
from graphy_producers.typescript.walk import Tables, Walk

TABLES = Tables(
    expressions=expressions.HANDLERS
    | conditions.HANDLERS
    | calls.HANDLERS
    | jsx.HANDLERS
    | assignments.HANDLERS
    | functions.EXPRESSIONS
    | classes.EXPRESSIONS
    | objects.EXPRESSIONS,
    types=types.HANDLERS,
    statements=statements.HANDLERS
    | variables.HANDLERS
    | functions.HANDLERS
    | classes.HANDLERS
    | imports.HANDLERS
    | exports.HANDLERS
    | namespaces.HANDLERS,
    hoist=hoisting.hoist,
)
_DECLARATION = re.compile(r"\.d(?:\.\w+)?\.[cm]?ts$")
_RUNS_TYPESCRIPT = re.compile(r"#!.*\b(?:deno|bun|tsx|ts-node)\b")
_KIND_RANK = {
    kind: rank
    for rank, kind in enumerate(("class", "func", "method", "enum", "var", "interface", "type"))
}


def produce(data: bytes, path: str) -> f.Facts:
    _, _, facts = lower(data, path)
    return facts


def lower(data: bytes, path: str) -> tuple[Walk, Node, f.Facts]:
    text = source_text(data, may_be_minified=True)
    is_declaration = bool(_DECLARATION.search(path))
    text = with_default_named(text) if is_declaration else text
    source = text.encode()
    is_javascript = not _is_typescript(path, text)
    language, root = parse_code(
        source, "javascript" if is_javascript else _typescript_grammar(path)
    )
    w = Walk(text, source, TABLES, is_javascript)
    w.top.is_ambient = is_declaration
    declare_names(w, root, root.named_children)
    w.walk_statements(root.named_children)
    if path.rpartition("/")[2].startswith("nuxt.config."):
        w.module("nuxt/config")  # Nuxt gives it `defineNuxtConfig` from there
    return w, root, finish(w, language, root, syntax_problem(root))


def declare_names(w: Walk, root: Node, statements: list[Node]) -> None:
    """Those of the file's own scope."""
    hoisting.hoist(w, statements)
    hoisting.hoist_nested_vars(w, root)
    if w.is_javascript:
        jsdoc.declare_types(w)


def finish(w: Walk, language: str, root: Node, problem: str) -> f.Facts:
    w.close(w.top)
    assignments.settle_fields(w)
    _close_module(w, root)
    _merge_namesakes(w)
    databases.report(w, root)
    w.note_bodies(grammar(language), root)
    w.imports[t.PROJECT_SCOPE] = None
    return w.finish(_module_doc(w, root), problem)


def _is_typescript(path: str, text: str) -> bool:
    if "." in path.rpartition("/")[2]:
        return path.endswith(("ts", "tsx"))
    return bool(_RUNS_TYPESCRIPT.match(text))


def _typescript_grammar(path: str) -> str:
    return "tsx" if path.endswith(".tsx") else "typescript"


def parse_code(source: bytes, language: str) -> tuple[str, Node]:
    """With the name of the grammar that read it."""
    root = parse(grammar(language), source)
    if not root.has_error:
        return language, root
    plainer = repaired(source)
    if language == "javascript":
        # Its errors may be Flow's annotations, most of which TypeScript shares.
        retried = parse(grammar("tsx"), plainer)
        return (language, root) if retried.has_error else ("tsx", retried)
    if plainer != source:
        root = min(root, parse(grammar(language), plainer), key=damage)
    return language, root


def _close_module(w: Walk, root: Node) -> None:
    entries = w.scopes[f.TOP]
    if w.top.is_ambient:
        statements = [
            node
            for node in root.named_children
            if node.type in ("import_statement", "export_statement")
        ]
        if all(
            node.type == "import_statement" or node.child_by_field_name("declaration")
            for node in statements
        ):
            namespaces.export_everything(w.top)
        if not statements:  # a script, all of whose declarations are global
            entries[t.GLOBALS] = w.module(t.THIS_MODULE)
        entries[t.COMMONJS] = f.NO_TERM
    if t.GLOBALS in entries:
        w.module(t.GLOBALS)  # tells the locator that this file feeds the global scope
    holder = w.holder(entries[t.EXPORTS]) if t.EXPORTS in entries else None
    if holder and holder.key:  # `exports.a = ...` beside `module.exports = b` gives `b` a member
        for name, term in entries.items():
            if not t.is_internal(name) and not name.startswith(f.TYPE_SPACE):
                w.entries(holder.key).setdefault(holder.space + name, term)


def _merge_namesakes(w: Walk) -> None:
    """Definitions of one name in one scope are one node, at the first of the strongest kind."""

    def rank(key: str) -> int:
        return _KIND_RANK.get(w.definitions[key].kind, len(_KIND_RANK))

    chosen: dict[str, str] = {}
    for key in w.spans:
        path = w.definitions[key].path
        if rank(key) < rank(chosen.setdefault(path, key)):
            chosen[path] = key
    for key, definition in w.definitions.items():
        kept = chosen.get(definition.path)
        if definition.kind and kept != key:
            w.drop_span(key, kept)
            w.amend(key, kind=w.definitions[kept].kind if kept else "")


def _module_doc(w: Walk, root: Node) -> str:
    """The first comment, unless it stands right above a declaration and so describes that."""
    first = next((node for node in root.named_children if node.type != "hash_bang_line"), None)
    if not first or first.type != "comment":
        return ""
    following = first.next_named_sibling
    is_apart = (
        not following
        or following.type == "import_statement"
        or following.start_point.row > first.end_point.row + 1
    )
    return w.comment_before(first.end_byte) if is_apart else ""
