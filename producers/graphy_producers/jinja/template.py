"""Collects one template's facts, and knows which names its loops and macros have bound."""

from __future__ import annotations

from typing import NamedTuple

from graphy_producers import facts as f
from graphy_producers.jinja import CONTEXT
from graphy_producers.jinja.tokens import Token


class Block(NamedTuple):
    tag: str  # that opened it
    names: dict[str, int]
    outer_owner: str


class Template:
    def __init__(self) -> None:
        self.terms = f.first_terms()
        self._interned = {term: index for index, term in enumerate(self.terms)}
        self.definitions: dict[str, f.Definition] = {}
        self.scopes: dict[str, dict[str, int]] = {f.TOP: {}}
        self.sites: list[f.Site] = []
        self.spans: dict[str, f.Span] = {}
        self.owner = f.TOP
        self._blocks = [Block("", {}, f.TOP)]

    def term(self, term: f.Term) -> int:
        index = self._interned.setdefault(term, len(self.terms))
        if index == len(self.terms):
            self.terms.append(term)
        return index

    def site(self, edge: f.EdgeType, term: int, at: Token, text: str, flags: int = 0) -> f.Site:
        site = f.Site(self.owner, edge, term, at.text, text, at.line, at.column, flags)
        self.sites.append(site)
        return site

    def read(self, name: str) -> int:
        for block in reversed(self._blocks):
            if name in block.names:
                return block.names[name]
        return self.term(f.Provided(CONTEXT, name))

    def bind(self, name: str, term: int) -> None:
        self._blocks[-1].names[name] = term

    def bound(self) -> dict[str, int]:
        """What an included template sees besides the context."""
        return {name: term for block in self._blocks for name, term in block.names.items()}

    def open(self, tag: str) -> None:
        self._blocks.append(Block(tag, {}, self.owner))

    def close(self, tag: str) -> None:
        """An end that matches no open block is passed over."""
        if self._blocks[-1].tag == tag:
            self.owner = self._blocks.pop().outer_owner
