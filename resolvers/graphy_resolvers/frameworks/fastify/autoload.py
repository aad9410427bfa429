"""The plugins that `@fastify/autoload` finds in a folder, each under its subfolder's name."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from graphy_resolvers.binding.layout import OWN, Module, Place
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.frameworks.written import follow, strings
from graphy_resolvers.frameworks.written.code import Written
from graphy_resolvers.kits.url_patterns import HOLE

_IN_ROUTES = "/fastify/routes"
_SCRIPT = re.compile(r"(?<!\.d)\.[cm]?[jt]s$")


class Loaded(NamedTuple):
    file: SourceFile
    folder: str  # below the one that is loaded
    is_hooks: bool


def scopes(places: Mapping[str, Place]) -> dict[str, Module]:
    """A plugin in JavaScript need import nothing, so its folder must give it away."""
    keys = [
        key
        for key, place in places.items()
        if place.origin == OWN and "/routes/" in f"/{key}" and _SCRIPT.search(key)
    ]
    return {_IN_ROUTES: Module(_IN_ROUTES, (), {}, {"": tuple(sorted(keys))})} if keys else {}


def loaded_from(asker: SourceFile, options: Written | None) -> Iterator[Loaded]:
    """An index is the only plugin of its folder."""
    for given in follow.entries(options, "dir"):
        written = strings.first(given).rpartition(HOLE)[2].strip("/")
        top = posixpath.normpath(posixpath.join(posixpath.dirname(given.file.unit.key), written))
        known = {*asker.importer_keys("fastify"), *asker.ev.holder_keys(_IN_ROUTES, "")}
        keys = sorted(key for key in known if written and key.startswith(f"{top}/"))
        with_index = {posixpath.dirname(key) for key in keys if _stem(key) == "index"}
        for file in asker.files(keys, with_tests=False):
            folder, stem = posixpath.dirname(file.unit.key), _stem(file.unit.key)
            is_hooks = stem.lstrip("_.").replace(".", "").lower() == "autohooks"
            if is_hooks or stem == "index" or folder not in with_index:
                yield Loaded(file, folder[len(top) :], is_hooks)


def _stem(key: str) -> str:
    return posixpath.splitext(posixpath.basename(key))[0]
