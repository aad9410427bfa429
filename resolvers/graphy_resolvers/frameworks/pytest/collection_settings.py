"""The settings that say which files, classes and functions pytest takes for tests."""

from __future__ import annotations

import configparser
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from graphy_resolvers.plugins.codebase import Codebase

_SECTIONS_BY_FILE = {
    "pytest.toml": "pytest",
    "pytest.ini": "pytest",
    "pyproject.toml": "tool.pytest",
    "tox.ini": "pytest",
    "setup.cfg": "tool:pytest",
}
_KEYS = ("python_files", "python_classes", "python_functions", "testpaths")
_DEFAULT_FILES = ["test_*.py", "*_test.py", "tests.py"]  # the last as in a Django app
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, configparser.Error)


class Settings(NamedTuple):
    files: list[str]
    classes: list[str]
    functions: list[str]
    paths: list[str]


def read_settings(code: Codebase, prefix: str) -> Settings:
    given = _first_section(code, prefix)
    paths = [path for path in given.get("testpaths", ()) if path != "."]
    return Settings(
        files=given.get("python_files") or _DEFAULT_FILES,
        classes=given.get("python_classes") or ["Test"],
        functions=given.get("python_functions") or ["test"],
        paths=[path.strip("/").removeprefix("./") for path in paths],
    )


def _first_section(code: Codebase, prefix: str) -> dict[str, list[str]]:
    for name, section in _SECTIONS_BY_FILE.items():
        read = _toml_section if name.endswith(".toml") else _ini_section
        with suppress(*_MALFORMED):
            table = read(code.text(prefix + name) or "", section)
            return {key: _words(table[key]) for key in _KEYS if key in table}
    return {}


def _toml_section(text: str, section: str) -> Mapping[str, Any]:
    table = tomllib.loads(text)
    for key in section.split("."):
        table = table[key]
    return dict(table.get("ini_options", table))


def _ini_section(text: str, section: str) -> Mapping[str, Any]:
    parser = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
    parser.read_string(text)
    return parser[section]


def _words(value: Any) -> list[str]:
    return value.split() if isinstance(value, str) else [str(item) for item in value]
