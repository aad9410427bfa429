"""One Java file's bytes to its facts."""

from __future__ import annotations

import re
from functools import cache

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import java as j
from graphy_producers.ids import segment
from graphy_producers.java import calls, classes, expressions, members, statements, types
from graphy_producers.java.walk import ClassScope, Walk
from graphy_producers.syntax.blocks import Lower, handlers
from graphy_producers.syntax.text import source_text
from graphy_producers.syntax.trees import grammar, parse, parts, syntax_problem

# The grammar rejects `T @Nullable ... rest`.
_ANNOTATED_DOTS = re.compile(rb"(?:@\w+(?:\.\w+){0,20}(?:\([^()]{0,200}\))?\s*){1,8}(?=\.\.\.)")


def _blanked(found: re.Match[bytes]) -> bytes:
    return re.sub(rb"\S", b" ", found[0])


@cache
def _handlers() -> list[Lower]:
    by_type = (
        types.HANDLERS
        | expressions.HANDLERS
        | calls.HANDLERS
        | statements.HANDLERS
        | classes.HANDLERS
    )
    return handlers(grammar("java"), by_type)


def produce(data: bytes, path: str) -> f.Facts:
    _, _, facts = lower(data, path)
    return facts


def lower(data: bytes, path: str) -> tuple[Walk, Node, f.Facts]:
    text = source_text(data)
    source = text.encode()
    root = parse(grammar("java"), source)
    if root.has_error and (mended := _ANNOTATED_DOTS.sub(_blanked, source)) != source:
        root = parse(grammar("java"), mended)
    w = Walk(text, source, _handlers())
    nodes = [each for node in parts(root) for each in (parts(node) if node.is_error else [node])]
    keys: dict[int, str] = {}
    doc = ""
    for node in nodes:  # only the prelude has more than one package
        if node.type == "package_declaration":
            _package(w, node)
            doc = members.doc(w, node)
        elif node.type == "import_declaration":
            _import(w, node)
        else:
            keys |= classes.announce(w, [node], w.package, f.TOP)
    w.declares.update(dict.fromkeys(w.scopes[f.TOP]))
    loose = []
    for node in nodes:
        if node.id in keys:
            classes.declaration(w, node, keys[node.id])
        elif node.type == "package_declaration":
            for each in parts(node)[:-1]:
                w.lower(each)
        elif node.type != "import_declaration":
            loose.append(node)
    _implicit_class(w, loose, path)
    return w, root, w.finish(doc, syntax_problem(root))


def _package(w: Walk, node: Node) -> None:
    names = [w.text(name) for part in parts(node)[-1:] for name in types.path_of(w, part)]
    if names:
        w.package = w.define(
            f.NAMESPACE, "", names[-1], f.TOP, spelled=".".join(map(segment, names))
        )
        w.declares[j.PACKAGE + ".".join(names)] = None


def _import(w: Walk, node: Node) -> None:
    written = next((each for each in parts(node) if each.type != "asterisk"), None)
    if not written:
        return
    kinds = {child.type for child in node.children}
    nodes = types.path_of(w, written)
    *names, last = [w.text(name) for name in nodes]
    if "asterisk" in kinds:
        is_package = "static" not in kinds and not last[:1].isupper()
        term = (
            w.module(".".join([*names, last]))
            if is_package or not names
            else w.qualified([*names, last])[-1]
        )
        (w.static_on_demand if "static" in kinds else w.on_demand).append(term)
        w.site(f.IMPORTS, term, last, w.brief(written), nodes[-1])
        return
    if not names:
        return
    if "static" in kinds:
        holder = w.qualified(names)[-1]
        found = {
            space + last: w.term(f.Member(space + last, holder))
            for space in (f.METHOD_SPACE, "", f.TYPE_SPACE)
        }
        if (
            not last[:1].isupper() or last.isupper()
        ):  # it must not pass for a type that it only shares a name with
            del found[f.TYPE_SPACE + last]
    else:
        found = {f.TYPE_SPACE + last: w.qualified([*names, last])[-1]}
    for name, term in found.items():
        is_in_doubt = "static" in kinds and name.startswith(f.TYPE_SPACE)
        (w.static_types if is_in_doubt else w.imported).setdefault(name, []).append(term)
    w.site(f.IMPORTS, w.first(list(found.values())), last, w.brief(written), nodes[-1], alias=last)


def _implicit_class(w: Walk, nodes: list[Node], path: str) -> None:
    """Methods outside any class are members of one that is named after the file. So are those of a broken class."""
    name = path.rpartition("/")[2].removesuffix(".java") or "Main"
    if not any(node.type == "method_declaration" for node in nodes):
        for node in nodes:
            w.lower(node)
        return
    key = w.define(f.CLASS, "", name, w.package)
    w.declares[f.TYPE_SPACE + name] = (
        None  # so that a namesake in another folder gets ids of its own
    )
    scope = ClassScope(
        key, w.term(f.Typed(w.term(f.SelfType(key)))), False, set(members.names_of(w, nodes))
    )
    with w:
        w.open_class(scope)
        for node in nodes:
            members.member(w, node, [])
