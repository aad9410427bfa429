"""A file's outline: its namespaces, their usings, and the statements outside any type."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers import ids
from graphy_producers.csharp import classes, members, statements, types
from graphy_producers.csharp import terms as t
from graphy_producers.csharp.nodes import child, last_operand, listed, recovered
from graphy_producers.csharp.walk import TypeScope, Walk
from graphy_producers.syntax.trees import parts

_DIRECTIVES = ("using_directive", "extern_alias_directive")


class _Import(NamedTuple):
    target: int
    written: Node
    alias: str


def lower_file(w: Walk, root: Node) -> None:
    imports: list[_Import] = []
    _body(w, "", f.TOP, parts(root), imports)
    _add_import_sites(w, imports)


def _body(w: Walk, namespace: str, key: str, nodes: list[Node], imports: list[_Import]) -> None:
    nodes = recovered(nodes)
    outer_namespace, outer_context = w.namespace, w.context
    w.namespace = namespace
    # A using does not see those beside it.
    w.context = w.term(t.InNamespace(namespace, outer_context)) if namespace else f.NO_TERM
    usings = _usings(w, nodes, imports)
    w.context = w.term(t.InNamespace(namespace, outer_context, usings))
    outside_types = []
    for position, node in enumerate(nodes):
        if node.type in classes.KINDS:
            classes.declaration(w, node, key)
        elif node.type == "namespace_declaration":
            _namespace(w, node, key, listed(node.child_by_field_name("body")), imports)
        elif node.type == "file_scoped_namespace_declaration":
            inside = [part for part in parts(node) if part != node.child_by_field_name("name")]
            _namespace(w, node, key, inside + nodes[position + 1 :], imports)
            break
        elif node.type == "global_statement":
            outside_types += parts(node)
        elif node.type not in _DIRECTIVES:
            outside_types.append(node)
    if outside_types:
        _top_level(w, outside_types)
    w.namespace, w.context = outer_namespace, outer_context


def _namespace(w: Walk, node: Node, key: str, nodes: list[Node], imports: list[_Import]) -> None:
    """`namespace Shop.Carts` is `Carts` within `Shop`."""
    written = "".join(types.spelled(w, node.child_by_field_name("name")).split()).replace("@", "")
    outer_context, namespace = w.context, w.namespace
    for position, name in enumerate(filter(None, written.split("."))):
        if position:
            w.context = w.term(t.InNamespace(namespace, w.context))
        namespace = f"{namespace}.{name}".removeprefix(".")
        if namespace != c.RAZOR_HOME:  # the ids of that one's types begin with the file's scope
            key = w.define(f.NAMESPACE, "", name, key)
    w.declares[namespace + c.IN] = None
    _body(w, namespace, key, nodes, imports)
    w.context = outer_context


def _usings(w: Walk, nodes: list[Node], imports: list[_Import]) -> tuple[int, ...]:
    """Without the global ones, which reach this file as they do the others of its project."""
    usings = []
    for node in nodes:
        if node.type == "using_directive" and (target := last_operand(node)):
            using = _using(w, node, target, imports)
            if child(node, "global"):
                _share(w, using)
            else:
                usings.append(using)
    if not w.namespace and any(node.type == "global_statement" for node in nodes):
        # Such statements are the body of `Program.Main`.
        usings.append(w.term(t.Using(w.named("Program", t.Sought.TYPE), is_static=True)))
    return tuple(usings)


def _using(w: Walk, node: Node, target: Node, imports: list[_Import]) -> int:
    written_alias = node.child_by_field_name("name")
    alias = w.name(written_alias) if written_alias else ""
    if target.type in types.NAMES:
        named, arguments = types.type_name(w, target, None, f.QUALIFIER, t.Sought.NAMESPACE)
        w.module(w.text(target))  # which shows the frameworks that the repo uses
        imports.append(_Import(named, target, alias))
        meaning = types.applied(w, named, arguments)
    else:  # as in `using Point = (int X, int Y);`
        meaning = w.term(f.TypeOf(w.lower(target)))
    return w.term(t.Using(meaning, alias, is_static=bool(child(node, "static"))))


def _share(w: Walk, using: int) -> None:
    entries = w.scopes.setdefault(c.PROJECT, {})
    earlier = w.terms[entries.get(c.GLOBAL_USINGS, f.NOTHING)]
    assert type(earlier) is f.Join
    entries[c.GLOBAL_USINGS] = w.term(f.Join((*earlier.arms, using)))
    w.declares[c.GLOBAL_USINGS] = None


def _add_import_sites(w: Walk, imports: list[_Import]) -> None:
    """A namespace is no node, so its `using` leads to those of its types that the file uses."""
    if not imports:
        return
    uses = [site.term for site in w.sites if not site.flags & (f.IMPLICIT | f.OPTIONAL)]
    types_used = w.term(t.TypesUsed(tuple(dict.fromkeys(uses))))
    for target, written, alias in imports:
        name = types.last_name(written)
        imported = w.term(t.Imported(target, types_used))
        w.site(f.IMPORTS, imported, w.name(name), w.brief(written), name, alias=alias)


def _top_level(w: Walk, nodes: list[Node]) -> None:
    """Statements outside any type belong to the file.

    So do the members of a class that is too broken to be read.
    """
    holder = w.define(f.NAMESPACE, "", w.file, f.TOP, spelled=ids.segment(w.file))
    w.types.append(TypeScope(holder, f.NO_TERM))
    with w:
        w.declare("args", w.builtin(c.ARRAY, w.builtin(c.STRING)))
        statements.hoist(w, nodes, holder)
        members.declare_all(w, nodes)
    w.types.pop()
    if any(each.parent == holder and each.kind for each in w.definitions.values()):
        # So that a namesake in another folder does not repeat its ids.
        w.declares[c.IN + w.file] = None
