"""The forms of term that only Python has."""

from __future__ import annotations

from graphy_producers.facts import LanguageTerm, TermId


class Operator(LanguageTerm, frozen=True):
    """The method that `left + right` runs: the left's `__add__`, or else the right's `__radd__`."""

    methods: tuple[str, ...]  # of the left operand, in the order in which they are tried
    reflected: str
    left: TermId
    right: TermId


class Operation(LanguageTerm, frozen=True):
    """What an `Operator` gives."""

    operator: Operator


class AsyncElement(LanguageTerm, frozen=True):
    iterable: TermId


class Sent(LanguageTerm, frozen=True):
    """What a `yield` gives back, by the generator's declared type."""

    generator: TermId
