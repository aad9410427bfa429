"""The forms of term that only Java has."""

from __future__ import annotations

from graphy_producers.facts import NO_TERM, LanguageTerm, TermId


class Built(LanguageTerm, frozen=True):
    """What `new Cart()` gives: a value of just that class, and of no subclass."""

    value: TermId
    inferring_call: TermId = NO_TERM  # the constructor's call, where `<>` leaves the types to it


class Arithmetic(LanguageTerm, frozen=True):
    """The result of an operator on numbers, which has the widest of their types."""

    operands: tuple[TermId, ...]
    may_concatenate: bool = False


class MethodReference(LanguageTerm, frozen=True):
    """The overloads of `Cart::add` that fit the functional interface which is expected."""

    candidates: TermId
    expected: TermId


class Either(LanguageTerm, frozen=True):
    """A value of the nearest type that the arms share, as `ready ? a : b` is."""

    arms: tuple[TermId, ...]


class Wildcards(LanguageTerm, frozen=True):
    """A value of a generic type with a bare `?` among its arguments, such as `Map<String, ?>`."""

    value: TermId
    positions: tuple[int, ...]
