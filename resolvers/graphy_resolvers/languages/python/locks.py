"""The lock files of uv, Poetry, PDM and Pipenv, and the standard pylock.toml."""

from __future__ import annotations

from collections.abc import Iterator

from graphy_resolvers.kits.documents import (
    Table,
    parse_json,
    parse_toml,
    string,
    strings,
    table,
    tables,
    without,
)
from graphy_resolvers.kits.folders import joined
from graphy_resolvers.kits.lines import Lines
from graphy_resolvers.languages.python.requirements import is_for_developers, name_in, normalized
from graphy_resolvers.plugins.listings import Demand, Listing, Locked, Pin, Scope

_ELSEWHERE = frozenset({"git", "url", "path", "file", "vcs", "directory", "archive"})


def _entries(text: str, data: Table, key: str) -> Iterator[tuple[Table, Locked]]:
    """Each table of the list, with what all these formats say alike."""
    lines = Lines(text)
    for entry in tables(data, key):
        line = lines.next(f"[[{key}]]")
        if name := normalized(string(entry, "name")):
            yield entry, Locked(name, string(entry, "version"), line + 1, details=repr(entry))


def read_uv(path: str, text: str) -> Listing:
    data = parse_toml(text)
    listing = Listing(path, rest=repr(without(data, "package", "revision")))
    for entry, locked in _entries(text, data, "package"):
        source, needed = table(entry, "source"), list(_needed_in_uv(entry))
        own_folder = string(source, "editable") or string(source, "virtual")
        if own_folder and not own_folder.startswith(("..", "/")):
            member = joined("", own_folder)
            listing.members.add(member)
            for each in needed:
                name = normalized(string(each, "name"))
                listing.chosen[Demand(member, name)] = Pin(name, string(each, "version"))
            continue
        markers = strings(entry, "resolution-markers")
        listing.locked.append(
            locked._replace(
                needs=tuple(normalized(string(each, "name")) for each in needed),
                is_from_registry="registry" in source or not source,
                condition=" or ".join(f"({marker})" for marker in markers),
            )
        )
    return listing


def _needed_in_uv(entry: Table) -> Iterator[Table]:
    yield from tables(entry, "dependencies")
    for key in ("optional-dependencies", "dev-dependencies"):
        for group in table(entry, key).values():
            yield from tables(group)


def read_poetry(path: str, text: str) -> Listing:
    data = parse_toml(text)
    rest = without(data, "package", "metadata.content-hash", "metadata.files")
    listing = Listing(path, rest=repr(rest))
    for entry, locked in _entries(text, data, "package"):
        markers = entry.get("markers")  # one, or one for each group
        conditions = strings(markers) or strings(list(table(markers).values()))
        listing.locked.append(
            locked._replace(
                needs=tuple(map(normalized, table(entry, "dependencies"))),
                may_load=tuple(_in_extras(table(entry, "extras"))),
                is_from_registry=string(entry, "source", "type") not in _ELSEWHERE,
                condition=" or ".join(f"({each})" for each in conditions),
            )
        )
    return listing


def _in_extras(extras: Table) -> Iterator[str]:
    for extra, requirements in extras.items():
        if not is_for_developers(extra):
            yield from map(name_in, strings(requirements))


def read_pdm(path: str, text: str) -> Listing:
    data = parse_toml(text)
    rest = without(data, "package", "metadata.content_hash", "metadata.files")
    locked = [
        each._replace(
            needs=tuple(map(name_in, strings(entry, "dependencies"))),
            is_from_registry=_ELSEWHERE.isdisjoint(entry),
            condition=string(entry, "marker"),
        )
        for entry, each in _entries(text, data, "package")
    ]
    return Listing(path, locked=locked, rest=repr(rest))


def read_pylock(path: str, text: str) -> Listing:
    data = parse_toml(text)
    listing = Listing(path, rest=repr(without(data, "packages")))
    has_graph = any("dependencies" in entry for entry in tables(data, "packages"))
    for entry, locked in _entries(text, data, "packages"):
        if string(entry, "directory", "path") in (".", "./"):
            continue  # the project itself
        needs = tuple(normalized(string(each, "name")) for each in tables(entry, "dependencies"))
        listing.locked.append(
            locked._replace(
                needs=needs if has_graph else None,
                is_from_registry=_ELSEWHERE.isdisjoint(entry),
                condition=string(entry, "marker"),
            )
        )
    return listing


def read_pipfile_lock(path: str, text: str) -> Listing:
    data, lines = table(parse_json(text)), Lines(text)
    listing = Listing(path, rest=repr(without(table(data, "_meta"), "hash")))
    for category in without(data, "_meta"):
        lines.next(f'"{category}":')
        for name, entry in table(data, category).items():
            locked = Locked(
                package=normalized(name),
                version=string(entry, "version").lstrip("="),
                line=lines.next(f'"{name}":'),
                details=repr(entry),
                is_from_registry=_ELSEWHERE.isdisjoint(table(entry)),
                condition=string(entry, "markers"),
                scope=Scope.RUNTIME if category == "default" else Scope.DEV,
            )
            listing.locked.append(locked)
    return listing
