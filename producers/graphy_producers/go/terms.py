"""The forms of term that only Go has."""

from __future__ import annotations

from graphy_producers.facts import LanguageTerm, TermId


class FreeName(LanguageTerm, frozen=True):
    """A name that no block declares: one of the package, of an import, or of the language."""

    name: str


class Shaped(LanguageTerm, frozen=True):
    """A value of a type without a name. `map[K]V` has the shape `MAP` and the parts `K` and `V`."""

    shape: str
    parts: tuple[TermId, ...]


class ReceiverParameter(LanguageTerm, frozen=True):
    """The `T` of `func (s Stack[T]) Pop()`, which renames one of the type's own parameters."""

    type: TermId
    position: int


class Starred(LanguageTerm, frozen=True):
    """`*x`: what a pointer points at or, if `x` is a type, the type of pointers to it."""

    operand: TermId


class Indexed(LanguageTerm, frozen=True):
    """`x[i]`: an element or, if `x` is generic, its instance for these type arguments."""

    base: TermId
    indices: tuple[TermId, ...]


class Sliced(LanguageTerm, frozen=True):
    """`x[i:j]`."""

    base: TermId


class Received(LanguageTerm, frozen=True):
    """`<-channel`."""

    channel: TermId


class Ranged(LanguageTerm, frozen=True):
    """One variable of `for key, value := range subject`."""

    subject: TermId
    position: int


class Arithmetic(LanguageTerm, frozen=True):
    """`a + b + c`."""

    operands: tuple[TermId, ...]


class Elided(LanguageTerm, frozen=True):
    """A literal that omits its type, as the inner one of `[]Point{{1, 2}}` does."""

    outer: TermId
    is_key: bool


class Keyed(LanguageTerm, frozen=True):
    """What the `name` of `T{name: 1}` is a member of. In a map or a list it is no field."""

    literal: TermId
    key: TermId  # what the name means as an expression


class Reassigned(LanguageTerm, frozen=True):
    """A local that is assigned again."""

    first: TermId
    later: tuple[TermId, ...]
