"""A package's files, and the scopes that they make for itself, its tests and its importers."""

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
_FROM_EVERY_FILE = (g.METHODS, g.ALIASES, g.HAS, *_OF_INTERFACES)


class File(NamedTuple):
    key: str
    package: str
    constraint: str
    names: list[str]  # that it declares
    imports: list[str]

    @staticmethod
    def of(key: str, declared: Sequence[str]) -> File:
        def after(prefix: str) -> list[str]:
            return [each.removeprefix(prefix) for each in declared if each.startswith(prefix)]

        names = [each for each in declared if not each.startswith(_FOR_LOCATOR)]
        constraint = builds.constraint(key, "".join(after(g.BUILD)))
        return File(key, "".join(after(g.PACKAGE)), constraint, names, after(g.IMPORTS))

    def is_in(self, build: Build) -> bool:
        return builds.holds(self.constraint, build)

    @property
    def is_test(self) -> bool:
        return self.key.endswith("_test.go")

    @property
    def is_script(self) -> bool:
        """A program that is run by its file's name, such as a generator."""
        return self.package == "main" and "ignore" in builds.nearest(self.constraint)


def sources_among(entries: dict[str, bool]) -> list[str]:
    """The files of a folder that an importer's build may compile."""
    files = sorted(name for name, is_folder in entries.items() if not is_folder)
    return [
        name
        for name in files
        if name.endswith(".go") and not name.endswith("_test.go") and not is_ignored(name)
    ]


def is_ignored(file_name: str) -> bool:
    """By the go command, unless it is given that very file."""
    return file_name.startswith(("_", "."))


def usual_name(files: Sequence[File], folder_name: str) -> str:
    """The package that importing their folder gives, where the files name several."""
    built = [file for file in files if not file.is_test and not file.is_script]
    counts = Counter(file.package for file in built if file.package)
    if not counts:
        counts = Counter(file.package.removesuffix("_test") for file in files if file.is_test)

    def likelihood(name: str) -> tuple[bool, bool, int]:
        return name == folder_name, name != "main", counts[name]

    return max(sorted(counts), key=likelihood, default="")


def scripts(files: Sequence[File]) -> dict[str, list[File]]:
    """If `a.go` and `b.go` both have a `main`, each is run by name: `go run a.go util.go`.

    Gives the key of each such program, and the files beside it that may be run with it.
    """
    programs = [file for file in files if file.package == "main"]
    mains = Counter(file.constraint for file in programs if "main" in file.names)
    helpers = [file for file in programs if "main" not in file.names]
    found = {}
    for file in programs:
        if file.is_script or ("main" in file.names and mains[file.constraint] > 1):
            found[file.key] = [
                each for each in helpers if each.constraint == file.constraint and each is not file
            ]
    return found


def preferred(files: Sequence[File], build: Build) -> list[File]:
    """First those that the build compiles, and tests after the others."""
    return sorted(files, key=lambda file: (not file.is_in(build), file.is_test, file.key))


class Package(NamedTuple):
    key: str
    path: str
    name: str
    files: list[File]
    companions: Sequence[File] = ()  # files that it sees, which belong to another package

    def view(
        self, modules: dict[str, Module], build: Build, *, is_inside: bool, with_tests: bool
    ) -> str:
        """The key of the scope that a file sees. Builds that compile the same files share one."""
        key = f"{self.key} inside" if is_inside else f"{self.key} outside"
        if with_tests:
            key += " tests"
        if any(file.is_in(build) != file.is_in(builds.USUAL) for file in self.files):
            left_out = [str(at) for at, file in enumerate(self.files) if not file.is_in(build)]
            key += f" without {','.join(left_out)}"
        if key not in modules:
            files = [*preferred(self.files, build), *self.companions]
            scope = self._from_inside if is_inside else self._from_outside
            modules[key] = scope(files, with_tests)
        return key

    def _from_inside(self, files: list[File], with_tests: bool) -> Module:
        holders: dict[str, tuple[str, ...]] = {}
        for file in files:
            is_seen = with_tests or not file.is_test
            for name in file.names:
                if name.startswith(_FROM_EVERY_FILE):
                    holders[name] = (*holders.get(name, ()), file.key)
                elif is_seen:
                    holders.setdefault(name, (file.key,))
        return Module(self.path, (), {}, holders)

    def _from_outside(self, files: list[File], with_tests: bool) -> Module:
        holders: dict[str, tuple[str, ...]] = {}
        for file in files:
            if file.is_test and not with_tests:
                continue
            for name in file.names:
                if not name.startswith(_FROM_EVERY_FILE) and g.is_exported(name):
                    holders.setdefault(name, (file.key,))
        imported = [file for file in files if not file.is_test] or files
        naming_it = [file.key for file in imported if file.package]
        holders[g.PACKAGE + self.name] = tuple(naming_it[:1])
        return Module(self.path, tuple(sorted(file.key for file in imported)), {}, holders)

    def offer_interfaces(self, holders: dict[str, tuple[str, ...]], is_own: bool) -> None:
        """The repo's own packages offer their methods too, which may serve the library's."""
        offered = (*_OF_INTERFACES, g.HAS) if is_own else _OF_INTERFACES
        for file in preferred(self.files, builds.USUAL):
            for name in file.names:
                if name.startswith(offered):
                    holders[name] = (*holders.get(name, ()), file.key)
