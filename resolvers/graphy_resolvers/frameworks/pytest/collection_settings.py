"""The settings that say which tests a plain run of pytest collects, and which of them it runs."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from graphy_resolvers.kits.documents import Unparsable, at, parse_ini, parse_toml
from graphy_resolvers.kits.folders import joined, upward
from graphy_resolvers.plugins.selection import Files

# In the order in which pytest looks for them. Its own files count even without the section.
_SECTIONS_BY_FILE = {
    "pytest.toml": "pytest",
    ".pytest.toml": "pytest",
    "pytest.ini": "pytest",
    ".pytest.ini": "pytest",
    "pyproject.toml": "tool.pytest",
    "tox.ini": "pytest",
    "setup.cfg": "tool:pytest",
}
_NOT_ENTERED = ("*.egg", ".*", "_darcs", "build", "CVS", "dist", "node_modules", "venv", "{arch}")
_COVERAGE_SETTINGS = (".coveragerc", ".coveragerc.toml", "pyproject.toml", "setup.cfg", "tox.ini")
# `not slow and not (gpu or network)`
_ONLY_EXCLUDES = re.compile(r"(\s*not\s+(\w+|\(\s*\w+(\s+or\s+\w+)*\s*\))\s*(and\b|$))+")


class Settings(NamedTuple):
    folder: str
    """Where they are written. Their paths have been made relative to the repo."""
    is_written: bool = False
    files: Sequence[str] = ("test_*.py", "*_test.py")
    classes: Sequence[str] = ("Test",)
    functions: Sequence[str] = ("test",)
    paths: Sequence[str] = ()
    not_entered: Sequence[str] = _NOT_ENTERED
    options: Sequence[str] = ()

    def values_of(self, option: str) -> list[str]:
        """`-m a`, `-ma` and `--ignore=a` each give `a`."""
        start = f"{option}=" if option.startswith("--") else option
        found = []
        for word, following in zip(self.options, [*self.options[1:], ""], strict=False):
            if word == option:
                found.append(following)
            elif word.startswith(start):
                found.append(word.removeprefix(start))
        return found

    @property
    def excluded(self) -> list[str]:
        """Patterns for the files and folders of which some or all is left out."""
        options = ("--ignore", "--ignore-glob", "--deselect")
        values = [value for option in options for value in self.values_of(option)]
        return [joined(self.folder, value.partition("::")[0]) for value in values]

    @property
    def runs_unmarked_tests(self) -> bool:
        only_excludes = all(map(_ONLY_EXCLUDES.fullmatch, self.values_of("-m")))
        return only_excludes and not self.values_of("-k")

    @property
    def runs_doctests(self) -> bool:
        return any("doctest" in word for word in self.options)

    @property
    def doctest_files(self) -> list[str]:
        return self.values_of("--doctest-glob") or ["test*.txt"]


def governing(files: Files, folder: str) -> Settings:
    """Those of the folder or of the nearest above it, as pytest finds them when started there."""
    found = (written_in(files, above) for above in upward(folder))
    return next(filter(None, found), Settings(folder=""))


def written_in(files: Files, folder: str) -> Settings | None:
    present = files.entries(folder)
    for name, section in _SECTIONS_BY_FILE.items():
        if name not in present:
            continue
        given = _section(files.text(joined(folder, name)) or "", name, section)
        if given is not None or "pytest" in name:
            return _settings(folder, given or {})
    return None


def demands_coverage(files: Files, settings: Settings) -> bool:
    """If so, a part of the suite may fail where the whole passes."""
    if not any(word.startswith("--cov") for word in settings.options):
        return False
    names = [*_COVERAGE_SETTINGS, *settings.values_of("--cov-config")]
    texts = [files.text(joined(settings.folder, name)) or "" for name in names]
    return any(re.search("fail[-_]under", text) for text in [*texts, *settings.options])


def _section(text: str, name: str, section: str) -> Mapping[str, Any] | None:
    with suppress(Unparsable):
        if not name.endswith(".toml"):
            ini = parse_ini(text)
            return dict(ini[section]) if ini.has_section(section) else None
        table = at(parse_toml(text), *section.split("."))
        if isinstance(table, dict):
            inner = table.get("ini_options")
            return inner if isinstance(inner, dict) else table
    return None


def _settings(folder: str, given: Mapping[str, Any]) -> Settings:
    usual = Settings(folder)
    return Settings(
        folder=folder,
        is_written=True,
        files=_words(given.get("python_files")) or usual.files,
        classes=_words(given.get("python_classes")) or usual.classes,
        functions=_words(given.get("python_functions")) or usual.functions,
        paths=[joined(folder, path) for path in _words(given.get("testpaths"))],
        not_entered=_words(given.get("norecursedirs")) or usual.not_entered,
        options=_words(given.get("addopts")),
    )


def _words(value: Any) -> list[str]:
    if isinstance(value, list):
        return list(map(str, value))
    if not isinstance(value, str):
        return []
    try:
        return shlex.split(value)
    except ValueError:  # a quote is left open, which pytest refuses too
        return []
