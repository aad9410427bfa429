"""Loads the languages and frameworks that are installed. One that fails is named and left out.

The fault of a built-in one is a bug of graphy's, and is not contained.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from graphy.build import entry_points
from graphy.build.entry_points import EntryPoint
from graphy.build.problems import Report
from graphy.errors import GraphyError
from graphy_resolvers.plugins.lazy import Lazy

if TYPE_CHECKING:
    from graphy_resolvers.plugins.framework import Framework
    from graphy_resolvers.plugins.language import Language

Plugin = TypeVar("Plugin")
_OPENING = "the plugin "  # of each problem with one

# The first two are by `id`, since a plugin may hold a table, and then has no hash.
_third_parties: dict[int, EntryPoint] = {}
_problems_of_parts: dict[int, str] = {}
_problems: dict[EntryPoint, str] = {}


@cache
def languages() -> list[Language]:
    from graphy_resolvers.plugins.language import Language

    if not any(each.is_built_in for each in entry_points.installed()):
        raise GraphyError("damaged", "graphy's own languages are not registered; install it again")
    return _load(entry_points.LANGUAGES, Language, _check_language)


@cache
def frameworks() -> list[Framework]:
    from graphy_resolvers.plugins.framework import Framework

    return _load(entry_points.FRAMEWORKS, Framework, _check_framework)


def usable_frameworks(language: str, report: Report) -> list[Framework]:
    from graphy_resolvers.plugins.framework import ANY_LANGUAGE

    usable = []
    for framework in frameworks():
        if framework.language not in (language, ANY_LANGUAGE):
            continue
        if problem := problem_with(framework):
            report(problem)
        else:
            usable.append(framework)
    return usable


def problems() -> list[str]:
    """About each entry point that gave no plugin."""
    languages()
    frameworks()
    return [_problems[each] for each in entry_points.installed() if each in _problems]


def is_about_plugin(problem: str) -> bool:
    return problem.startswith(_OPENING)


def is_built_in(plugin: object) -> bool:
    return id(plugin) not in _third_parties


def problem_with(plugin: object) -> str:
    """Loads all the parts of a third party's plugin, now that it is needed. Empty if they load."""
    entry_point = _third_parties.get(id(plugin))
    if not entry_point:
        return ""
    if id(plugin) not in _problems_of_parts:
        problem = ""
        try:
            with entry_points.own_imports_only():
                for part in _lazy_parts(plugin):
                    part.load()
        except (Exception, SystemExit) as error:
            problem = _failure(entry_point, "failed to load", error)
        _problems_of_parts[id(plugin)] = problem
    return _problems_of_parts[id(plugin)]


def blamed_for(error: BaseException) -> str:
    """Such as `the plugin graphy_toy`, if the error passed through a third party's code."""
    from traceback import walk_tb

    by_package = {each.package: each for each in _third_parties.values()}
    for frame, _line in walk_tb(error.__traceback__):
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package in by_package:
            return f"the plugin {by_package[package].distribution}"
    return ""


@contextmanager
def contained(plugin: object, report: Report) -> Iterator[None]:
    """Turns an error in a third party's code into a problem that names it."""
    try:
        yield
    except Exception as error:
        if is_built_in(plugin) or isinstance(error, GraphyError):
            raise
        report(_failure(_third_parties[id(plugin)], "failed", error))


def _load(
    group: str, kind: type[Plugin], check: Callable[[Plugin, list[Plugin]], None]
) -> list[Plugin]:
    loaded: list[Plugin] = []
    for entry_point in entry_points.installed():
        if entry_point.group != group:
            continue
        if entry_point.is_built_in:
            loaded.append(Lazy[Plugin](entry_point.reference).load())
            continue
        try:
            with entry_points.own_imports_only():
                plugin = Lazy[object](entry_point.reference).load()
                if not isinstance(plugin, kind):
                    raise TypeError(f"{entry_point.reference} is not a {kind.__name__}")
                check(plugin, loaded)
        except (Exception, SystemExit) as error:
            _problems[entry_point] = _failure(entry_point, "failed to load", error)
        else:
            _third_parties[id(plugin)] = entry_point
            loaded.append(plugin)
    return loaded


def _lazy_parts(value: object) -> Iterator[Lazy[object]]:
    if isinstance(value, Lazy):
        yield value
    elif isinstance(value, Mapping):
        yield from _lazy_parts(list(value.values()))
    elif isinstance(value, tuple | list):
        for item in value:
            yield from _lazy_parts(item)


def _failure(entry_point: EntryPoint, what: str, error: BaseException) -> str:
    if os.environ.get("GRAPHY_DEBUG"):
        from traceback import print_exception

        print_exception(error)
    plugin = f"{_OPENING}{entry_point.name} of {entry_point.distribution}"
    return f"{plugin} {what}, and is left out ({type(error).__name__}: {error})"


def _check_language(language: Language, earlier: list[Language]) -> None:
    for dialect in language.all_dialects:
        if not all(each.startswith(".") and each.count(".") == 1 for each in dialect.suffixes):
            raise ValueError(f"suffixes must be like ('.toy',), not {dialect.suffixes!r}")
    for other in earlier:
        if shared := _claims(language) & _claims(other):
            raise ValueError(f"{min(shared)} already belongs to {other.title}")
    language.platform.packages.environments.load()  # each eat asks it, whatever the repo holds


def _claims(language: Language) -> set[str]:
    return {claim for each in language.all_dialects for claim in (each.name, *each.suffixes)}


def _check_framework(framework: Framework, earlier: list[Framework]) -> None:
    for other in earlier:
        if (framework.name, framework.language) == (other.name, other.language):
            raise ValueError(f"there is already a framework {other.name} for {other.language}")
