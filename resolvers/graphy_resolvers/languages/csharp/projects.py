"""What MSBuild's files say of a project: what it references, and which usings all its files have.

Conditions are not evaluated, so a project is taken to have all that any of its configurations has.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree

from graphy_producers import csharp as c
from graphy_producers.facts import TYPE_SPACE
from graphy_resolvers.binding.layout import Disk

_PROPERTY = re.compile(r"\$\(([\w.-]+)\)")
_FILE_ABOVE = re.compile(
    r"Get(?:PathOfFileAbove|DirectoryNameOfFileAbove)\b.*?([\w.-]+\.(?:props|targets))"
)
_HOSTED = """Microsoft.Extensions.Configuration Microsoft.Extensions.DependencyInjection Microsoft.Extensions.Hosting
    Microsoft.Extensions.Logging"""
_IMPLICIT = {  # by a part of the name of the project's SDK, or a property that it turns on
    "": """System System.Collections.Generic System.IO System.Linq System.Net.Http System.Threading
        System.Threading.Tasks""",
    "Sdk.Web": f"""System.Net.Http.Json Microsoft.AspNetCore.Builder Microsoft.AspNetCore.Hosting
        Microsoft.AspNetCore.Http Microsoft.AspNetCore.Routing {_HOSTED}""",
    "Sdk.Worker": _HOSTED,
    "Sdk.BlazorWebAssembly": _HOSTED,
    "MSTest.Sdk": "Microsoft.VisualStudio.TestTools.UnitTesting",
    "usewindowsforms": "System.Drawing System.Windows.Forms",
    "usemaui": "Microsoft.Extensions.DependencyInjection Microsoft.Maui Microsoft.Maui.Controls",
}


@dataclass(slots=True)
class Project:
    name: str
    sdk: str = ""
    properties: dict[str, str] = field(default_factory=dict)  # by name in lower case
    references: list[str] = field(
        default_factory=list
    )  # paths of project files, and of sources that it links to
    packages: list[str] = field(default_factory=list)
    usings: list[tuple[str, str]] = field(
        default_factory=list
    )  # as a USING term has them: how, and what
    removed: set[str] = field(default_factory=set)

    @property
    def global_usings(self) -> list[tuple[str, str]]:
        is_implicit = self.properties.get("implicitusings", "").lower() in ("enable", "true")
        chosen = " ".join(
            [self.sdk, *[name for name, value in self.properties.items() if value == "true"]]
        )
        implied = [
            ("", name)
            for sdk, names in _IMPLICIT.items()
            if is_implicit and sdk in chosen
            for name in names.split()
        ]
        return [
            each for each in dict.fromkeys([*implied, *self.usings]) if each[1] not in self.removed
        ]

    @property
    def is_test(self) -> bool:
        said = self.properties.get("istestproject", "").lower()
        return said == "true" or bool(
            re.search(r"(?:Tests?|Specs?|\.tests?)(?:\.|$)", self.name) and said != "false"
        )


class Projects:
    def __init__(self, disk: Disk, report: Callable[[str], None]) -> None:
        self._disk, self._report = disk, report
        self._trees: dict[str, ElementTree.Element | None] = {}

    def read(self, paths: list[str]) -> Project:
        """The project files of one folder are one project, named by the first."""
        folder, name = posixpath.dirname(paths[0]), stem(paths[0])
        project = Project(
            name, properties={"msbuildprojectname": name, "msbuildprojectdirectory": f"/{folder}"}
        )
        before, after = (
            self._above(folder, f"Directory.Build.{suffix}") for suffix in ("props", "targets")
        )
        seen: set[str] = set()
        for path in (*before, *paths, *after):
            self._take(project, path, folder, seen)
        return project

    def _above(self, folder: str, name: str) -> list[str]:
        found = (
            posixpath.join(each, name)
            for each in folders_above(folder)
            if name in self._disk.entries(each)
        )
        return [path] if (path := next(found, "")) else []

    def _tree(self, path: str) -> ElementTree.Element | None:
        if path not in self._trees:
            self._trees[path], text = None, self._disk.text(path)
            try:
                self._trees[path] = ElementTree.fromstring(
                    re.sub(r"\A\W*<\?xml.*?\?>", "", text or "<Project/>")
                )
            except ElementTree.ParseError as error:
                self._report(f"{path} cannot be parsed: {error}")
        return self._trees[path]

    def _take(self, project: Project, path: str, folder: str, seen: set[str]) -> None:
        root = None if path in seen else self._tree(path)
        seen.add(path)
        if root is None:
            return
        project.sdk += root.get("Sdk", "")
        here = posixpath.dirname(path)
        for group in root.iter():
            project.properties["msbuildthisfiledirectory"] = f"/{here}/"
            tag = _tag(group)
            if tag == "PropertyGroup":
                project.properties.update(
                    {_tag(each).lower(): _filled(each.text or "", project) for each in group}
                )
            elif tag == "ItemGroup":
                for item in group:
                    _add_item(project, item, folder)
            elif tag == "Import":
                for imported in self._imported(project, group.get("Project", ""), here):
                    if imported.lower().endswith(".projitems"):
                        project.references.append(imported)
                    else:
                        self._take(project, imported, folder, seen)

    def _imported(self, project: Project, written: str, here: str) -> list[str]:
        if above := _FILE_ABOVE.search(written):
            return self._above(posixpath.dirname(here), above[1]) if here else []
        path = _path(_filled(written, project), here)
        return [] if path.startswith("..") or re.search(r"[$*]", path) else [path]


def _add_item(project: Project, item: ElementTree.Element, folder: str) -> None:
    tag, fields = _tag(item), item.attrib | {_tag(each): (each.text or "").strip() for each in item}
    for name in filter(
        None, map(str.strip, _filled(fields.get("Include", ""), project).split(";"))
    ):
        if (
            tag == "ProjectReference"
            or (tag == "Compile" and _path(name, "").startswith(("..", "$")))
            or name[0] == "/"
        ):
            project.references.append(_path(name, folder))
        elif tag in ("PackageReference", "Reference"):
            project.packages.append(name.partition(",")[0])
        elif tag == "Using":
            is_static = fields.get("Static", "").lower() == "true"
            project.usings.append(
                (
                    TYPE_SPACE + fields["Alias"] if fields.get("Alias") else c.STATICS * is_static,
                    name,
                )
            )
    if tag == "Using":
        project.removed.update(fields.get("Remove", "").split(";"))


def stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def folders_above(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = posixpath.dirname(folder)
    yield ""


def _path(written: str, folder: str) -> str:
    """Here `/` is the repo's root."""
    return posixpath.normpath(posixpath.join(folder, written.replace("\\", "/")).lstrip("/"))


def _tag(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def _filled(text: str, project: Project) -> str:
    return _PROPERTY.sub(
        lambda match: project.properties.get(match[1].lower(), match[0]), text.strip()
    )[:2000]
