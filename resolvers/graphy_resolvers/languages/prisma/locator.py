"""Groups files into schemas. One that has no settings belongs to the nearest that has."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable

from graphy_producers import prisma as p
from graphy_producers.ids import corpus, segment
from graphy_resolvers.binding.layout import OWN, Module, Place, Request, Shard, Source, Target
from graphy_resolvers.kits import folders
from graphy_resolvers.languages.prisma import CATALOG, SCHEMAS, key_of_outputs, key_of_schema

_ECOSYSTEM = "prisma"
_USUAL_NAME = "schema.prisma"


class Locator:
    def __init__(self, request: Request) -> None:
        files = sorted(request.files, key=lambda file: (not file.endswith(_USUAL_NAME), file))
        declared = request.declared([Source(file, file, _place(file, "")) for file in files])
        self._mains = _main_files(files, [file for file in files if p.MAIN in declared[file]])
        schemas: dict[str, list[str]] = {}
        for file in files:
            schemas.setdefault(self._mains[file], []).append(file)
        self._qualifiers = _qualifiers(schemas)
        self._sources = [
            Source(file, file, _place(file, self._qualifiers[self._mains[file]])) for file in files
        ]
        listed = {SCHEMAS: tuple(schemas)}
        self.modules: dict[str, Module] = {}
        for main, members in schemas.items():
            self.modules[key_of_schema(main)] = Module("", tuple(members), {})
            listed[key_of_outputs(main)] = _outputs(main, declared[main])
        children: dict[str, Target] = {key: "\n".join(each) for key, each in listed.items()}
        self.modules[CATALOG] = Module(_ECOSYSTEM, (), children)

    def take(self) -> list[Source]:
        taken, self._sources = self._sources, []
        return taken

    def link(self, key: str, specifier: str) -> Target:
        return key_of_schema(self._mains[key])

    def shards(self) -> Iterable[Shard]:
        qualifiers = sorted(self._qualifiers.values())
        return [
            Shard(corpus("", each, _ECOSYSTEM), _ECOSYSTEM, None, OWN, ".") for each in qualifiers
        ]


def _place(file: str, qualifier: str) -> Place:
    dotted = ".".join(map(segment, file.split("/")))
    return Place(OWN, "prisma", file, corpus("", qualifier, _ECOSYSTEM), dotted, scope="")


def _main_files(files: list[str], with_settings: list[str]) -> dict[str, str]:
    by_folder: dict[str, str] = {}
    for file in with_settings:
        by_folder.setdefault(posixpath.dirname(file), file)
    found = {file: file for file in with_settings}
    for file in files:
        above = folders.upward(posixpath.dirname(file))
        folder = next((each for each in above if each in by_folder), posixpath.dirname(file))
        found.setdefault(file, by_folder.setdefault(folder, file))
    return found


def _qualifiers(mains: Iterable[str]) -> dict[str, str]:
    """The folder of each schema's project. A second schema of one project goes by its own path."""
    found: dict[str, str] = {}
    for main in mains:
        project = f"/{posixpath.dirname(main)}".removesuffix("/schema").removesuffix("/prisma")[1:]
        found[main] = main if project in found.values() else project
    return found


def _outputs(main: str, declared: Iterable[str]) -> tuple[str, ...]:
    written = [each.removeprefix(p.OUTPUT) for each in declared if each.startswith(p.OUTPUT)]
    found = [folders.joined(posixpath.dirname(main), each) if each else "" for each in written]
    return tuple(["" if ".prisma/client" in each else each for each in found]) or ("",)
