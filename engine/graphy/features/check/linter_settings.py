"""Finds and reads the configuration of import-linter."""

from __future__ import annotations

import re
import tomllib
from typing import Any, NamedTuple, NoReturn

from graphy.build.disk import Disk
from graphy.errors import GraphyError

_SECTION = "importlinter"
_FLAT_FILE = "importlinter.toml"
_FILES = ("setup.cfg", ".importlinter", "pyproject.toml", _FLAT_FILE)  # in the order that it tries
_HEADING = re.compile(rf"^\s*\[+(tool\.)?{_SECTION}\b", re.MULTILINE)
_FORMER_NAMES = {
    "ignore_imports": "ignored_imports",
    "unmatched_ignore_imports_alerting": "unmatched_ignored_imports_alerting",
}


class Unreadable(Exception):
    """Why one contract cannot be checked."""


class Options(dict[str, Any]):
    """One section. An INI file gives every value as text."""

    def names(self, key: str, is_required: bool = False) -> list[str]:
        value = self.get(key, [])
        items = value.split("\n") if isinstance(value, str) else value
        if not isinstance(items, list) or not all(isinstance(each, str) for each in items):
            raise Unreadable(f"`{key}` must be a list of names")
        if is_required and key not in self:
            raise Unreadable(f"it needs `{key}`")
        return [each.strip() for each in items if each.strip()]

    def flag(self, key: str, default: bool = False) -> bool:
        value = str(self.get(key, default)).lower()
        if value not in ("true", "false"):
            raise Unreadable(f"`{key}` must be true or false")
        return value == "true"


class Contract(NamedTuple):
    name: str
    file: str
    options: Options
    shared: Options  # those of the whole configuration


def file_in(disk: Disk) -> str | None:
    for file in _FILES:
        text = disk.text(file)
        if text and (file == _FLAT_FILE or _HEADING.search(text)):
            return file
    return None


def contracts(disk: Disk, path: str | None) -> list[Contract]:
    file = path or file_in(disk)
    if not file:
        _refuse(f"none of {', '.join(_FILES)} has a configuration of import-linter")
    text = disk.text(file)
    if text is None:
        _refuse(f"{file}, which the setting `import-linter` names, cannot be read")
    shared = _from_toml(file, text) if file.endswith(".toml") else _from_ini(file, text)
    tables = shared.get("contracts") if isinstance(shared, dict) else None
    if not tables or not isinstance(tables, list) or not all(isinstance(t, dict) for t in tables):
        _refuse(f"{file} has no contracts of import-linter")
    return [
        Contract(
            name=" ".join(str(table.get("name", "")).split()) or f"contract {number}",
            file=file,
            options=Options({_FORMER_NAMES.get(key, key): each for key, each in table.items()}),
            shared=Options(shared),
        )
        for number, table in enumerate(tables, 1)
    ]


def _from_toml(file: str, text: str) -> Any:
    try:
        values = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        _refuse(f"{file} is not valid TOML: {error}")
    tools = values.get("tool")
    return tools.get(_SECTION, values) if isinstance(tools, dict) else values


def _from_ini(file: str, text: str) -> dict[str, Any]:
    import configparser

    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_file(text.splitlines(), source=file)
    except configparser.Error as error:
        _refuse(f"{file} cannot be read: {' '.join(str(error).split())}")
    tables = [dict(parser[name]) for name in parser if name.startswith(f"{_SECTION}:")]
    shared = dict(parser[_SECTION]) if _SECTION in parser else {}
    return {**shared, "contracts": tables}


def _refuse(problem: str) -> NoReturn:
    raise GraphyError("bad-setting", problem)
