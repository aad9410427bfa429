"""Loads the conventions and runners of the installed languages and frameworks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary, proxy

from graphy.build import entry_points, languages, plugins
from graphy.query.results import BlindSpot
from graphy.store.generation import FAILED_PLUGIN

if TYPE_CHECKING:
    from graphy_resolvers.plugins.codebase import Codebase, Definition, Label, Use
    from graphy_resolvers.plugins.conventions import Conventions
    from graphy_resolvers.plugins.ecosystem import Ecosystem
    from graphy_resolvers.plugins.framework import Framework
    from graphy_resolvers.plugins.language import Language
    from graphy_resolvers.plugins.names import Names
    from graphy_resolvers.plugins.runner import Runner, Test

_problems: set[str] = set()  # of the third parties' plugins that were needed
_applied: WeakKeyDictionary[Codebase, ByLanguage] = WeakKeyDictionary()


def of_language(dialect: str) -> type[Conventions]:
    language = languages.named(dialect)
    if problem := plugins.problem_with(language):
        _problems.add(problem)
        return _of_no_language()
    return language.conventions.load()


def of_file(path: str) -> type[Conventions]:
    dialect = languages.language_of(path)
    return of_language(dialect) if dialect else _of_no_language()


def _of_no_language() -> type[Conventions]:
    from graphy_resolvers.plugins.conventions import Conventions

    return Conventions


@cache
def ecosystem_of(dialect: str) -> Ecosystem | None:
    if ecosystem := of_language(dialect).ecosystem:
        language = languages.named(dialect)
        with plugins.contained(language, _problems.add), entry_points.own_imports_only():
            return ecosystem.load()
    return None


def runners() -> dict[str, Runner]:
    """All that are installed, by name."""
    return {
        runner.name: runner
        for language in languages.installed()
        for runner in _runners_of(language.name)
    }


def runners_of_file(path: str) -> list[Runner]:
    language = languages.of_file(path)
    return list(_runners_of(language.name)) if language else []


def runners_for(code: Codebase) -> list[Runner]:
    """Those of the languages that it has."""
    return [runner for language in applied_to(code).families for runner in _runners_of(language)]


def tests_in(code: Codebase) -> Iterator[Test]:
    """As each runner finds them."""
    for language, applied in applied_to(code).families.items():
        for runner, plugin in _runners_of(language).items():
            with plugins.contained(plugin, _problems.add):
                yield from runner.tests(applied)


def _runners_of(name: str) -> dict[Runner, Language | Framework]:
    """A language's own and those of its frameworks, each with the plugin that brings it."""
    found: dict[Runner, Language | Framework]
    found = dict.fromkeys(of_language(name).runners, languages.named(name))
    for framework in _frameworks_of(name):
        if framework.runner:
            found[framework.runner.load()] = framework
    return found


def _frameworks_of(language: str) -> list[Framework]:
    return plugins.usable_frameworks(language, _problems.add)


def is_hook(path: str, name: str) -> bool:
    """Whether the language or a framework runs a function of this name in this file, unasked."""
    language = languages.of_file(path)
    if not language:
        return False
    standard, frameworks = of_language(language.name), _frameworks_of(language.name)
    callbacks = [standard.standard_callbacks, *(each.callbacks for each in frameworks)]
    testing = [standard.standard_testing, *(each.testing for each in frameworks)]
    return any(each.hook_names.holds(name) for each in testing) or any(
        (each.import_hooks | each.special_methods | each.entry_points).holds(name)
        for each in callbacks
    )


def is_artifact(folder_name: str) -> bool:
    """Whether the tools of some language fill the folders of this name."""
    return any(
        of_language(language.name).artifacts.holds(folder_name)
        for language in languages.installed()
    )


def has_failures() -> bool:
    """Whether a plugin has failed while this process was answering."""
    return bool(_problems)


def with_failures(spots: list[BlindSpot]) -> list[BlindSpot]:
    """Adds the plugins that failed while answering, unless the build has already named one."""
    if not _problems or any(spot["reason"] == FAILED_PLUGIN for spot in spots):
        return spots
    return [*spots, BlindSpot(reason=FAILED_PLUGIN, count=len(_problems), example=min(_problems))]


def applied_to(code: Codebase) -> ByLanguage:
    if code not in _applied:
        _applied[code] = ByLanguage(proxy(code))  # a strong reference would keep its own key alive
    return _applied[code]


class ByLanguage(dict[str, "Conventions"]):
    """The conventions for each value of the column `language` in one codebase."""

    def __init__(self, code: Codebase) -> None:
        self._code = code
        family_of = cache(languages.family_of)
        nodes: dict[str, list[Definition]] = defaultdict(list)
        for node in code.nodes.values():
            nodes[family_of(node.language)].append(node)
        self.families = {
            name: of_language(name)(code, held, _frameworks_of(name))
            for name, held in nodes.items()
        }
        """Each just once, whatever its dialects."""
        for name, conventions in self.families.items():
            for dialect in languages.named(name).all_dialects:
                self[dialect.name] = conventions

    def of(self, id: str) -> Conventions:
        """For one of the repo's own nodes."""
        return self[self._code.nodes[id].language]

    def uses_of(self, names_in: Callable[[Conventions], Names]) -> Iterator[Use | Label]:
        """The uses that may refer to one of the names which their own language lists."""
        for conventions in self.families.values():
            names = names_in(conventions)
            if names.patterns:
                uses = self._code.uses_of(names)
                yield from (use for use in uses if self.of(use.src) is conventions)

    def unread_bases(self) -> Sequence[Label]:
        """The uses of a base that has no node, and that may call its heirs' methods."""
        return [
            label
            for label in self._code.labels
            if label.edge_type == "inherits"
            and not self.of(label.src).callbacks.plain_bases.holds(label.referent.name)
        ]
