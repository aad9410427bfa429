"""Loads the languages and frameworks that are installed. One that fails is named and left out."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from graphy.build import entry_points
from graphy.build.entry_points import EntryPoint
from graphy.errors import GraphyError
from graphy_resolvers.plugins.language import Language
from graphy_resolvers.plugins.lazy import Lazy

if TYPE_CHECKING:
    from graphy_resolvers.plugins.framework import Framework

Plugin = TypeVar("Plugin")


class Loaded(NamedTuple, Generic[Plugin]):
    plugins: list[Plugin]
    problems: list[str]


@cache
def languages() -> Loaded[Language]:
    if not any(each.is_built_in for each in entry_points.installed()):
        raise GraphyError("damaged", "graphy's own languages are not registered; install it again")
    return _load(entry_points.LANGUAGES, Language, _check_language)


@cache
def frameworks() -> Loaded[Framework]:
    from graphy_resolvers.plugins.framework import Framework

    return _load(entry_points.FRAMEWORKS, Framework, _check_framework)


def _load(
    group: str, kind: type[Plugin], check: Callable[[Plugin, list[Plugin]], None]
) -> Loaded[Plugin]:
    loaded: Loaded[Plugin] = Loaded([], [])
    for entry_point in entry_points.installed():
        if entry_point.group != group:
            continue
        try:
            plugin = Lazy[object](entry_point.reference).load()
            if not isinstance(plugin, kind):
                raise TypeError(f"{entry_point.reference} is not a {kind.__name__}")
            check(plugin, loaded.plugins)
        except (Exception, SystemExit) as error:
            loaded.problems.append(_failure(entry_point, error))
        else:
            loaded.plugins.append(plugin)
    return loaded


def _failure(entry_point: EntryPoint, error: BaseException) -> str:
    plugin = f"the plugin {entry_point.name} of {entry_point.distribution}"
    return f"{plugin} failed to load, and is left out ({type(error).__name__}: {error})"


def _check_language(language: Language, earlier: list[Language]) -> None:
    for other in earlier:
        if shared := _claims(language) & _claims(other):
            raise ValueError(f"{min(shared)} already belongs to {other.title}")


def _claims(language: Language) -> set[str]:
    return {claim for each in language.all_dialects for claim in (each.name, *each.suffixes)}


def _check_framework(framework: Framework, earlier: list[Framework]) -> None:
    for other in earlier:
        if (framework.name, framework.language) == (other.name, other.language):
            raise ValueError(f"there is already a framework {other.name} for {other.language}")
