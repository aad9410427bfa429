"""The package.json files in and around the repo, read through the locator's disk."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.kits.documents import Table, Unparsable, parse_json, parse_yaml, table
from graphy_resolvers.kits.folders import joined

DEPENDENCY_FIELDS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


class Package(NamedTuple):
    folder: str
    fields: Table

    @property
    def name(self) -> str:
        return self.text("name")

    def text(self, field: str) -> str:
        value = self.fields.get(field)
        # JSON can spell half of a surrogate pair, which no row can hold.
        return value if isinstance(value, str) and value.isprintable() else ""

    def dependencies(self) -> dict[str, str]:
        """The versions that it wants, by name. Where two fields list a name, the first counts."""
        found = {}
        for field in reversed(DEPENDENCY_FIELDS):
            for name, wanted in table(self.fields, field).items():
                if isinstance(wanted, str):
                    found[name] = wanted
        return found


NO_PACKAGE = Package("", {})


def search_folders(folder: str) -> Iterator[str]:
    """The folder and those above it. From outside the repo, they never lead back into it."""
    while True:
        yield folder
        above = posixpath.dirname(folder)
        if above == folder or posixpath.basename(folder) == "..":
            return
        folder = above


def split_specifier(specifier: str) -> tuple[str, str]:
    """`@co/ui/forms/input` is the package `@co/ui` and the subpath `forms/input`."""
    names = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(names[:length]), "/".join(names[length:])


class Manifests:
    def __init__(self, disk: Disk, report: Callable[[str], None]) -> None:
        self._disk = disk
        self._report = report
        self._documents: dict[str, Table] = {}

    def is_file(self, path: str) -> bool:
        folder, name = posixpath.split(path)
        return self._disk.entries(folder).get(name) is False

    def is_folder(self, path: str) -> bool:
        folder, name = posixpath.split(path)
        return not path or self._disk.entries(folder).get(name, False)

    def document(self, path: str) -> Table:
        """A JSON or YAML file. One that is missing or damaged is empty."""
        if path not in self._documents:
            self._documents[path] = table(self._parse(path))
        return self._documents[path]

    def _parse(self, path: str) -> Any:
        text = self._disk.text(path) if self.is_file(path) else None
        if not text:
            return None
        try:
            return parse_yaml(text) if path.endswith(".yaml") else parse_json(text)
        except Unparsable as error:
            if "node_modules/" not in path:
                self._report(f"{path} cannot be parsed: {error}")
            return None

    def package_in(self, folder: str) -> Package:
        return Package(folder, self.document(joined(folder, "package.json")))

    def packages_around(self, folder: str) -> Iterator[Package]:
        """The nearest first."""
        for above in search_folders(folder):
            package = self.package_in(above)
            if package.fields:
                yield package

    def named_package(self, folder: str) -> Package:
        """The nearest that has a name: a package.json may say no more than `{"type": "module"}`."""
        return next((each for each in self.packages_around(folder) if each.name), NO_PACKAGE)
