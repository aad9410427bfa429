"""Paths, such as `crate::cart::Cart::<u8>::new`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import terms
from graphy_producers.rust.walk import Walk
from graphy_producers.syntax.trees import parts, parts_of_field

SCOPED = ("scoped_identifier", "scoped_type_identifier")
GENERIC = ("generic_type", "generic_type_with_turbofish")
_NOT_ARGUMENTS = ("lifetime", "trait_bounds", "label")
_ANCHORS = {"self": 0, "super": 1, "crate": terms.CRATE_ROOT, "$crate": terms.CRATE_ROOT}


class TypeArguments(NamedTuple):
    positional: list[int]
    associated: dict[str, int]  # by name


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
    is_qualifier = bool(flags & f.QUALIFIER)
    if kind in SCOPED:
        term = _scoped(w, node.child_by_field_name("path"), written, space)
    elif (local := w.local(space + written)) is not None:
        return local
    elif written == "Self":
        return w.local(f.TYPE_SPACE + written) or f.NO_TERM
    else:
        term = first(w, written, space, may_be_crate=is_qualifier)
    is_module = is_qualifier and not written[:1].isupper()  # only a way to spell what follows
    if edge and not is_module:
        w.site(edge, term, written, w.brief(node), name, flags)
    return term


def _scoped(w: Walk, base: Node | None, name: str, space: str) -> int:
    if not base:  # `::name`
        return spelled(w, ["", name], f.TYPE_SPACE)
    if base.type == "bracketed_type" and (inner := parts(base)[0]).type == "qualified_type":
        return w.term(
            terms.Qualified(w.field(inner, "type"), w.field(inner, "alias"), space + name)
        )
    is_word = base.type in ("identifier", "type_identifier")
    if is_word and (own := w.local(f"{space}{w.text(base)}::{name}")):  # an impl's `Self::Item`
        return own
    return step(w, denoted(w, base, f.TYPE_SPACE, flags=f.QUALIFIER), name, space)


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
    positional, associated = type_arguments(w, node)
    is_inferred = is_inferred and not associated
    return w.term(terms.Type(path, tuple(positional), terms.by_name(associated), is_inferred))


def type_arguments(w: Walk, node: Node) -> TypeArguments:
    found = TypeArguments([], {})
    for argument in parts_of_field(node, "type_arguments"):
        after = argument.next_named_sibling
        if argument.type == "type_binding" and (name := argument.child_by_field_name("name")):
            found.associated[w.name(name)] = w.field(argument, "type")
        elif after and after.type == "trait_bounds":  # `Item: Display`
            found.associated[w.name(argument)] = w.lower(after)
        elif argument.type not in _NOT_ARGUMENTS:
            found.positional.append(w.lower(argument))
    return found


def last_name(node: Node) -> Node:
    """The `Vec` of `std::vec::Vec<u8>`."""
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
        return first(w, head, space, may_be_crate=in_use is not None, in_use=in_use)
    if head:
        term = first(w, head, f.TYPE_SPACE, may_be_crate=True, in_use=in_use)
    else:
        crate = rest.pop(0)
        term = w.term(terms.Name(None, f.TYPE_SPACE + crate, terms.IN_USE, w.module(crate)))
    for count, name in enumerate(rest, 1):
        term = step(w, term, name, space if count == len(rest) else f.TYPE_SPACE)
    return term


def reach(w: Walk, item: Node) -> str:
    """How far an item is seen. A `pub(in a::b)` is taken to reach the whole crate."""
    modifier = item.child(0) if item.child_count else None
    if not modifier or modifier.type != "visibility_modifier":
        return r.IN_MODULE
    within = w.text(modifier).removeprefix("pub").strip("( )").removeprefix("in ")
    return within if within in (r.PUBLIC, r.IN_MODULE, r.IN_PARENT) else r.IN_CRATE


def names_of(w: Walk, node: Node) -> list[str]:
    """Each name of a path. An empty one stands before a leading `::`."""
    if node.type not in SCOPED:
        return [w.name(node)]
    path = node.child_by_field_name("path")
    return [*(names_of(w, path) if path else [""]), w.name(last_name(node))]
