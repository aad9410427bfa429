"""The artifacts that Maven's and Gradle's files require, each named `group:name`."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace

from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.kits.documents import parse_xml, texts_by_tag
from graphy_resolvers.kits.lines import Lines
from graphy_resolvers.languages.java import gradle_listings
from graphy_resolvers.languages.java.jars import Caches
from graphy_resolvers.languages.java.projects import Artifact, exact, filled
from graphy_resolvers.plugins.inventory import Dependency, Installation, Inventory
from graphy_resolvers.plugins.listings import Listing, Required, Scope

_SCOPES = {"test": Scope.DEV, "provided": Scope.PEER, "import": Scope.BUILD}
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_NOT_OWN = re.compile(
    r"<(dependencyManagement|build|profiles|exclusions|parent)>.*?(?:</\1>|\Z)", re.DOTALL
)


class _Installation(Installation):
    def __init__(self, caches: Caches) -> None:
        self._caches = caches

    def version_of(self, package: str, locked: str) -> str:
        group, _, name = package.partition(":")
        return locked if locked and self._caches.jar(Artifact(group, name, locked)) else ""


class _Maven(Inventory):
    ecosystem = "maven"

    def read(self, path: str, text: str, disk: Disk) -> Listing:
        if path.endswith(".xml"):
            return _read_pom(path, text, _caches(disk, posixpath.dirname(path)))
        if path.endswith(".lockfile"):
            return gradle_listings.read_lock(path, text)
        if path.endswith(".toml"):
            return gradle_listings.read_catalog(path, text)
        return gradle_listings.read_script(path, text, disk)

    def versions_in(self, lock: Listing, manifest: Listing, required: Required) -> Sequence[str]:
        return (
            () if manifest.file.endswith(".xml") else super().versions_in(lock, manifest, required)
        )

    def dependencies(self, disk: Disk, listings: Sequence[Listing]) -> list[Dependency]:
        """A catalog's entry is listed where a script uses it, or else in the catalog."""
        scripts = [each for each in listings if ".gradle" in posixpath.basename(each.file)]
        used = {each.package for script in scripts for each in script.required}

        def unused_part(catalog: Listing) -> Listing:
            return replace(catalog, required=[e for e in catalog.required if e.package not in used])

        distinct = [unused_part(each) if each.file.endswith(".toml") else each for each in listings]
        return super().dependencies(disk, distinct)

    def installation(self, disk: Disk, folder: str, environment: Sequence[str]) -> Installation:
        return _Installation(_caches(disk, folder))


def _caches(disk: Disk, folder: str) -> Caches:
    return Caches(disk, [posixpath.join(folder, "pom.xml"), "pom.xml"], lambda problem: None)


def _read_pom(path: str, text: str, caches: Caches) -> Listing:
    """With its parent and the BOMs that it imports, since they choose most versions."""
    root = parse_xml(text)
    managed, properties = caches.poms.read(path).managed, caches.poms.properties(path)
    listing = Listing(path)
    plain = _COMMENT.sub(_blanked, text)
    anywhere, at_top = Lines(plain), Lines(_NOT_OWN.sub(_blanked, plain))

    def add(fields: dict[str, str], lines: Lines) -> None:
        group, name = (filled(fields.get(key, ""), properties) for key in ("groupId", "artifactId"))
        written = fields.get("version", "")
        version = filled(written, properties) if written else managed.get(Artifact(group, name), "")
        usual = Scope.OPTIONAL if fields.get("optional") == "true" else Scope.RUNTIME
        required = Required(
            package=f"{group or fields.get('groupId', '')}:{name or fields.get('artifactId', '')}",
            written=written,
            scope=_SCOPES.get(fields.get("scope", ""), usual),
            line=lines.next(f"<artifactId>{fields.get('artifactId')}<"),
            pinned=exact(version),
        )
        listing.required.append(required)

    if parent := texts_by_tag(root.find("{*}parent")):
        anywhere.go_to("<parent>")
        add(parent | {"scope": "import"}, anywhere)
    listed = "{*}dependencies/{*}dependency"
    anywhere.go_to("<dependencyManagement>")
    for fields in map(texts_by_tag, root.iterfind("{*}dependencyManagement/" + listed)):
        if fields.get("scope") == "import":
            add(fields, anywhere)
    at_top.go_to("<dependencies>")
    for fields in map(texts_by_tag, root.iterfind(listed)):
        add(fields, at_top)
    anywhere.go_to("<profiles>")
    for fields in map(texts_by_tag, root.iterfind("{*}profiles/{*}profile/" + listed)):
        add(fields | {"optional": "true"}, anywhere)
    return listing


def _blanked(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


INVENTORY = _Maven()
