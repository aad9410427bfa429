"""Eat's options: those given now, over those remembered in `tenant.json`, over the settings."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple, TypedDict

from graphy.build import languages
from graphy.build.disk import Disk
from graphy.build.members import listed, remote_of, storable
from graphy.build.problems import Report, ignore
from graphy.errors import without_passwords
from graphy.store import provenance, seals, stamps
from graphy.store.generation import Generation
from graphy.store.home import Home, read_file, replace
from graphy_resolvers.binding.roles import ROLES

RINGS = ("none", "direct", "all")
_FORMAT = 1
_OWN_FILE, _SHARED_FILE = "graphy.toml", "pyproject.toml"
_SETTINGS = {
    "ring": f"one of {', '.join(RINGS)}",
    "packages": "a list of names",
    "site_packages": "a list of folders",
    "repos": "a list of paths, patterns and git URLs",
}
_OF_OTHER_VERBS = ("rules", "baseline", "import-linter", "untested", "history_depth", "roles")
_LISTS = ("packages", "site_packages", "variables", "repos")


class Options(NamedTuple):
    ring: str
    packages: tuple[str, ...]
    site_packages: tuple[str, ...]
    repos: tuple[str, ...]
    """The members, if this is a tenant of several."""
    variables: tuple[str, ...]
    """`NAME=value`, for those that said at the last eat where toolchains keep their packages."""
    of_platforms: Mapping[str, tuple[str, ...]]
    """What the platforms remembered then, such as the environment that was active."""


class Tenant(TypedDict):
    """What `tenant.json` holds."""

    id: str | None
    options: dict[str, Any]
    unconfirmed: list[str]
    """A URL makes each eat use the network, so one that this user may not have named is not
    fetched. It stays a member if its clone is there."""


def resolve(disk: Disk, chosen: dict[str, Any], report: Report) -> Options:
    merged = given_by(disk, report) | chosen
    return Options(
        ring=merged.get("ring", "all"),
        packages=tuple(merged.get("packages", ())),
        site_packages=tuple(merged.get("site_packages", ())),
        repos=tuple(map(storable, merged.get("repos", ()))),
        variables=tuple(merged.get("variables", ())),
        of_platforms={name: tuple(merged[name]) for name in _of_platforms() if name in merged},
    )


def _of_platforms() -> list[str]:
    environments = (platform.packages.environments.load() for platform in languages.platforms())
    return [name for each in environments for name in each.options]


def _is_valid(name: str, value: Any) -> bool:
    if name == "ring":
        return value in RINGS
    if name not in _LISTS and name not in _of_platforms():
        return False
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


# tenant.json


def remembered(home: Home) -> Tenant | None:
    """None if the file is absent or damaged."""
    try:
        saved = json.loads(read_file(home.tenant))
        chosen = {name: value for name, value in saved["options"].items() if _is_valid(name, value)}
        unconfirmed = [*map(str, saved.get("unconfirmed", ()))]
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    urls = _urls_in(chosen)
    if urls and not _are_users_own(home, urls, saved.get("seals")):
        unconfirmed = sorted({*unconfirmed, *map(storable, urls)})
        members = listed(Disk(home.root, {}), urls)
        never_fetched = {member.listed_as for member in members if member.problem}
        if kept := [spec for spec in chosen.pop("repos") if spec not in never_fetched]:
            chosen["repos"] = kept
    return Tenant(id=saved.get("id"), options=chosen, unconfirmed=unconfirmed)


def tenant_of(home: Home, current: Generation | None) -> Tenant:
    """The manifest keeps a copy of the options, in case `tenant.json` is lost."""
    tenant = remembered(home)
    if not tenant:
        kept = current.manifest["options"] if current else {}
        return Tenant(id=None, options=kept, unconfirmed=[])
    if repos := tenant["options"].get("repos"):
        tenant["options"]["repos"] = [*map(storable, repos)]
    return tenant


def remember(home: Home, tenant: Tenant) -> None:
    saved: dict[str, Any] = {"format": _FORMAT, **tenant}
    if not tenant["unconfirmed"]:
        del saved["unconfirmed"]
    if urls := _urls_in(tenant["options"]):
        saved["seals"] = seals.make(home.path, json.dumps(urls).encode())
    replace(home.tenant, json.dumps(saved, indent=2, sort_keys=True).encode() + b"\n")


def _urls_in(chosen: dict[str, Any]) -> list[str]:
    return [spec for spec in chosen.get("repos", ()) if remote_of(spec)]


def _are_users_own(home: Home, urls: list[str], sealed: object) -> bool:
    if sealed is None:  # as an earlier release wrote it
        return provenance.was_built_here(home)
    verdict = seals.verify(home.path, json.dumps(urls).encode(), sealed)
    return provenance.is_checked_out_here(home.root) if verdict is None else verdict


# The settings


class Settings(NamedTuple):
    file: str
    values: dict[str, Any]


def table(disk: Disk, report: Report) -> Settings:
    """All the settings, of every verb."""
    if (text := disk.text(_OWN_FILE)) is not None:
        return Settings(_OWN_FILE, _parse(_OWN_FILE, text, report))
    values = _parse(_SHARED_FILE, disk.text(_SHARED_FILE) or "", report)
    for key in ("tool", "graphy"):
        inner = values.get(key)
        values = inner if isinstance(inner, dict) else {}
    return Settings(_SHARED_FILE, values)


def kept_number(home: Home, key: str, default: int) -> Any:
    """One setting, which should be a number. The estate keeps it while the files are the same.

    Decoding a file first loads a detector of encodings, which takes longer than most queries.
    """
    digests = [stamps.file_digest(str(home.root / file)) for file in (_OWN_FILE, _SHARED_FILE)]
    kept = home.recall(key)
    if kept and kept["digests"] == digests:
        return kept["value"]
    disk = Disk(home.root, {})
    value = table(disk, ignore).values.get(key, default)
    if isinstance(value, int):
        with suppress(OSError):
            home.note(key, {"digests": digests, "value": value})
    return value


def given_by(disk: Disk, report: Report) -> dict[str, Any]:
    """Those of eat's options that the settings give."""
    settings, given = table(disk, report), {}
    for key, written in settings.values.items():
        name = key.replace("-", "_")
        ignored = f"{settings.file}: the setting `{key}` is ignored"
        if name in _SETTINGS:
            value = _as_option(name, written)
            if _is_valid(name, value):
                given[name] = value
            else:
                shown = without_passwords(repr(value))
                report(f"{ignored}: it must be {_SETTINGS[name]}, not {shown}")
        elif name not in _OF_OTHER_VERBS:
            known = ", ".join(each.replace("_", "-") for each in (*_SETTINGS, *_OF_OTHER_VERBS))
            report(f"{ignored}: there are only {known}")
    return given


def roles_set_by(disk: Disk, report: Report) -> dict[str, list[str]]:
    """The table `roles`: for each role, patterns as in a `.gitignore`."""
    settings, roles = table(disk, ignore), {}
    written = settings.values.get("roles", {})
    if not isinstance(written, dict):
        report(f"{settings.file}: the setting `roles` is ignored: it must be a table")
        return {}
    for role, given in written.items():
        patterns = [given] if isinstance(given, str) else given
        ignored = f"{settings.file}: the setting `roles.{role}` is ignored"
        if role not in ROLES:
            report(f"{ignored}: there are only {', '.join(ROLES)}")
        elif not isinstance(patterns, list) or not all(isinstance(each, str) for each in patterns):
            report(f"{ignored}: it must be a list of patterns")
        else:
            from pathspec import GitIgnoreSpec

            try:
                GitIgnoreSpec.from_lines(patterns)
            except ValueError as error:
                report(f"{ignored}: {error}")
            else:
                roles[role] = patterns
    return roles


def _parse(file: str, text: str, report: Report) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        cause = str(error).replace("at end of document", f"at line {len(text.splitlines())}")
        report(f"{file} cannot be parsed: {cause}")
        return {}


def _as_option(name: str, written: Any) -> Any:
    if name != "ring" and isinstance(written, str):
        return [written]
    if name == "repos" and isinstance(written, list):
        return [*map(_repo, written)]
    return written


def _repo(item: Any) -> Any:
    """A repo may also be a table, with a `path`, or a `url` and perhaps a `ref`."""
    if not isinstance(item, dict) or not all(isinstance(value, str) for value in item.values()):
        return item
    if item.keys() == {"path"}:
        return item["path"]
    url, ref = item.get("url") or item.get("git"), item.get("ref")
    if not url or len(item) != (2 if ref else 1):
        return item
    if url.startswith("/"):
        url = f"file://{url}"
    return f"{url}#{ref}" if ref else url
