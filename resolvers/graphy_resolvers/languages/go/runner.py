"""`go test`. A plain run is `go test ./...`, which also builds the packages that have no tests."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from graphy_resolvers.kits.folders import below, joined, upward
from graphy_resolvers.languages.go import builds
from graphy_resolvers.plugins.conventions import Conventions
from graphy_resolvers.plugins.runner import Runner, Test
from graphy_resolvers.plugins.selection import (
    CommandLine,
    Files,
    Selection,
    Standing,
    is_inside,
    is_one_word,
)

_TEST_NAME = re.compile(r"(Test(?!Main$)|Fuzz|Example)(?![a-z])")
_CONSTRAINT = re.compile(r"^//(go:build| \+build) ", re.MULTILINE)
_PASSED_OVER = re.compile(r"(^|/)([_.]|(testdata|vendor)/)")
_NO_TEST = "-run=^($)$"


class GoTest(Runner):
    """A test is named `./FOLDER::FUNCTION`."""

    name = "go"
    names_begin_with_path = True

    def tests(self, conventions: Conventions) -> Iterator[Test]:
        code = conventions.code
        functions = [n for n in conventions.nodes if n.kind == "func" and _is_test_file(n.file)]
        mains = {posixpath.dirname(n.file): [n.id] for n in functions if n.name == "TestMain"}
        suite_methods = _suite_methods_by_user(conventions)

        @cache
        def standing_of(file: str) -> Standing:
            is_tagged = builds.constraint(file) or _CONSTRAINT.search(code.text(file) or "")
            return Standing.MAY_BE_FILTERED if is_tagged else Standing.SURE

        for function in functions:
            if not _TEST_NAME.match(function.name) or _PASSED_OVER.search(function.file):
                continue
            folder = posixpath.dirname(function.file)
            package = f"./{folder}" if folder else "."
            yield Test(
                name=f"{package}::{function.name}",
                runner=self,
                node=function,
                module=code.modules[function.file],
                around=(*mains.get(folder, ()), *suite_methods.get(function.id, ())),
                project=_module_around(code, folder),
                standing=standing_of(function.file),
            )

    def may_hold_tests(self, path: str, files: Files) -> bool:
        return _is_test_file(path) and not _PASSED_OVER.search(path)

    def group_of(self, test: Test) -> str:
        return test.name.rpartition("::")[0]

    def select(self, selection: Selection) -> CommandLine:
        """One command can test only one module, or the modules of one workspace."""
        files = selection.files
        edited = [posixpath.dirname(file) for file in selection.edited if file.endswith(".go")]
        concerned = {test.project for test in selection.chosen}
        concerned.update(_module_around(files, folder) for folder in edited)
        within_reach = _modules_within_reach(selection)
        if len(concerned) == 1 and concerned.isdisjoint(within_reach):
            (module,) = concerned
            moved = selection._replace(
                folder=module, path_to=lambda path: below(module, path) or "."
            )
            return CommandLine(["-C", selection.path_to(module), *self._in(moved, [module])])
        elsewhere = [selection.path_to(each) for each in sorted(concerned - set(within_reach))]
        note = f"other modules have tests to run: do the same in {', '.join(elsewhere)}"
        return CommandLine(self._in(selection, within_reach), note if elsewhere else "")

    def _in(self, selection: Selection, modules: Sequence[str]) -> list[str]:
        chosen = [test for test in selection.chosen if test.project in modules]
        everything = [_package(selection, module, "/...") for module in modules]
        if not chosen:
            return [_NO_TEST, *everything]
        folders = dict.fromkeys(posixpath.dirname(test.file) for test in chosen)
        packages = [_package(selection, folder) for folder in folders]
        # A pattern passes over a package whose files are all tagged, where its name is an error.
        needs_pattern = (
            any(test.standing != Standing.SURE for test in chosen)
            or not all(map(is_one_word, packages))
            or not selection.changes_only_bodies
            or any(posixpath.dirname(file) not in folders for file in selection.edited)
        )
        functions = dict.fromkeys(test.name.rpartition("::")[2] for test in chosen)
        return [f"-run=^({'|'.join(functions)})$", *(everything if needs_pattern else packages)]

    def select_none(self, selection: Selection) -> CommandLine:
        return CommandLine([_NO_TEST, *self.whole_suite(selection)])

    def whole_suite(self, selection: Selection) -> list[str]:
        return [_package(selection, each, "/...") for each in _modules_within_reach(selection)]

    def arguments(self, names: Sequence[str]) -> list[str]:
        functions = dict.fromkeys(name.partition("::")[2] for name in names)
        if "" in functions:  # a whole package is chosen, and one filter holds for all
            return ["./..."]
        return [f"-run=^({'|'.join(functions)})$" if names else _NO_TEST, "./..."]


def _package(selection: Selection, folder: str, ending: str = "") -> str:
    """Without its `./`, a folder would be taken for an import path."""
    path = selection.path_to(folder)
    return (path if path.partition("/")[0] in (".", "..") else f"./{path}") + ending


def _module_around(files: Files, folder: str) -> str:
    return next((above for above in upward(folder) if "go.mod" in files.entries(above)), "")


def _modules_within_reach(selection: Selection) -> list[str]:
    """The working directory's module, or those below it that its workspace uses."""
    files, folder = selection.files, selection.folder
    used = re.findall(
        r'^\s*(?:use\s+)?"?(\.[^\s")]*)"?\s*(?://.*)?$',
        files.text(joined(folder, "go.work")) or "",
        re.MULTILINE,
    )
    modules = [module for path in used if is_inside(module := joined(folder, path), folder)]
    return modules or [_module_around(files, folder)]


def _is_test_file(file: str) -> bool:
    return file.endswith("_test.go")


def _suite_methods_by_user(conventions: Conventions) -> dict[str, list[str]]:
    """Suites are run by reflection, so whoever uses a type with test methods may run them."""
    is_hook = conventions.testing.hook_names.holds
    found: dict[str, list[str]] = defaultdict(list)
    for use in conventions.code.uses:
        if not _is_test_file(use.file) or "://class/" not in use.dst:
            continue
        members = conventions.code.members.get(use.dst, ())
        if any(each.kind == "method" and _TEST_NAME.match(each.name) for each in members):
            found[use.src] += [
                each.id for each in members if each.name.startswith("Test") or is_hook(each.name)
            ]
    return found
