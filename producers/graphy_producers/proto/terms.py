"""The one form of term that only Protocol Buffers has."""

from __future__ import annotations

from graphy_producers.facts import LanguageTerm


class TypeName(LanguageTerm, frozen=True):
    """`Item`, `shop.Item` or `.shop.Item`."""

    name: str
    scope: str  # the path of the message that it is written in
