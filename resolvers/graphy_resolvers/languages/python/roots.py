"""The source root of each of the repo's files, and so its dotted name. Only its own ancestors decide it."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence

from graphy_resolvers.languages.python.projects import Project, import_name, inside

INITS = ("__init__.py", "__init__.pyi")


def upward(folder: str) -> Iterator[str]:
    """The folder, and each one above it up to the repo's root."""
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]
    yield ""


def below(root: str, path: str) -> str:
    return path[len(root) + 1 :] if root else path


class Roots:
    def __init__(self, files: Sequence[str], projects: dict[str, Project]) -> None:
        self.packages = {
            folder for folder, name in map(posixpath.split, files) if name in INITS and folder
        }
        self.projects = {
            folder: project
            for folder, project in projects.items()
            if project.is_marked and folder not in self.packages
        }
        self.declared = {
            root for project in self.projects.values() for root in self.of_project(project)
        }
        self._known: dict[str, str] = {}
        self._renamed = {  # by folder, the path that it is imported by
            folder: dotted.replace(".", "/")
            for project in self.projects.values()
            for dotted, folder in project.mapped.items()
            if folder != project.folder and not folder.endswith("/" + dotted.replace(".", "/"))
        }

    def of_project(self, project: Project) -> list[str]:
        """The folders that hold nothing but its packages."""
        roots = [*project.roots, inside(project.folder, "src")]
        return [
            root
            for root in dict.fromkeys(roots)
            if root != project.folder and root not in self.packages
        ]

    def nearest_project(self, folder: str) -> Project:
        return next(self.projects[above] for above in upward(folder) if above in self.projects)

    def of(self, folder: str) -> str:
        if folder not in self._known:
            self._known[folder] = self._root(folder)
        return self._known[folder]

    def as_imported(self, root: str, path: str) -> str:
        """Below its root. With `package-dir = {shop = "lib"}`, `lib/a.py` is `shop/a.py`."""
        if self._renamed and (folder := next(filter(self._renamed.get, upward(path)), None)):
            return self._renamed[folder] + path[len(folder) :]
        return below(root, path)

    def _root(self, folder: str) -> str:
        project, outermost = self.nearest_project(folder), None
        for above in upward(folder):
            if above in self._renamed:
                return project.folder
            if above in self.declared:
                return above
            if above == project.folder:
                break
            outermost = above if above in self.packages else outermost
        if outermost is None or self.declares(
            project, below(project.folder, folder).partition("/")[0]
        ):
            return project.folder
        return posixpath.dirname(outermost)

    @staticmethod
    def declares(project: Project, package: str) -> bool:
        """Whether the project says that this top-level name is its own, as `acme-billing` does of `acme`."""
        return package in project.packages or f"{import_name(project.name)}_".startswith(
            f"{package.lower()}_"
        )


def is_test(path: str, root: str) -> bool:
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    if (
        stem.startswith("test_")
        or stem.endswith(("_test", "_tests"))
        or stem in ("conftest", "tests")
    ):
        return True
    # Inside a package, a folder called `test` often holds tools for testing, which are part of the product.
    return "tests" in folders or "test" in folders[: root.count("/") + bool(root) + 1]
