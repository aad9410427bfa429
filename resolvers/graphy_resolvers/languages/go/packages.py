"""The files of a package, and the scopes that they make for its own files, its tests and its importers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from graphy_producers import go as g
from graphy_resolvers.binding.layout import Module
from graphy_resolvers.languages.go import builds
from graphy_resolvers.languages.go.builds import Build

_FOR_LOCATOR = (g.PACKAGE, g.BUILD, g.IMPORTS)
_OF_INTERFACES = (g.ASKS, g.EMBEDS)
_FROM_EVERY_FILE = (g.METHODS, g.ALIASES, *_OF_INTERFACES)


class File(NamedTuple):
    key: str
    package: str
    constraint: str
    names: list[str]
    imports: list[str]

    @staticmethod
    def of(key: str, declared: Sequence[str]) -> File:
        def after(prefix: str) -> list[str]:
            return [each.removeprefix(prefix) for each in declared if each.startswith(prefix)]

        names = [each for each in declared if not each.startswith(_FOR_LOCATOR)]
        constraint = builds.constraint(key, "".join(after(g.BUILD)))
        return File(key, "".join(after(g.PACKAGE)), constraint, names, after(g.IMPORTS))

    @property
    def is_test(self) -> bool:
        return self.key.endswith("_test.go")

    @property
    def is_script(self) -> bool:
        """A program that is run by its file's name, such as a generator."""
        return self.package == "main" and "ignore" in builds.nearest(self.constraint)


def sources_among(entries: dict[str, bool]) -> list[str]:
    """The files of a folder that an importer's build may compile."""
    names = [
        name
        for name, is_folder in sorted(entries.items())
        if name.endswith(".go") and not is_folder
    ]
    return [
        name for name in names if not name.endswith("_test.go") and not name.startswith(("_", "."))
    ]


def usual_name(files: Sequence[File], folder_name: str) -> str:
    """The package that importing their folder gives."""
    counts = Counter(
        file.package for file in files if file.package and not file.is_test and not file.is_script
    )
    counts = counts or Counter(file.package.removesuffix("_test") for file in files if file.is_test)
    return max(
        sorted(counts),
        key=lambda name: (name == folder_name, name != "main", counts[name]),
        default="",
    )


def scripts(files: Sequence[File]) -> dict[str, list[File]]:
    """The programs that are run by their file's name, each with the files beside it that may be run with it."""
    programs = [file for file in files if file.package == "main"]
    mains = Counter(file.constraint for file in programs if "main" in file.names)
    return {
        file.key: [
            e
            for e in programs
            if e.constraint == file.constraint and "main" not in e.names and e is not file
        ]
        for file in programs
        if file.is_script or ("main" in file.names and mains[file.constraint] > 1)
    }


def preferred(files: Sequence[File], build: Build) -> list[File]:
    return sorted(
        files, key=lambda file: (not builds.holds(file.constraint, build), file.is_test, file.key)
    )


class Package(NamedTuple):
    key: str
    path: str
    name: str
    files: list[File]
    companions: Sequence[File] = ()  # files that it sees, which belong to another package

    def view(
        self, modules: dict[str, Module], build: Build, is_inside: bool, with_tests: bool
    ) -> str:
        """The key of the scope that a file sees. Builds that compile the same files share one."""
        left_out = [
            str(at)
            for at, file in enumerate(self.files)
            if not builds.holds(file.constraint, build)
        ]
        is_usual = all(
            builds.holds(e.constraint, build) == builds.holds(e.constraint, builds.USUAL)
            for e in self.files
        )
        key = f"{self.key} {'inside' if is_inside else 'outside'}{' tests' * with_tests}"
        key += "" if is_usual else f" without {','.join(left_out)}"
        if key not in modules:
            modules[key] = self._module(
                [*preferred(self.files, build), *self.companions], is_inside, with_tests
            )
        return key

    def _module(self, files: list[File], is_inside: bool, with_tests: bool) -> Module:
        holders: dict[str, tuple[str, ...]] = {}
        for file in files:
            is_seen = with_tests or not file.is_test
            for name in file.names:
                if name.startswith(_FROM_EVERY_FILE):
                    if is_inside:
                        holders[name] = (*holders.get(name, ()), file.key)
                elif is_seen and (is_inside or g.is_exported(name)):
                    holders.setdefault(name, (file.key,))
        if is_inside:
            return Module(self.path, (), {}, holders)
        imported = sorted(
            [file.key for file in files if not file.is_test] or [file.key for file in files]
        )
        holders[g.PACKAGE + self.name] = tuple(
            [file.key for file in files if file.package and file.key in imported][:1]
        )
        return Module(self.path, tuple(imported), {}, holders)

    def offer_interfaces(self, holders: dict[str, tuple[str, ...]]) -> None:
        for file in preferred(self.files, builds.USUAL):
            for name in file.names:
                if name.startswith(_OF_INTERFACES):
                    holders[name] = (*holders.get(name, ()), file.key)
