"""Collects one file's facts while a producer walks its tree.

For `def total(): return rate()`, a producer calls `define` and `span` for `total`, makes that the
`owner`, and calls `site` with the `term` for the name `rate`. At the end it calls `finish`.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any, Final
from zlib import crc32

from mypy_extensions import mypyc_attr
from tree_sitter import Language, Node

from graphy_producers import facts as f
from graphy_producers.ids import segment
from graphy_producers.syntax.installed import IS_INSTALLED
from graphy_producers.syntax.literals import LiteralReader, Role, initial_value, returned_value
from graphy_producers.syntax.spellings import Spellings
from graphy_producers.syntax.written import WrittenReader

MAX_TEXT: Final = 120
MAX_SIGNATURE: Final = 500
MAX_DOC: Final = 4000
MAX_ITEMS: Final = 24  # a literal with more distinct items says nothing useful about its elements
_BREAK_AT_BRACKET = re.compile(r"(?<=[(\[])\s*\n\s*|,?[ \t]*\n\s*(?=[)\]])")


@mypyc_attr(allow_interpreted_subclasses=True)
class Builder:
    def __init__(self, text: str, source: bytes, roles: dict[str, Role] | None = None) -> None:
        self.source = source
        # One character for each byte, so that offsets index it. That is quicker than decoding,
        # and right wherever the source is ASCII.
        self.bytewise = source.decode("latin-1")
        self.wide_rows = _rows_beyond_ascii(text)
        self.terms = f.first_terms()
        self._interned = {term: index for index, term in enumerate(self.terms)}
        self.definitions: dict[str, f.Definition] = {}
        self.scopes: dict[str, dict[str, int]] = {f.TOP: {}}
        self.stars: list[int] = []
        self.sites: list[f.Site] = []
        self.spans: dict[str, f.Span] = {}
        self.bridges: list[f.Bridge] = []
        self.deprecations: dict[str, f.Deprecation] = {}
        self._in_good_standing: set[str] = set()
        self.headers: dict[str, f.Header] = {}
        self.assignments: list[f.Assignment] = []
        self.branches: list[f.Branch] = []
        self.outline = 0
        self.wholes: dict[str, Node] = {}  # the syntax of each span
        self.imports: dict[str, None] = {}
        self.declares: dict[str, None] = {}
        self.owner = f.TOP  # the node that the sites being met belong to
        self.site_flags = 0
        self.lowered: dict[tuple[int, int], int] = {}  # each expression's term, by its byte range
        self.literals = LiteralReader(self, roles or {})
        self.is_installed = IS_INSTALLED.get()
        self.bodies_read: list[f.Body] = []
        self._roles = roles or {}
        self._repeats: dict[str, int] = {}

    def read_for_rules(self, spellings: Spellings) -> None:
        """Before the walk. After it, call `note_bodies`."""
        if not self.is_installed:
            self.literals = WrittenReader(self, self._roles, spellings)

    def note_bodies(self, language: Language, root: Node) -> None:
        if isinstance(self.literals, WrittenReader):
            from graphy_producers.syntax.bodies import BodyReader

            BodyReader(self, self.literals).read(language, root)

    def text(self, node: Node) -> str:
        text = self.bytewise[node.start_byte : node.end_byte]
        return text if text.isascii() else self.between(node.start_byte, node.end_byte)

    def between(self, start: int, end: int) -> str:
        return self.source[start:end].decode("utf-8", "replace")

    def brief(self, node: Node) -> str:
        """The text on one line. Of a long chain it keeps the end, which names what is used."""
        start, end = node.start_byte, node.end_byte
        if end - start > MAX_TEXT:
            ending = self.source[end - MAX_TEXT : end].decode("utf-8", "ignore")
            return "…" + " ".join(ending.split())
        text = self.bytewise[start:end]
        if not text.isascii():
            text = self.between(start, end)
        return " ".join(text.split()) if "\n" in text else text

    def term(self, term: f.Term) -> int:
        """Its index in the table, which equal terms share."""
        next_index = len(self.terms)
        index = self._interned.setdefault(term, next_index)
        if index == next_index:
            self.terms.append(term)
        return index

    def slot(self) -> int:
        """A term to be filled in later, for what is used before it is known."""
        self.terms.append(self.terms[f.NO_TERM])
        return len(self.terms) - 1

    def fill(self, slot: int, arms: Iterable[int]) -> None:
        self.terms[slot] = f.Join(tuple(dict.fromkeys(arm for arm in arms if arm != slot)))

    def join(self, arms: Iterable[int]) -> int:
        distinct = dict.fromkeys(arms)
        return next(iter(distinct)) if len(distinct) == 1 else self.term(f.Join(tuple(distinct)))

    def join_items(self, items: Iterable[int]) -> int:
        distinct = dict.fromkeys(items)
        return self.join(distinct) if 0 < len(distinct) <= MAX_ITEMS else f.NO_TERM

    def form(self, term: int) -> type[f.Term]:
        return type(self.terms[term])

    def key_of(self, term: int) -> str | None:
        """The key of the definition that a term names directly, if it does."""
        found = self.terms[term]
        return found.key if type(found) is f.Defined else None

    def module(self, specifier: str) -> int:
        """The term of an imported module, which the locator is then asked to find."""
        self.imports[specifier] = None
        return self.term(f.Import(specifier))

    def define(
        self,
        sort: f.Sort,
        kind: str,
        name: str,
        parent: str,
        flags: int = 0,
        value: int = f.NO_TERM,
        spelled: str = "",
    ) -> str:
        """Adds a definition and gives its key. A key holds no position: a repeat is numbered.

        `spelled` is what it adds to its parent's path, if that is not just its name.
        """
        above = self.definitions[parent].path if parent else ""
        if name:
            last = spelled or segment(name)
            key = path = f"{above}.{last}" if above else last
        else:
            key, path = f"{above}.<>", above
        if key in self.definitions:
            self._repeats[key] = count = self._repeats.get(key, 1) + 1
            key = f"{key} {count}"
        self.definitions[key] = f.Definition(sort, kind, name, path, parent, flags, value)
        return key

    def is_defined_again(self, key: str) -> bool:
        return key in self._repeats

    def is_repeat(self, key: str) -> bool:
        """Whether an earlier definition has its name."""
        return key != self.definitions[key].path

    def amend(self, key: str, **fields: Any) -> None:
        self.definitions[key] = f.replace(self.definitions[key], **fields)

    def note_deprecation(self, key: str, is_stated: bool) -> None:
        """Call it for each declaration: one deprecated overload does not deprecate the others."""
        if not is_stated:
            self._in_good_standing.add(key)
            self.deprecations.pop(key, None)
        elif key not in self._in_good_standing:
            self.deprecations[key] = f.Deprecation(is_stated=True)

    def amend_deprecation(self, key: str, **fields: Any) -> None:
        self.deprecations[key] = f.replace(self.deprecations.get(key, f.NO_DEPRECATION), **fields)

    def span(self, key: str, name: Node, whole: Node, signature: str, doc: str = "") -> None:
        line = name.start_point.row + 1
        end_row, end_column = whole.end_point
        end_line = end_row + 1 if end_column else end_row  # a node may end with its line's break
        signature = _on_one_line(signature)
        self.spans[key] = f.Span(key, line, max(line, end_line), signature, doc[:MAX_DOC])
        self.wholes[key] = whole

    def drop_span(self, key: str, kept: str | None) -> None:
        """Of a definition whose namesake has the node.

        A function that follows right on that one, as a setter does its getter, joins its span.
        """
        dropped = self.spans.pop(key, None)
        if not dropped or not kept:
            return
        if self.definitions[key].sort == self.definitions[kept].sort == f.FUNCTION:
            span, before = self.spans[kept], _statement_before(self.wholes[key])
            if before and before.end_point.row + 1 == span.end_line:
                span.end_line = max(span.end_line, dropped.end_line)

    def position(self, node: Node) -> tuple[int, int]:
        """Its line and column. Both count from 1, and the column counts characters."""
        row, column = node.start_point
        if row in self.wide_rows:
            column = len(self.between(node.start_byte - column, node.start_byte))
        return row + 1, column + 1

    def site(
        self,
        edge: f.EdgeType,
        term: int,
        name: str,
        text: str,
        at: Node,
        flags: int = 0,
        alias: str = "",
    ) -> f.Site:
        row, column = at.start_point  # as `position` does, without a call on the hottest path
        if row in self.wide_rows:
            column = len(self.between(at.start_byte - column, at.start_byte))
        flags |= self.site_flags
        site = f.Site(self.owner, edge, term, name, text, row + 1, column + 1, flags, alias)
        self.sites.append(site)
        return site

    def site_since(self, start: int, edge: f.EdgeType = f.CALLS) -> f.Site | None:
        """The last site of this type that was made since there were `start` sites."""
        for site in reversed(self.sites[start:]):
            if site.edge_type is edge:
                return site
        return None

    def note_arguments(self, site: f.Site | None, nodes: Sequence[Node]) -> None:
        """Gives a site its arguments as written. Lower them first, so that they have terms."""
        if not site:
            return
        site.flags |= f.LISTS_ARGUMENTS
        if nodes:
            site.arguments = self.literals.read_all(nodes)

    def last_site_named(self, name: str) -> f.Site | None:
        return self.sites[-1] if self.sites and self.sites[-1].name == name else None

    def note_key(self, table: f.Site | None, key: Node) -> None:
        """In `os.environ[key]`, the site of `environ` has the key as its argument."""
        if table:
            table.arguments = self.literals.read_all([key])

    def note_header(
        self,
        key: str,
        name: Node,
        parameters: tuple[f.Expression, ...] = (),
        arguments: Sequence[Node] = (),
    ) -> None:
        written = self.literals.read_all(arguments)
        self.headers[key] = f.Header(*self.position(name), parameters, written)

    def _note_values(self) -> None:
        """Gives spans their values, as in `db_table = "orders"`, or `{ return "orders" }`."""
        for key, span in self.spans.items():
            definition = self.definitions[key]
            if definition.sort == f.FUNCTION and not self.is_installed:
                whole = self.wholes[key]
                span.checksum = crc32(self.source[whole.start_byte : whole.end_byte])
            if definition.sort == f.VARIABLE:
                value = initial_value(self.wholes[key])
            elif any(not signature.parameters for signature in definition.signatures):
                value = returned_value(self.wholes[key])
            else:
                continue
            span.value = self.literals.read(value) if value else None

    def finish(self, doc: str, problem: str) -> f.Facts:
        self._note_values()
        lines = self.source.count(b"\n") + (not self.source.endswith(b"\n"))
        summary = f.Summary(
            self.terms, self.definitions, self.scopes, tuple(self.stars), self.deprecations
        )
        spans = [f.Span(f.TOP, 1, lines, "", doc[:MAX_DOC]), *self.spans.values()]
        positions = f.Positions(
            self.sites,
            spans,
            self.bridges,
            self.headers,
            self.assignments,
            self.branches,
            self.outline,
            self.bodies_read if isinstance(self.literals, WrittenReader) else None,
        )
        return f.Facts(summary, positions, tuple(self.imports), problem, tuple(self.declares))


def _rows_beyond_ascii(text: str) -> set[int]:
    if text.isascii():
        return set()
    return {row for row, line in enumerate(text.split("\n")) if not line.isascii()}


def _on_one_line(signature: str) -> str:
    signature = signature[: 4 * MAX_SIGNATURE]  # indents may be most of it
    if "\n" in signature:
        signature = _BREAK_AT_BRACKET.sub("", signature)
    return " ".join(signature.split())[:MAX_SIGNATURE]


def _statement_before(definition: Node) -> Node | None:
    """Past the definition's decorators and comments."""
    wrapper = definition.parent
    if wrapper and wrapper.child_by_field_name("definition"):
        definition = wrapper
    before = definition.prev_named_sibling
    while before and before.type in ("comment", "decorator"):
        before = before.prev_named_sibling
    return before
