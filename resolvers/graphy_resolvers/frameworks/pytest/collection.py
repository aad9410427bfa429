"""Finds tests as pytest collects them, and names them by its node ids."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

from graphy_resolvers.frameworks.pytest.collection_settings import Settings, written_in
from graphy_resolvers.kits.documents import Unparsable, parse_toml, table
from graphy_resolvers.kits.folders import below, joined, upward
from graphy_resolvers.languages.python.suites import TestModules
from graphy_resolvers.plugins.codebase import FUNCTIONS, Definition
from graphy_resolvers.plugins.conventions import Conventions
from graphy_resolvers.plugins.runner import Runner, Test
from graphy_resolvers.plugins.selection import Standing, is_inside

OF_AN_APP = "tests.py"
"""pytest collects Django's usual file only if it is named."""

_EXCLUDES_FILES = re.compile("collect_ignore|pytest_ignore_collect")
_FILTERS_TESTS = re.compile(r"pytest_deselected|\bitems(\[:\]\s*=|\.remove|\.pop|\.clear)")
_COLLECTS_MORE = re.compile("pytest_collect_file|pytest_pycollect_make")


class _Scope(NamedTuple):
    """A module or a class that is being collected."""

    test: Test
    """What its tests have in common."""
    members: Mapping[str, Definition]
    settings: Settings


class Collector:
    def __init__(self, runner: Runner, conventions: Conventions) -> None:
        self._runner = runner
        self._code = conventions.code
        self._testing = conventions.testing
        self._modules = TestModules.of(conventions)
        self._files = [file for file in self._code.modules if file.endswith(".py")]
        self._settings_around = cache(self._find_settings_around)
        self._plugins: dict[str, list[str]] = {}
        self._searched: dict[str, Sequence[str]] = {}

    def tests(self) -> Iterator[Test]:
        for file in self._files:
            around = self._settings_around(posixpath.dirname(file))
            if settings := next((each for each in around if self._collects(each, file)), None):
                yield from self._tests_in_module(self._code.modules[file], settings, around[0])
            elif around[0].runs_doctests and ">>>" in (self._code.text(file) or ""):
                yield self._for_unseen_tests(self._code.modules[file], around[0])

    def _find_settings_around(self, folder: str) -> list[Settings]:
        """pytest may be started beside any of them. The nearest come first."""
        found = [each for above in upward(folder) if (each := written_in(self._code, above))]
        return found or [Settings(folder="")]

    def _collects(self, settings: Settings, file: str) -> bool:
        if file in settings.paths:
            return True
        is_named_so = posixpath.basename(file) == OF_AN_APP or _is_test_file(settings, file)
        return is_named_so and _is_below_any(file, self._searched_by(settings))

    def _searched_by(self, settings: Settings) -> Sequence[str]:
        """pytest falls back on its own folder when its `testpaths` do not exist."""
        if settings.folder not in self._searched:
            exist = any(_is_below_any(file, settings.paths) for file in self._files)
            self._searched[settings.folder] = settings.paths if exist else [settings.folder]
        return self._searched[settings.folder]

    def _tests_in_module(
        self, module: Definition, settings: Settings, nearest: Settings
    ) -> Iterator[Test]:
        conftests = self._conftests_above(module.file)
        doubts = [self._modules.standing_of(module), *self._doubts_about(module, conftests)]
        if settings.values_of("-m") and any(
            "add_marker" in self._modules.text_of(each) for each in conftests
        ):
            doubts.append(Standing.MAY_BE_FILTERED)
        if settings is not nearest or self._may_be_excluded(settings, module.file):
            doubts.append(Standing.MAY_BE_EXCLUDED)
        shared = Test(
            name=module.file,
            runner=self._runner,
            node=module,
            module=module,
            around=self._modules.hooks_of(module),
            loads=(*(each.id for each in conftests), *self._plugins_of(settings)),
            project=nearest.folder,
            standing=max(doubts),
        )
        found = list(self._tests_in(_Scope(shared, self._modules.members_of(module), settings)))
        yield from found
        has_doctests = settings.runs_doctests and ">>>" in self._modules.text_of(module)
        is_opaque = has_doctests or self._modules.may_make_tests(module)
        # Even a file with no tests is imported, and that may fail.
        if is_opaque or (not found and _is_test_file(settings, module.file)):
            standing = max(shared.standing, Standing.MAY_BE_RENAMED)
            yield shared._replace(standing=standing, is_opaque=is_opaque)

    def _for_unseen_tests(self, module: Definition, settings: Settings) -> Test:
        return Test(
            name=module.file,
            runner=self._runner,
            node=module,
            module=module,
            project=settings.folder,
            standing=Standing.MAY_BE_EXCLUDED,
            is_opaque=True,
        )

    def _conftests_above(self, file: str) -> list[Definition]:
        paths = (joined(folder, "conftest.py") for folder in upward(posixpath.dirname(file)))
        return [self._code.modules[path] for path in paths if path in self._code.modules]

    def _plugins_of(self, settings: Settings) -> list[str]:
        """The repo's own, which its options or its entry points load."""
        if settings.folder not in self._plugins:
            names = settings.values_of("-p")
            with suppress(Unparsable):
                project = parse_toml(
                    self._code.text(joined(settings.folder, "pyproject.toml")) or ""
                )
                names += table(project, "project", "entry-points", "pytest11").values()
            modules = self._code.modules.values()
            self._plugins[settings.folder] = [each.id for each in modules if each.dotted in names]
        return self._plugins[settings.folder]

    def _doubts_about(self, module: Definition, conftests: list[Definition]) -> Iterator[Standing]:
        for conftest in conftests:
            text = self._modules.text_of(conftest)
            if conftest.id in self._modules.skipped_on_import or _may_exclude(text, module.file):
                yield Standing.MAY_BE_EXCLUDED
            if _COLLECTS_MORE.search(text):
                yield Standing.MAY_BE_RENAMED
            if _FILTERS_TESTS.search(text):
                yield Standing.MAY_BE_FILTERED

    def _may_be_excluded(self, settings: Settings, file: str) -> bool:
        if file in settings.paths:
            return False
        if not _is_test_file(settings, file) or _is_below_any(file, settings.excluded):
            return True
        folders = upward(posixpath.dirname(below(settings.folder, file)))
        return any(_fits_any(folder, settings.not_entered) for folder in folders if folder)

    def _tests_in(self, scope: _Scope) -> Iterator[Test]:
        shared = scope.test
        is_case = shared.holder is not None and self._modules.is_test_case(shared.holder)
        patterns = ["test"] if is_case else scope.settings.functions
        for name, member in scope.members.items():
            if member.kind in FUNCTIONS:
                if _matches(name, patterns) and not self._is_fixture(member):
                    yield self._inside(shared, name, member)
            # A class may inherit from the one around it, and so hold itself.
            elif member.kind == "class" and f"::{name}::" not in f"{shared.name}::":
                yield from self._tests_in_class(name, member, scope, is_in_case=is_case)

    def _tests_in_class(
        self, name: str, cls: Definition, outer: _Scope, is_in_case: bool
    ) -> Iterator[Test]:
        members = self._modules.members_of_class(cls)
        is_named_so = _matches(name, outer.settings.classes) and "__init__" not in members
        if not is_named_so and not self._modules.is_test_case(cls):
            return
        shared = self._inside(outer.test, name, cls)
        shared = shared._replace(holder=cls, around=(*shared.around, *self._modules.hooks_of(cls)))
        if is_in_case or "__new__" in members:
            shared = shared._replace(standing=max(shared.standing, Standing.MAY_BE_RENAMED))
        yield from self._tests_in(_Scope(shared, members, outer.settings))

    def _inside(self, outer: Test, name: str, member: Definition) -> Test:
        standing = max(outer.standing, self._modules.standing_of(member))
        if not outer.holder and member.file != outer.module.file:  # the import may not happen
            standing = max(standing, Standing.MAY_BE_RENAMED)
        return outer._replace(name=f"{outer.name}::{name}", node=member, standing=standing)

    def _is_fixture(self, function: Definition) -> bool:
        return any(map(self._testing.fixtures.may_hold, self._code.decorators_of(function.id)))


def collects_more_than_python(conftest: str) -> bool:
    return bool(_COLLECTS_MORE.search(conftest))


def _may_exclude(conftest: str, file: str) -> bool:
    """A list of literals excludes only what they name. Any other code may exclude anything."""
    uses = len(_EXCLUDES_FILES.findall(conftest))
    if not uses:
        return False
    literal = r"""["'][^"'\n]*["']"""
    lists = re.findall(
        rf"collect_ignore(?:_glob)?(?:\s*\+?=\s*\[|\.append\()((?:\s*{literal}\s*,?)*)\s*[])]$",
        conftest,
        re.MULTILINE,
    )
    names = [joined("", each[1:-1]) for listed in lists for each in re.findall(literal, listed)]
    return len(lists) < uses or _is_below_any(file, [f"*{name}" for name in names])


def _is_test_file(settings: Settings, file: str) -> bool:
    return _fits_any(file, settings.files)


def _fits_any(path: str, patterns: Sequence[str]) -> bool:
    """A pattern with no slash is for the last name alone."""
    name = posixpath.basename(path)
    return any(
        fnmatchcase(path, f"*{pattern}") if "/" in pattern else fnmatchcase(name, pattern)
        for pattern in patterns
    )


def _is_below_any(file: str, patterns: Sequence[str]) -> bool:
    return any(
        is_inside(file, pattern) or fnmatchcase(f"{file}/", f"{pattern}/*".replace("**/", "*"))
        for pattern in patterns
    )


def _matches(name: str, patterns: Sequence[str]) -> bool:
    """Each pattern is the start of a name, or a glob."""
    return any(
        name.startswith(pattern) or (not pattern.isidentifier() and fnmatchcase(name, pattern))
        for pattern in patterns
    )
