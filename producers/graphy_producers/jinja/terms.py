"""The forms of term that only templates have."""

from __future__ import annotations

from graphy_producers.facts import LanguageTerm, TermId


class Shown(LanguageTerm, frozen=True):
    """What `cart.total` gives without parentheses. Django calls it, if it is a method."""

    member: TermId
