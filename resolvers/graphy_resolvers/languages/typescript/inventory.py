"""The package.json files, their lock files, and what `node_modules` says of the same packages."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase

from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.kits.documents import parse_json, string, table, without
from graphy_resolvers.kits.folders import below, joined, upward
from graphy_resolvers.kits.lines import Lines
from graphy_resolvers.languages.typescript import locks
from graphy_resolvers.languages.typescript.ecosystem import NPM
from graphy_resolvers.languages.typescript.manifests import Manifests
from graphy_resolvers.languages.typescript.resolution import PROVISIONED
from graphy_resolvers.plugins.inventory import Installation, Inventory
from graphy_resolvers.plugins.listings import Demand, Listing, Required, Scope

_SCOPES = {
    "dependencies": Scope.RUNTIME,
    "devDependencies": Scope.DEV,
    "peerDependencies": Scope.PEER,
    "optionalDependencies": Scope.OPTIONAL,
}
# Of those in one folder the first counts, unless `packageManager` names another's tool.
_LOCKS = {
    "npm-shrinkwrap.json": locks.read_npm,
    "package-lock.json": locks.read_npm,
    "pnpm-lock.yaml": locks.read_pnpm,
    "yarn.lock": locks.read_yarn,
    "bun.lock": locks.read_bun,
}
# Runners and compilers; what compiled code imports; and drivers that a setting names.
_ACTING_UNASKED = """
    jest jest-* @jest/* ts-jest babel-* @babel/* vitest @vitest/* vite vite-* @vitejs/* mocha ava
    karma* jasmine* cypress playwright* @playwright/* jsdom happy-dom typescript ts-node tsx
    esbuild @swc/* webpack* rollup postcss* sass less tailwindcss *-loader unplugin*
    tslib core-js react react-dom react-native preact solid-js vue svelte @sveltejs/* astro next
    nuxt @nuxt/* @angular/* zone.js reflect-metadata
    pg mysql mysql2 sqlite3 better-sqlite3 mssql tedious oracledb ejs pug hbs prisma
    @nestjs/platform-*
""".split()  # noqa: SIM905


class _Installation(Installation):
    def __init__(self, disk: Disk, folder: str) -> None:
        self._disk = disk
        self._manifests = Manifests(disk, lambda problem: None)
        self._places = [joined(above, "node_modules") for above in (*upward(folder), PROVISIONED)]

    def version_of(self, package: str, locked: str) -> str:
        in_store = f".pnpm/{package.replace('/', '+')}@{locked}/node_modules/{package}"
        hoisted = f".pnpm/node_modules/{package}"
        for place in self._places:
            for folder in (package, in_store, hoisted):
                if version := self._manifests.package_in(f"{place}/{folder}").text("version"):
                    return version
        return ""

    def needs(self) -> Mapping[str, set[str]]:
        """With peers, which the first lock files of npm and Yarn leave out."""
        needs: dict[str, set[str]] = {}
        for place in self._places:
            for name in self._names_in(place):
                fields = self._manifests.package_in(f"{place}/{name}").fields
                needs.setdefault(name, set()).update(locks.needs_of(fields))
        return needs

    def _names_in(self, place: str) -> Iterator[str]:
        for entry in self._disk.entries(place):
            if entry.startswith("@"):
                yield from (f"{entry}/{name}" for name in self._disk.entries(f"{place}/{entry}"))
            elif not entry.startswith("."):
                yield entry

    def imported_as(self, package: str) -> set[str]:
        return {NPM.package_served_by(package)}


class _Npm(Inventory):
    ecosystem = "npm"

    def read(self, path: str, text: str, disk: Disk) -> Listing:
        return _LOCKS.get(posixpath.basename(path), _read_manifest)(path, text)

    def in_order(self, locks: Sequence[Listing], manifest: Listing, disk: Disk) -> list[Listing]:
        if len(locks) < 2:
            return list(locks)
        root = Manifests(disk, lambda problem: None).package_in(locks[0].folder)
        tool = root.text("packageManager").partition("@")[0] or "npm"

        def rank(lock: Listing) -> tuple[bool, int]:
            name = posixpath.basename(lock.file)
            return not name.startswith(tool), list(_LOCKS).index(name)

        return sorted(locks, key=rank)

    def versions_in(self, lock: Listing, manifest: Listing, required: Required) -> Sequence[str]:
        by = below(lock.folder, manifest.folder)
        is_yarn = lock.file.endswith("yarn.lock")
        if is_yarn:
            by = required.written.removeprefix("npm:")
        if pin := lock.chosen.get(Demand(by, required.local_name)):
            return [pin.version]
        # Yarn's `resolutions` and catalogs put another range in place of the project's.
        is_served = lock.folder == manifest.folder or required.written.startswith("catalog:")
        versions = lock.versions_of(required.package)
        return versions if is_yarn and is_served and len(versions) == 1 else ()

    def installation(self, disk: Disk, folder: str, environment: Sequence[str]) -> Installation:
        return _Installation(disk, folder)

    def is_traceable(self, disk: Disk, folder: str) -> bool:
        return True

    def acts_unasked(self, package: str) -> bool:
        return any(fnmatchcase(package, pattern) for pattern in _ACTING_UNASKED)


def _read_manifest(path: str, text: str) -> Listing:
    data, lines = table(parse_json(text)), Lines(text)
    listing = Listing(path, project=string(data, "name"), rest=repr(without(data, *_SCOPES)))
    for field, scope in _SCOPES.items():
        lines.go_to(rf'"{field}"\s*:')
        for name, wanted in table(data, field).items():
            written = string(wanted)
            package = locks.real_name(name, written)
            version = written.rpartition("@")[2].removeprefix("=")
            required = Required(
                package=package,
                written=written,
                scope=scope,
                line=lines.next(f'"{name}"'),
                pinned=version if locks.VERSION.fullmatch(version) else "",
                alias="" if package == name else name,
            )
            listing.required.append(required)
    return listing


INVENTORY = _Npm()
