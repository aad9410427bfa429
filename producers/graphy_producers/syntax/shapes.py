"""Digests of each definition that comments and formatting do not alter, for diffs and clones.

`def total(a): return (a + 1)  # why` and `def total(a): return a+1` have the same digests. With
`a + 2`, the digest of the body differs, but that of the structure, which finds clones, does not.
Users' notes and observed runs keep the digests of the head, the decorators and the body, so the way
in which those are computed must not change. What else can change a program goes beside them: in
`Shape.setting`, and in `FileShape.orders`.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from types import MappingProxyType
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.syntax import directives
from graphy_producers.syntax.builder import Builder
from graphy_producers.syntax.directives import Comment, Directive
from graphy_producers.syntax.order import Item, Order, Role

_FUNCTIONS = ("func", "method")
_HOLDERS_OF_FIELDS = ("class", "enum", "var")  # an enum's variant is a `var`
_CLOSE = "⟩"  # the token that ends a node's children
_ANY_NAME = "·"
_MOST_NODES_IN_TEXT = 50  # the text of a larger node is never needed, and is slow to get


class _Part(IntEnum):
    """Of a definition. Each has a digest of its own."""

    HEAD = 0
    DECORATORS = 1
    BODY = 2


# Python 3.11 reads a module's name several times as fast as an enum's member.
_HEAD = _Part.HEAD
_DECORATORS = _Part.DECORATORS
_BODY = _Part.BODY


@dataclass(frozen=True, slots=True)
class Style:
    """What is only a matter of spelling in a language."""

    transparent: frozenset[str]  # nodes that add nothing to their children
    synonyms: Mapping[str, str]
    wrappers: frozenset[str]  # nodes around a definition that belong to it
    imports: frozenset[str]
    # A literal in one spelling, or None for any other node.
    literal: Callable[[Node, str], str | None]
    is_inert: Callable[[Node, str], bool]  # whether the node, with this text, has no effect
    decorators: frozenset[str] = frozenset({"decorator"})

    # The rest is for what is behaviour, though no token of a definition shows it.
    directives: Callable[[Comment], Iterable[Directive]] = lambda comment: ()
    implied: Callable[[Node], str] = lambda definition: ""
    """What a definition takes from those before it, as a constant under `iota` does its value."""
    calls: frozenset[str] = frozenset()
    """The nodes that give a variable's initial value an effect."""
    runs_in_order: bool = False
    """Whether imports and definitions are statements, which run from the top down."""
    runs_heads: bool = False
    """Whether a function's defaults and annotations are read when it is defined."""
    registers: Callable[[Node], bool] = lambda definition: False
    """Whether its decorators may put it in a list, such as that of the routes."""
    has_position: Callable[[Node], bool] = lambda field: True
    """Whether a field's place among the others can be observed."""


class Lines(NamedTuple):
    first: int
    first_of_body: int
    last: int


class Shape(NamedTuple):
    kind: str
    name: str
    line: int
    ranges: tuple[Lines, ...]  # of each of its definitions
    head: str
    decorators: str
    body: str  # less the definitions that it holds
    structure: str  # with every name and literal alike
    size: int  # in tokens
    setting: str = ""  # of its directives, and of what its neighbours imply for it

    @property
    def behaviour(self) -> tuple[str, str, str]:
        """All besides its head."""
        return self.decorators, self.body, self.setting


class Import(NamedTuple):
    target: str
    is_used: bool  # by this file's own code, whose digests then cover it
    is_reexport: bool


class FileShape(NamedTuple):
    shapes: dict[str, Shape]  # by path below the module, which itself has the empty one
    imports: dict[str, Import]  # by the name that each binds, else by its target
    problem: str
    orders: Mapping[str, Order] = MappingProxyType({})  # by the path of what holds the items


@dataclass(slots=True)
class _Tokens:
    """What is gathered for one definition."""

    kind: str
    name: str
    line: int
    ranges: list[Lines] = field(default_factory=list)
    parts: dict[_Part, list[str]] = field(
        default_factory=lambda: {_HEAD: [], _DECORATORS: [], _BODY: []}
    )
    structure: list[str] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    path: str = ""
    is_static: bool = False
    setting: list[str] = field(default_factory=list)
    held: dict[str, _Held] = field(default_factory=dict)  # the definitions in it, by path


class _Held(NamedTuple):
    tokens: _Tokens
    node: Node
    offset: int  # as that of an `Item`


class _Skipped(NamedTuple):
    """What gives no token."""

    comments: dict[Node, _Tokens]  # each with the definition around it
    import_offsets: dict[int, int]  # by line, as that of an `Item`


def shapes_of(builder: Builder, root: Node, facts: f.Facts, style: Style) -> FileShape:
    owners = {"": _Tokens(kind="module", name="", line=1)}
    definitions = facts.summary.definitions
    for span in facts.positions.spans[1:]:  # the first is the module's
        definition = definitions[span.key]
        owners[definition.path] = _Tokens(
            kind=definition.kind,
            name=definition.name,
            line=span.line,
            path=definition.path,
            is_static=bool(definition.flags & f.STATIC),
        )
    starts: dict[int, _Tokens] = {}  # by the id of the syntax node at which a definition starts
    for key, node in builder.wholes.items():
        if owner := owners.get(definitions[key].path):
            whole = _with_wrappers(node, style)
            starts.setdefault(whole.id, owner)
            owner.ranges.append(_lines(whole, _body_of(node)))
            if implied := style.implied(node):
                owner.setting.append(implied)
    skipped = _gather(builder, root, style, owners[""], starts)
    _note_directives(builder, style, skipped.comments, owners[""], starts)
    imports = _imports(facts, {name for owner in owners.values() for name in owner.names})
    shapes = {path: _shape(owner, imports) for path, owner in owners.items()}
    imported = list(_import_items(facts, imports, skipped)) if style.runs_in_order else []
    orders = {
        path: _order(owner, style, [] if path else imported)
        for path, owner in owners.items()
        if owner.held or not path
    }
    return FileShape(shapes, imports, facts.problem, orders)


def _gather(
    builder: Builder, root: Node, style: Style, module: _Tokens, starts: Mapping[int, _Tokens]
) -> _Skipped:
    """Gives each token of the file to the innermost definition around it."""
    skipped = _Skipped({}, {})
    pending: list[tuple[Node | None, _Tokens, _Part]] = [(root, module, _BODY)]
    while pending:
        node, owner, part = pending.pop()
        if node is None:
            owner.parts[part].append(_CLOSE)
            continue
        inner = starts.get(node.id)
        # `self.x = 1` stays a part of its method.
        if inner and (inner.kind != "var" or owner.kind not in _FUNCTIONS):
            if inner is not owner:
                owner.held.setdefault(inner.path, _Held(inner, node, len(owner.parts[part])))
            owner, part = inner, _BODY if inner.kind == "var" else _HEAD
        kind = node.type
        if part is _HEAD and kind in style.decorators:
            part = _DECORATORS
        tokens = owner.parts[part]
        if not node.is_named:
            if not _is_punctuation(node):
                tokens.append(kind)
                owner.structure.append(kind)
            continue
        text = builder.text(node) if node.descendant_count < _MOST_NODES_IN_TEXT else ""
        if kind.endswith("comment"):
            skipped.comments[node] = owner
            continue
        if style.is_inert(node, text):
            continue
        if kind in style.imports and owner.kind == "module":
            lines = range(node.start_point.row + 1, node.end_point.row + 2)
            skipped.import_offsets.update(dict.fromkeys(lines, len(tokens)))
            continue  # an import counts in the digests of the definitions that use it
        literal = style.literal(node, text)
        if literal is not None or not node.child_count:
            tokens.append(text if literal is None else literal)
            owner.structure.append(_ANY_NAME)
            owner.names.add(text)
            continue
        if kind not in style.transparent:
            tokens.append(style.synonyms.get(kind, kind))
            pending.append((None, owner, part))
        body = node.child_by_field_name("body") if part is _HEAD else None
        for child in reversed(node.children):
            pending.append((child, owner, _BODY if child == body else part))
    return skipped


def _note_directives(
    builder: Builder,
    style: Style,
    comments: Mapping[Node, _Tokens],
    module: _Tokens,
    starts: Mapping[int, _Tokens],
) -> None:
    for run in directives.runs_of(builder, comments):
        comment = directives.comment_of(builder, run, style.decorators)
        below = starts.get(comment.below.id) if comment.below else None
        for directive in style.directives(comment):
            owner = module if directive.is_for_file else below or comments[run[0]]
            owner.setting.append(directive.text)


class _Placed(NamedTuple):
    line: int
    column: int
    item: Item


def _order(holder: _Tokens, style: Style, imports: list[_Placed]) -> Order:
    placed = list(imports)
    for held in holder.held.values():
        inner, (row, column) = held.tokens, held.node.start_point
        needs = frozenset(_read_on_definition(inner, style) if style.runs_in_order else ())
        item = Item(inner.path, inner.name, _role(held, holder, style), held.offset, needs)
        placed.append(_Placed(row + 1, column + 1, item))
    placed.sort(key=lambda each: (each.line, each.column))
    own_needs = frozenset(holder.parts[_BODY] if style.runs_in_order else ())
    return Order(tuple(each.item for each in placed), own_needs)


def _role(held: _Held, holder: _Tokens, style: Style) -> Role:
    inner = held.tokens
    if inner.kind != "var":
        return Role.EFFECT if style.registers(held.node) else Role.FREE
    is_field = holder.kind in _HOLDERS_OF_FIELDS and (holder.kind == "enum" or not inner.is_static)
    if is_field and style.has_position(held.node):
        return Role.FIELD
    return Role.FREE if style.calls.isdisjoint(inner.parts[_BODY]) else Role.EFFECT


def _read_on_definition(owner: _Tokens, style: Style) -> Iterator[str]:
    """Tokens, among which are the names that must be defined by then."""
    yield from owner.parts[_DECORATORS]
    if owner.kind in _FUNCTIONS:
        if style.runs_heads:
            yield from owner.parts[_HEAD]
    elif owner.kind in _HOLDERS_OF_FIELDS:
        yield from owner.names
        for held in owner.held.values():
            yield from _read_on_definition(held.tokens, style)


def _import_items(
    facts: f.Facts, imports: Mapping[str, Import], skipped: _Skipped
) -> Iterator[_Placed]:
    sites = {_bound_name(facts, site): site for site in _import_sites(facts)}
    for name, imported in imports.items():
        site = sites[name]
        is_for_effect = not imported.is_used and not site.flags & f.TYPE_ONLY
        item = Item(
            key=f"import {name}",
            name=name,
            role=Role.EFFECT_IMPORT if is_for_effect else Role.IMPORT,
            offset=skipped.import_offsets.get(site.line, 0),
            source=imported.target.partition(" ")[0],
        )
        yield _Placed(site.line, site.column, item)


def _with_wrappers(node: Node, style: Style) -> Node:
    """The definition with what belongs to it, such as `export` or its decorators."""
    while (outer := node.parent) and outer.type in style.wrappers and _holds_one(outer):
        node = outer
    return node


def _body_of(node: Node) -> Node:
    """Of `const f = () => { ... }`, that of the function."""
    value = node.child_by_field_name("value") or node.child_by_field_name("right") or node
    return node.child_by_field_name("body") or value.child_by_field_name("body") or node


def _lines(whole: Node, body: Node) -> Lines:
    return Lines(
        first=whole.start_point.row + 1,
        first_of_body=body.start_point.row + 1,
        last=whole.end_point.row + 1,
    )


def _holds_one(node: Node) -> bool:
    return sum(child.type not in ("comment", "decorator") for child in node.named_children) == 1


def _is_punctuation(node: Node) -> bool:
    """The tree's structure says all that these do."""
    if node.type == ",":
        return not _is_meaningful(node)
    return node.type in ("(", ")", ";")


def _is_meaningful(comma: Node) -> bool:
    """It makes a tuple in `table[key,]`, and a hole in `[a,,b]`."""
    parent = comma.parent
    if not parent:
        return False
    if parent.type == "subscript":
        return parent.named_child_count == 2
    if parent.type != "array":
        return False
    after = comma.next_sibling
    while after and after.is_extra:
        after = after.next_sibling
    return after is not None and after.type == ","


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


def _import_sites(facts: f.Facts) -> list[f.Site]:
    sites = facts.positions.sites
    return [site for site in sites if site.edge_type is f.IMPORTS and not site.flags & f.LAZY]


def _bound_name(facts: f.Facts, site: f.Site) -> str:
    """An import that binds none goes by its target."""
    if site.alias:
        return site.alias
    target = _imported(facts.summary.terms, site)
    return f"{target} *" if site.flags & f.EVERY_EXPORT else target


def _imports(facts: f.Facts, used: set[str]) -> dict[str, Import]:
    found = {}
    for site in _import_sites(facts):
        name, target = _bound_name(facts, site), _imported(facts.summary.terms, site)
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
    decorators = owner.parts[_DECORATORS]
    meanings = [f"{name}={imports[name].target}" for name in sorted(owner.names & imports.keys())]

    def digest(tokens: list[str]) -> str:
        """Without its own name, so that a renamed definition is still known."""
        unnamed = (_ANY_NAME if token == owner.name else token for token in tokens)
        return hashlib.blake2b("\0".join(unnamed).encode(), digest_size=8).hexdigest()

    return Shape(
        kind=owner.kind,
        name=owner.name,
        line=owner.line,
        ranges=tuple(sorted(owner.ranges)),
        head=digest(owner.parts[_HEAD]),
        decorators=digest(decorators) if decorators else "",
        body=digest([*owner.parts[_BODY], *meanings]),
        structure=digest(owner.structure),
        size=len(owner.structure),
        setting=digest(owner.setting) if owner.setting else "",
    )


def unquoted(text: str) -> str:
    """A string's content, in which a quote is the same with or without its backslash."""
    return re.sub(r"""\\(\\)|\\(['"])""", lambda match: match[0] if match[1] else match[2], text)
