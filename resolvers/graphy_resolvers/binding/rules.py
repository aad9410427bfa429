"""What a framework tells the binder. This interface is provisional.

    def add_handler(call: Call) -> None:
        if handler := call.argument(1, "handler"):
            call.file.add_use(call.site.owner, call.file.value(handler), handler, rule="bus")

    RULES = Rules(calls=(OnCall(Names.exported("bus", "subscribe"), add_handler),))

This rule runs for `bus.subscribe(...)` under any alias or re-export, whether or not `bus` is
installed, and never for a `subscribe` of the repo's own. Rules apply to the repo's own files, once
one of them imports one of the framework's packages.

A rule learns all that it knows from its argument, which records each read. It must keep no state
of its own, or an update will differ from a cold build.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from graphy_resolvers.binding.routes import Route
    from graphy_resolvers.binding.rule_call import Call, CallTerm
    from graphy_resolvers.binding.rule_file import BoundFile, SourceFile
    from graphy_resolvers.binding.tables import TableCall, TableSetting
    from graphy_resolvers.binding.values import Atom, Value, Variable
    from graphy_resolvers.binding.world import Def


class NameSet(Protocol):
    """Qualified names. `plugins.names.Names` is one."""

    def holds(self, name: str) -> bool: ...


class OnCall(NamedTuple):
    """Runs for each call, decorator or annotation that names one of these, or a subclass of one."""

    names: NameSet
    apply: Callable[[Call], object]
    if_unresolved: tuple[str, ...] = ()
    """Last names for which it also runs where the callee is unknown, as on an untyped parameter.
    `Call.is_resolved` is then false. Ask for more evidence, and make no `sure` edge."""


class OnSubclass(NamedTuple):
    """Runs for each class that derives from one of these, or that one of them decorates."""

    names: NameSet
    apply: Callable[[BoundFile, Def], None]
    if_unresolved: bool = False
    """Whether it also runs for a class with an unknown base or decorator. Make no `sure` edge."""


class Returns(NamedTuple):
    """Gives a call of one of these its value, in place of what its source or stub says."""

    names: NameSet
    value: Callable[[SourceFile, Value, list[Value]], Value | None]
    """Takes the file, the callee and the arguments. None leaves the call as it is."""


class Gives(NamedTuple):
    """As `Returns`, for a rule that needs the receiver, keywords, or only some arguments."""

    names: NameSet
    value: Callable[[CallTerm], Value | None]
    if_unresolved: tuple[str, ...] = ()
    """As for `OnCall`. What the rule then gives is only one of the things that the call may be."""


class HasMembers(NamedTuple):
    """Supplies the members that a framework makes at run time, such as a model's `objects`.

    It is asked where the repo's own code has no such member. Its answer serves all of the repo's
    files, so it must not depend on which of them asks.
    """

    value: Callable[[SourceFile, Atom, str], Value | None]
    """Takes a file, the class or object, and the member's name. None leaves it as it is."""


class Exports(NamedTuple):
    """Says what a library's variable holds in this repo, as Flask-Login's `current_user` does."""

    package: str
    name: str
    value: Callable[[SourceFile], Value | None]


class Annotation(NamedTuple):
    """Gives the values of a library's generic type, such as `QuerySet[Order]`."""

    names: NameSet
    value: Callable[[SourceFile, Value], Value | None]
    """Takes the file, and the values of the first type argument."""


class Provides(NamedTuple):
    """Looks up the `Provided` terms of one scope."""

    scope: str
    value: Callable[[SourceFile, str], Value | None]


class Supplies(NamedTuple):
    """Gives its value to an untyped parameter of a function that the framework calls."""

    value: Callable[[SourceFile, Def, str], Value | None]
    """Takes the file, the function and the parameter's name. None leaves it unknown."""
    rule: str
    """What `adj.rule` says where the parameter itself is called."""


class Passes(NamedTuple):
    """Gives their values to the parameters of a function that is written as an argument."""

    methods: tuple[str, ...]
    """The last names of the callees for which it is asked. It must check what they resolve to."""
    value: Callable[[CallTerm, int], Value | None]
    """Takes the call and the parameter's position. None leaves it as it is."""


class Registry(NamedTuple):
    """A scope that a framework keeps at run time, such as its signals or tasks by name.

    Look a name up with `SourceFile.registered`.
    """

    framework: str
    entries: Callable[[SourceFile], Iterable[tuple[str, Value]]]
    """What one file registers. It is asked of each file that imports the framework."""


class Rules(NamedTuple):
    calls: tuple[OnCall, ...] = ()
    classes: tuple[OnSubclass, ...] = ()
    results: tuple[Returns, ...] = ()
    parameters: tuple[Supplies, ...] = ()
    files: tuple[Callable[[BoundFile], None], ...] = ()
    """Each runs once for every file, for what no call or class marks, such as a test."""
    decorators: tuple[OnCall, ...] = ()
    """As `calls`, but only for decorators and annotations, so they cost other calls nothing.
    Here a callee is unresolved whenever its source was not found."""
    gives: tuple[Gives, ...] = ()
    members: tuple[HasMembers, ...] = ()
    exports: tuple[Exports, ...] = ()
    generated: tuple[Callable[[SourceFile, Atom, str, Value], Value | None], ...] = ()
    """Each may say what a generated module exports, be that module there or not. It takes the
    file, the module, the name, and what the language has found for that."""
    callbacks: tuple[Passes, ...] = ()
    annotations: tuple[Annotation, ...] = ()
    provides: tuple[Provides, ...] = ()
    attributes: tuple[Callable[[SourceFile, Variable], Value | None], ...] = ()
    """Each may say what reading a variable of one of the repo's classes gives, as of a relation."""
    routes: tuple[Callable[[SourceFile], Sequence[Route]], ...] = ()
    """Each gives all that the repo serves, in the order in which they are tried."""
    routes_of_test: tuple[Callable[[SourceFile], Sequence[Route]], ...] = ()
    """Each gives those that one test file defines for itself."""


class _Loads(Protocol):
    def load(self) -> Rules: ...


class FrameworkRules(Protocol):
    """The binder's half of a `plugins.framework.Framework`, which describes each field."""

    @property
    def name(self) -> str: ...
    @property
    def packages(self) -> tuple[str, ...]: ...
    @property
    def folders(self) -> tuple[str, ...]: ...
    @property
    def is_standard(self) -> bool: ...
    @property
    def hops(self) -> int: ...
    @property
    def catalog(self) -> str: ...

    @property
    def rules(self) -> _Loads | None: ...
    @property
    def tables(self) -> tuple[TableCall | TableSetting, ...]: ...
