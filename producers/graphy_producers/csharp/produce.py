"""One C# file's bytes to its facts."""

from __future__ import annotations

import re
from functools import cache

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import (
    calls,
    classes,
    creation,
    expressions,
    literals,
    members,
    names,
    patterns,
    queries,
    statements,
    types,
)
from graphy_producers.csharp import terms as t
from graphy_producers.csharp.conditions import Branches
from graphy_producers.csharp.walk import KEYWORD_VALUES, TypeScope, Walk, child, last_operand
from graphy_producers.ids import segment
from graphy_producers.syntax.blocks import Lower, handlers
from graphy_producers.syntax.text import source_text
from graphy_producers.syntax.trees import grammar, parse, parts, syntax_problem

_ASYNC_AS_NAME = re.compile(rb"\basync(?=\s*[)?,;=&|:.!])")
_DIRECTIVES = ("using_directive", "extern_alias_directive")
_Import = tuple[int, Node, str]  # a using's target, where it is written, and its alias


@cache
def _handlers() -> list[Lower]:
    language, by_type = grammar("csharp"), dict[str, Lower]()
    for each in (
        types,
        names,
        literals,
        calls,
        creation,
        expressions,
        patterns,
        queries,
        statements,
    ):
        by_type |= each.HANDLERS
    table = handlers(language, by_type)
    for kind in range(language.node_kind_count):
        if (name := language.node_kind_for_id(kind)) in KEYWORD_VALUES:
            table[kind] = by_type[name]
    return table


def produce(data: bytes, path: str) -> f.Facts:
    _, _, facts = lower(data, path)
    return facts


def lower(data: bytes, path: str) -> tuple[Walk, Node, f.Facts]:
    branches = Branches(source_text(data).encode())
    root = parse(grammar("csharp"), source := branches.flattened(keeps_all=True))
    if root.has_error and branches.has_choices:
        single = branches.flattened(keeps_all=False)
        if not (retried := parse(grammar("csharp"), single)).has_error:
            source, root = single, retried
    if root.has_error and (repaired := _ASYNC_AS_NAME.sub(b"_sync", source)) != source:
        root = parse(
            grammar("csharp"), repaired
        )  # of the same length, so text is still read from the source
    w = Walk(source.decode(), source, _handlers(), path.rpartition("/")[2])
    w.fallbacks = branches.fallbacks
    w.module(c.ROOT)
    w.module(c.PROJECT)
    imports: list[_Import] = []
    _namespace(w, "", f.TOP, parts(root), imports)
    _add_imports(w, imports)
    return w, root, w.finish("", syntax_problem(root))


def _namespace(w: Walk, name: str, key: str, nodes: list[Node], imports: list[_Import]) -> None:
    nodes = [each for node in nodes for each in (parts(node) if node.is_error else [node])]
    outer = w.namespace, w.context
    w.namespace, w.context = name, w.term(t.InNamespace(name, w.context)) if name else f.NO_TERM
    usings = [
        using for node in nodes if node.type in _DIRECTIVES for using in _using(w, node, imports)
    ]
    if not name and any(
        node.type == "global_statement" for node in nodes
    ):  # they are the body of `Program.Main`
        usings.append(w.term(t.Using(w.named("Program", t.Sought.TYPE), is_static=True)))
    w.context = w.term(t.InNamespace(name, outer[1], tuple(usings)))
    loose = []
    for at, node in enumerate(nodes):
        if node.type in classes.KINDS:
            classes.declaration(w, node, key)
        elif node.type == "namespace_declaration":
            _nested(w, node, key, calls.listed(node.child_by_field_name("body")), imports)
        elif node.type == "file_scoped_namespace_declaration":
            inside = [each for each in parts(node) if each != node.child_by_field_name("name")]
            _nested(w, node, key, [*inside, *nodes[at + 1 :]], imports)
            break
        elif node.type not in _DIRECTIVES:
            loose += parts(node) if node.type == "global_statement" else [node]
    _top_level(w, loose)
    w.namespace, w.context = outer


def _nested(w: Walk, node: Node, parent: str, nodes: list[Node], imports: list[_Import]) -> None:
    written = "".join(types.spelled(w, node.child_by_field_name("name")).split()).replace("@", "")
    outer, name = w.context, w.namespace
    for at, each in enumerate(filter(None, written.split("."))):
        w.context = w.term(t.InNamespace(name, w.context)) if at else w.context
        name = f"{name}.{each}".removeprefix(".")
        parent = w.define(f.NAMESPACE, "", each, parent)
    w.declares[name + c.IN] = None
    _namespace(w, name, parent, nodes, imports)
    w.context = outer


def _using(w: Walk, node: Node, imports: list[_Import]) -> list[int]:
    """Its term, unless it is global, and so reaches this file as it does the others."""
    alias, target = node.child_by_field_name("name"), last_operand(node)
    if not target or node.type != "using_directive":
        return []
    if target.type in types.NAMES:
        named, arguments = types.type_name(w, target, None, f.QUALIFIER, t.Sought.NAMESPACE)
        w.module(w.text(target))  # which shows the frameworks that the repo uses
        imports.append((named, target, w.name(alias) if alias else ""))
        meaning = types.applied(w, named, arguments)
    else:
        meaning = w.term(f.TypeOf(w.lower(target)))
    using = w.term(t.Using(meaning, w.name(alias) if alias else "", bool(child(node, "static"))))
    if not child(node, "global"):
        return [using]
    entries = w.scopes.setdefault(c.PROJECT, {})
    earlier = f.parts_of(w.terms[entries.get(c.GLOBAL_USINGS, f.NOTHING)]).operands
    entries[c.GLOBAL_USINGS] = w.term(f.Join((*earlier, using)))
    w.declares[c.GLOBAL_USINGS] = None
    return []


def _add_imports(w: Walk, imports: list[_Import]) -> None:
    """A namespace is no node, so its `using` leads to those of its types that the file uses."""
    written = {site.term: None for site in w.sites if not site.flags & (f.IMPLICIT | f.OPTIONAL)}
    used = w.term(t.TypesUsed(tuple(written))) if imports else f.NO_TERM
    for target, node, alias in imports:
        name = types.last_name(node)
        w.site(
            f.IMPORTS,
            w.term(t.Imported(target, used)),
            w.name(name),
            w.brief(node),
            name,
            alias=alias,
        )


def _top_level(w: Walk, nodes: list[Node]) -> None:
    """Statements outside any type belong to the file. So do the members of a class that is too broken to be read."""
    if not nodes:
        return
    holder = w.define(f.NAMESPACE, "", w.file, f.TOP, spelled=segment(w.file))
    w.types.append(TypeScope(holder, f.NO_TERM))
    with w:
        w.declare("args", w.builtin(c.ARRAY, w.builtin(c.STRING)))
        statements.hoist(w, nodes, holder)
        members.declare_all(w, nodes)
    w.types.pop()
    if any(each.parent == holder and each.kind for each in w.definitions.values()):
        w.declares[c.IN + w.file] = (
            None  # so that a namesake in another folder does not repeat its ids
        )
