"""Gives each package a name that is unique in the tenant.

A member's own package carries the member's name: `app` in the repo `shop` becomes `app+shop`. One
of the ring carries its version: `lib+1.2`, and then `lib+1.2-2` for an unlike copy of that version.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from graphy.build import languages
from graphy_producers import ids
from graphy_resolvers.binding.layout import OWN, Locator, Place, Shard

_UNVERSIONED = "unversioned"
_NO_VERSION = "0"  # the qualifier of a package that has none, where a locator must give one


class TenantNames:
    def __init__(self, paths: Mapping[str, str]) -> None:
        """`paths` are by member."""
        self._paths = paths
        self._shards: dict[tuple[str, str], Shard] = {}  # by origin and corpus
        # By package and version, its editions, numbered as they are met.
        self._editions: dict[tuple[str, str], dict[str, int]] = {}

    def shards(self) -> Iterable[Shard]:
        """Those of all the places that were renamed."""
        return self._shards.values()

    def renamed(self, place: Place, shard: Shard, member: str) -> Place:
        package, qualifier = ids.split_corpus(place.corpus)
        if place.origin == OWN:
            qualifier = _with_member(qualifier, member, place.language)
            shard = shard._replace(root=self._paths[member])
        else:
            qualifier = self._with_version(package, qualifier, shard)
        corpus = ids.qualified(package, qualifier)
        self._shards.setdefault((place.origin, corpus), shard._replace(corpus=corpus))
        return place._replace(corpus=corpus, member=member if place.origin == OWN else "")

    def _with_version(self, package: str, qualifier: str, shard: Shard) -> str:
        version = shard.version or _UNVERSIONED
        editions = self._editions.setdefault((package, version), {})
        edition = shard.edition if shard.version else shard.root
        number = editions.setdefault(edition, len(editions) + 1)
        if number == 1 and version in qualifier:
            return qualifier
        numbered = version if number == 1 else f"{version}-{number}"
        if qualifier in (_NO_VERSION, version):
            return numbered
        # What else the locator said tells two files of one package apart.
        return f"{numbered}/{qualifier}".rstrip("/")


def _with_member(qualifier: str, member: str, language: str) -> str:
    saw_all_members = not languages.named(language).platform.installs_for_each_repo
    if saw_all_members and f"{qualifier}/".startswith(f"{member}/"):
        return qualifier
    return f"{member}/{qualifier}".rstrip("/")


def shards_by_corpus(locator: Locator) -> dict[tuple[str, str], Shard]:
    """By origin and corpus."""
    return {(shard.origin, shard.corpus): shard for shard in locator.shards()}
