"""`use` declarations. `use a::{b as c, d::*}` has two leaves: `a::b` as `c`, and `a::d::*`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import (
    paths,
    terms,
)
from graphy_producers.rust.attributes import Item
from graphy_producers.rust.walk import Walk
from graphy_producers.syntax.trees import first_part, parts

_SPACES = (f.TYPE_SPACE, r.VALUE_SPACE, r.MACRO_SPACE)


class _Leaf(NamedTuple):
    names: list[str]
    at: Node  # its last name
    alias: str = ""
    is_glob: bool = False


def declare(w: Walk, item: Item) -> None:
    tree = item.node.child_by_field_name("argument")
    if not tree:
        return
    reach = paths.reach(w, item.node)
    flags = 0 if reach == r.IN_MODULE else f.REEXPORT
    for leaf in _leaves(w, tree, []):
        if leaf.is_glob:
            _glob(w, leaf, reach, flags)
        else:
            _single(w, leaf, reach, flags)


def _glob(w: Walk, leaf: _Leaf, reach: str, flags: int) -> None:
    in_use = terms.InUse(earlier_globs=len(w.listed(w.scope, r.GLOBS)))
    module = paths.spelled(w, leaf.names, f.TYPE_SPACE, in_use)
    w.append(w.scope, r.GLOBS, w.term(terms.Glob(module, reach)))
    w.site(f.IMPORTS, module, leaf.names[-1], "::".join([*leaf.names, "*"]), leaf.at, flags)


def _single(w: Walk, leaf: _Leaf, reach: str, flags: int) -> None:
    """One file cannot tell in which namespaces a name is, so it is entered in each."""
    names = leaf.names
    spaces: Sequence[str] = _SPACES
    if len(names) > 1 and names[-1] == "self":  # `use a::{self}` takes only the module
        names = names[:-1]
        spaces = (f.TYPE_SPACE,)
    name = leaf.alias or names[-1]
    w.renames[name] = names[-1]
    by_space = {space: paths.spelled(w, names, space, terms.IN_USE) for space in spaces}
    if len(names) == 1 and not leaf.alias:
        meanings: tuple[int, ...] = (_restated(w, name, reach),)
    else:
        if name == names[0]:  # as in `use log::log`, which leaves the crate its name
            del by_space[f.TYPE_SPACE]
        for space, term in by_space.items():
            # Each `as _` needs an entry of its own, to bring its trait into scope.
            w.bind(space + (f"_{term}" if name == "_" else name), term, reach)
        meanings = tuple(by_space.values())
    imported = w.term(terms.Imported(meanings))
    w.site(f.IMPORTS, imported, names[-1], "::".join(leaf.names), leaf.at, flags, name)


def _restated(w: Walk, name: str, reach: str) -> int:
    """`use name;` names a macro or a crate that is there already, and may make it public."""
    entries = w.scopes.setdefault(w.scope, {})
    if r.MACRO_SPACE + name in entries:
        entries.pop(r.REACH_SPACE + r.MACRO_SPACE + name, None)
        return entries[r.MACRO_SPACE + name]
    if f.TYPE_SPACE + name not in entries:
        w.bind(f.TYPE_SPACE + name, paths.spelled(w, ["", name], f.TYPE_SPACE), reach)
    return entries[f.TYPE_SPACE + name]


def _leaves(w: Walk, node: Node, prefix: list[str]) -> Iterator[_Leaf]:
    kind = node.type
    path = node.child_by_field_name("path")
    if kind == "use_list":
        for part in parts(node):
            yield from _leaves(w, part, prefix)
    elif kind == "scoped_use_list":
        if listed := node.child_by_field_name("list"):
            names = paths.names_of(w, path) if path else [""]
            yield from _leaves(w, listed, prefix + names)
    elif kind == "use_wildcard":
        if module := first_part(node):
            yield _Leaf(prefix + paths.names_of(w, module), paths.last_name(module), is_glob=True)
        elif prefix:
            yield _Leaf(prefix, node, is_glob=True)
    elif kind == "use_as_clause":
        if path and (alias := node.child_by_field_name("alias")):
            yield _Leaf(prefix + paths.names_of(w, path), paths.last_name(path), w.name(alias))
    elif not node.is_error:
        yield _Leaf(prefix + paths.names_of(w, node), paths.last_name(node))
