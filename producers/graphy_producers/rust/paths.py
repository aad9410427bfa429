"""Paths, and the `use` declarations that bind them to names."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import terms
from graphy_producers.rust.walk import Walk
from graphy_producers.syntax.trees import parts

SCOPED = ("scoped_identifier", "scoped_type_identifier")
GENERIC = ("generic_type", "generic_type_with_turbofish")
_SPACES = (f.TYPE_SPACE, "", r.MACRO_SPACE)
_NOT_ARGUMENTS = ("lifetime", "trait_bounds", "label")
_ANCHORS = {"self": 0, "super": 1, "crate": terms.CRATE_ROOT, "$crate": terms.CRATE_ROOT}


def denoted(
    w: Walk, node: Node, space: str, edge: f.EdgeType | None = f.REFERENCES, flags: int = 0
) -> int:
    """What a path names. Without an edge type, the caller makes the site of its last name."""
    kind = node.type
    if kind in GENERIC:
        return w.term(f.TypeOf(applied(w, node, edge, flags, is_inferred=True)))
    if kind == "bracketed_type":
        return w.term(f.TypeOf(w.lower(parts(node)[0])))
    name = last_name(node)
    written = w.name(name)
    if kind not in SCOPED:
        if (local := w.local(space + written)) is not None:
            return local
        if written == "Self":
            return w.local(f.TYPE_SPACE + written) or f.NO_TERM
        term = first(w, written, space, bool(flags & f.QUALIFIER))
    elif not (path := node.child_by_field_name("path")):
        term = spelled(w, ["", written], f.TYPE_SPACE)
    elif path.type == "bracketed_type" and (inner := parts(path)[0]).type == "qualified_type":
        term = w.term(
            terms.Qualified(w.field(inner, "type"), w.field(inner, "alias"), space + written)
        )
    elif path.type in ("identifier", "type_identifier") and (
        own := w.local(f"{space}{w.text(path)}::{written}")
    ):
        term = own
    else:
        term = step(w, denoted(w, path, f.TYPE_SPACE, flags=f.QUALIFIER), written, space)
    if edge and (written[:1].isupper() or not flags & f.QUALIFIER):
        w.site(edge, term, written, w.brief(node), name, flags)
    return term


def applied(
    w: Walk,
    node: Node,
    edge: f.EdgeType | None = f.REFERENCES,
    flags: int = 0,
    is_inferred: bool = False,
) -> int:
    """A value of the type that a path with arguments names."""
    base = node.child_by_field_name("type")
    path = denoted(w, base, f.TYPE_SPACE, edge, flags) if base else f.NO_TERM
    given, associated = arguments(w, node.child_by_field_name("type_arguments"))
    is_inferred = is_inferred and not associated
    return w.term(terms.Type(path, tuple(given), terms.by_name(associated), is_inferred))


def arguments(w: Walk, listed: Node | None) -> tuple[list[int], dict[str, int]]:
    """The type arguments in order, and the associated types by name."""
    given: list[int] = []
    named: dict[str, int] = {}
    for each in parts(listed) if listed else ():
        after = each.next_named_sibling
        if each.type == "type_binding" and (name := each.child_by_field_name("name")):
            named[w.name(name)] = w.field(each, "type")
        elif after and after.type == "trait_bounds":
            named[w.name(each)] = w.lower(after)
        elif each.type not in _NOT_ARGUMENTS:
            given.append(w.lower(each))
    return given, named


def last_name(node: Node) -> Node:
    while node.type in GENERIC and (inner := node.child_by_field_name("type")):
        node = inner
    return (node.child_by_field_name("name") or node) if node.type in SCOPED else node


def first(
    w: Walk, name: str, space: str, may_be_crate: bool = False, in_use: terms.InUse | None = None
) -> int:
    """The first name of a path."""
    if name in _ANCHORS:
        return w.term(terms.Module(w.scope, _ANCHORS[name]))
    crate = None
    if may_be_crate and not name[:1].isupper() and name not in w.bound.get(w.scope, ()):
        crate = w.module(name)
    return w.term(terms.Name(w.scope, space + name, in_use, crate))


def step(w: Walk, base: int, name: str, space: str) -> int:
    """`base::name`."""
    module = w.terms[base]
    if name == "super" and type(module) is terms.Module:
        return w.term(terms.Module(module.scope, module.levels + 1))
    return w.term(terms.Path(base, w.context, space + name))


def spelled(w: Walk, names: Sequence[str], space: str, in_use: terms.InUse | None = None) -> int:
    """A path that is given as its names. An empty one stands before a leading `::`."""
    head, *rest = names
    if not rest:
        return first(w, head, space, in_use is not None, in_use)
    if head:
        term = first(w, head, f.TYPE_SPACE, True, in_use)
    else:
        crate = rest.pop(0)
        term = w.term(terms.Name(None, f.TYPE_SPACE + crate, terms.IN_USE, w.module(crate)))
    for count, name in enumerate(rest, 1):
        term = step(w, term, name, space if count == len(rest) else f.TYPE_SPACE)
    return term


def reach(w: Walk, item: Node) -> str:
    """How far an item is seen. Empty if it is public."""
    modifier = item.child(0) if item.child_count else None
    if not modifier or modifier.type != "visibility_modifier":
        return r.IN_MODULE
    within = w.text(modifier).removeprefix("pub").strip("( )").removeprefix("in ")
    return within if within in ("", r.IN_MODULE, r.IN_PARENT) else r.IN_CRATE


def use(w: Walk, item: Node) -> None:
    seen_in, tree = reach(w, item), item.child_by_field_name("argument")
    flags = 0 if seen_in == r.IN_MODULE else f.REEXPORT
    for names, at, alias in _leaves(w, tree, []) if tree else ():
        text = "::".join(names)
        if alias == "*":
            term = spelled(w, names, f.TYPE_SPACE, terms.InUse(len(w.listed(w.scope, r.GLOBS))))
            w.append(w.scope, r.GLOBS, [w.term(terms.Glob(term, seen_in))])
            w.site(f.IMPORTS, term, names[-1], f"{text}::*", at, flags)
            continue
        is_module = names[-1] == "self" and len(names) > 1
        names = names[:-1] if is_module else names
        name = alias or names[-1]
        w.renames[name] = names[-1]
        found = {
            space: spelled(w, names, space, terms.IN_USE)
            for space in _SPACES[: 1 if is_module else None]
        }
        if (
            len(names) == 1 and not alias
        ):  # it names what is there already, and at most makes that public
            found = _restated(w, name, seen_in)
        else:
            if name == names[0]:  # as in `use log::log`, which leaves the crate its name
                found.pop(f.TYPE_SPACE)
            for space, term in found.items():
                w.bind(space + (f"_{term}" if name == "_" else name), term, seen_in)
        w.site(
            f.IMPORTS,
            w.term(terms.Imported(tuple(found.values()))),
            names[-1],
            text,
            at,
            flags,
            name,
        )


def _restated(w: Walk, name: str, seen_in: str) -> dict[str, int]:
    entries = w.scopes.setdefault(w.scope, {})
    if r.MACRO_SPACE + name in entries:
        entries.pop(r.REACH_SPACE + r.MACRO_SPACE + name, None)
        return {r.MACRO_SPACE: entries[r.MACRO_SPACE + name]}
    if f.TYPE_SPACE + name not in entries:
        w.bind(f.TYPE_SPACE + name, spelled(w, ["", name], f.TYPE_SPACE), seen_in)
    return {f.TYPE_SPACE: entries[f.TYPE_SPACE + name]}


def _leaves(w: Walk, node: Node, prefix: list[str]) -> Iterator[tuple[list[str], Node, str]]:
    """Each path of a tree, the node of its last name, and its other name or a star."""
    kind, path = node.type, node.child_by_field_name("path")
    if kind == "use_list":
        for each in parts(node):
            yield from _leaves(w, each, prefix)
    elif kind == "scoped_use_list":
        if listed := node.child_by_field_name("list"):
            yield from _leaves(w, listed, [*prefix, *(names_of(w, path) if path else [""])])
    elif kind == "use_wildcard":
        if names := [*prefix, *(name for each in parts(node) for name in names_of(w, each))]:
            yield names, last_name(parts(node)[0]) if parts(node) else node, "*"
    elif kind == "use_as_clause":
        if path and (alias := node.child_by_field_name("alias")):
            yield [*prefix, *names_of(w, path)], last_name(path), w.name(alias)
    elif not node.is_error:
        yield [*prefix, *names_of(w, node)], last_name(node), ""


def names_of(w: Walk, node: Node) -> list[str]:
    if node.type not in SCOPED:
        return [w.name(node)]
    path = node.child_by_field_name("path")
    return [*(names_of(w, path) if path else [""]), w.name(last_name(node))]
