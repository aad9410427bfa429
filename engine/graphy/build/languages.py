"""What the engine asks about the installed languages and frameworks.

A row's `language` is the name of a dialect, and a language is its own first dialect. Nothing
is loaded until the first question, which most walks never ask.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from fnmatch import translate
from functools import cache
from typing import TYPE_CHECKING

from graphy.build import plugins
from graphy.build.problems import ignore

if TYPE_CHECKING:
    from graphy_producers.facts import Facts
    from graphy_resolvers.binding.semantics import Semantics
    from graphy_resolvers.plugins.framework import Framework
    from graphy_resolvers.plugins.language import Dialect, Language, Platform


def installed() -> list[Language]:
    return plugins.languages()


def platforms() -> list[Platform]:
    by_name: dict[str, Platform] = {}
    for language in installed():
        by_name.setdefault(language.platform.name, language.platform)
    return list(by_name.values())


def bringer_of(platform: Platform) -> Language:
    """The first language on it. The others have joined it."""
    return next(each for each in installed() if each.platform.name == platform.name)


def named(dialect: str) -> Language:
    """The language that reads the files which rows call so."""
    return _languages_by_dialect()[dialect]


def of_file(path: str) -> Language | None:
    dialect = language_of(path)
    return named(dialect) if dialect else None


def is_template(own_source_file: str) -> bool:
    """Of the files that are read, only a template has a suffix that no language claims."""
    return "." in own_source_file.rpartition("/")[2] and not language_of(own_source_file)


def of_file_name(path: str) -> Language | None:
    """The language whose `named_files` it may be one of. None if its suffix gives it another."""
    name = path.rpartition("/")[2]
    for pattern, language in _file_name_patterns():
        if pattern.match(name) and not language_of(name):
            return language
    return None


@cache
def _file_name_patterns() -> list[tuple[re.Pattern[str], Language]]:
    return [
        (re.compile("|".join(map(translate, language.named_files.patterns))), language)
        for language in installed()
        if language.named_files
    ]


def of_interpreter(name: str) -> Language | None:
    return next((each for each in installed() if name in each.interpreters), None)


def language_of(path: str) -> str | None:
    """What rows would call this file's language. None if no language reads it."""
    dialect = _dialects_by_suffix().get(suffix_of(path))
    return dialect.name if dialect else None


def family_of(dialect: str) -> str:
    return named(dialect).name


def title_of(dialect: str) -> str:
    language = _languages_by_dialect().get(dialect)
    dialects = language.all_dialects if language else ()
    return next((each.title for each in dialects if each.name == dialect), dialect)


def title_of_file(path: str) -> str | None:
    dialect = _dialects_by_suffix().get(suffix_of(path))
    return dialect.title if dialect else None


def package_of(dialect: str, specifier: str) -> str:
    """The package that an import asks for."""
    language = named(dialect)
    with plugins.contained(language, ignore):
        if ecosystem := language.conventions.load().ecosystem:
            return ecosystem.load().package_of(specifier)
    return specifier


def producer(dialect: str) -> Callable[[bytes, str], Facts]:
    return _with_parts(dialect).reader_of(dialect).producer.load()


def code_in(path: str, text: str) -> str:
    """All of the text, unless the file is mostly data."""
    dialect = language_of(path)
    code = named(dialect).reader_of(dialect).code if dialect else None
    return code.load()(text) if code else text


def most_bytes_of(path: str) -> int:
    """A larger source file is not read."""
    from graphy_producers.syntax.text import MAX_BYTES

    dialect = language_of(path)
    is_mostly_data = dialect and named(dialect).reader_of(dialect).code
    return 16 * MAX_BYTES if is_mostly_data else MAX_BYTES


def semantics(dialect: str) -> type[Semantics]:
    return _with_parts(dialect).semantics.load()


def _with_parts(dialect: str) -> Language:
    language = named(dialect)
    if problem := plugins.problem_with(language):
        raise ImportError(problem)
    return language


def frameworks() -> list[Framework]:
    return plugins.frameworks()


def frameworks_of(dialect: str) -> list[Framework]:
    language = named(dialect)
    return plugins.usable_frameworks(language.host or language.name, ignore)


def suffix_of(path: str) -> str:
    """As its language or `unread_titles` spells it: `.sql` for `A.SQL`, but `.PY` for `A.PY`."""
    suffix = path[path.rfind(".") :]
    if suffix in _dialects_by_suffix():
        return suffix
    return suffix.upper() if suffix.upper() in unread_titles() else suffix.lower()


@cache
def unread_titles() -> dict[str, str]:
    """By suffix, what to call the source files that no language reads."""
    from graphy_resolvers.languages.unread import TITLES

    read = _dialects_by_suffix()
    titles = {suffix: title for suffix, title in TITLES.items() if suffix not in read}
    for suffix, dialect in read.items():
        if not named(dialect.name).ignores_case_of_suffix and suffix.upper() not in read:
            titles[suffix.upper()] = f"{suffix.upper()} (not {suffix})"
    return titles


def source_patterns() -> list[str]:
    """Patterns for the names of all the files that are read."""
    from graphy_resolvers.plugins.language import in_any_case

    return [
        in_any_case(f"*{suffix}") if named(dialect.name).ignores_case_of_suffix else f"*{suffix}"
        for suffix, dialect in _dialects_by_suffix().items()
    ]


def platforms_of_project_file(path: str) -> list[str]:
    """The names of the platforms that take this file as a project file. For most files, none."""
    found = []
    for depth, pattern, platform in _project_file_patterns():
        ending = "/".join(path.rsplit("/", depth)[-depth:])
        if pattern.match(ending) and platform not in found:
            found.append(platform)
    return found


def platforms_of_listing(path: str) -> list[str]:
    """The names of the platforms that take this file as a manifest or a lock file."""
    return [name for name, pattern in _listing_patterns().items() if pattern.search(path)]


@cache
def _listing_patterns() -> dict[str, re.Pattern[str]]:
    patterns = {}
    for platform in platforms():
        if listings := platform.packages.listings:
            names = "|".join((*listings.manifests, *listings.locks))
            endings = names.replace(".", r"\.").replace("*", "[^/]*")
            patterns[platform.name] = re.compile(rf"(?:^|/)(?:{endings})\Z")
    return patterns


@cache
def _project_file_patterns() -> list[tuple[int, re.Pattern[str], str]]:
    """How many parts of a path to match, against what, and for which platform."""
    patterns = []
    for platform in platforms():
        by_depth: dict[int, list[str]] = {}
        for pattern in platform.project_files:
            by_depth.setdefault(pattern.count("/") + 1, []).append(translate(pattern))
        for depth, alternatives in by_depth.items():
            patterns.append((depth, re.compile("|".join(alternatives)), platform.name))
    return patterns


@cache
def _languages_by_dialect() -> dict[str, Language]:
    return {dialect.name: language for language in installed() for dialect in language.all_dialects}


@cache
def _dialects_by_suffix() -> dict[str, Dialect]:
    dialects = [dialect for language in installed() for dialect in language.all_dialects]
    return {suffix: dialect for dialect in dialects for suffix in dialect.suffixes}
