"""What stands before an item: its attributes and its doc comment."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import paths, terms
from graphy_producers.rust.fragments import inside, split
from graphy_producers.rust.roles import ROLES
from graphy_producers.rust.walk import Walk
from graphy_producers.syntax.blocks import uncommented
from graphy_producers.syntax.literals import LiteralReader
from graphy_producers.syntax.trees import first_part

_PATH = re.compile(r'\bpath\s*=\s*"([^"\t\n]+)"')
_DEPRECATED = re.compile(rb"#\s*\[\s*deprecated\b")
_INERT = frozenset({
    "allow", "automatically_derived", "cfg", "cold", "deny", "deprecated", "doc", "expect",
    "forbid", "inline", "macro_export", "macro_use", "must_use", "non_exhaustive", "path", "repr",
    "rustfmt", "clippy", "track_caller", "warn",
})  # fmt: skip


class Item(NamedTuple):
    node: Node
    attributes: list[Node]
    macro: str = ""  # whose tokens it was read from
    is_opened: bool = False  # it is an invocation, and the items in it have been taken out


def attach(nodes: Sequence[Node], macro: str = "") -> Iterator[Item]:
    """Each node with the attributes before it, which in the tree are its siblings."""
    pending: list[Node] = []
    for node in nodes:
        if node.type == "attribute_item":
            if attribute := first_part(node):
                pending.append(attribute)
        elif not node.is_extra or node.is_error:
            yield Item(node, pending, macro)
            pending = []


def compact(w: Walk, attribute: Node) -> str:
    return "".join(w.text(attribute).split())


def has(w: Walk, item: Item, name: str) -> bool:
    """Whether it has such an attribute, perhaps inside a `cfg_attr`. The name is a pattern."""
    return any(re.search(rf"(?:^|,){name}\b", compact(w, each)) for each in item.attributes)


def module_paths(w: Walk, item: Item) -> list[str]:
    """Where a module's file may be. An empty path is the usual place."""
    found = []
    is_always_moved = False
    for attribute in item.attributes:
        text = w.text(attribute)
        if text.startswith(("path", "cfg_attr")):
            found += _PATH.findall(text)
            is_always_moved |= text.startswith("path")
    return found if found and is_always_moved else [*found, ""]


def doc(w: Walk, node: Node) -> str:
    comments = []
    above = node.prev_named_sibling
    while above and (above.is_extra or above.type == "attribute_item"):
        if above.is_extra and above.child_by_field_name("outer"):
            comments.append(w.text(above).rstrip("\n"))
        above = above.prev_named_sibling
    return uncommented("\n".join(reversed(comments))) if comments else ""


def is_deprecated(w: Walk, node: Node) -> bool:
    """One in a `cfg_attr` is not counted, since crates use that to let users opt in."""
    above = node.prev_named_sibling
    while above and (above.is_extra or above.type == "attribute_item"):
        if _DEPRECATED.match(w.source, above.start_byte):
            return True
        above = above.prev_named_sibling
    return False


def inner_doc(w: Walk, body: Node) -> str:
    comments = [
        each for each in body.named_children if each.is_extra and each.child_by_field_name("inner")
    ]
    return uncommented("\n".join([w.text(each).rstrip("\n") for each in comments]))


def decorate(w: Walk, item: Item) -> tuple[int, ...]:
    """Makes the sites of an item's attributes. Gives the traits that it derives."""
    derived: list[int] = []
    for attribute in item.attributes:
        if path := first_part(attribute):
            arguments = attribute.child_by_field_name("arguments")
            derived += _attribute(w, paths.names_of(w, path), paths.last_name(path), arguments)
    return tuple(derived)


def note_helpers(w: Walk, attributes: Sequence[Node]) -> None:
    """Those of a field or a variant. They name nothing: a derive reads them, and so may a rule."""
    for attribute in attributes:
        path, arguments = first_part(attribute), attribute.child_by_field_name("arguments")
        if not path or not arguments:
            continue
        helpers = [[path, arguments]]
        if w.text(path) == "cfg_attr":
            helpers = split(inside(arguments))[1:]
        for name, *rest in helpers:
            if len(rest) == 1 and w.text(name) not in _INERT:
                site = w.site(f.DECORATES, f.NO_TERM, w.text(name), w.text(name), name, f.OPTIONAL)
                site.arguments = _written_arguments(w, rest[0])


def _attribute(w: Walk, names: list[str], at: Node, arguments: Node | None) -> Iterator[int]:
    """Makes one attribute's sites, and yields the traits that it derives."""
    if names not in (["derive"], ["cfg_attr"]):
        if names[0] not in _INERT:
            _macro_attribute(w, names, at, arguments)
        return
    pieces = split(inside(arguments)) if arguments else []
    is_conditional = names == ["cfg_attr"]
    if is_conditional:
        pieces = pieces[1:]  # after the condition
    for tokens in pieces:
        words = [token for token in tokens if token.type in ("identifier", "crate")]
        if not words:
            continue
        path = [w.name(word) for word in words]
        if is_conditional:
            tree = tokens[-1] if tokens[-1].type == "token_tree" else None
            yield from _attribute(w, path, words[-1], tree)
        else:
            yield _derive(w, path, words[-1])


def _derive(w: Walk, names: list[str], at: Node) -> int:
    """A derive is a macro, and often a trait too. Its site prefers the macro, a type the trait."""
    trait = paths.spelled(w, names, f.TYPE_SPACE)
    macro = paths.spelled(w, names, r.MACRO_SPACE)
    used = w.term(terms.Imported((macro, trait), terms.Purpose.DERIVE))
    w.site(f.DECORATES, used, names[-1], "::".join(names), at)
    return w.term(terms.Imported((trait, macro), terms.Purpose.DERIVE))


def _macro_attribute(w: Walk, names: list[str], at: Node, arguments: Node | None) -> None:
    if len(names) > 1:
        path = paths.spelled(w, names, r.MACRO_SPACE)
    else:
        # Unless it is imported, it is the compiler's or a derive's. So it is sought as in a `use`,
        # where no glob that we cannot read is taken to supply it.
        path = paths.first(w, names[0], r.MACRO_SPACE, in_use=terms.IN_USE)
    term = w.term(terms.Imported((path,), terms.Purpose.ATTRIBUTE))
    site = w.site(f.DECORATES, term, names[-1], "::".join(names), at)
    if arguments:
        site.arguments = _written_arguments(w, arguments)


def _written_arguments(w: Walk, tree: Node) -> tuple[f.Expression, ...]:
    """Of `#[get("/orders", rank = 2)]`. A path, as in `table_name = a::b`, is its last word."""
    reader = LiteralReader(w, ROLES)
    found = []
    for tokens in filter(None, split(inside(tree))):
        has_keyword = len(tokens) > 2 and tokens[1].type == "="
        written = reader.read(tokens[-1], keyword=w.text(tokens[0]) if has_keyword else "")
        if tokens[-1].type == "identifier":
            written = f.replace(written, string=f.StringShape((w.name(tokens[-1]),)))
        found.append(written)
    return tuple(found)
