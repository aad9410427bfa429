"""Tells pytest which tests to run, in words that it cannot refuse.

pytest runs nothing if one node id is wrong, runs a file that it is given even if its settings
exclude it, and fails if no test is left. So a test is named only where it is sure to be found.
Where pytest's own rules must decide, it is told only which files it may pass over.
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from graphy_resolvers.frameworks.pytest import collection
from graphy_resolvers.frameworks.pytest.collection_settings import (
    Settings,
    demands_coverage,
    governing,
)
from graphy_resolvers.frameworks.pytest.recording import PytestRecording
from graphy_resolvers.kits.folders import joined
from graphy_resolvers.plugins.conventions import Conventions
from graphy_resolvers.plugins.runner import FileRunner, Test
from graphy_resolvers.plugins.selection import (
    CommandLine,
    Files,
    Listed,
    Selection,
    Standing,
    is_one_word,
)


class Pytest(FileRunner):
    name = "pytest"
    is_default = True
    project_files = ("pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "manage.py")
    recording = PytestRecording()

    def tests(self, conventions: Conventions) -> Iterator[Test]:
        return collection.Collector(self, conventions).tests()

    def may_hold_tests(self, path: str, files: Files) -> bool:
        name = posixpath.basename(path)
        if not name.endswith((".py", ".txt", ".md", ".rst")):
            return False
        settings = governing(files, posixpath.dirname(path))
        if name.endswith(".py"):
            return any(fnmatchcase(name, pattern) for pattern in settings.files)
        may_be_read = settings.runs_doctests or name.startswith("test")
        return may_be_read and ">>>" in (files.text(path) or "")

    def select(self, selection: Selection) -> CommandLine:
        settings = _settings_for(selection)
        selection = _as_a_plain_run_sees_it(selection, settings)
        collects_more = _collects_more(selection, settings)
        if not selection.chosen and not collects_more:
            return self.select_none(selection)
        if demands_coverage(selection.files, settings):
            return self.select_all(selection, "its settings demand a share of coverage")
        runnable = selection.with_a_sure_test() if settings.runs_unmarked_tests else None
        if not runnable:
            return self.select_all(selection, "it might otherwise be left with no test, and fail")
        note = (
            "" if runnable is selection else "adding one test, since pytest fails if it runs none"
        )
        if collects_more or any(t.standing == Standing.MAY_BE_EXCLUDED for t in runnable.chosen):
            return CommandLine([*self.whole_suite(runnable), *_ignoring_others(runnable)], note)
        names = [_surviving(name) for name in self.spelled(runnable)]
        if "." in names:
            return CommandLine([*self.whole_suite(runnable), *_ignoring_others(runnable)], note)
        return CommandLine(self.arguments(list(dict.fromkeys(names))), note)

    def whole_suite(self, selection: Selection) -> list[str]:
        tests = [*selection.chosen, *selection.others]
        settings = _settings_for(selection)
        if tests and all(map(_is_only_run_if_named, tests)):
            paths = sorted({test.file for test in tests})
        elif settings.folder != governing(selection.files, selection.folder).folder:
            is_literal = all(is_one_word(path) for path in settings.paths)
            paths = [*settings.paths] if is_literal and settings.paths else [settings.folder]
        else:
            return []
        return self.arguments([_surviving(selection.path_to(path)) for path in paths])


RUNNER = Pytest()


def _settings_for(selection: Selection) -> Settings:
    """Where the working directory has none, pytest takes those beside the tests it is given."""
    settings = governing(selection.files, selection.folder)
    projects = {test.project for test in (*selection.chosen, *selection.others)}
    if not settings.is_written and len(projects) == 1:
        return governing(selection.files, projects.pop())
    return settings


def _as_a_plain_run_sees_it(selection: Selection, settings: Settings) -> Selection:
    tests = [*selection.chosen, *selection.others]
    has_only_apps = all(map(_is_only_run_if_named, tests))

    def seen(test: Listed) -> Listed:
        if has_only_apps:  # a plain run would find nothing, so they are meant to be named
            return test._replace(name=test.group, standing=Standing.SURE)
        if settings.is_written and test.project != settings.folder:
            # To name it would bring in the settings beside it.
            return test._replace(standing=Standing.MAY_BE_EXCLUDED)
        return test

    return selection._replace(
        chosen=list(map(seen, selection.chosen)), others=list(map(seen, selection.others))
    )


def _is_only_run_if_named(test: Listed) -> bool:
    is_of_an_app = posixpath.basename(test.file) == collection.OF_AN_APP
    return is_of_an_app and test.standing == Standing.MAY_BE_EXCLUDED


def _collects_more(selection: Selection, settings: Settings) -> bool:
    """Whether a plain run also imports or runs what is in no test file."""
    if settings.runs_doctests or "--pyargs" in settings.options:
        return True
    folders = {settings.folder, *(posixpath.dirname(test.file) for test in selection.others)}
    conftests = (selection.files.text(joined(folder, "conftest.py")) for folder in folders)
    return any(collection.collects_more_than_python(text) for text in conftests if text)


def _ignoring_others(selection: Selection) -> Sequence[str]:
    files = {test.file for test in selection.others} - {test.file for test in selection.chosen}
    return list(filter(is_one_word, (f"--ignore={selection.path_to(f)}" for f in sorted(files))))


def _surviving(name: str) -> str:
    """Where a name would be split, or its brackets taken for parameters, its folder runs."""
    while not is_one_word(name) or "[" in name:
        name = posixpath.dirname(name.partition("::")[0]) or "."
    return name
