"""`mvn test` and `gradle test`."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graphy_resolvers.kits.folders import joined, upward
from graphy_resolvers.plugins.class_tests import ClassRunner
from graphy_resolvers.plugins.codebase import Definition
from graphy_resolvers.plugins.conventions import Conventions
from graphy_resolvers.plugins.runner import Test
from graphy_resolvers.plugins.selection import CommandLine, Files, Selection

_TEST_SOURCE = re.compile(r"(^|/)src/\w*[tT]est\w*/.*\.(java|kt|scala|groovy|feature)$")
# The classes that Surefire and Failsafe run unless they are told otherwise.
_UNIT_TEST = re.compile(r"Test\w*|\w*Test(s|Case)?")
_INTEGRATION_TEST = re.compile(r"IT\w*|\w*IT(Case)?")
_OWN_CHOICE_OF_TESTS = re.compile(
    r"<artifactId>maven-(surefire|failsafe)-plugin<((?!</plugin>).)*"
    r"<(includes|excludes|suiteXmlFiles)",
    re.DOTALL,
)
_NO_CLASS = "NoSuchTest"


class _Build(NamedTuple):
    tool: str
    folder: str


class _BuildTool(ClassRunner):
    def classes(self, conventions: Conventions) -> list[Definition]:
        return [
            cls
            for cls in super().classes(conventions)
            if _build_of(conventions.code, cls.file).tool == self.name
        ]

    def tests(self, conventions: Conventions) -> Iterator[Test]:
        for test in super().tests(conventions):
            yield test._replace(project=_build_of(conventions.code, test.module.file).folder)

    def may_hold_tests(self, path: str, files: Files) -> bool:
        is_source = _TEST_SOURCE.search(path) and not re.search(r"/resources/.*\.java$", path)
        return bool(is_source) and _build_of(files, path).tool == self.name


class Maven(_BuildTool):
    name = "maven"

    def select(self, selection: Selection) -> CommandLine:
        """`-Dtest` overrides the rules by which Maven would leave a class out."""
        folders = {above for test in selection.chosen for above in upward(test.project)}
        poms = (selection.files.text(joined(folder, "pom.xml")) or "" for folder in folders)
        classes = {_outermost_class(test.name) for test in selection.chosen}
        is_usual = all(_UNIT_TEST.fullmatch(c) or _INTEGRATION_TEST.fullmatch(c) for c in classes)
        if not is_usual or any(map(_OWN_CHOICE_OF_TESTS.search, poms)):
            return self.select_all(selection, "only the build knows which classes it runs")
        return super().select(selection)

    def arguments(self, names: Sequence[str]) -> list[str]:
        if not names:
            return ["-DskipTests"]
        unit = [name for name in names if _UNIT_TEST.fullmatch(_outermost_class(name))]
        later = [name for name in names if _INTEGRATION_TEST.fullmatch(_outermost_class(name))]
        found = [f"-Dtest={','.join(unit) or _NO_CLASS}", "-Dsurefire.failIfNoSpecifiedTests=false"]
        if later:
            found.append(f"-Dit.test={','.join(later)}")
            # Failsafe renamed this setting in its third version.
            found += [f"-D{each}.failIfNoSpecifiedTests=false" for each in ("failsafe", "it")]
        return found


class Gradle(_BuildTool):
    name = "gradle"

    def select(self, selection: Selection) -> CommandLine:
        """A `test` task fails if the filter leaves it nothing, and `--dry-run` does not compile."""
        if not selection.chosen and not selection.edited:
            return self.select_none(selection)
        projects = {test.project for test in (*selection.chosen, *selection.others)}
        filtered = {t.project for t in selection.chosen if "/src/test/" in f"/{t.file}"}
        if filtered != projects:
            return self.select_all(selection, "a project in which no test is chosen would fail")
        return super().select(selection)

    def arguments(self, names: Sequence[str]) -> list[str]:
        return [f"--tests={name.replace('#', '.')}" for name in names] or ["--dry-run"]


def _outermost_class(name: str) -> str:
    """`CartTest` for `shop.CartTest$Full#isFull`."""
    return re.split(r"[$#]", name)[0].rpartition(".")[2]


def _build_of(files: Files, path: str) -> _Build:
    """That of the nearest build file above. Gradle's subprojects need none of their own."""
    for folder in upward(posixpath.dirname(path)):
        names = files.entries(folder)
        if "pom.xml" in names:
            return _Build(Maven.name, folder)
        if any(name.endswith((".gradle", ".gradle.kts")) for name in names):
            above_sources, has_sources, _ = f"/{path}".rpartition("/src/")
            return _Build(Gradle.name, above_sources[1:] if has_sources else folder)
    return _Build(Maven.name, "")
