"""The source root of each of the repo's files, and so its dotted name.

`api/src/shop/cart.py` has the root `api/src`, and is `shop.cart`. Only the folders above a file
decide that: a root that its project declares, else the parent of its outermost package, else the
project's folder.
"""

from __future__ import annotations

import posixpath
from collections.abc import Sequence

from graphy_resolvers.kits.folders import below, joined, nearest, upward
from graphy_resolvers.languages.python.projects import Project, import_name

INITS = ("__init__.py", "__init__.pyi")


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
        self.declared: set[str] = set()  # the folders that hold nothing but a project's packages
        self._renamed: dict[str, str] = {}  # by folder, the path that it is imported by
        self._known: dict[str, str] = {}  # by folder, its root
        for project in self.projects.values():
            roots = {*project.roots, joined(project.folder, "src")}
            self.declared |= roots - {project.folder} - self.packages
            for dotted, folder in project.mapped.items():
                imported = dotted.replace(".", "/")
                if folder != project.folder and not folder.endswith(f"/{imported}"):
                    self._renamed[folder] = imported

    def nearest_project(self, folder: str) -> Project:
        return self.projects[nearest(folder, self.projects)]

    def of(self, folder: str) -> str:
        if folder not in self._known:
            self._known[folder] = self._root(folder)
        return self._known[folder]

    def as_imported(self, root: str, path: str) -> str:
        """Below its root. With `package-dir = {shop = "lib"}`, `lib/a.py` is `shop/a.py`."""
        if self._renamed and (folder := nearest(path, self._renamed)):
            return self._renamed[folder] + path.removeprefix(folder)
        return below(root, path)

    def _root(self, folder: str) -> str:
        project = self.nearest_project(folder)
        outermost_package = None
        for above in upward(folder):
            if above in self._renamed:
                return project.folder
            if above in self.declared:
                return above
            if above == project.folder:
                break
            if above in self.packages:
                outermost_package = above
        top_name = below(project.folder, folder).partition("/")[0]
        if outermost_package is None or self.declares(project, top_name):
            return project.folder
        return posixpath.dirname(outermost_package)

    @staticmethod
    def declares(project: Project, package: str) -> bool:
        """Whether the project claims this top-level name, as `acme-billing` does `acme`."""
        is_named_after_it = f"{import_name(project.name)}_".startswith(f"{package.lower()}_")
        return is_named_after_it or package in project.packages


def is_test(path: str, root: str) -> bool:
    folder, name = posixpath.split(path)
    stem = name.partition(".")[0]
    if stem.startswith("test_") or stem.endswith(("_test", "_tests")):
        return True
    return stem in ("conftest", "tests") or is_test_folder(folder, root)


def is_test_folder(folder: str, root: str) -> bool:
    """Inside a package, a folder called `test` often holds tools for testing, which are shipped."""
    names = folder.split("/")
    root_depth = len(root.split("/")) if root else 0
    return "tests" in names or "test" in names[: root_depth + 1]
