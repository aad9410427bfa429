"""The tree of files that a crate's `mod` declarations make."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final

from graphy_producers import rust as r
from graphy_resolvers.languages.rust.manifests import joined

INLINE: Final = "\n"  # in a module's key: before the key of an inline module of that file


def module_key(file_key: str) -> str:
    return f"cargo:{file_key}"


@dataclass(slots=True)
class File:
    path: str
    root: str  # of the first crate that holds it
    parent: tuple[str, str] | None  # the file that declares it, and the inline module there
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

    def plant(self, root: str, is_test: bool = False) -> None:
        self.grow(File(root, root, None, posixpath.dirname(root), is_test))

    def grow(self, start: File) -> None:
        wave = [start]
        while wave:
            self.files.update({file.path: file for file in wave})
            declared = self._declared([file.path for file in wave])
            fresh: dict[str, File] = {}
            for file in wave:
                file.declares = declared[file.path]
                for specifier in (each for each in file.declares if each.startswith(r.CHILD)):
                    if child := self._child(file, r.Child.of(specifier)):
                        file.children[specifier] = child.path
                        if child.path not in self.files:
                            fresh.setdefault(child.path, child)
            wave = list(fresh.values())

    def _child(self, file: File, child: r.Child) -> File | None:
        if child.is_test and not self._is_own:
            return None
        path = next(filter(self._exists, candidates(file.path, file.folder, child)), None)
        if path is None:
            return None
        folder = posixpath.dirname(path) if child.path else folder_of(path)
        return File(
            path, file.root, (file.path, child.scope), folder, file.is_test or child.is_test
        )

    def members(self, root: str) -> list[File]:
        """With those that the crate shares with an earlier one, and those that nothing declares."""
        found = {path: file for path, file in self.files.items() if file.root == root}
        pending = list(found.values())
        while pending:
            fresh = [
                self.files[path] for path in pending.pop().children.values() if path not in found
            ]
            found.update({file.path: file for file in fresh})
            pending += fresh
        return list(found.values())


def folder_of(path: str) -> str:
    return (
        posixpath.dirname(path)
        if posixpath.basename(path) == "mod.rs"
        else path.removesuffix(".rs")
    )


def candidates(path: str, folder: str, child: r.Child) -> list[str]:
    if child.path:
        return [
            joined(
                joined(folder, child.folder) if child.folder else posixpath.dirname(path),
                child.path,
            )
        ]
    stem = joined(folder, child.folder, child.name)
    return [f"{stem}.rs", f"{stem}/mod.rs"]
