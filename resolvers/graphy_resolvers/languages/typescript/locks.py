"""The lock files of npm, pnpm, Yarn and Bun."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from graphy_resolvers.kits.documents import Table, Unparsable, parse_json, string, table, without
from graphy_resolvers.kits.folders import joined, upward
from graphy_resolvers.kits.lines import Lines
from graphy_resolvers.languages.typescript.manifests import DEPENDENCY_FIELDS
from graphy_resolvers.plugins.listings import Demand, Listing, Locked, Pin

VERSION = re.compile(r"\d+\.\d+\.\d+(?:-[\w.-]+)?(?:\+[\w.-]+)?", re.ASCII)
_NEEDING = ("dependencies", "optionalDependencies", "peerDependencies", "peerDependenciesMeta")
_INSTALLED = "node_modules/"
_OF_PNPM_5 = re.compile(r"/((?:@[^/]+/)?[^/@]+)/(\d[^_]*)(?:_.*)?")
_YARN_FIELD = re.compile(r"""("[^"]*"|[^\s":]+):?\s*(.*)""")


def split_at_version(descriptor: str) -> Pin:
    """`@co/ui@^1` is `@co/ui` and `^1`."""
    name, _, version = descriptor[1:].partition("@")
    return Pin(descriptor[:1] + name, version)


def needs_of(entry: Any) -> tuple[str, ...]:
    return tuple(name for field in _NEEDING for name in table(entry, field))


def _declared_by(project: Any) -> list[str]:
    return [name for field in DEPENDENCY_FIELDS for name in table(project, field)]


def read_npm(path: str, text: str) -> Listing:
    data, lines = table(parse_json(text)), Lines(text)
    listing = Listing(path, rest=repr(without(data, "packages", "dependencies", "name", "version")))
    is_flat = "packages" in data  # since its second version
    entries = table(data, "packages") if is_flat else dict(_flattened(data, ""))
    pins: dict[str, Pin] = {}
    for place, entry in entries.items():
        _, is_installed, name = place.rpartition(_INSTALLED)
        line = lines.next(f'"{place if is_flat else name}": {{')
        if not is_installed:
            listing.members.add(place)
        elif not table(entry).get("link"):
            pins[place] = pin = Pin(string(entry, "name") or name, string(entry, "version"))
            source = string(entry, "resolved")
            locked = Locked(
                *pin,
                line=line,
                needs=needs_of(entry),
                details=repr([place, entry]),
                aliases=(name,),
                is_from_registry=not source.startswith(("git", "file:")),
            )
            listing.locked.append(locked)
    for member in sorted(listing.members | {""}):
        names = _declared_by(entries.get(member))
        if not names and not member:  # the first version does not say which are direct
            names = [place.removeprefix(_INSTALLED) for place in pins]
        for name in names:
            places = (posixpath.join(above, _INSTALLED + name) for above in upward(member))
            if found := next((pins[place] for place in places if place in pins), None):
                listing.chosen[Demand(member, name)] = found
    return listing


def _flattened(holder: Table, folder: str) -> Iterator[tuple[str, Table]]:
    """The tree of the first version, as later ones list it."""
    for name, entry in table(holder, "dependencies").items():
        place = f"{folder}{_INSTALLED}{name}"
        fields = table(entry) | {"dependencies": table(entry, "requires")}
        if (version := string(entry, "version")).startswith("npm:"):
            fields["name"], fields["version"] = split_at_version(version.removeprefix("npm:"))
        yield place, fields
        yield from _flattened(table(entry), f"{place}/")


def read_pnpm(path: str, text: str) -> Listing:
    from graphy_resolvers.kits.large_yaml import parse_documents

    *for_pnpm_itself, last = parse_documents(text) or [{}]
    data, lines = table(last), Lines(text)
    listed = ("importers", "packages", "snapshots", "catalogs", "specifiers", "time")
    rest = without(data, *listed, *DEPENDENCY_FIELDS)
    listing = Listing(path, rest=repr([for_pnpm_itself, rest]))
    for folder, importer in (table(data, "importers") or {".": data}).items():
        member = joined("", folder)
        listing.members.add(member)
        for field in DEPENDENCY_FIELDS:
            for name, wanted in table(importer, field).items():
                reference = string(wanted) or string(wanted, "version")
                if not reference.startswith("link:"):
                    listing.chosen[Demand(member, name)] = _referred_to(name, reference)
    snapshots: dict[str, dict[str, Any]] = {}  # one for each set of peers
    for key, snapshot in table(data, "snapshots").items():
        snapshots.setdefault(key.partition("(")[0], {})[key] = snapshot
    lines.go_to(*["^packages:", r"\n"] * len(for_pnpm_itself), "^packages:")
    for key, entry in table(data, "packages").items():
        pin, installed = _of_pnpm_key(key), snapshots.get(key, {})
        needs = list(needs_of(entry))
        for each in (entry, *installed.values()):
            for name, reference in (table(each, _NEEDING[0]) | table(each, _NEEDING[1])).items():
                needs.append(_referred_to(name, string(reference)).package)
        locked = Locked(
            package=string(entry, "name") or pin.package,
            version=string(entry, "version") or pin.version,
            line=lines.next(f"  {key}:" if key[:1] != "@" else f"  '{key}':", key),
            needs=tuple(dict.fromkeys(needs)),
            details=repr([key, entry, installed]),
            is_from_registry=bool(VERSION.fullmatch(pin.version)),
        )
        listing.locked.append(locked)
    return listing


def _of_pnpm_key(key: str) -> Pin:
    """`/a/1.0.0_b@2` in version 5, `/a@1.0.0(b@2)` in version 6, and `a@1.0.0` in version 9."""
    plain = key.partition("(")[0]
    if match := _OF_PNPM_5.fullmatch(plain):
        return Pin(match[1], match[2])
    return split_at_version(plain.removeprefix("/"))


def _referred_to(name: str, reference: str) -> Pin:
    """A reference is a version with its peers, an address, or under an alias a package's key."""
    if version := VERSION.match(reference.partition("_")[0]):
        return Pin(name, version[0])
    aliased = _of_pnpm_key(reference)
    is_alias = VERSION.fullmatch(aliased.version) and ":" not in aliased.package
    return aliased if is_alias else Pin(name, reference.partition("(")[0])


def read_yarn(path: str, text: str) -> Listing:
    """Yarn does not say which project wants a package, so a `Demand` is by the range it wants."""
    if re.search("^__metadata:", text, re.MULTILINE):
        from graphy_resolvers.kits.large_yaml import parse_documents

        data = table(next(iter(parse_documents(text)), None))
    else:
        data = _parse_classic_yarn(text)
    listing, lines = Listing(path, rest=repr(data.pop("__metadata", ""))), Lines(text)
    for key, entry in data.items():
        descriptors = [each.strip('" ') for each in key.split(",")]
        line = lines.next(descriptors[0])
        wanted = [split_at_version(each) for each in descriptors]
        resolution = split_at_version(string(entry, "resolution"))
        if resolution.version.startswith("workspace:"):
            continue
        package = resolution.package or real_name(*wanted[0])
        pin = Pin(package, string(entry, "version"))
        for name, versions in wanted:
            listing.chosen[Demand(versions.removeprefix("npm:"), name)] = pin
        source = resolution.version or string(entry, "resolved")
        locked = Locked(
            *pin,
            line=line,
            needs=needs_of(entry),
            details=repr([key, entry]),
            aliases=tuple(dict.fromkeys(each.package for each in wanted)),
            is_from_registry=not source.startswith(("git", "file:", "link:", "portal:")),
        )
        listing.locked.append(locked)
    return listing


def real_name(name: str, versions: str) -> str:
    """`"old": "npm:lodash@^3"` installs `lodash`."""
    aliased = split_at_version(versions.removeprefix("npm:"))
    is_alias = versions.startswith("npm:") and re.match(r"[@a-zA-Z]", aliased.package)
    return aliased.package if is_alias else name


def _parse_classic_yarn(text: str) -> Table:
    """It is indented as YAML is, but `version "1.0.0"` has no colon, and keys are lists."""
    open_tables: list[Table] = [{}]
    for number, line in enumerate(text.splitlines(), 1):
        words = line.strip()
        if not words or words.startswith("#"):
            continue
        depth = (len(line) - len(line.lstrip())) // 2
        opens_table, field = words.endswith(":"), _YARN_FIELD.fullmatch(words)
        if depth >= min(len(open_tables), 4) or not field or not (depth or opens_table):
            raise Unparsable(f"error at line {number}")
        del open_tables[depth + 1 :]
        if opens_table:
            inner: Table = {}
            open_tables[depth][words.removesuffix(":")] = inner
            open_tables.append(inner)
        else:
            open_tables[depth][field[1].strip('"')] = field[2].strip('"')
    return open_tables[0]


def read_bun(path: str, text: str) -> Listing:
    data, lines = table(parse_json(text)), Lines(text)
    listing = Listing(
        path, rest=repr(without(data, "workspaces", "packages", "catalog", "catalogs"))
    )
    pins: dict[str, Pin] = {}
    for place, entry in table(data, "packages").items():
        if not isinstance(entry, list) or not entry:
            continue
        pin = split_at_version(string(entry[0]))
        if pin.version.startswith("workspace:"):
            continue
        pins[place] = pin
        name = re.search(r"(?:@[^/]+/)?[^/]*$", place)
        locked = Locked(
            *pin,
            line=lines.next(f'"{place}": ['),
            needs=tuple(needed for part in entry for needed in needs_of(part)),
            details=repr([place, entry]),
            aliases=(name[0] if name else place,),
            is_from_registry=bool(VERSION.fullmatch(pin.version)),
        )
        listing.locked.append(locked)
    for member, project in table(data, "workspaces").items():
        listing.members.add(member)
        for needed in _declared_by(project):
            if found := pins.get(f"{string(project, 'name')}/{needed}") or pins.get(needed):
                listing.chosen[Demand(member, needed)] = found
    return listing
