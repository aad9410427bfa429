"""The requirements in Gradle's scripts and version catalogs, and the versions in its lock files."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.kits.documents import Unparsable, parse_toml, strings, table
from graphy_resolvers.kits.folders import joined, upward
from graphy_resolvers.kits.lines import Lines
from graphy_resolvers.languages.java import gradle
from graphy_resolvers.languages.java.projects import Artifact, exact, filled
from graphy_resolvers.plugins.listings import Listing, Locked, Required, Scope

_CATALOG = ".versions.toml"
_STRING_OR_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*')|//.*|/\*(?s:.*?)(?:\*/|\Z)""")
# What begins a statement such as `testImplementation(platform("a:b:1"))`.
_CONFIGURATION = re.compile(
    r"""(?:^|[{;])[ \t]*(?:add\()?["']?(\w*(?:implementation|api|compile|runtime|only|processor"""
    r"""|classpath|kapt|ksp)\w*)["']?[ \t(,]""",
    re.IGNORECASE,
)
_ACCESSOR = re.compile(r"\b\w+(?:\.\w+)+")
_LOCKED = re.compile(r"([\w.-]+:[\w.-]+):([^=\s]+)(?:=(.*))?")


def _scope_of(configuration: str) -> Scope:
    name = configuration.lower()
    if "test" in name or "development" in name:
        return Scope.DEV
    if name in ("classpath", "kapt", "ksp") or "processor" in name:
        return Scope.BUILD
    return Scope.PEER if "compileonly" in name else Scope.RUNTIME


def _required(artifact: Artifact, version: str, scope: Scope, line: int) -> Required:
    package = f"{artifact.group}:{artifact.name}"
    return Required(package, artifact.version, scope, line, pinned=exact(version))


def read_script(path: str, text: str, disk: Disk) -> Listing:
    folder = posixpath.dirname(path)
    properties = gradle.properties_around(disk, folder)
    accessors = dict(_accessors(disk, folder))
    code = _STRING_OR_COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
    listing = Listing(path)
    scope: Scope | None = None
    for number, line in enumerate(code.split("\n"), 1):
        if configuration := _CONFIGURATION.search(line):
            scope = _scope_of(configuration[1])
        if not scope:
            continue
        artifacts = [each for each in gradle.artifacts_in(line) if each.group]
        for accessor in _ACCESSOR.findall(line):
            artifacts += accessors.get(accessor.removesuffix(".get"), ())
        for each in artifacts:
            version = filled(each.version, properties)
            listing.required.append(_required(each, version, scope, number))
        if not line.rstrip().endswith((",", "(", "[")):  # the statement ends here
            scope = None
    return listing


def _accessors(disk: Disk, folder: str) -> Iterator[tuple[str, list[Artifact]]]:
    """`libs.okhttp.core` is the entry `okhttp-core` of gradle/libs.versions.toml."""
    for above in reversed(list(upward(folder))):
        for file in disk.entries(joined(above, "gradle")):
            if not file.endswith(_CATALOG):
                continue
            try:
                catalog = parse_toml(disk.text(joined(above, f"gradle/{file}")) or "")
            except Unparsable:  # it is reported where it is listed itself
                continue
            prefix = file.removesuffix(_CATALOG)
            libraries = {
                _dotted(alias): gradle.catalogued(library, table(catalog, "versions"))
                for alias, library in table(catalog, "libraries").items()
            }
            yield from ((f"{prefix}.{alias}", [each]) for alias, each in libraries.items())
            for name, bundle in table(catalog, "bundles").items():
                held = [libraries[a] for a in map(_dotted, strings(bundle)) if a in libraries]
                yield f"{prefix}.bundles.{_dotted(name)}", held


def _dotted(alias: str) -> str:
    return re.sub("[-_]", ".", alias)


def read_catalog(path: str, text: str) -> Listing:
    catalog, lines = parse_toml(text), Lines(text)
    listing = Listing(path)
    lines.go_to(r"^\[libraries\]")
    for alias, library in table(catalog, "libraries").items():
        artifact = gradle.catalogued(library, table(catalog, "versions"))
        if artifact.group and artifact.name:
            line = lines.of_toml_key(alias)
            listing.required.append(_required(artifact, artifact.version, Scope.OPTIONAL, line))
    return listing


def read_lock(path: str, text: str) -> Listing:
    """A line is `group:name:version=compileClasspath,testCompileClasspath`."""
    listing = Listing(path)
    for number, line in enumerate(text.splitlines(), 1):
        if match := _LOCKED.fullmatch(line.strip()):
            scopes = map(_scope_of, (match[3] or "").split(","))
            scope = min(scopes, key=list(Scope).index)
            listing.locked.append(Locked(match[1], match[2], number, scope=scope))
    return listing
