"""The forms of term that only C# has."""

from __future__ import annotations

from enum import IntEnum, StrEnum

from graphy_producers.facts import NO_TERM, LanguageTerm, Record, TermId

# Contexts say where a name is written. They are read as they stand, and never evaluated.
# `NO_TERM` is the outermost one: the global namespace, without usings.


class InNamespace(LanguageTerm, frozen=True):
    name: str
    outer: TermId
    usings: tuple[TermId, ...] = ()

    def import_step(self) -> str:
        return str(("namespace", self.name))


class InType(LanguageTerm, frozen=True):
    key: str
    outer: TermId


class Using(LanguageTerm, frozen=True):
    """`using Shop;`, `using static Shop.Tax;` or `using Levy = Shop.Tax;`."""

    target: TermId
    alias: str = ""
    is_static: bool = False


# Names


class Sought(IntEnum):
    """What a simple name may be, given where it stands."""

    TYPE = 0
    VALUE = 1
    CALLEE = 2
    ATTRIBUTE = 3
    NAMESPACE = 4  # it begins a using


class Named(LanguageTerm, frozen=True):
    """A simple name that is no local."""

    name: str
    sought: Sought
    context: TermId = NO_TERM
    following: str = ""  # the member that is then read from it

    def import_step(self) -> str:
        return str(("name", (self.name, self.sought.value, self.following)))


class Accessed(LanguageTerm, frozen=True):
    """A member that is not called, or else an extension of that name."""

    name: str
    receiver: TermId
    context: TermId = NO_TERM

    def import_step(self) -> str:
        return str(("access", self.name))


class Mentioned(LanguageTerm, frozen=True):
    """What `nameof` names, and does not run."""

    named: TermId


class TypesUsed(LanguageTerm, frozen=True):
    """The types among all that a file names."""

    uses: tuple[TermId, ...]


class Imported(LanguageTerm, frozen=True):
    """What a using brings that the file uses."""

    target: TermId
    types_used: TermId


# Razor


class Component(LanguageTerm, frozen=True):
    """What a tag names: a fragment that its parent takes, or else a class."""

    name: str
    context: TermId
    parent: TermId = NO_TERM


class ComponentParameter(LanguageTerm, frozen=True):
    name: str
    component: TermId


class UnlessText(LanguageTerm, frozen=True):
    """An attribute's value without an `@`. It is code unless its parameter takes a string."""

    code: TermId
    parameter: TermId


# Calls


class ArgumentKind(IntEnum):
    """What an argument's syntax says of the parameters that could take it."""

    PLAIN = 0
    CONTEXTUAL = 1  # a lambda, or something around one: its value depends on the parameter
    TYPELESS = 2  # `default`, `throw`, `out var x`
    NEW = 3  # `new()`
    COLLECTION = 4  # `[a, b]`
    ZERO = 5  # which is also a value of every enum
    SMALL = 6  # an integer literal, which is also a value of the narrower types
    LARGE = 7  # and one that is too large for a byte
    INTERPOLATED = 8


class Argument(Record, frozen=True):
    value: TermId
    kind: ArgumentKind = ArgumentKind.PLAIN
    name: str = ""
    mode: str = ""  # `ref` or `out`


class Overload(LanguageTerm, frozen=True):
    """The one of the candidates, or of the extensions in scope, that the arguments select."""

    name: str
    candidates: TermId
    receiver: TermId  # given only where an extension method may take it
    context: TermId
    arguments: tuple[Argument, ...]
    type_arguments: tuple[TermId, ...] = ()


class Wanted(LanguageTerm, frozen=True):
    """The type of the parameter that takes the argument at this position."""

    overload: TermId
    position: int


class MethodGroup(LanguageTerm, frozen=True):
    """Of methods that are named and not called, the one that fits the expected delegate."""

    methods: TermId
    expected: TermId


# Operators


class Operator(LanguageTerm, frozen=True):
    """The operator that the code declares for these operands, such as `op_Addition`."""

    name: str
    operands: tuple[TermId, ...]


class Operation(LanguageTerm, frozen=True):
    """What `a + b` gives, whether a declared operator or a built-in one computes it."""

    sign: str
    operator: TermId
    operands: tuple[TermId, ...]


class Conversion(LanguageTerm, frozen=True):
    """The declared operator that converts a value to a type."""

    wanted: TermId
    given: TermId
    is_cast: bool = False


class ArgumentConversions(LanguageTerm, frozen=True):
    """The declared operators that convert a call's arguments."""

    overload: TermId


# Values


class OrNull(LanguageTerm, frozen=True):
    """A value of the type `T?`."""

    value: TermId


class NotNull(LanguageTerm, frozen=True):
    """The `T` in a value that may be a `T?`."""

    value: TermId


class Either(LanguageTerm, frozen=True):
    """A value of the arm's type that the other arms convert to, as `ready ? a : b` is."""

    arms: tuple[TermId, ...]


class Grouping(StrEnum):
    TUPLE = "tuple"
    ANONYMOUS = "anonymous"


class NamedItems(LanguageTerm, frozen=True):
    """`(count: 1, name)` or `new { Count = 1, name }`. An item without a name has an empty one."""

    grouping: Grouping
    names: tuple[str, ...]
    values: tuple[TermId, ...]


class Piece(LanguageTerm, frozen=True):
    """What one variable gets in `var (a, b) = whole`."""

    whole: TermId
    position: int
    count: int


class Built(LanguageTerm, frozen=True):
    """What `new Cart()` gives: a value of just that class, and of no subclass."""

    value: TermId


class BuiltClass(LanguageTerm, frozen=True):
    """The class that is built where its name is not written, as by `new()`."""

    value: TermId


class RangeVariable(LanguageTerm, frozen=True):
    """The `x` of a query's `from x in source`."""

    source: TermId


class InheritedBound(LanguageTerm, frozen=True):
    """The bound of an override's type parameter, which only the overridden method spells."""

    method: TermId
    position: int
