"""The tree of files that a crate's `mod` declarations make."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from graphy_producers import rust as r
from graphy_resolvers.kits.folders import joined

INLINE: Final = "\n"  # in a module's key: before the key of an inline module of that file


def module_key(file_key: str) -> str:
    return f"cargo:{file_key}"


class Parent(NamedTuple):
    path: str  # of the file that has the `mod` declaration
    inline_module: str = ""  # around the declaration


@dataclass(slots=True)
class File:
    path: str
    root: str  # of the first crate that holds it
    parent: Parent | None
    folder: str  # where its own children are
    is_test: bool
    declares: Sequence[str] = ()
    children: dict[str, str] = field(default_factory=dict)  # by specifier: the path


class Forest:
    """The crates of one package. A file that several of them hold is read as the first has it."""

    def __init__(
        self,
        exists: Callable[[str], bool],
        declared: Callable[[list[str]], Mapping[str, Sequence[str]]],
        is_own: bool,
    ) -> None:
        self.files: dict[str, File] = {}
        self._exists, self._declared, self._is_own = exists, declared, is_own

    def add_crate(self, root: str, is_test: bool = False) -> None:
        self.add_tree(
            File(root, root, parent=None, folder=posixpath.dirname(root), is_test=is_test)
        )

    def add_tree(self, start: File) -> None:
        """The file, the files that it declares, and so on. Each level is parsed as one batch."""
        level = [start]
        while level:
            self.files.update({file.path: file for file in level})
            declared = self._declared([file.path for file in level])
            fresh: dict[str, File] = {}
            for file in level:
                file.declares = declared[file.path]
                for specifier in child_specifiers(file.declares):
                    if child := self._child(file, r.Child.of(specifier)):
                        file.children[specifier] = child.path
                        if child.path not in self.files:
                            fresh.setdefault(child.path, child)
            level = list(fresh.values())

    def _child(self, file: File, child: r.Child) -> File | None:
        if child.is_test and not self._is_own:
            return None
        path = next(filter(self._exists, candidates(file.path, file.folder, child)), None)
        if path is None:
            return None
        folder = posixpath.dirname(path) if child.path else folder_of(path)
        return File(
            path, file.root, Parent(file.path, child.scope), folder, file.is_test or child.is_test
        )

    def members(self, root: str) -> list[File]:
        """A crate's files, with those that an earlier crate has too, or that nothing declares."""
        found = {path: file for path, file in self.files.items() if file.root == root}
        pending = list(found.values())
        while pending:
            fresh = [
                self.files[path] for path in pending.pop().children.values() if path not in found
            ]
            found.update({file.path: file for file in fresh})
            pending += fresh
        return list(found.values())


def child_specifiers(declared: Sequence[str]) -> list[str]:
    return [each for each in declared if each.startswith(r.CHILD)]


def folder_of(path: str) -> str:
    """The children of `a/b.rs`, and those of `a/b/mod.rs`, are in `a/b`."""
    if posixpath.basename(path) == "mod.rs":
        return posixpath.dirname(path)
    return path.removesuffix(".rs")


def candidates(path: str, folder: str, child: r.Child) -> list[str]:
    """Where the file of a `mod` in `path` may be. `folder` holds that file's children."""
    inside = joined(folder, child.folder)
    if child.path:  # from a `#[path]`
        return [joined(inside if child.folder else posixpath.dirname(path), child.path)]
    stem = joined(inside, child.name)
    return [f"{stem}.rs", f"{stem}/mod.rs"]
