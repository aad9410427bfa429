"""What the verbs that guess or judge must know of a language: tests, visibility, loading.

    class ToyConventions(Conventions):
        runners = (ToyRunner(),)
        standard_callbacks = Callbacks(entry_points=Names("start"))

Every part has a default that errs on the side of more tests and less dead code.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Protocol

from graphy_resolvers.binding import reasons
from graphy_resolvers.plugins.behaviour import Callbacks, Reflection, Testing, combined
from graphy_resolvers.plugins.names import NO_NAMES, Names

if TYPE_CHECKING:
    from graphy_producers.facts import Site, Summary
    from graphy_producers.syntax.shapes import Shape
    from graphy_resolvers.binding.layout import Module
    from graphy_resolvers.plugins.codebase import Codebase, Definition, Label, Use
    from graphy_resolvers.plugins.ecosystem import Ecosystem
    from graphy_resolvers.plugins.framework import Framework
    from graphy_resolvers.plugins.lazy import Lazy
    from graphy_resolvers.plugins.runner import Runner

_IN_ANY_LANGUAGE = Callbacks(
    entry_points=Names("main"),
    # Streams, iterators, mappings and handlers have these in most libraries.
    protocol_methods=Names(
        *("close", "flush", "read", "seek", "truncate", "write"),
        *("default", "emit", "filter", "format", "get", "items", "keys", "next", "send"),
    ),
    loaded_files=Names("test.*", "testing.*"),
)


class Visibility(Enum):
    PUBLIC = auto()
    """Code outside the repo can use it."""
    PRIVATE = auto()
    UNDECLARED = auto()
    """It is public if its package offers it, by a re-export or in its front file."""


class Unparsed(NamedTuple):
    """Text that may run any definition which it names, and that makes no edges."""

    holder: Definition
    text: str


class WrittenImport(NamedTuple):
    name: str  # whole and dotted: a module, or a name in one
    line: int
    is_for_types: bool


class Schema(Protocol):
    """For a language whose statements are about objects that may be defined in any file."""

    def objects_of(
        self, modules: Mapping[str, Module], file: str, id: str, statement: Shape
    ) -> list[str]:
        """The ids of the objects that a statement is about, as far as they still stand."""

    def is_written_in(self, modules: Mapping[str, Module], id: str, files: Iterable[str]) -> bool:
        """Whether one of these files defines or alters the object."""


class Conventions:
    """The class says what holds for the language. An instance answers about one codebase."""

    runners: ClassVar[Sequence[Runner]] = ()
    """Frameworks may bring more."""
    ecosystem: ClassVar[Lazy[Ecosystem] | None] = None
    """Without it, no dependency is reported as undeclared or unused."""
    schema: ClassVar[Schema | None] = None

    standard_testing: ClassVar = Testing()
    standard_callbacks: ClassVar = Callbacks()
    standard_reflection: ClassVar = Reflection()

    needs_imports: ClassVar[bool] = True
    """False where a file may use another without importing it, as within a package of Java."""
    imports_run_code: ClassVar[bool] = True
    is_statically_typed: ClassVar[bool] = False
    """If so, only an override can stand in for a method, and the use of a type initialises it."""
    modules_are_iterable: ClassVar[bool] = True
    """Whether code that is given a module can take all of its members without reflection."""
    locals_may_be_members: ClassVar[bool] = True
    """Whether what a function defines may be reached by name, as a member of some object."""
    subclass_hooks: ClassVar[Names] = NO_NAMES
    """The names of the methods by which a class learns of each class that derives from it."""

    tool_scripts: ClassVar[Names] = NO_NAMES
    """The names of source files that set up a build or a test run, and so may affect any test."""
    task_scripts: ClassVar[Names] = NO_NAMES
    """The names of source files that serve development, and are no part of the product."""
    generated_files: ClassVar[Names] = NO_NAMES
    routine_members: ClassVar[Names] = NO_NAMES
    """The plain names of boilerplate, which `explore` ranks low."""
    artifacts: ClassVar[Names] = NO_NAMES
    """The names of the folders that its tools fill, such as caches and installed packages."""

    def __init__(
        self, code: Codebase, nodes: Sequence[Definition], frameworks: Sequence[Framework]
    ) -> None:
        self.code = code
        self.nodes = nodes
        """Those of the codebase that are in this language."""
        self._frameworks = frameworks

    @cached_property
    def testing(self) -> Testing:
        """Of the language and its frameworks together, as are `callbacks` and `reflection`."""
        return combined(self.standard_testing, (each.testing for each in self._frameworks))

    @cached_property
    def callbacks(self) -> Callbacks:
        others = [_IN_ANY_LANGUAGE, *map(self._callbacks_of, self._frameworks)]
        return combined(self.standard_callbacks, others)

    @cached_property
    def reflection(self) -> Reflection:
        return combined(self.standard_reflection, (each.reflection for each in self._frameworks))

    def _callbacks_of(self, framework: Framework) -> Callbacks:
        """`upgrade` is an entry point only in a repo that uses the tool which looks it up."""
        if not framework.callbacks.entry_points.patterns:
            return framework.callbacks
        if any(map(Names.under(*framework.packages).holds, self.code.imported_names)):
            return framework.callbacks
        return framework.callbacks._replace(entry_points=NO_NAMES)

    def is_entry_point(self, node: Definition) -> bool:
        """Whether it is called from outside because of where it lies, or of a comment on it."""
        tests = (each.entry_point.load() for each in self._frameworks if each.entry_point)
        return any(test(self.code, node) for test in tests)

    def visibility(self, node: Definition) -> Visibility:
        return Visibility.PRIVATE if node.name.startswith("_") else Visibility.UNDECLARED

    def is_of_application(self, module: Definition) -> bool:
        """Whether it is published to no one, so that only the repo can import it."""
        return False

    def is_loaded_by_path(self, module: Definition) -> bool:
        """Whether a tool or a computed import may load it, and take any of its definitions."""
        return False

    def may_be_entry(self, module: Definition) -> bool:
        """Of a file that nothing imports: whether it looks like one that is run or served."""
        return True

    def has_plain_variables(self, module: Definition) -> bool:
        """Whether each use of its variables and types names them, so that they can be dead."""
        return False

    def is_sealed(self, module: Definition) -> bool:
        """Whether other files can reach only what it exports, and only by importing that."""
        return False

    def exported_names(self, summary: Summary) -> set[str]:
        """Of a sealed module: the names, as it defines them, of the definitions that it exports."""
        return set()

    def only_exports(self, use: Use) -> bool:
        """Whether this use, at the top of a sealed module, merely exports what it names."""
        return False

    def is_called_only_by_name(self, method: Definition) -> bool:
        """Whether no interface, base or library can call it."""
        return False

    def may_read_own_member(self, reflection: Label) -> bool:
        """Whether this use of one of the `member_readers`, in a class, may be of that class."""
        return True

    def loaded_before(self, module: Definition) -> Iterator[Definition]:
        """The modules that an import of this one runs too, though it does not name them."""
        yield from ()

    def may_lead_anywhere(self, unresolved_import: Label) -> bool:
        """Whether it may lead to code of the repo, whatever its name."""
        return unresolved_import.reason in (reasons.UNREADABLE, reasons.EXCLUDED)

    def computed_imports(self) -> Iterator[Definition]:
        """The holders of imports whose syntax lets them choose a module at run time."""
        yield from ()

    def is_linted(self, module: Definition) -> bool:
        """Whether import-linter reads such a file."""
        return False

    def written_imports(
        self, module: Definition, summary: Summary, sites: Sequence[Site]
    ) -> Iterator[WrittenImport]:
        """Of a linted file: what its import statements spell, wherever that leads."""
        yield from ()

    def unparsed(self) -> Iterator[Unparsed]:
        yield from ()

    def unit_of(self, module: Definition) -> str:
        """A name for the modules that are all loaded when a test in one of them runs, if any."""
        return ""

    def share_scope(self, one: Definition, other: Definition) -> bool:
        """Where no imports are needed: whether two modules are too close to depend on each other.

        By default, they are if they lie in one package.
        """
        return one.dotted.rpartition(".")[0] == other.dotted.rpartition(".")[0]


class DeclarationConventions(Conventions):
    """For files that hold no code, and declare what programs outside the repo may use too."""

    standard_callbacks = Callbacks(loaded_files=Names("*"))
    imports_run_code = False
    is_statically_typed = True
    modules_are_iterable = False
    locals_may_be_members = False

    def visibility(self, node: Definition) -> Visibility:
        return Visibility.PUBLIC
