"""Installs a repo's declared npm dependencies, with every script turned off."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from graphy_resolvers.kits.documents import Unparsable, parse_json, string
from graphy_resolvers.languages.typescript.inventory import INVENTORY
from graphy_resolvers.languages.typescript.locks import VERSION
from graphy_resolvers.languages.typescript.manifests import Manifests
from graphy_resolvers.languages.typescript.npm import FOLDER, Npm, Order, is_from_registry
from graphy_resolvers.languages.typescript.workspaces import find_workspaces
from graphy_resolvers.plugins.inventory import Dependency
from graphy_resolvers.plugins.listings import Listing, Pin
from graphy_resolvers.plugins.provisioning import (
    Deviation,
    ProvisionFailed,
    Workshop,
    report_deviations,
)


def provision(workshop: Workshop) -> None:
    if not workshop.project_files:  # a few scripts in a repo of another language
        return
    listings = INVENTORY.listings(workshop.disk, workshop.listings, workshop.report)
    direct = [each for each in INVENTORY.dependencies(workshop.disk, listings) if each.required]
    wanted = _declared(workshop, direct)
    if not wanted:
        workshop.report("no npm dependencies are declared, so none were installed")
        return
    locks = list({each.lock.file: each.lock for each in direct if each.lock}.values())
    if failure := _install(Npm(workshop), wanted, locks):
        raise ProvisionFailed(f"npm could not install the declared dependencies: {failure}")
    report_deviations(workshop, list(dict.fromkeys(_deviations(workshop, direct, locks))))
    workshop.keep(FOLDER)


def _install(npm: Npm, wanted: list[Order], locks: list[Listing]) -> str:
    """Gives up as little as it must: what cannot be had, and then the indirect versions."""
    failure = npm.install(wanted, _overrides(locks, wanted))
    if not failure:
        return ""
    wanted = npm.those_that_resolve(wanted)
    if not wanted:
        return failure
    overrides = _overrides(locks, wanted)
    failure = npm.install(wanted, overrides)
    return npm.install(wanted, {}) if failure and overrides else failure


def _declared(workshop: Workshop, direct: list[Dependency]) -> list[Order]:
    """Of several packages that want one dependency, the nearest to the root chooses its version."""
    own = find_workspaces(Manifests(workshop.disk, lambda problem: None), workshop.project_files)
    wanted: dict[str, Order] = {}
    for each in direct:
        assert each.required
        name, versions = each.required.local_name, each.required.written
        if name in own or name in wanted or versions.startswith("workspace:"):
            continue
        if versions.startswith("catalog:"):
            versions = "*"
        if not is_from_registry(name, versions):
            workshop.report(f"not installed, because it is a path or a URL: {name}@{versions}")
        elif _is_version(each.locked):
            alias = f"npm:{each.package}@" if each.required.alias else ""
            wanted[name] = Order(name, alias + each.locked, versions)
        else:
            wanted[name] = Order(name, versions, versions)
    return list(wanted.values())


def _is_version(text: str) -> bool:
    """npm would take `1.0.0-a.tgz` for a file."""
    return bool(VERSION.fullmatch(text) and is_from_registry("any", text))


def _overrides(locks: list[Listing], wanted: list[Order]) -> dict[str, str]:
    """`{"a@1.2.3": "1.2.3"}` has npm take that version wherever a range allows it.

    npm never sees the lock file itself, whose addresses it would fetch.
    """
    exact = {each.name: each.versions for each in wanted}
    overrides = {}
    for lock in locks:
        for each in reversed(lock.locked):  # which mostly puts the newest first
            # npm refuses to override a range of the project's own.
            may_override = _is_version(exact.get(each.package, each.version))
            is_plain = is_from_registry(each.package, "*") and _is_version(each.version)
            if may_override and is_plain and each.is_from_registry:
                overrides[f"{each.package}@{each.version}"] = each.version
    return overrides


def _deviations(
    workshop: Workshop, direct: list[Dependency], locks: list[Listing]
) -> Iterator[Deviation]:
    installed = dict(_installed(workshop))
    for each in direct:
        assert each.required
        version = installed.get(each.required.local_name)
        if each.lock and version and version != each.locked:
            yield Deviation(each.package, version, each.locked, each.lock.file)
    declared = {each.package for each in direct}
    for name, version in installed.items():
        having = [lock for lock in locks if name in lock.by_package and name not in declared]
        if having and not any(version in lock.versions_of(name) for lock in having):
            yield Deviation(name, version, ", ".join(having[0].versions_of(name)), having[0].file)
        for lock in locks:
            entries = lock.by_package.get(name, ())
            if entries and not any(each.is_from_registry for each in entries):
                yield Deviation(name, version, "a path or a URL", lock.file)


def _installed(workshop: Workshop) -> Iterator[Pin]:
    folder = f"{FOLDER}/node_modules"
    for entry in workshop.entries(folder):
        scoped = workshop.entries(f"{folder}/{entry}") if entry.startswith("@") else []
        for name in [f"{entry}/{each}" for each in scoped] or [entry]:
            with suppress(Unparsable):
                manifest = parse_json(workshop.read(f"{folder}/{name}/package.json"))
                if version := string(manifest, "version"):
                    yield Pin(name, version)
