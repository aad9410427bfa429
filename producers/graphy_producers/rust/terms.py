"""The forms of term that only Rust has.

A `name` that is sought in a scope begins with its namespace. A `context` is the key of the module,
block or impl that the term is written in, which decides the traits that are in scope.
"""

from __future__ import annotations

from collections.abc import Mapping
from enum import StrEnum
from typing import Final

from graphy_producers.facts import LanguageTerm, Record, TermId


class Named(Record, frozen=True):
    """`Item = u8` among type arguments, or `total: 0` in a struct's literal."""

    name: str
    value: TermId


def by_name(values: Mapping[str, int]) -> tuple[Named, ...]:
    return tuple([Named(name, value) for name, value in values.items()])


# Paths


class InUse(Record, frozen=True):
    """Marks the path of a `use`, whose first name is sought by rules of its own."""

    # A glob's path may lean only on the globs before it. Any other path may lean on them all.
    earlier_globs: int | None = None


IN_USE: Final = InUse()


class Name(LanguageTerm, frozen=True):
    """The first name of a path."""

    scope: str | None  # None after a leading `::`
    name: str
    in_use: InUse | None = None
    crate: TermId | None = None  # the import of a crate of that name, if it may be one

    def import_step(self) -> str:
        if self.scope is None:
            globs: int | None = 0
        elif self.in_use and self.in_use.earlier_globs is None:
            globs = -1
        else:
            globs = self.in_use.earlier_globs if self.in_use else None
        return str(("name", (self.scope, self.name, globs)))


CRATE_ROOT: Final = -1


class Module(LanguageTerm, frozen=True):
    """`self` is no level above its scope, `super` is one, and `crate` is `CRATE_ROOT`."""

    scope: str
    levels: int


class Path(LanguageTerm, frozen=True):
    """`base::name`."""

    base: TermId
    context: str
    name: str

    def import_step(self) -> str:
        return str(("::", (self.context, self.name)))


class Qualified(LanguageTerm, frozen=True):
    """`<type as trait>::name`."""

    type: TermId
    trait: TermId
    name: str


class Purpose(StrEnum):
    USE = "use"  # takes the name in every namespace that has it
    MODULE = "module"  # `mod x;` takes each file that a `cfg` may give it
    DERIVE = "derive"  # takes the first that is found
    ATTRIBUTE = "attribute"  # likewise, and else it is the compiler's own


class Imported(LanguageTerm, frozen=True):
    """One path with several possible meanings: `use a::b` may take a type, a value and a macro."""

    meanings: tuple[TermId, ...]
    purpose: Purpose = Purpose.USE

    def import_step(self) -> str:
        return str(("use", None if self.purpose is Purpose.USE else self.purpose.value))


class Glob(LanguageTerm, frozen=True):
    """`use module::*`. It is listed in its scope's `GLOBS`, and never evaluated."""

    module: TermId
    reach: str


# Types


class Type(LanguageTerm, frozen=True):
    """A value of the type that a path names, as in `Iterator<Item = u8>`."""

    path: TermId
    arguments: tuple[TermId, ...] = ()
    associated: tuple[Named, ...] = ()
    is_inferred: bool = False  # whether missing arguments are unknown, and not their defaults


class Shaped(LanguageTerm, frozen=True):
    """A value of a type without a name. `&T` has the shape `REFERENCE` and the part `T`."""

    shape: str
    parts: tuple[TermId, ...]


class LocalType(LanguageTerm, frozen=True):
    """The type if this package defines it, and otherwise nothing."""

    type: TermId


class Implemented(LanguageTerm, frozen=True):
    """The trait of an impl, provided that its type is local, or provided that it is not."""

    local_type: TermId
    trait: TermId
    must_be_local: bool


class ParameterOf(LanguageTerm, frozen=True):
    """What a function type takes at this position."""

    function: TermId
    position: int


class ResultOf(LanguageTerm, frozen=True):
    function: TermId


class Assumed(LanguageTerm, frozen=True):
    """`where subject: bounds`. It is listed in a parameter's `ASSUMED`, and never evaluated."""

    subject: TermId
    bounds: TermId
    is_parameter: bool  # whether the subject is `T` itself, and not such as `T::Item`


class Touched(LanguageTerm, frozen=True):
    """A macro among the items is given a name. It is listed in `TOUCHED`, and never evaluated."""

    macro: TermId
    type: TermId  # what the name is, as a type
    scope: str


# Calls


class Method(LanguageTerm, frozen=True):
    """The candidates for `receiver.name(..)`."""

    receiver: TermId
    context: str
    name: str


class Call(LanguageTerm, frozen=True):
    """What a call gives."""

    candidates: TermId
    expected: TermId
    arguments: tuple[TermId, ...] = ()
    type_arguments: tuple[TermId, ...] = ()


class Target(LanguageTerm, frozen=True):
    """The functions that a `Call` runs or, given the `Self` of `Self { .. }`, that struct."""

    call: TermId


class Expected(LanguageTerm, frozen=True):
    """What the callee of a `Call` declares for the argument at this position."""

    call: TermId
    position: int


class Filled(LanguageTerm, frozen=True):
    """The receiver of a `Call`, as its arguments show it: `list.push(cart)` gives `Vec<Cart>`."""

    call: TermId


class ImplicitCall(LanguageTerm, frozen=True):
    """The impl's method that syntax stands for, as `a == b` does for `PartialEq::eq`."""

    trait: str  # its path in the prelude
    method: str
    subject: TermId
    trait_arguments: tuple[TermId, ...]


class Converter(StrEnum):
    """What asks for a conversion, as it is written."""

    QUESTION_MARK = "?"
    INTO = "into"
    TRY_INTO = "try_into"
    PARSE = "parse"


class Conversion(LanguageTerm, frozen=True):
    """The impl's method that converts a value, such as the `From::from` behind `into()`."""

    value: TermId
    wanted: TermId
    converter: Converter


# Other expressions, and patterns


class PathValue(LanguageTerm, frozen=True):
    """A path as an expression."""

    path: TermId
    expected: TermId


class Field(LanguageTerm, frozen=True):
    """`receiver.name`."""

    receiver: TermId
    name: str


class Built(LanguageTerm, frozen=True):
    """`Cart { total: 0 }`."""

    path: TermId
    expected: TermId
    fields: tuple[Named, ...] = ()


class NamedField(LanguageTerm, frozen=True):
    """The `total` of `Cart { total }`, in a literal or a pattern."""

    path: TermId  # of the struct or the variant
    subject: TermId  # a value of it, which tells its type arguments
    name: str | int  # or its position, which after a `..` counts from the end


class Part(LanguageTerm, frozen=True):
    """An item of a tuple, or of a slice."""

    subject: TermId
    position: int | None  # None in a slice


class Matched(LanguageTerm, frozen=True):
    """A field that a pattern binds. It is borrowed if the subject is."""

    subject: TermId
    field: TermId


class Either(LanguageTerm, frozen=True):
    """Values of one type, each of which may tell a part of it, as `None` and `Some(1)` do."""

    arms: tuple[TermId, ...]


class Try(LanguageTerm, frozen=True):
    """`value?`."""

    value: TermId


class Expanded(LanguageTerm, frozen=True):
    """What an invocation gives, as far as the macro's flags tell."""

    macro: TermId
    first_argument: TermId


class Expansion(LanguageTerm, frozen=True):
    """All that a macro's rules name by plain paths, when it is invoked in this scope."""

    macro: TermId
    scope: str


class Deref(LanguageTerm, frozen=True):
    """`*value`."""

    value: TermId


class Index(LanguageTerm, frozen=True):
    """`container[index]`."""

    container: TermId
    index: TermId


class Operator(LanguageTerm, frozen=True):
    """What `-left` or `left + right` gives."""

    trait: str  # its path in the prelude
    left: TermId
    right: TermId | None = None
