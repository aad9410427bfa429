"""The requirements in Python's manifests, each with its line, and the pins of compiled lists."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from graphy_resolvers.kits.documents import (
    Table,
    parse_toml,
    string,
    strings,
    table,
    without,
)
from graphy_resolvers.kits.lines import Lines
from graphy_resolvers.languages.python.projects import read_setup_file
from graphy_resolvers.plugins.listings import Listing, Locked, Required, Scope

_NAME = re.compile(r"\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*(?=$|[<>=!~;@(])")
_PIN = re.compile(r"[^;@<>=!~]*===?\s*([\w.!+-]+)\s*\)?\s*(?:;.*)?")
_EGG = re.compile(r"[#&]egg=([\w.-]+)")
_COMMENT = re.compile(r"(?:^|\s)#")
_FOR_DEVELOPERS = re.compile(r"(?<![a-z])(dev|test|doc|lint|typ(e|ing)|ci\b|mypy|bench)", re.I)
_VIA = re.compile(r"^\s*#\s+via\b|\s#\s+via\b", re.MULTILINE)
_LISTS = {  # in a pyproject.toml
    "project.dependencies": Scope.RUNTIME,
    "build-system.requires": Scope.BUILD,
    "tool.uv.dev-dependencies": Scope.DEV,
}
_GROUPS_OF_LISTS = {
    "project.optional-dependencies": Scope.OPTIONAL,
    "dependency-groups": Scope.DEV,
    "tool.pdm.dev-dependencies": Scope.DEV,
}


def normalized(name: str) -> str:
    """As indexes compare names: `Foo_Bar` is `foo-bar`."""
    return re.sub(r"[-_.]+", "-", name).lower()


def name_in(requirement: str) -> str:
    """Empty for a path or a URL that does not say."""
    match = _NAME.match(requirement) or _EGG.search(requirement)
    return normalized(match[1]) if match else ""


def is_for_developers(name: str) -> bool:
    """Judged by the name of a file or of an extra."""
    return bool(_FOR_DEVELOPERS.search(name))


def _required(written: str, scope: Scope, line: int) -> Required:
    pin = _PIN.fullmatch(written)
    return Required(name_in(written), written, scope, line, pinned=pin[1] if pin else "")


def read_pyproject(path: str, text: str) -> Listing:
    data, lines = parse_toml(text), Lines(text)
    name = string(data, "project", "name") or string(data, "tool", "poetry", "name")
    required = [*_in_lists(data, lines), *_of_poetry(table(data, "tool", "poetry"), lines)]
    rest = without(
        data,
        *_LISTS,
        *(f"{key}.*" for key in _GROUPS_OF_LISTS),
        *(f"tool.poetry.{key}" for key in ("dependencies", "dev-dependencies")),
        "tool.poetry.group.*.dependencies",
    )
    included_groups = re.findall(r"include-group\W+[\w.-]+", text)
    python = string(data, "tool", "poetry", "dependencies", "python")
    unnamed = [each.written for each in required if not each.package]
    return Listing(
        path,
        required=[each for each in required if each.package],
        project=normalized(name),
        rest=repr([rest, included_groups, python, unnamed]),
    )


def _in_lists(data: Table, lines: Lines) -> Iterator[Required]:
    for key, scope in _LISTS.items():
        *header, name = key.split(".")
        lines.go_to(_header(".".join(header)), _key(name))
        yield from _listed(strings(data, *header, name), scope, lines)
    for key, scope in _GROUPS_OF_LISTS.items():
        for name, group in table(data, *key.split(".")).items():
            lines.go_to(_header(key), _key(name))
            yield from (
                each._replace(details=name) for each in _listed(strings(group), scope, lines)
            )


def _listed(requirements: Iterable[str], scope: Scope, lines: Lines) -> Iterator[Required]:
    for each in requirements:
        line = lines.next(f'"{each}"', f"'{each}'", each.partition(";")[0])
        yield _required(each, scope, line)


def _header(key: str) -> str:
    return rf"^\s*\[{re.escape(key)}\]"


def _key(name: str) -> str:
    return rf"""^\s*["']?{re.escape(name)}["']?\s*="""


def _of_poetry(poetry: Table, lines: Lines) -> Iterator[Required]:
    sections = [(["dependencies"], Scope.RUNTIME), (["dev-dependencies"], Scope.DEV)]
    for group in table(poetry, "group"):
        scope = Scope.RUNTIME if group == "main" else Scope.DEV
        sections.append((["group", group, "dependencies"], scope))
    for keys, scope in sections:
        lines.go_to(_header(".".join(["tool.poetry", *keys])))
        yield from _in_table(table(poetry, *keys), scope, lines)


def _in_table(dependencies: Table, scope: Scope, lines: Lines) -> Iterator[Required]:
    """As Poetry and Pipenv have them: `a = "^1"`, `a = {version = "^1"}`, or a list of those."""
    for name, wanted in dependencies.items():
        if name == "python":
            continue
        choices = wanted if isinstance(wanted, list) else [wanted]
        written = " || ".join(map(_version_or_source, choices))
        pin = re.fullmatch(r"(?:==\s*)?(\d[\w.!+-]*)", written)
        yield Required(
            package=normalized(name),
            written=written,
            scope=Scope.OPTIONAL if table(wanted).get("optional") is True else scope,
            line=lines.of_toml_key(name),
            pinned=pin[1] if pin else "",
            details=repr(wanted),
        )


def _version_or_source(wanted: object) -> str:
    said = (string(wanted, key) for key in ("version", "git", "path", "url", "file"))
    return string(wanted) or next(filter(None, said), "*")


def read_pipfile(path: str, text: str) -> Listing:
    data, lines = parse_toml(text), Lines(text)
    categories = [key for key in data if key not in ("source", "requires", "scripts", "pipenv")]
    listing = Listing(path, rest=repr({key: data[key] for key in data if key not in categories}))
    for category in categories:
        lines.go_to(_header(category))
        scope = Scope.RUNTIME if category == "packages" else Scope.DEV
        listing.required += _in_table(table(data, category), scope, lines)
    return listing


def read_setup(path: str, text: str) -> Listing:
    """A setup.py or a setup.cfg."""
    project, lines = read_setup_file(path, text), Lines(text)
    listing = Listing(path, project=normalized(project.name), rest=text)
    for scope, requirements in (
        (Scope.RUNTIME, project.requirements),
        (Scope.OPTIONAL, project.optional_requirements),
    ):
        lines.go_to("install_requires" if scope is Scope.RUNTIME else "extras_require")
        for each in filter(name_in, requirements):
            listing.required.append(_required(each, scope, lines.below(re.escape(each))))
    return listing


@dataclass
class _Entry:
    """A line of a requirements file, with those that continue it and the comments after it."""

    line: int
    text: str
    comments: list[str] = field(default_factory=list)

    @property
    def requirement(self) -> str:
        return re.split(r"\s--(?:hash|config-settings)\b", self.text)[0].strip()

    @property
    def via(self) -> list[str]:
        """What pip-compile says needs it: packages, `-r base.in` or `shop (pyproject.toml)`."""
        first = next((at for at, each in enumerate(self.comments) if each.startswith("via")), None)
        if first is None:
            return []
        said = ",".join(self.comments[first:]).removeprefix("via")
        return [each.strip() for each in said.split(",") if each.strip()]


def _entries(text: str) -> list[_Entry]:
    entries: list[_Entry] = []
    is_continued = False
    for number, line in enumerate(text.splitlines(), 1):
        code, *comment = _COMMENT.split(line, maxsplit=1)
        words = code.strip().removesuffix("\\").strip()
        if is_continued:
            entries[-1].text += f" {words}"
        elif words:
            entries.append(_Entry(number, words))
        if comment and entries and not line.startswith("#"):
            entries[-1].comments.append(comment[0].strip())
        is_continued = bool(entries) and code.rstrip().endswith("\\")
    return entries


def read_requirements(path: str, text: str) -> Listing:
    """One that pip-compile or `uv export` wrote is a lock file. It says what needs each pin."""
    folder, name = posixpath.split(path)
    if posixpath.basename(folder) == "requirements":
        folder = posixpath.dirname(folder)
    is_development = is_for_developers(name) or is_for_developers(posixpath.basename(folder))
    scope = Scope.DEV if is_development else Scope.RUNTIME
    entries = _entries(text)
    named = [entry for entry in entries if name_in(entry.requirement)]
    options = [entry.text for entry in entries if not name_in(entry.requirement)]
    listing = Listing(path, rest=repr(options), serves=folder)
    if not _VIA.search(text):
        for entry in named:
            required = _required(entry.requirement, scope, entry.line)
            listing.required.append(required._replace(details=entry.text))
        return listing
    needs: dict[str, list[str]] = {name_in(entry.requirement): [] for entry in named}
    for entry in named:
        users = [normalized(each) for each in entry.via if not each.startswith("-c")]
        required = _required(entry.requirement, scope, entry.line)
        for user in needs.keys() & users:
            needs[user].append(required.package)
        if not users or not needs.keys() >= set(users):
            listing.required.append(required)
    for entry in named:
        pin = _required(entry.requirement, scope, entry.line)
        locked = Locked(
            package=pin.package,
            version=pin.pinned,
            line=entry.line,
            needs=tuple(needs[pin.package]),
            details=entry.text,
            is_from_registry=bool(pin.pinned),
            condition=entry.requirement.partition(";")[2].strip(),
        )
        listing.locked.append(locked)
    return listing
