"""Digests of each definition in a file that comments and formatting do not alter, for diffs and for finding clones."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.syntax.builder import Builder

_HEAD, _DECORATORS, _BODY = range(3)
_FUNCTIONS = ("func", "method")


@dataclass(frozen=True, slots=True)
class Style:
    """What is only a matter of spelling in a language."""

    transparent: frozenset[str]  # nodes that add nothing to their children
    synonyms: Mapping[str, str]
    wrappers: frozenset[str]  # nodes around a definition that belong to it
    imports: frozenset[str]
    literal: Callable[
        [Node, str], str | None
    ]  # a literal in one spelling, or None for any other node
    is_inert: Callable[[Node, str], bool]  # whether the node, with this text, has no effect
    decorators: frozenset[str] = frozenset({"decorator"})


class Shape(NamedTuple):
    kind: str
    name: str
    line: int
    ranges: tuple[
        tuple[int, int, int], ...
    ]  # of each of its definitions: first line, first line of the body, last line
    head: str
    decorators: str
    body: str  # less the definitions that it holds
    structure: str  # with every name and literal alike
    size: int  # in tokens


class Import(NamedTuple):
    target: str
    is_used: bool  # by this file's own code, whose digests then cover it
    is_reexport: bool


class FileShape(NamedTuple):
    shapes: dict[str, Shape]  # by path below the module, which itself has the empty one
    imports: dict[str, Import]  # by the name that each binds, else by its target
    problem: str


@dataclass(slots=True)
class _Tokens:
    kind: str
    name: str
    line: int
    ranges: list[tuple[int, int, int]] = field(default_factory=list)
    parts: tuple[list[str], ...] = field(default_factory=lambda: ([], [], []))
    structure: list[str] = field(default_factory=list)
    names: set[str] = field(default_factory=set)


def shapes_of(builder: Builder, root: Node, facts: f.Facts, style: Style) -> FileShape:
    owners, starts = _owners(builder, facts, style)
    pending: list[tuple[Node | None, _Tokens, int]] = [(root, owners[""], _BODY)]
    while pending:
        node, owner, part = pending.pop()
        if node is None:
            owner.parts[part].append("⟩")
            continue
        kind = node.type
        if (inner := starts.get(node.id)) and (inner.kind != "var" or owner.kind not in _FUNCTIONS):
            owner, part = inner, _BODY if inner.kind == "var" else _HEAD
        part = _DECORATORS if kind in style.decorators and part == _HEAD else part
        tokens = owner.parts[part]
        if not node.is_named:
            if not _is_punctuation(node):
                tokens.append(kind)
                owner.structure.append(kind)
            continue
        text = builder.text(node) if node.descendant_count < 50 else ""
        if (
            kind.endswith("comment")
            or style.is_inert(node, text)
            or (kind in style.imports and owner.kind == "module")
        ):
            continue
        if (literal := style.literal(node, text)) is not None or not node.child_count:
            tokens.append(text if literal is None else literal)
            owner.structure.append("·")
            owner.names.add(text)
            continue
        if kind not in style.transparent:
            tokens.append(style.synonyms.get(kind, kind))
            pending.append((None, owner, part))
        body = node.child_by_field_name("body") if part == _HEAD else None
        pending += [
            (child, owner, _BODY if child == body else part) for child in reversed(node.children)
        ]
    imports = _imports(facts, {name for owner in owners.values() for name in owner.names})
    return FileShape(
        {path: _shape(owner, imports) for path, owner in owners.items()}, imports, facts.problem
    )


def _owners(
    builder: Builder, facts: f.Facts, style: Style
) -> tuple[dict[str, _Tokens], dict[int, _Tokens]]:
    """Each node's tokens by its path, and by the syntax node at which each of its definitions starts."""
    definitions = facts.summary.definitions
    owners = {"": _Tokens("module", "", 1)}
    for span in facts.positions.spans[1:]:
        definition = definitions[span.key]
        owners[definition.path] = _Tokens(definition.kind, definition.name, span.line)
    starts: dict[int, _Tokens] = {}
    for key, whole in builder.wholes.items():
        if owner := owners.get(definitions[key].path):
            value = (
                whole.child_by_field_name("value") or whole.child_by_field_name("right") or whole
            )
            body = whole.child_by_field_name("body") or value.child_by_field_name("body") or whole
            while (outer := whole.parent) and outer.type in style.wrappers and _holds_one(outer):
                whole = outer
            starts.setdefault(whole.id, owner)
            owner.ranges.append(
                (whole.start_point.row + 1, body.start_point.row + 1, whole.end_point.row + 1)
            )
    return owners, starts


def _holds_one(node: Node) -> bool:
    return sum(child.type not in ("comment", "decorator") for child in node.named_children) == 1


def _is_punctuation(node: Node) -> bool:
    """The tree's structure says all that these do."""
    if node.type != ",":
        return node.type in ("(", ")", ";")
    after = node.next_sibling
    while after and after.is_extra:
        after = after.next_sibling
    parent = node.parent
    is_only_item = bool(parent and parent.type == "subscript" and parent.named_child_count == 2)
    return not is_only_item and not (
        parent and parent.type == "array" and after and after.type == ","
    )


def _imported(terms: list[f.Term], site: f.Site) -> str:
    """What an import leads to, in words that no edit elsewhere changes: `shop.cart Cart`."""
    steps = []
    term = terms[site.term]
    while isinstance(term, (f.Member, f.LanguageTerm)):
        operands = f.parts_of(term).operands
        if not operands:
            break
        steps.append(term.name if isinstance(term, f.Member) else term.import_step())
        term = terms[operands[0]]
    start = term.specifier if isinstance(term, f.Import) else site.text
    return " ".join([start, *reversed(steps)])


def _imports(facts: f.Facts, used: set[str]) -> dict[str, Import]:
    found = {}
    for site in facts.positions.sites:
        if site.edge_type is not f.IMPORTS or site.flags & f.LAZY:
            continue
        target = _imported(facts.summary.terms, site)
        name = site.alias or (f"{target} *" if site.flags & f.EVERY_EXPORT else target)
        is_used = name.partition(".")[0] in used
        found[name] = Import(target, is_used, bool(site.flags & f.REEXPORT))
    # The module that names are taken from is imported for their sake.
    sources = {each.target.partition(" ")[0] for name, each in found.items() if name != each.target}
    return {
        name: each
        for name, each in found.items()
        if name != each.target or name not in sources or each.is_used
    }


def _shape(owner: _Tokens, imports: Mapping[str, Import]) -> Shape:
    head, decorators, body = owner.parts
    meanings = [f"{name}={imports[name].target}" for name in sorted(owner.names & imports.keys())]

    def digest(tokens: list[str]) -> str:
        """Without its own name, so that a renamed definition is still known."""
        unnamed = ("·" if token == owner.name else token for token in tokens)
        return hashlib.blake2b("\0".join(unnamed).encode(), digest_size=8).hexdigest()

    return Shape(
        kind=owner.kind,
        name=owner.name,
        line=owner.line,
        ranges=tuple(sorted(owner.ranges)),
        head=digest(head),
        decorators=digest(decorators) if decorators else "",
        body=digest([*body, *meanings]),
        structure=digest(owner.structure),
        size=len(owner.structure),
    )


def unquoted(text: str) -> str:
    """A string's content, in which a quote is the same with or without its backslash."""
    return re.sub(r"""\\(\\)|\\(['"])""", lambda match: match[0] if match[1] else match[2], text)
