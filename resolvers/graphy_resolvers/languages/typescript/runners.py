"""JavaScript's runners. They all take files, so a test is a file, by its name or its calls."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache
from weakref import WeakKeyDictionary

from graphy_resolvers.binding import reasons
from graphy_resolvers.kits.folders import upward
from graphy_resolvers.languages.typescript import runner_settings
from graphy_resolvers.plugins.codebase import FUNCTIONS, Codebase, Label, Use
from graphy_resolvers.plugins.conventions import Conventions
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.names import Names
from graphy_resolvers.plugins.runner import FileRunner, Test
from graphy_resolvers.plugins.selection import CommandLine, Files, Selection, is_one_word

_NAMED_AS_TEST = re.compile(r"[./_-](test|spec|cy)\.\w+$|(^|/)__tests__/.*(?<!\.d\.ts)$")
_OF_CYPRESS = re.compile(r"\.cy\.\w+$|(^|/)cypress/")
_PLAYWRIGHT = Names("@playwright/test*", "playwright/test*", "playwright.test*")
_UNREAD_TEST = re.compile(r"\.(test|spec)\.([cm]?[jt]sx?|coffee|vue|svelte)$")
_UP_TO_LAST_SPECIAL = re.compile(r".*[^\w./-][/-]*", re.DOTALL)
_NO_FILE = "no-test-is-chosen"

_found: WeakKeyDictionary[Conventions, dict[str, str]] = WeakKeyDictionary()


class _ScriptRunner(FileRunner):
    loads_unused_test_files = True
    project_files = ("package.json",)

    def tests(self, conventions: Conventions) -> Iterator[Test]:
        code = conventions.code
        if conventions not in _found:
            _found[conventions] = _runners_by_file(conventions)
        set_up_in = cache(lambda folder: runner_settings.modules_loaded_by(code, folder))
        for file, runner in _found[conventions].items():
            if runner == self.name:
                module = code.modules[file]
                loads = [id for above in upward(posixpath.dirname(file)) for id in set_up_in(above)]
                yield Test(
                    file, self, module, module, loads=tuple(loads), is_opaque=self.sends_requests
                )


class JavaScriptRunner(_ScriptRunner):
    """Jest, Vitest or Mocha. Each refuses the others' flags, so the project's settings decide."""

    name = "js"
    file_recording = Lazy(f"{__package__}.recording:InspectorRecording")

    def may_hold_tests(self, path: str, files: Files) -> bool:
        return bool(_UNREAD_TEST.search(path))

    def select(self, selection: Selection) -> CommandLine:
        settings = runner_settings.read(selection.files, selection.folder)
        if settings.has_tests_in_sources:
            return self.select_all(selection, "its settings find tests in any file")
        if not selection.chosen:
            return self.select_none(selection)
        if settings.demands_coverage:
            return self.select_all(selection, "its settings demand a share of coverage")
        paths = self.arguments(self.spelled(selection))
        if settings.tools == {"jest"} and all(map(is_one_word, paths)):
            return CommandLine(["--passWithNoTests", "--runTestsByPath", *paths])
        if settings.tools and "mocha" not in settings.tools:
            # Jest reads a pattern, and Vitest a part of a path. A plain ending is both.
            endings = [_UP_TO_LAST_SPECIAL.sub("", path).removeprefix("./") for path in paths]
            return CommandLine(["--passWithNoTests", *dict.fromkeys(endings)])
        if settings.excludes_files or any(map(_UP_TO_LAST_SPECIAL.match, paths)):
            return self.select_all(selection, "it might misread a path, or run an excluded file")
        return CommandLine(paths)

    def select_none(self, selection: Selection) -> CommandLine:
        tools = runner_settings.read(selection.files, selection.folder).tools
        if "vitest" in tools and "mocha" not in tools:  # `vitest run --version` runs every test
            return CommandLine(["--passWithNoTests", _NO_FILE])
        return super().select_none(selection)


class Playwright(_ScriptRunner):
    name = "playwright"
    is_alternative = True
    sends_requests = True

    def arguments(self, names: Sequence[str]) -> list[str]:
        """It reads patterns."""
        endings = (_UP_TO_LAST_SPECIAL.sub("", name).lstrip("./-") for name in names)
        return ["--pass-with-no-tests", *(dict.fromkeys(endings) or [_NO_FILE])]


class Cypress(_ScriptRunner):
    name = "cypress"
    is_alternative = True
    sends_requests = True

    def arguments(self, names: Sequence[str]) -> list[str]:
        return [f"--spec={','.join(names)}"] if names else ["--help"]


def _runners_by_file(conventions: Conventions) -> dict[str, str]:
    code = conventions.code
    modules = [node for node in conventions.nodes if node.kind == "module"]
    declaring = _files_that_declare_tests(code, conventions.testing.declarations)
    with_playwright = _users_of_playwright(code)
    found = {}
    for module in modules:
        file = module.file
        if module.is_test:
            is_test = file in declaring or bool(_NAMED_AS_TEST.search(file))
        else:  # settings may give tests any name
            is_test = file in declaring and _opens_with_a_test(code.text(file) or "")
        if not is_test:
            continue
        if _OF_CYPRESS.search(file):
            found[file] = Cypress.name
        else:
            found[file] = Playwright.name if file in with_playwright else JavaScriptRunner.name
    return found


def _opens_with_a_test(text: str) -> bool:
    return bool(re.search(r"^(describe|it|test)[.(]", text, re.MULTILINE))


def _users_of_playwright(code: Codebase) -> set[str]:
    """The files that import its `test`, or take theirs from such a file."""
    imports: list[Use | Label] = [
        use for uses in (code.uses, code.labels) for use in uses if use.edge_type == "imports"
    ]
    direct = {use.file for use in imports if _PLAYWRIGHT.holds(use.referent.name)}
    if not direct:
        return direct
    return direct | {
        use.file
        for use in code.uses
        if use.edge_type == "imports" and use.has("binds") == "test"
        if use.dst in code.nodes and code.nodes[use.dst].file in direct
    }


def _files_that_declare_tests(code: Codebase, declarations: Names) -> set[str]:
    """Runners give `it` and `test` as globals, and other packages export their own. So any that is
    not the language's or the repo's counts. One of the repo's counts if it may lead to a runner's.
    """
    labels = [
        label
        for label in code.labels
        if label.reason != reasons.BUILTIN  # as `/x/.test(text)` is
        and (declarations.may_hold(label.referent) or declarations.resembles(label.name))
    ]
    namesakes = [use for use in code.uses if declarations.resembles(use.referent.name)]
    direct: list[Use | Label] = [*labels, *(use for use in namesakes if use.dst not in code.nodes)]
    declarers = {use.src for use in direct}
    files = {use.file for use in direct}
    for use in namesakes:
        own = code.nodes.get(use.dst)
        if own and (own.kind not in FUNCTIONS or own.id in declarers):
            files.add(use.file)
    return files
