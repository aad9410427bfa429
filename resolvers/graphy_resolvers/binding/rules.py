"""How a language differs from the others. The binder asks these, and never tests a language's name."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from graphy_producers.facts import PROPERTY, Site, Span
from graphy_resolvers.binding.reasons import STDLIB
from graphy_resolvers.binding.rows import Rows
from graphy_resolvers.binding.values import (
    UNKNOWN,
    Atom,
    Class,
    Composite,
    External,
    Function,
    Instance,
    Value,
    Variable,
)

if TYPE_CHECKING:
    from graphy_resolvers.binding.bridges import Reach
    from graphy_resolvers.binding.evaluator import Evaluator
    from graphy_resolvers.binding.world import Def, Unit
    from graphy_resolvers.kits.calls import Arguments, Match, Solution
    from graphy_resolvers.kits.members import Ancestor


def nearest_base_first(lineages: Sequence[Sequence[Ancestor]]) -> list[Ancestor]:
    order: dict[object, Ancestor] = {}
    for lineage in lineages:
        for ancestor in lineage:
            order.setdefault(ancestor.identity, ancestor)
    return list(order.values())


def heirs_first(lineages: Sequence[Sequence[Ancestor]]) -> list[Ancestor]:
    """An ancestor that several bases share comes after all of them."""
    return nearest_base_first([lineage[::-1] for lineage in reversed(lineages)])[::-1]


class Derived(NamedTuple):
    """An edge that no site spells. It is placed at the definition of its `src`."""

    src: str
    dst: str
    edge_type: str
    rule: str
    is_sure: bool = True


def flagged_as_property(ev: Evaluator, function: Function) -> bool:
    return bool(function.definition.fact.flags & PROPERTY)


def no_opinion(*_: Any) -> None:
    return None


def nothing(*_: Any) -> tuple[()]:
    return ()


def unknown(*_: Any) -> Value:
    return UNKNOWN


def always(*_: Any) -> bool:
    return True


@dataclass(frozen=True, slots=True)
class Rules:
    """A function that returns None leaves the question to the binder's general answer."""

    family: str
    global_name: Callable[[Evaluator, str], Value]
    """What a name is that no file defines."""
    star_exports: Callable[[Evaluator, str, str], bool] = always
    """Whether a star import of this module takes this name."""
    constructors: Callable[[Evaluator, Class], Value] = nothing
    """The functions that building this class runs."""
    element: Callable[[Evaluator, Atom, int | None], Value] = unknown
    """What iterating or unpacking gives."""
    awaited: Callable[[Evaluator, Atom], Value] = unknown
    subscript: Callable[[Evaluator, Atom, Sequence[Value]], Value | None] = no_opinion
    """Indexing, and the type constructors that are not classes."""
    as_object: Callable[[Evaluator, Atom], Atom | None] = no_opinion
    """The prelude's instance that has the members of a tuple, a literal or a function."""
    call_member: str = "<call>"
    """The member that calling an object runs."""
    prelude_reason: Callable[[str], str] = lambda path: STDLIB
    """Whether this path in the prelude is a builtin or belongs to the standard library."""
    special: Callable[[Evaluator, Unit, str, Any, Sequence[int]], Value | None] = no_opinion
    """Evaluates the producer's special terms."""
    linearize: Callable[[Sequence[Sequence[Ancestor]]], list[Ancestor]] = nearest_base_first
    class_parameters: Callable[[Evaluator, Def], Sequence[Def] | None] = no_opinion
    """The type parameters of a class that does not list them."""
    declaration: Callable[[Evaluator, External], Value | None] = no_opinion
    """What the prelude says about something outside."""
    library_class: Callable[[Evaluator, str], Def | None] = no_opinion
    """A class of a library that is too large to be read whole, as the prelude is."""
    see_through: Callable[[Evaluator, Function | Variable | Class], Value | None] = no_opinion
    """What reading a definition really gives: descriptors, decorators, enumerations."""
    call: Callable[[Evaluator, Atom, Arguments], Value | None] = no_opinion
    """The result of a call that no signature can describe, such as a cast."""
    missing_member: Callable[[Evaluator, Atom, str], Value | None] = no_opinion
    """A last chance for a member that a module or a class does not have."""
    composite_member: Callable[[Evaluator, Composite, str], Value | None] = no_opinion
    """A member of a shape that the language added."""
    own_member: Callable[[Evaluator, Atom, str], Value | None] = no_opinion
    """A member of something that is neither a module nor a class nor an instance."""
    described_by: Callable[[Evaluator, Atom], list[Function] | None] = no_opinion
    """The functions whose signatures describe a call, where they are not the callee's own."""
    accepts: Callable[[Evaluator, Atom, Atom], bool | None] | None = None
    """Whether a parameter takes an argument, in place of the test by descent. None if we cannot tell."""
    conversion: Callable[[Evaluator, Atom, Atom | None], int] | None = None
    """Set where each overload is a definition: the rank, from `overloads`, of passing a value or null as a type."""
    solve: Callable[[Evaluator, Function, Match, Arguments, int], Solution] | None = None
    """A call's type arguments, without the results of the callbacks from that position on."""
    can_override: Callable[[Evaluator, Def, Def], bool] = always
    """Whether this member of a class replaces that namesake in an ancestor, given that their parameters agree."""
    parts: Callable[[Evaluator, Def], Sequence[Def]] = nothing
    """The blocks, here or in other files, that may add members and bases to a class. The binder checks each."""
    class_member: Callable[[Evaluator, Class | Instance, str], Value | None] = no_opinion
    """A member of a class or an instance, where the first ancestor that has one is not the answer."""
    select: Callable[[Evaluator, Unit, Value, str], Value] | None = None
    """A member of anything but a module, where the answer depends on the file that asks."""
    calls_types: bool = True
    """Whether `T(x)` builds a `T`. If not, it converts, runs no code, and only refers to the type."""
    derived: Callable[[Evaluator, Unit], Iterable[Derived]] = nothing
    """The edges from a file's definitions that it does not spell, such as to the interfaces that they satisfy."""
    imports_files: bool = False
    """Whether an import names a definition alone, and so reaches the file that holds it too."""
    reduce: Callable[[Evaluator, Composite], Value | None] = no_opinion
    """What a deferred value comes to."""
    is_getter: Callable[[Evaluator, Function], bool] = flagged_as_property
    """Whether reading this member runs it."""
    follows_closures: bool = True
    """Whether a nested function that its factory handed out is the target of calls. Where most are wrappers that
    stand for some other function, it is not: such a call depends on the factory, and through that on the closure."""
    calls_fallbacks: bool = True
    """Whether `(given or fallback)()` calls the fallback. If not, it refers to it, and the call stays a label."""
    static_space: str = ""
    """The namespace of the members that are read from a class, if instances do not share them."""
    special_rule: str = "special"
    """What `adj.rule` says of an edge that a special term made."""
    rule_of: Callable[[Evaluator, Unit, int], str | None] = no_opinion
    """The same, where it depends on the term."""
    same_parameters: Callable[[Evaluator, Function, Function], bool] | None = None
    """Whether two overloads have one signature, where type arguments are not erased."""
    rows: Callable[[Evaluator, Unit, list[Site], list[Span]], Rows] | None = None
    """All of a file's rows, for a language that has no terms, and whose locator settles every name."""
    bridged: Callable[[Evaluator, str, str, str], Iterable[Reach]] = nothing
    """What a bridge in this file, of this kind and content, reaches among the definitions of this language."""
