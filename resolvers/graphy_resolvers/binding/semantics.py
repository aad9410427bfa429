"""What a language tells the binder, which calls these methods and never tests its name.

Each has a default, so a language of functions, variables and modules overrides none. A language
with classes starts from `kits.objects.ObjectSemantics` instead.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple, final

from mypy_extensions import mypyc_attr

from graphy_producers import facts as f
from graphy_producers.ids import bare, unsegment
from graphy_resolvers.binding import modules, reasons, rulebook
from graphy_resolvers.binding.evaluator import OF_UNKNOWN_RECEIVER, Evaluator, Form, Readable
from graphy_resolvers.binding.file_rows import FileRows
from graphy_resolvers.binding.forms import FORMS
from graphy_resolvers.binding.layout import prelude_key
from graphy_resolvers.binding.reasons import Reason
from graphy_resolvers.binding.rows import Rows
from graphy_resolvers.binding.values import (
    STANDS_IN,
    Atom,
    Class,
    Composite,
    External,
    Function,
    ModuleValue,
    Unknown,
    Value,
    Variable,
)
from graphy_resolvers.binding.world import Def, Library, Unit, World

if TYPE_CHECKING:
    from graphy_resolvers.binding.bridges import Reach
    from graphy_resolvers.binding.outcomes import Closures
    from graphy_resolvers.binding.rules import FrameworkRules


class Derived(NamedTuple):
    """An edge that no site spells, such as from a Go struct to an interface that it satisfies."""

    src: str
    dst: str
    edge_type: f.EdgeType
    rule: str
    is_sure: bool = True


@mypyc_attr(allow_interpreted_subclasses=True)
class Semantics(Evaluator):
    """One instance serves all the files of a language, until the binder starts afresh."""

    family: ClassVar[str]
    forms: ClassVar[Mapping[type[f.Term], Form]] = FORMS
    imports_files: ClassVar[bool] = False
    """Whether an import names a definition alone, and so reaches the file that holds it too."""
    calls_fallbacks: ClassVar[bool] = True
    """Whether `(given or fallback)()` calls the fallback, or only refers to it."""

    def __init__(self, library: Library, of_language: Callable[[str], type[Semantics]]) -> None:
        super().__init__(library)
        self.of_language = of_language
        self.frameworks_of: Callable[[str], Sequence[FrameworkRules]] = lambda language: ()
        self.prelude = self.unit(prelude_key(self.family))

    # Names

    def global_name(self, name: str) -> Value:
        """What a name is that no file defines, such as `len`."""
        return (Unknown(reasons.UNDEFINED),)

    def is_star_exported(self, module_key: str, name: str) -> bool:
        """Whether a star import of this module takes this name."""
        return True

    def declaration(self, outside: External) -> Value | None:
        """What the prelude says about something that has no source here."""
        return None

    def prelude_reason(self, path: str) -> Reason:
        """Whether this path in the prelude is a builtin or belongs to the standard library."""
        return reasons.STDLIB

    def outside_name(self, definition: Def) -> External:
        """How a label names one of the prelude's definitions."""
        return External(bare(definition.fact.path), self.prelude_reason(definition.fact.path))

    def qualified_name(self, definition: Def) -> str:
        """What the rules of frameworks call a definition. It begins as an import of it would."""
        if definition.unit.is_prelude:
            return self.outside_name(definition).literal
        return unsegment(bare(definition.unit.place.dotted_of(definition.fact.path)))

    def ancestors(self, cls: Def) -> Value:
        """The class, and all that it derives from. A base without source is external or unknown."""
        return (Class(cls),)

    def is_deprecated(self, unit: Unit, key: str) -> bool:
        """Of a definition with all its overloads, or of the file if the key is `TOP`."""
        return self.deprecation(unit, key).is_stated

    # Values

    def select(self, asker: Unit, value: Value, name: str) -> Value:
        """`value.name`, as written in this file. What a file may see can depend on which it is."""
        return self.member(value, name)

    def find_member(self, atom: Atom, name: str) -> Value:
        if isinstance(atom, ModuleValue):
            return modules.member(self, atom.key, name) or modules.missing(self, atom.key, name)
        if isinstance(atom, External) and not atom.is_opaque:
            literal = f"{atom.literal}.{f.written_name(name)}"
            return (External(literal, atom.reason, is_opaque=atom.is_instance),)
        return OF_UNKNOWN_RECEIVER

    def read(self, atom: Readable) -> Value:
        if isinstance(atom, External):
            return self.declaration(atom) or (atom,)
        if isinstance(atom, Variable):
            return self.value(atom.definition.unit, self.body(atom.definition).value)
        if isinstance(atom, Composite) and atom.shape == STANDS_IN:
            return atom.parts[1]
        return (atom,)

    @final
    def rule_of_supplied(self, unit: Unit, term: f.Supplied) -> str:
        """What `adj.rule` says of an edge to what a framework passes as a parameter."""
        return rulebook.of_file(self, unit).supplied(self, unit, term).rule

    def rule_of_global(self, unit: Unit, name: str) -> str:
        """What `adj.rule` says of an edge to a name that the file neither defines nor imports."""
        return "value"

    def rule_of_own_term(self, unit: Unit, term: int) -> str:
        """What `adj.rule` says of an edge that one of the language's own terms made."""
        return "value"

    # Calls

    def constructors(self, cls: Class) -> Value:
        """The functions that building this class runs."""
        return ()

    def functions_of(self, callee: Atom) -> list[Function]:
        """The functions whose signatures describe a call of this, such as its `__call__`."""
        return [callee] if isinstance(callee, Function) else []

    def is_getter(self, function: Function) -> bool:
        """Whether reading this member runs it."""
        return bool(function.definition.fact.flags & f.PROPERTY)

    def runs_code(self, callee: Value) -> bool:
        """Whether calling this runs anything. If not, the call only refers to it."""
        return True

    def closures_in_reach(self, unit: Unit, callee_term: int) -> Closures:
        """The nested functions that this call may have as its target."""
        return None

    # Rows

    def extended_by(self, part: Def) -> Sequence[Def]:
        """The types that a block adds members to, as Rust's `impl` does."""
        return ()

    def overrides_in(self, cls: Def) -> Iterable[Derived]:
        """The members that replace others because of this class."""
        return ()

    def derived_edges(self, unit: Unit) -> Iterable[Derived]:
        """Any other edges from this file's definitions that it does not spell."""
        return ()

    def rows(self, unit: Unit, positions: f.Positions) -> Rows:
        """All of a file's rows. Only a language without terms needs its own way."""
        return FileRows(self, unit).bind(positions)

    @staticmethod
    def bridged(world: World, file: str, bridge: f.Bridge) -> Iterable[Reach]:
        """What a string in another language's file reaches among this one's definitions."""
        return ()
