"""A framework, as one object. It registers under the entry point `graphy.frameworks`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from graphy_resolvers.plugins.behaviour import Callbacks, Reflection, Testing

if TYPE_CHECKING:
    from graphy_resolvers.binding.layout import Module, Place
    from graphy_resolvers.binding.rules import Rules
    from graphy_resolvers.binding.tables import TableCall, TableSetting
    from graphy_resolvers.plugins.codebase import Codebase, Definition
    from graphy_resolvers.plugins.lazy import Lazy
    from graphy_resolvers.plugins.runner import Runner

ANY_LANGUAGE = "*"


class Documents(NamedTuple):
    """Files of configuration that a framework reads."""

    paths: str
    """A regular expression that is sought in a path."""
    scopes: Lazy[Callable[[Mapping[str, str], Callable[[str], None]], Mapping[str, Module]]]
    """Is given their texts by their paths, and a function that reports a problem."""


class Framework(NamedTuple):
    name: str
    language: str
    """The name of the `Language` whose files it applies to, or `ANY_LANGUAGE`."""
    packages: tuple[str, ...]
    """As code imports them. They need not be installed."""
    scopes: tuple[Lazy[Callable[[Mapping[str, Place]], Mapping[str, Module]]], ...] = ()
    """Each is given every file's place by its key, and returns the scopes that the framework makes
    of where files lie. Their keys begin with a slash."""
    documents: Documents | None = None

    # What the binder should know of it. It asks only in a repo that imports one of the packages.
    rules: Lazy[Rules] | None = None
    tables: tuple[TableCall | TableSetting, ...] = ()
    folders: tuple[str, ...] = ()
    """Folders of source files that show it to be in use, as an import does."""
    is_standard: bool = False
    """Whether the language's platform has it, so that it is in use with no import."""
    hops: int = 0
    """Over how many of the repo's own imports a file may get one of its objects, such as `app`,
    and register something through that."""

    catalog: str = ""
    """The key of a module that shows it to be in use, such as that of the `.proto` files."""
    serves_routes: bool = False
    """Whether its rules list routes, so that `routes` can say whose it reads."""

    # What test selection and dead code should know of it.
    testing: Testing = Testing()
    callbacks: Callbacks = Callbacks()
    reflection: Reflection = Reflection()
    runner: Lazy[Runner] | None = None
    entry_point: Lazy[Callable[[Codebase, Definition], bool]] | None = None
    """Whether it looks a definition up, where a name alone cannot tell."""
