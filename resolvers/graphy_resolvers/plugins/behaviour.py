"""What a library does with a repo's code where no edge shows it, declared as data.

A language declares this of its standard library, and a framework of itself. Test selection and dead
code see the sum. Names are qualified unless a field says otherwise; see `Names`.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import NamedTuple, TypeVar

from graphy_resolvers.plugins.names import NO_NAMES, Names


class Testing(NamedTuple):
    """How tests are marked. A language's runner reads those fields that suit it."""

    decorators: Names = NO_NAMES
    """They make a function a test."""
    class_decorators: Names = NO_NAMES
    """They make each method of a class a test."""
    bases: Names = NO_NAMES
    """In their subclasses, a method is a test if its name says so."""
    declarations: Names = NO_NAMES
    """A call of one declares a test, as `it("adds", ...)` does."""
    hook_decorators: Names = NO_NAMES
    """They make a function run before or after tests."""
    hook_names: Names = NO_NAMES
    """The plain names of functions that run before or after the tests beside them."""
    fixtures: Names = NO_NAMES
    """Decorators that offer a function to tests. It is no test, whatever its name."""
    runner_code: Names = NO_NAMES
    """The code of runners and assertions, which calls nothing of the product's by itself."""
    runner_files: Names = NO_NAMES
    """The names of files that only the runner loads."""
    migration_files: Names = NO_NAMES
    """The paths, from a slash, of the migrations that run before any test of the database."""
    adding_steps: Names = NO_NAMES
    """The last names of what such a file calls, if it only adds to the schema."""
    altering_steps: Names = NO_NAMES
    """The exceptions to those."""


class Callbacks(NamedTuple):
    """Which definitions are called from outside the repo.

    Any decorator may register what it decorates, and any outside base may call its heirs' methods,
    unless it is listed here.
    """

    plain_decorators: Names = NO_NAMES
    """They only mark or wrap, so what they decorate can be dead."""
    wrappers: Names = NO_NAMES
    """They register nothing on import, though what they decorate may be an entry point."""
    wrapper_makers: Names = NO_NAMES
    """A decorator of the repo's own only wraps if it uses one of these."""
    caches: Names = NO_NAMES
    """Decorators that may answer without running the function."""
    plain_bases: Names = NO_NAMES
    """They call none of their heirs' methods."""
    structural_bases: Names = NO_NAMES
    """They make an interface that a class can satisfy without naming it."""
    container_bases: Names = NO_NAMES
    """They call only `container_methods`."""
    container_methods: Names = NO_NAMES
    special_methods: Names = NO_NAMES
    """The plain names of members that the language itself uses."""
    protocol_methods: Names = NO_NAMES
    """The plain names of methods that libraries call on the objects that they are given."""
    import_hooks: Names = NO_NAMES
    """The plain names of functions that may run once their module is loaded."""
    entry_points: Names = NO_NAMES
    """The plain names that are looked up from outside. A framework's count where it is imported."""
    read_variables: Names = NO_NAMES
    """The plain names of a module's variables that a tool reads."""
    loaded_files: Names = NO_NAMES
    """The names of files whose definitions a tool reads, so that none of them is dead."""


class Reflection(NamedTuple):
    """What reaches code by names that are known only at run time."""

    name_lookups: Names = NO_NAMES
    """They take the name of a definition as a string."""
    member_readers: Names = NO_NAMES
    """They may take any member of an object."""
    global_readers: Names = NO_NAMES
    """They may take any definition of the module that calls them."""
    local_readers: Names = NO_NAMES
    """They may take any definition of the scope that calls them."""
    module_tables: Names = NO_NAMES
    """They hold the loaded modules, so that a module can get hold of itself."""
    catch_alls: Names = NO_NAMES
    """The plain names of functions that supply the members which are not defined."""
    importers: Names = NO_NAMES
    """They may load any module."""
    loaders: Names = NO_NAMES
    """Once one of these is imported, any module may be loaded."""
    service_containers: Names = NO_NAMES
    """Once a test imports one of these, any class may be built."""
    spawners: Names = NO_NAMES
    """They start a process, which may run any script of the repo."""
    subclass_hooks: Names = NO_NAMES
    """The plain names of methods that run when a subclass is defined."""
    metaclass_bases: Names = NO_NAMES
    subclass_finders: Names = NO_NAMES
    """They find the subclasses of a class."""
    clients: Names = NO_NAMES
    """They send a request, which in a test may be answered by any code of the repo."""
    renderers: Names = NO_NAMES
    """They may run any template that is not read."""
    text_renderers: Names = NO_NAMES
    """They render a template that is given as a string, which may use any filter or tag."""
    followed_clients: Names = NO_NAMES
    """Those of `clients` whose requests a rule follows to the repo's routes, if it has any."""
    redirectors: Names = NO_NAMES
    """They send a client on to another URL."""
    only_loaded: Names = NO_NAMES
    """The paths of modules that `loaders` import, though edges say where their code runs."""


Rules = TypeVar("Rules", Testing, Callbacks, Reflection)


def combined(first: Rules, others: Iterable[Rules]) -> Rules:
    """Each field holds the names of them all."""
    fields = zip(first, *others, strict=True)
    return type(first)(*(reduce(or_, field) for field in fields))
