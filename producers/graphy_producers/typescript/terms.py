"""The forms of term that only TypeScript and JavaScript have."""

from __future__ import annotations

from graphy_producers.facts import LanguageTerm, TermId

# Types


class NamedType(LanguageTerm, frozen=True):
    """A value of the type `name<arguments>`."""

    name: TermId
    arguments: tuple[TermId, ...] = ()


class TypeQuery(LanguageTerm, frozen=True):
    """The type `typeof subject`: any value like the one that the subject holds."""

    subject: TermId


class Intersection(LanguageTerm, frozen=True):
    parts: tuple[TermId, ...]


class Lookup(LanguageTerm, frozen=True):
    """`container[key]`, as a type or as an expression."""

    container: TermId
    key: TermId
    computed_name: str = ""  # if the key is a symbol, it names a member as written: `[key]`


class Conditional(LanguageTerm, frozen=True):
    """The type `checked extends pattern ? then : otherwise`."""

    checked: TermId
    pattern: TermId
    then: TermId
    otherwise: TermId
    inferred: tuple[TermId, ...]  # the pattern's `infer` parameters


class Assigned(LanguageTerm, frozen=True):
    """A variable's declared type. Of a union, only the arms that the assigned value fits."""

    declared: TermId
    assigned: TermId


class Erased(LanguageTerm, frozen=True):
    """`value as any`. Nothing is known of it, though a framework's rule may look behind it."""

    value: TermId


class Preferred(LanguageTerm, frozen=True):
    """The first value if anything is known of it, or else the fallback."""

    first: TermId
    fallback: TermId


# Classes and functions


class Constructed(LanguageTerm, frozen=True):
    """What `new callee<type_arguments>()` calls."""

    callee: TermId
    type_arguments: tuple[TermId, ...] = ()


class Extended(LanguageTerm, frozen=True):
    """The type of the objects that a constructor makes, for `extends` and `instanceof`."""

    constructor: TermId
    type_arguments: tuple[TermId, ...] = ()


class NearestNamed(LanguageTerm, frozen=True):
    """The nearest class with a name that a type is, or derives from."""

    type: TermId


class Invoked(LanguageTerm, frozen=True):
    """The functions that `subject.call(...)` or `subject.apply(...)` may run."""

    subject: TermId


class ParameterOf(LanguageTerm, frozen=True):
    """What a function declares for its parameter at this position."""

    function: TermId
    position: int


class Delegated(LanguageTerm, frozen=True):
    """What `yield* iterable` gives: the value that its iterator returns."""

    iterable: TermId


# Modules


class Required(LanguageTerm, frozen=True):
    """What `require` gives of a module, in one namespace."""

    module: TermId
    space: str

    def import_step(self) -> str:
        return str(("require", self.space))


class Imported(LanguageTerm, frozen=True):
    """An imported name, which may be a value, a type and a namespace at once."""

    meanings: tuple[TermId, ...]


class InModule(LanguageTerm, frozen=True):
    """A name inside `declare module`: that module's export, or else the fallback."""

    module: TermId
    name: str
    fallback: TermId


# Components


class Unwrapped(LanguageTerm, frozen=True):
    """A name of a script as Vue's template reads it: of a ref, its `value`."""

    subject: TermId


class OfComponent(LanguageTerm, frozen=True):
    """The instance that a tag makes, or what that hands to the content of one of its slots."""

    component: TermId
    slot: str = ""


class Stored(LanguageTerm, frozen=True):
    """Svelte's `$store`: what the store passes to its subscribers."""

    store: TermId


class InTemplate(LanguageTerm, frozen=True):
    """A name in Vue's template that no script declares: a member of the instance, or a global."""

    name: str
    instance: TermId


class Registered(LanguageTerm, frozen=True):
    """What the project has under a name, such as the component of a tag, or a layout."""

    kind: str
    name: str


class Bound(LanguageTerm, frozen=True):
    """The inputs and outputs of this name that an element's component and directives have."""

    name: str
    holders: tuple[TermId, ...]


class ComponentsOf(LanguageTerm, frozen=True):
    """The components among the files of a module. Whoever loads such a file means to show it."""

    module: TermId


# Tests. Each splits the arms of its subject into those that may pass and those that may fail.


class HasValue(LanguageTerm, frozen=True):
    """`subject.member === value`."""

    subject: TermId
    member: str
    value: TermId


class HasMember(LanguageTerm, frozen=True):
    """`"member" in subject`."""

    subject: TermId
    member: str


class IsTruthy(LanguageTerm, frozen=True):
    """`if (subject.member)`."""

    subject: TermId
    member: str


class HasTypeName(LanguageTerm, frozen=True):
    """`typeof subject === "type_name"`."""

    subject: TermId
    type_name: str
