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

_FOR_TESTS = re.compile(r"cfg\((?:all\((?:[^()]*(?:\([^()]*\))?,)*)?test[,)]")
_TEST = re.compile(
    r"(?:\w+::)*(?:test|bench|rstest|test_case|quickcheck|proptest|\w+_test)(?:\(|$)"
)
_USUAL = re.compile(
    r'unix|debug_assertions|\w+="(?:linux|unix|gnu|x86_64|64|little|ptr|std|alloc|default)"'
)
_PATH = re.compile(r'\bpath\s*=\s*"([^"\t\n]+)"')
# They tell the compiler about the item, which depends on nothing through them.
_INERT = frozenset({
    "allow", "automatically_derived", "cfg", "cold", "deny", "deprecated", "doc", "expect", "forbid", "inline",
    "macro_export", "macro_use", "must_use", "non_exhaustive", "path", "repr", "rustfmt", "clippy", "track_caller",
    "warn",
})  # fmt: skip


class Item(NamedTuple):
    node: Node
    attributes: list[Node]
    macro: str = ""  # whose tokens it was read from


def attach(nodes: Sequence[Node], macro: str = "") -> Iterator[Item]:
    pending: list[Node] = []
    for node in nodes:
        if node.type == "attribute_item":
            pending += filter(None, [first_part(node)])
        elif not node.is_extra or node.is_error:
            yield Item(node, pending, macro)
            pending = []


def compact(w: Walk, attribute: Node) -> str:
    return "".join(w.text(attribute).split())


def has(w: Walk, item: Item, name: str) -> bool:
    return any(re.search(rf"(?:^|,){name}\b", compact(w, each)) for each in item.attributes)


def is_for_tests(w: Walk, attributes: Sequence[Node]) -> bool:
    return any(
        _FOR_TESTS.match(text := compact(w, each)) or _TEST.match(text) for each in attributes
    )


def precedence(w: Walk, item: Item) -> tuple[bool, int]:
    """The first of several twins stands for them all: one that Linux builds, and else the one that says the most."""
    lists = [
        each.child_by_field_name("arguments")
        for each in item.attributes
        if w.text(each).startswith("cfg(")
    ]
    is_off = any(_holds(w, inside(each)) is False for each in lists if each)
    return is_off, item.node.start_byte - item.node.end_byte if lists else 0


def _holds(w: Walk, tokens: Sequence[Node]) -> bool | None:
    """None if it depends on features."""
    if len(tokens) != 2 or tokens[1].type != "token_tree":
        text = "".join(map(w.text, tokens))
        return True if _USUAL.fullmatch(text) else None if text.startswith("feature") else False
    operator, verdicts = w.text(tokens[0]), {_holds(w, each) for each in split(inside(tokens[1]))}
    decisive = operator != "all"
    verdict = decisive if decisive in verdicts else None if None in verdicts else not decisive
    return not verdict if operator == "not" and verdict is not None else verdict


def module_paths(w: Walk, item: Item) -> list[str]:
    """Where a module's file may be. An empty path is the usual place."""
    texts = [
        text for each in item.attributes if (text := w.text(each)).startswith(("path", "cfg_attr"))
    ]
    found = [path for text in texts for path in _PATH.findall(text)]
    return found if any(text.startswith("path") for text in texts) and found else [*found, ""]


def doc(w: Walk, node: Node) -> str:
    comments, above = [], node.prev_named_sibling
    while above and (above.is_extra or above.type == "attribute_item"):
        if above.is_extra and above.child_by_field_name("outer"):
            comments.append(w.text(above).rstrip("\n"))
        above = above.prev_named_sibling
    return uncommented("\n".join(reversed(comments))) if comments else ""


def inner_doc(w: Walk, body: Node) -> str:
    comments = [
        each for each in body.named_children if each.is_extra and each.child_by_field_name("inner")
    ]
    return uncommented("\n".join([w.text(each).rstrip("\n") for each in comments]))


def decorate(w: Walk, item: Item) -> tuple[int, ...]:
    """Makes the sites of an item's attributes. Gives the traits that it derives."""
    derived: list[int] = []
    for attribute in item.attributes:
        path, arguments = first_part(attribute), attribute.child_by_field_name("arguments")
        if path:
            derived += _attribute(w, paths.names_of(w, path), paths.last_name(path), arguments)
    return tuple(derived)


def _attribute(w: Walk, names: list[str], at: Node, arguments: Node | None) -> Iterator[int]:
    if names == ["cfg_attr"] or names == ["derive"]:
        for tokens in split(inside(arguments))[names == ["cfg_attr"] :] if arguments else ():
            words = [each for each in tokens if each.type in ("identifier", "crate")]
            inner = [w.name(each) for each in words]
            if words and names == ["cfg_attr"]:
                yield from _attribute(
                    w, inner, words[-1], tokens[-1] if tokens[-1].type == "token_tree" else None
                )
            elif words:
                trait, macro = (
                    paths.spelled(w, inner, space) for space in (f.TYPE_SPACE, r.MACRO_SPACE)
                )
                w.site(
                    f.DECORATES,
                    w.term(terms.Imported((macro, trait), terms.Purpose.DERIVE)),
                    inner[-1],
                    "::".join(inner),
                    words[-1],
                )
                yield w.term(terms.Imported((trait, macro), terms.Purpose.DERIVE))
    elif names[0] not in _INERT:
        # One that is not imported by name is the compiler's or a derive's, and not from a glob that we cannot read.
        path = (
            paths.spelled(w, names, r.MACRO_SPACE)
            if names[1:]
            else paths.first(w, names[0], r.MACRO_SPACE, False, terms.IN_USE)
        )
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
