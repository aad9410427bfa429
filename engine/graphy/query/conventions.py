"""Loads the conventions and runners of the installed languages and frameworks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, TypeVar
from weakref import WeakKeyDictionary, proxy

from graphy.build import languages
from graphy.query.blind_spots import FAILED_PLUGIN
from graphy.query.results import BlindSpot
from graphy_resolvers.plugins.conventions import Conventions
from graphy_resolvers.plugins.lazy import Lazy

if TYPE_CHECKING:
    from graphy_resolvers.plugins.codebase import Codebase, Definition, Label, Use
    from graphy_resolvers.plugins.ecosystem import Ecosystem
    from graphy_resolvers.plugins.names import Names
    from graphy_resolvers.plugins.runner import Runner

Part = TypeVar("Part")

_failures: dict[str, str] = {}  # by the reference of the part that would not load
_applied: WeakKeyDictionary[Codebase, ByLanguage] = WeakKeyDictionary()


def of_language(dialect: str) -> type[Conventions]:
    return _loaded(languages.named(dialect).conventions) or Conventions


def of_file(path: str) -> type[Conventions]:
    dialect = languages.language_of(path)
    return of_language(dialect) if dialect else Conventions


def ecosystem_of(dialect: str) -> Ecosystem | None:
    ecosystem = of_language(dialect).ecosystem
    return _loaded(ecosystem) if ecosystem else None


def runners_of(dialect: str) -> list[Runner]:
    """The language's own, and those of its frameworks."""
    brought = [_loaded(each.runner) for each in languages.frameworks_of(dialect) if each.runner]
    return [*of_language(dialect).runners, *filter(None, brought)]


def runners() -> dict[str, Runner]:
    """All that are installed, by name."""
    every = (runner for language in languages.installed() for runner in runners_of(language.name))
    return {runner.name: runner for runner in every}


def is_artifact(folder_name: str) -> bool:
    """Whether the tools of some language fill the folders of this name."""
    return any(
        of_language(language.name).artifacts.holds(folder_name)
        for language in languages.installed()
    )


def failures() -> list[BlindSpot]:
    """The parts that have been asked for and would not load. Defaults stand in for them."""
    if not _failures:
        return []
    example = _failures[min(_failures)]
    return [BlindSpot(reason=FAILED_PLUGIN, count=len(_failures), example=example)]


def _loaded(part: Lazy[Part]) -> Part | None:
    if part.reference in _failures:
        return None
    try:
        return part.load()
    except Exception as error:
        _failures[part.reference] = f"{part.reference}: {type(error).__name__}: {error}"
        return None


def applied_to(code: Codebase) -> ByLanguage:
    if code not in _applied:
        _applied[code] = ByLanguage(proxy(code))  # a strong reference would keep its own key alive
    return _applied[code]


class ByLanguage(dict[str, Conventions]):
    """The conventions for each value of the column `language` in one codebase."""

    def __init__(self, code: Codebase) -> None:
        self._code = code
        family_of = cache(languages.family_of)
        nodes: dict[str, list[Definition]] = defaultdict(list)
        for node in code.nodes.values():
            nodes[family_of(node.language)].append(node)
        self.families = {
            name: of_language(name)(code, held, languages.frameworks_of(name))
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
