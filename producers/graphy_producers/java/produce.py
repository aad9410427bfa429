"""One Java file's bytes to its facts."""

from __future__ import annotations

import re
from functools import cache

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import java as j
from graphy_producers.ids import segment
from graphy_producers.java import (
    calls,
    classes,
    expressions,
    imports,
    members,
    names,
    signatures,
    statements,
    types,
)
from graphy_producers.java.walk import Walk
from graphy_producers.syntax.blocks import Lower, handlers
from graphy_producers.syntax.text import source_text
from graphy_producers.syntax.trees import grammar, parse, parts, syntax_problem

# The grammar rejects `T @Nullable ... rest`.
_ANNOTATED_DOTS = re.compile(rb"(?:@\w+(?:\.\w+){0,20}(?:\([^()]{0,200}\))?\s*){1,8}(?=\.\.\.)")


def _blanked(found: re.Match[bytes]) -> bytes:
    return re.sub(rb"\S", b" ", found[0])


@cache
def _handlers() -> list[Lower]:
    by_type: dict[str, Lower] = {}
    for module in (types, names, expressions, calls, statements, classes):
        by_type |= module.HANDLERS
    return handlers(grammar("java"), by_type)


def produce(data: bytes, path: str) -> f.Facts:
    _, _, facts = lower(data, path)
    return facts


def lower(data: bytes, path: str) -> tuple[Walk, Node, f.Facts]:
    text = source_text(data)
    source = text.encode()
    root = _parsed(source)
    w = Walk(text, source, _handlers())
    nodes = []
    for node in parts(root):
        nodes += parts(node) if node.is_error else [node]
    keys: dict[int, str] = {}
    doc = ""
    for node in nodes:  # only the prelude has more than one package
        if node.type == "package_declaration":
            _package(w, node)
            doc = signatures.doc(w, node)
        elif node.type == "import_declaration":
            imports.declare(w, node)
        else:
            keys |= classes.hoist(w, [node], w.package, f.TOP)
    w.declares.update(dict.fromkeys(w.scopes[f.TOP]))
    outside_classes = []
    for node in nodes:
        if node.id in keys:
            classes.declaration(w, node, keys[node.id])
        elif node.type == "package_declaration":
            for annotation in parts(node)[:-1]:
                w.lower(annotation)
        elif node.type != "import_declaration":
            outside_classes.append(node)
    _implicit_class(w, outside_classes, path)
    w.note_bodies(grammar("java"), root)
    return w, root, w.finish(doc, syntax_problem(root))


def _parsed(source: bytes) -> Node:
    root = parse(grammar("java"), source)
    if root.has_error and (mended := _ANNOTATED_DOTS.sub(_blanked, source)) != source:
        return parse(grammar("java"), mended)
    return root


def _package(w: Walk, node: Node) -> None:
    if written := parts(node):
        path = [w.text(name) for name in types.path_of(w, written[-1])]
        spelled = ".".join(map(segment, path))
        w.package = w.define(f.NAMESPACE, "", path[-1], f.TOP, spelled=spelled)
        w.declares[j.PACKAGE + ".".join(path)] = None


def _implicit_class(w: Walk, nodes: list[Node], path: str) -> None:
    """Methods outside any class are members of one that is named after the file.

    So are those of a class that is too broken to be read.
    """
    if not any(node.type == "method_declaration" for node in nodes):
        for node in nodes:
            w.lower(node)
        return
    name = path.rpartition("/")[2].removesuffix(".java") or "Main"
    key = w.define(f.CLASS, "", name, w.package)
    # So that a namesake in another folder gets ids of its own.
    w.declares[f.TYPE_SPACE + name] = None
    with w:
        w.open_class(key, set(members.names_of(w, nodes)), inherits=False)
        for node in nodes:
            members.declare(w, node, components=[])
