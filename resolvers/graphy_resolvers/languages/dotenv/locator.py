"""Gives each variable's node to one of the files that set it: an example, if there is one."""

from __future__ import annotations

from collections.abc import Iterable

from graphy_producers.dotenv import Format
from graphy_producers.ids import corpus, segment
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import (
    OWN,
    Module,
    Place,
    Request,
    Shard,
    Source,
    Target,
    no_module,
)
from graphy_resolvers.kits import folders
from graphy_resolvers.languages.dotenv import CATALOG

_ECOSYSTEM = "env"
_CORPUS = corpus("", "", _ECOSYSTEM)
_EXAMPLES = ("example", "sample", "template", "dist")


class Locator:
    def __init__(self, request: Request) -> None:
        files = sorted(request.files, key=_rank)
        declared = request.declared([Source(file, file, _place(file, "")) for file in files])
        holders: dict[str, dict[str, str]] = {}  # by name, then by member
        self._sources = []
        for file in files:
            member = file.partition("/")[0] if request.members else ""
            homes = {holders.setdefault(x, {}).setdefault(member, file) for x in declared[file]}
            place = _place(file, member)._replace(earlier_definers=tuple(sorted(homes - {file})))
            self._sources.append(Source(file, file, place))
        listed = {name: tuple(by_member.values()) for name, by_member in holders.items()}
        self.modules = {CATALOG: Module(_ECOSYSTEM, (), {}, listed)}

    def take(self) -> list[Source]:
        taken, self._sources = self._sources, []
        return taken

    def link(self, key: str, specifier: str) -> Target:
        return no_module(reasons.NO_SUCH_MODULE, specifier)  # such a file imports nothing

    def shards(self) -> Iterable[Shard]:
        return [Shard(_CORPUS, _ECOSYSTEM, None, OWN, ".")]


def _rank(file: str) -> tuple[bool, int, tuple[int, str]]:
    return not file.endswith(_EXAMPLES), Format.of(file).value, folders.outermost_first(file)


def _place(file: str, member: str) -> Place:
    dotted = ".".join(map(segment, file.removeprefix(f"{member}/").split("/")))
    return Place(OWN, "dotenv", file, _CORPUS, dotted, scope="")
