"""The repo's tests as their runners would find them: pytest's functions, files for JavaScript, and the rest."""

from __future__ import annotations

import configparser
import posixpath
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from graphy.build.languages import family_of
from graphy.features.impact import conventions
from graphy.features.impact.results import Test
from graphy.store.own import FUNCTIONS, Definition, Own
from graphy_producers.syntax.text import decode

PYTEST, JS = "pytest", "js"
_AROUND_TESTS = re.compile(
    r"(async)?(set_?up|tear_?down)(_?(class|method|module|function|TestData))?", re.IGNORECASE
)
_JS_NAME = re.compile(r"[./_-](test|spec|cy)\.\w+$|(^|/)__tests__/.*(?<!\.d\.ts)$")
_JS_CALLS = frozenset({"describe", "it", "test", "suite"})
_PYTEST_FILES = {
    "pytest.toml": "pytest",
    "pytest.ini": "pytest",
    "pyproject.toml": "tool.pytest",
    "tox.ini": "pytest",
    "setup.cfg": "tool:pytest",
}


def tests_of(own: Own) -> list[Test]:
    found = [
        *(test for repo in own.generation.repos.items() for test in _Pytest(own, *repo).tests()),
        *_js_tests(own),
        *conventions.tests_of(own),
    ]
    return sorted(
        found,
        key=lambda test: (
            test.module.file,
            test.holder.line if test.holder else test.node.line,
            test.node.line,
            test.name,
        ),
    )


def _js_tests(own: Own) -> Iterator[Test]:
    modules = [
        m for m in own.modules.values() if m.is_test and family_of(m.language) == "typescript"
    ]
    if modules:
        declaring = {label.file for label in own.labels if label.name in _JS_CALLS}
        declaring |= {use.file for use in own.uses if use.dst.rpartition(".")[2] in _JS_CALLS}
        for module in modules:
            if _JS_NAME.search(module.file) or module.file in declaring:
                yield Test(module.file, JS, module, module, None, ())


class _Pytest:
    def __init__(self, own: Own, prefix: str, root: Path) -> None:
        self._own, self._prefix = own, prefix
        settings = _settings(root)
        self._files = settings.get("python_files") or ["test_*.py", "*_test.py"]
        self._classes = settings.get("python_classes") or ["Test"]
        self._functions = settings.get("python_functions") or ["test"]
        self._paths = [
            prefix + path.strip("/").removeprefix("./")
            for path in settings.get("testpaths", ())
            if path != "."
        ]
        self._is_default = "python_files" not in settings
        self._cases = {
            label.src
            for label in own.labels
            if label.edge_type == "inherits" and "TestCase" in label.name
        }
        self._imported: dict[str, dict[str, Definition]] = defaultdict(dict)
        for use in own.uses:
            if (
                use.edge_type == "imports"
                and use.dst in own.nodes
                and use.has("binds")
                and not use.has("lazy")
            ):
                self._imported[use.src][use.has("binds")] = own.nodes[use.dst]

    def tests(self) -> Iterator[Test]:
        modules = [
            module
            for module in self._own.modules.values()
            if module.file.endswith(".py") and module.file.startswith(self._prefix)
        ]
        named = [module for module in modules if self._is_test_file(module.file)]
        listed = [
            m for m in named if any(fnmatchcase(f"{m.file}/", f"{path}/*") for path in self._paths)
        ]
        for module in listed or named:  # pytest too falls back when its testpaths hold nothing
            members = self._imported[module.id] | {
                member.name: member for member in self._own.members[module.id]
            }
            around = tuple(
                member.id for name, member in members.items() if _AROUND_TESTS.fullmatch(name)
            )
            yield from self._among(members, module, module.file, None, around)

    def _is_test_file(self, file: str) -> bool:
        name = posixpath.basename(file)
        is_listed = any(
            fnmatchcase(file, f"*{p}") if "/" in p else fnmatchcase(name, p) for p in self._files
        )
        return is_listed or (self._is_default and name == "tests.py")  # as in a Django app

    def _among(
        self,
        members: dict[str, Definition],
        module: Definition,
        prefix: str,
        holder: Definition | None,
        around: tuple[str, ...],
    ) -> Iterator[Test]:
        patterns = ["test"] if self._is_case(holder) else self._functions
        for name, member in members.items():
            if member.kind in FUNCTIONS and _matches(name, patterns):
                if not any(
                    last == "fixture" for last, _ in self._own.decorators.get(member.id, ())
                ):
                    yield Test(f"{prefix}::{name}", PYTEST, member, module, holder, around)
            elif member.kind == "class" and f"::{name}::" not in prefix + "::":
                lineage = self._own.lineage(member.id)
                inner = {
                    each.name: each
                    for id in reversed(lineage)
                    for each in self._own.members.get(id, ())
                }
                if self._is_case(member) or (
                    _matches(name, self._classes) and "__init__" not in inner
                ):
                    every = (each for id in lineage for each in self._own.members.get(id, ()))
                    hooks = tuple(each.id for each in every if _AROUND_TESTS.fullmatch(each.name))
                    yield from self._among(
                        inner, module, f"{prefix}::{name}", member, around + hooks
                    )

    def _is_case(self, holder: Definition | None) -> bool:
        """Whether it is a unittest class, as far as the name of a base from outside the repo says."""
        lineage = self._own.lineage(holder.id) if holder else ()
        return any(
            id in self._cases or (id not in self._own.nodes and "TestCase" in id) for id in lineage
        )


def _matches(name: str, patterns: list[str]) -> bool:
    return any(
        name.startswith(pattern) or (not pattern.isidentifier() and fnmatchcase(name, pattern))
        for pattern in patterns
    )


def _settings(root: Path) -> dict[str, list[str]]:
    """From the first file that has a section for pytest."""
    for name, section in _PYTEST_FILES.items():
        with suppress(
            OSError, ValueError, LookupError, TypeError, AttributeError, configparser.Error
        ):
            text = decode((root / name).read_bytes())
            table: Any
            if name.endswith(".toml"):
                table = tomllib.loads(text)
                for key in section.split("."):
                    table = table[key]
                table = table.get("ini_options", table)
            else:
                ini = configparser.ConfigParser(
                    interpolation=None, strict=False, allow_no_value=True
                )
                ini.read_string(text)
                table = ini[section]
            keys = {
                "python_files",
                "python_classes",
                "python_functions",
                "testpaths",
            } & table.keys()
            return {
                key: table[key].split() if isinstance(table[key], str) else [*map(str, table[key])]
                for key in keys
            }
    return {}
