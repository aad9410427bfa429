"""Which namespace a Razor file's class is in, and which `_Imports.razor` files count for it."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping, Sequence

from graphy_producers import csharp as c
from graphy_producers.csharp import razor
from graphy_resolvers.kits.folders import below, upward


def folder_files(path: str) -> list[str]:
    """The paths that they would have, the nearest first."""
    name = razor.FOLDER_FILES[razor.suffix_of(path)]
    return [posixpath.join(folder, name) for folder in upward(posixpath.dirname(path))]


def namespace_of(
    path: str, project_folder: str, root_namespace: str, declared: Mapping[str, Sequence[str]]
) -> str:
    """That of the nearest `@namespace` or else the project's, and then the folders below that."""
    folder, namespace = project_folder, root_namespace
    for file in (path, *folder_files(path)):
        said = [name for name in declared.get(file, ()) if name.startswith(razor.SAYS_NAMESPACE)]
        if said and len(posixpath.dirname(file)) >= len(project_folder):
            folder, namespace = posixpath.dirname(file), said[0].removeprefix(razor.SAYS_NAMESPACE)
            break
    names = ".".join([namespace, *below(folder, path).split("/")[:-1]]).split(".")
    return ".".join([razor.identifier(name) for name in names if name])


def as_declared_in(namespace: str, path: str, names: Sequence[str]) -> list[str]:
    """What a file declares, as a C# file in that namespace would. Its usings go by its path."""
    found = [path] if razor.is_folder_file(path) else []
    for name in names:
        if name.startswith(razor.HOME + c.IN):
            found.append(namespace + name.removeprefix(razor.HOME))
        elif name.startswith(c.PART_SPACE):
            part = f"{namespace}.{name.removeprefix(c.PART_SPACE)}"
            found.append(c.PART_SPACE + part.removeprefix("."))
        elif name == c.REGISTERS:
            found.append(name)
    return found
