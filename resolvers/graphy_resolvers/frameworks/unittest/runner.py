"""`python -m unittest`, and the runners that are built on it.

A test is chosen with `-k`, and not by its label. So the runner discovers tests just as in a plain
run, wherever it is told to start, and a pattern that matches nothing is no error.
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from graphy_resolvers.kits.folders import joined, upward
from graphy_resolvers.languages.python.suites import TestModules
from graphy_resolvers.plugins.codebase import FUNCTIONS, Codebase, Definition
from graphy_resolvers.plugins.conventions import Conventions
from graphy_resolvers.plugins.runner import Runner, Test
from graphy_resolvers.plugins.selection import CommandLine, Files, Selection, Standing

_DISCOVERED = "test*.py"


class Unittest(Runner):
    """A test is named `MODULE.CLASS.METHOD`, with only the last name of its class's module."""

    name = "unittest"
    is_alternative = True

    def tests(self, conventions: Conventions) -> Iterator[Test]:
        modules = TestModules.of(conventions)
        for file, module in conventions.code.modules.items():
            name = posixpath.basename(file)
            if fnmatchcase(name, _DISCOVERED) or (name == "__init__.py" and module.is_test):
                yield from self._tests_in(conventions.code, modules, module)

    def _tests_in(self, code: Codebase, modules: TestModules, module: Definition) -> Iterator[Test]:
        standing = modules.standing_of(module)
        if not _is_in_packages(code, module.file):
            standing = max(standing, Standing.MAY_BE_FILTERED)
        cases = list(filter(modules.is_test_case, modules.members_of(module).values()))
        for case in cases:
            around = (*modules.hooks_of(module), *modules.hooks_of(case))
            for name, method in modules.members_of_class(case).items():
                if method.kind in FUNCTIONS and name.startswith(("test", "runTest")):
                    yield Test(
                        name=f"{_last_name(case.file)}.{case.name}.{name}",
                        runner=self,
                        node=method,
                        module=module,
                        holder=case,
                        around=around,
                        standing=max(standing, *map(modules.standing_of, (case, method))),
                    )
        if modules.may_make_tests(module) and (cases or "load_tests" in modules.text_of(module)):
            name = f"{_last_name(module.file)}."
            yield Test(name, self, module, module, standing=Standing.MAY_BE_RENAMED, is_opaque=True)

    def may_hold_tests(self, path: str, files: Files) -> bool:
        return fnmatchcase(posixpath.basename(path), _DISCOVERED)

    def group_of(self, test: Test) -> str:
        return f"{test.name.partition('.')[0]}."

    def select(self, selection: Selection) -> CommandLine:
        """Discovery imports each test module, which an edit may break even if it has no tests."""
        if not selection.chosen and not any(file.endswith(".py") for file in selection.edited):
            return self.select_none(selection)
        runnable = selection.with_a_sure_test() or selection  # from Python 3.12, none is a failure
        if not runnable.chosen:
            return self.select_all(selection, "it might otherwise be left with no test, and fail")
        note = "" if runnable is selection else "adding one test, so that the others are imported"
        return CommandLine(self.arguments(runnable.names()), note)

    def arguments(self, names: Sequence[str]) -> list[str]:
        return [word for name in names for word in ("-k", name)] or ["--help"]


RUNNER = Unittest()


def _last_name(file: str) -> str:
    """The rest of a module's name depends on where discovery starts."""
    return posixpath.basename(file.removesuffix("/__init__.py")).removesuffix(".py").lstrip("-")


def _is_in_packages(code: Codebase, file: str) -> bool:
    """Whether discovery gets to it from the root of its project, as it enters only packages."""
    for folder in upward(posixpath.dirname(file)):
        if joined(folder, "__init__.py") not in code.modules:
            is_root = not folder or f"{folder}/" in code.prefixes
            return is_root or not {"manage.py", "pyproject.toml"}.isdisjoint(code.entries(folder))
    return True
