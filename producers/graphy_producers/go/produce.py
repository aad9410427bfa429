"""One Go file's bytes to its facts."""

from __future__ import annotations

import re
from functools import cache

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import go as g
from graphy_producers.go import declarations, expressions, statements, strings, types
from graphy_producers.go.nodes import flattened
from graphy_producers.go.walk import Walk, says_deprecated
from graphy_producers.syntax.blocks import Lower, handlers
from graphy_producers.syntax.text import source_text
from graphy_producers.syntax.trees import first_part, grammar, parse, syntax_problem

_PRELUDE = "package _ // prelude"
_BUILD = re.compile(r"^//go:build[ \t]+(.+)", re.MULTILINE)
_OLD_BUILD = re.compile(r"^//[ \t]*\+build[ \t]+(.+)", re.MULTILINE)
_NEW_OF_A_VALUE = re.compile(
    rb"\bnew(?=\((?![\w.*]*\)|\**(?:\[|(?:struct|map|chan|func|interface)\b))|\(\d)"
)


@cache
def _handlers() -> list[Lower]:
    return handlers(
        grammar("go"),
        types.HANDLERS | expressions.HANDLERS | statements.HANDLERS | declarations.HANDLERS,
    )


def produce(data: bytes, path: str) -> f.Facts:
    _, _, facts = lower(data, path)
    return facts


def lower(data: bytes, path: str) -> tuple[Walk, Node, f.Facts]:
    text = source_text(data)
    source = text.encode()
    root = _parse(source)
    w = Walk(text, source, _handlers(), path.rpartition("/")[2])
    nodes = flattened(root, "ERROR")
    w.module(f.OWN_SCOPE)
    w.module(g.INTERFACES)
    if text.startswith(_PRELUDE):
        _prelude(w, nodes)
        return w, root, w.finish("", syntax_problem(root))
    clause = next((node for node in nodes if node.type == "package_clause"), None)
    if clause:
        _package(w, clause)
    for node in nodes:
        if node.type == "import_declaration":
            for spec in flattened(node, "import_spec_list"):
                _import(w, spec)
    for node in nodes:
        if node.type != "import_declaration":
            # Anything but a declaration is what is left of a broken function.
            w.in_function = node.type not in declarations.HANDLERS
            w.lower(node)
    w.settle_variables()
    w.declares.update(dict.fromkeys(sorted(w.scopes[f.TOP])))
    w.note_bodies(grammar("go"), root)
    doc = w.comment(clause) if clause else ""
    w.note_deprecation(f.TOP, says_deprecated(doc))
    return w, root, w.finish(doc, syntax_problem(root))


def _parse(source: bytes) -> Node:
    """Parses again where the grammar is stricter than Go.

    It wants a line end after the last declaration, and a type in `new`, which may take a value.
    """
    root = parse(grammar("go"), source)
    if root.has_error:
        retried = parse(grammar("go"), _NEW_OF_A_VALUE.sub(b"NEW", source) + b"\n")
        return root if retried.has_error else retried
    return root


def _package(w: Walk, clause: Node) -> None:
    if name := first_part(clause):
        w.declares[g.PACKAGE + w.text(name)] = None
        if constraint := _constraint(w.between(0, clause.start_byte)):
            w.declares[g.BUILD + constraint] = None


def _constraint(header: str) -> str:
    """In the form of `//go:build`. The older `// +build a,b c` becomes `(a && b || c)`."""
    if found := _BUILD.search(header):
        return found[1].strip()
    lines = [" || ".join(line.split()).replace(",", " && ") for line in _OLD_BUILD.findall(header)]
    return " && ".join([f"({line})" for line in lines])


def _import(w: Walk, spec: Node) -> None:
    written = spec.child_by_field_name("path")
    path = strings.content(w, written)
    if not written or not path or path.startswith("<"):  # `<` begins our own specifiers
        return
    name = spec.child_by_field_name("name")
    alias = w.text(name) if name else ""
    term = w.module(path)
    w.declares[g.IMPORTS + path] = None
    if alias == ".":
        w.stars.append(term)
    elif not alias:
        w.scopes.setdefault(g.UNNAMED, {})[path] = term
    elif alias != "_":
        w.renamed[alias] = term
    bound_name = alias if alias in w.renamed else ""
    w.site(f.IMPORTS, term, path.rpartition("/")[2], path, written, alias=bound_name)


def _prelude(w: Walk, nodes: list[Node]) -> None:
    """It declares many packages. An import begins each."""
    paths = {}
    for node in nodes:
        if node.type == "import_declaration":
            (spec,) = flattened(node, "import_spec_list")
            paths[node.id] = strings.content(w, spec.child_by_field_name("path")) or ""
    w.library = {path.rpartition("/")[2]: path for path in paths.values()}
    for node in nodes:
        if node.id in paths:
            w.section = f"{paths[node.id]}."
            w.method_blocks = {}
        else:
            w.lower(node)
