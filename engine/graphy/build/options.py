"""Eat's options: those given now, over those remembered in `tenant.json`, over the repo's settings."""

from __future__ import annotations

import json
import tomllib
from collections.abc import Callable
from typing import Any, NamedTuple

from graphy.build.disk import Disk
from graphy.build.members import listed, remote_of, storable
from graphy.errors import without_passwords
from graphy.store import provenance, seals
from graphy.store.generation import Generation
from graphy.store.home import Home, read_file, replace

RINGS = ("none", "direct", "all")
_FORMAT = 1
_SETTINGS = {
    "ring": f"one of {', '.join(RINGS)}",
    "packages": "a list of names",
    "site_packages": "a list of folders",
    "repos": "a list of paths, patterns and git URLs",
}
_OF_OTHER_VERBS = ("rules", "baseline", "untested", "history_depth")


class Options(NamedTuple):
    ring: str = "all"
    packages: tuple[str, ...] = ()
    site_packages: tuple[str, ...] = ()
    active: tuple[
        str, ...
    ] = ()  # the site-packages of the environment that was active at the last eat
    variables: tuple[
        str, ...
    ] = ()  # `NAME=value`, for those that then said where toolchains keep their packages
    repos: tuple[str, ...] = ()  # the members, if this is a tenant of several
    fallback: tuple[str, ...] = ()  # graphy's own site-packages, for want of any other


def _is_valid(name: str, value: Any) -> bool:
    if name == "ring":
        return value in RINGS
    return (
        name in Options._fields
        and isinstance(value, list)
        and all(isinstance(item, str) for item in value)
    )


def remembered(home: Home) -> dict[str, Any] | None:
    """The tenant's `id` and its `options`. None if the file is absent or damaged.

    A URL makes each eat use the network, so one that this user may not have named is
    `unconfirmed`, and not fetched. It stays a member if its clone is there.
    """
    try:
        saved = json.loads(read_file(home.tenant))
        chosen = {name: value for name, value in saved["options"].items() if _is_valid(name, value)}
        unconfirmed = [*map(str, saved.get("unconfirmed", ()))]
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    urls = [spec for spec in chosen.get("repos", ()) if remote_of(spec)]
    if urls and not _are_users_own(home, urls, saved.get("seals")):
        unconfirmed = sorted({*unconfirmed, *map(storable, urls)})
        members = listed(Disk(home.root, {}), urls)
        never_fetched = {member.listed_as for member in members if member.problem}
        if kept := [spec for spec in chosen.pop("repos") if spec not in never_fetched]:
            chosen["repos"] = kept
    return {"id": saved.get("id"), "options": chosen, "unconfirmed": unconfirmed}


def _are_users_own(home: Home, urls: list[str], sealed: object) -> bool:
    if sealed is None:  # as an earlier release wrote it
        return provenance.was_built_here(home)
    verdict = seals.verify(home.path, json.dumps(urls).encode(), sealed)
    return provenance.is_checked_out_here(home.root) if verdict is None else verdict


def tenant_of(home: Home, current: Generation | None) -> dict[str, Any]:
    """The manifest keeps a copy of the options, in case `tenant.json` is lost."""
    if not (tenant := remembered(home)):
        return {
            "id": None,
            "options": current.manifest["options"] if current else {},
            "unconfirmed": [],
        }
    if repos := tenant["options"].get("repos"):
        tenant["options"]["repos"] = [*map(storable, repos)]
    return tenant


def remember(home: Home, tenant: dict[str, Any]) -> None:
    saved = {"format": _FORMAT, **tenant}
    if not saved["unconfirmed"]:
        del saved["unconfirmed"]
    if urls := [spec for spec in tenant["options"].get("repos", ()) if remote_of(spec)]:
        saved["seals"] = seals.make(home.path, json.dumps(urls).encode())
    replace(home.tenant, json.dumps(saved, indent=2, sort_keys=True).encode() + b"\n")


def resolve(disk: Disk, chosen: dict[str, Any], report: Callable[[str], None]) -> Options:
    merged = given_by(disk, report) | chosen
    merged["repos"] = map(storable, merged.get("repos", ()))
    ring = merged.pop("ring", "all")
    return Options(ring, **{name: tuple(items) for name, items in merged.items()})


def table(disk: Disk, report: Callable[[str], None]) -> tuple[str, dict[str, Any]]:
    """The file that holds the settings, and all of them."""
    file, text = "graphy.toml", disk.text("graphy.toml")
    if text is None:
        file, text = "pyproject.toml", disk.text("pyproject.toml") or ""
    try:
        found = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        report(
            f"{file} cannot be parsed: {str(error).replace('at end of document', f'at line {len(text.splitlines())}')}"
        )
        return file, {}
    for key in ("tool", "graphy") if file == "pyproject.toml" else ():
        found = inner if isinstance(inner := found.get(key), dict) else {}
    return file, found


def given_by(disk: Disk, report: Callable[[str], None]) -> dict[str, Any]:
    """The options that the settings give."""
    (file, given), settings = table(disk, report), {}
    for key, value in given.items():
        name = key.replace("-", "_")
        value = [value] if name != "ring" and isinstance(value, str) else value
        value = [*map(_repo, value)] if name == "repos" and isinstance(value, list) else value
        if name in _SETTINGS and _is_valid(name, value):
            settings[name] = value
        elif name in _SETTINGS:
            shown = without_passwords(repr(value))
            report(
                f"{file}: the setting `{key}` is ignored: it must be {_SETTINGS[name]}, not {shown}"
            )
        elif name not in _OF_OTHER_VERBS:
            known = ", ".join(each.replace("_", "-") for each in (*_SETTINGS, *_OF_OTHER_VERBS))
            report(f"{file}: the setting `{key}` is ignored: there are only {known}")
    return settings


def _repo(item: Any) -> Any:
    """A repo may also be a table, with a `path`, or a `url` and perhaps a `ref`."""
    if not isinstance(item, dict) or not all(isinstance(value, str) for value in item.values()):
        return item
    if len(item) == 1 and "path" in item:
        return item["path"]
    url, ref = item.get("url") or item.get("git"), item.get("ref")
    if not url or len(item) != 1 + bool(ref):
        return item
    return (f"file://{url}" if url.startswith("/") else url) + (f"#{ref}" if ref else "")
