"""What MSBuild's files say of a project: its references, and the usings that all its files have.

Conditions are not evaluated, so a project is taken to have all that any of its configurations has.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.etree.ElementTree import Element

from graphy_producers import csharp as c
from graphy_producers.facts import TYPE_SPACE
from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.kits.documents import Unparsable, parse_xml, tag_of, texts_by_tag
from graphy_resolvers.kits.folders import upward

_PROPERTY = re.compile(r"\$\(([\w.-]+)\)")
_FILE_ABOVE = re.compile(
    r"Get(?:PathOfFileAbove|DirectoryNameOfFileAbove)\b.*?([\w.-]+\.(?:props|targets))"
)
_TEST_NAME = re.compile(r"(?:Tests?|Specs?|\.tests?)(?:\.|$)")
_MAX_LENGTH = 2000  # of a value: each property may double the one before it
_HOSTED = """Microsoft.Extensions.Configuration Microsoft.Extensions.DependencyInjection
    Microsoft.Extensions.Hosting Microsoft.Extensions.Logging"""
_IMPLICIT = {  # by a part of the name of the project's SDK, or a property that it turns on
    "": """System System.Collections.Generic System.IO System.Linq System.Net.Http
        System.Threading System.Threading.Tasks""",
    "Sdk.Web": f"""System.Net.Http.Json Microsoft.AspNetCore.Builder Microsoft.AspNetCore.Hosting
        Microsoft.AspNetCore.Http Microsoft.AspNetCore.Routing {_HOSTED}""",
    "Sdk.Worker": _HOSTED,
    "Sdk.BlazorWebAssembly": _HOSTED,
    "MSTest.Sdk": "Microsoft.VisualStudio.TestTools.UnitTesting",
    "usewindowsforms": "System.Drawing System.Windows.Forms",
    "usemaui": "Microsoft.Extensions.DependencyInjection Microsoft.Maui Microsoft.Maui.Controls",
}


class Using(NamedTuple):
    """As the producer has a `using` directive."""

    how: str  # empty for a namespace; else `STATICS`, or an alias in the space of types
    name: str


@dataclass(slots=True)
class Project:
    name: str
    sdk: str = ""
    properties: dict[str, str] = field(default_factory=dict)  # by name in lower case
    references: list[str] = field(default_factory=list)  # project files, and linked sources
    packages: list[str] = field(default_factory=list)
    central_versions: dict[str, str] = field(default_factory=dict)  # by name in lower case
    usings: list[Using] = field(default_factory=list)
    removed_usings: set[str] = field(default_factory=set)

    @property
    def global_usings(self) -> list[Using]:
        usings = dict.fromkeys([*self._implicit_usings(), *self.usings])
        return [using for using in usings if using.name not in self.removed_usings]

    def _implicit_usings(self) -> Iterator[Using]:
        if self.properties.get("implicitusings", "").lower() not in ("enable", "true"):
            return
        turned_on = [name for name, value in self.properties.items() if value == "true"]
        traits = " ".join([self.sdk, *turned_on])
        for trait, namespaces in _IMPLICIT.items():
            if trait in traits:
                yield from (Using(how="", name=name) for name in namespaces.split())

    @property
    def is_test(self) -> bool:
        said = self.properties.get("istestproject", "").lower()
        if said in ("true", "false"):
            return said == "true"
        return bool(_TEST_NAME.search(self.name))

    @property
    def version(self) -> str | None:
        written = self.properties.get("version", "")
        return written if written and "$" not in written else None

    def filled(self, text: str) -> str:
        """`$(Name)` becomes its value, or stays if it has none."""
        text = _PROPERTY.sub(
            lambda match: self.properties.get(match[1].lower(), match[0]), text.strip()
        )
        return text[:_MAX_LENGTH]


class Projects:
    def __init__(self, disk: Disk, report: Callable[[str], None]) -> None:
        self._disk = disk
        self._report = report
        self._documents: dict[str, Element | None] = {}

    def read(self, paths: list[str]) -> Project:
        """The project files of one folder are one project, named by the first."""
        return self._evaluated(paths, ("Directory.Build.props",))

    def with_central_versions(self, path: str) -> Project:
        return self._evaluated([path], ("Directory.Build.props", "Directory.Packages.props"))

    def _evaluated(self, paths: list[str], imported_first: tuple[str, ...]) -> Project:
        folder, name = posixpath.dirname(paths[0]), stem(paths[0])
        properties = {"msbuildprojectname": name, "msbuildprojectdirectory": f"/{folder}"}
        project = Project(name, properties=properties)
        before = [self._file_above(folder, each) for each in imported_first]
        after = self._file_above(folder, "Directory.Build.targets")
        seen: set[str] = set()
        for path in (*before, *paths, after):
            if path:
                self._apply(project, path, folder, seen)
        return project

    def _file_above(self, folder: str, name: str) -> str | None:
        for above in upward(folder):
            if name in self._disk.entries(above):
                return posixpath.join(above, name)
        return None

    def _document(self, path: str) -> Element | None:
        if path not in self._documents:
            try:
                self._documents[path] = parse_xml(self._disk.text(path) or "<Project/>")
            except Unparsable as error:
                self._documents[path] = None
                self._report(f"{path} cannot be parsed: {error}")
        return self._documents[path]

    def _apply(self, project: Project, path: str, project_folder: str, seen: set[str]) -> None:
        """Adds what one file says, with the files that it imports. Each counts once."""
        if path in seen:
            return
        seen.add(path)
        root = self._document(path)
        if root is None:
            return
        project.sdk += root.get("Sdk", "")
        here = posixpath.dirname(path)
        for element in root.iter():
            project.properties["msbuildthisfiledirectory"] = f"/{here}/"  # an import changes it
            tag = tag_of(element)
            if tag == "PropertyGroup":
                written = texts_by_tag(element).items()
                project.properties |= {name.lower(): project.filled(text) for name, text in written}
            elif tag == "ItemGroup":
                for item in element:
                    _add_item(project, item, project_folder)
            elif tag == "Import" and (imported := self._imported(project, element, here)):
                if is_shared(imported):
                    project.references.append(imported)
                else:
                    self._apply(project, imported, project_folder, seen)

    def _imported(self, project: Project, element: Element, here: str) -> str | None:
        written = element.get("Project", "")
        if above := _FILE_ABOVE.search(written):
            return self._file_above(posixpath.dirname(here), above[1]) if here else None
        path = _path(project.filled(written), here)
        return None if path.startswith("..") or "$" in path or "*" in path else path


def _add_item(project: Project, item: Element, folder: str) -> None:
    tag, fields = tag_of(item), item.attrib | texts_by_tag(item)
    included = project.filled(fields.get("Include", "")).split(";")
    for name in filter(None, map(str.strip, included)):
        is_linked_source = tag == "Compile" and _path(name, "").startswith(("..", "$"))
        if tag == "ProjectReference" or is_linked_source or name.startswith("/"):
            project.references.append(_path(name, folder))
        elif tag in ("PackageReference", "Reference"):
            project.packages.append(name.partition(",")[0])  # a version may follow
        elif tag == "Using":
            project.usings.append(_using(name, fields))
    if tag == "PackageVersion":
        package = project.filled(fields.get("Include") or fields.get("Update", ""))
        project.central_versions[package.lower()] = fields.get("Version", "")
    if tag == "Using":
        project.removed_usings.update(fields.get("Remove", "").split(";"))


def _using(name: str, fields: dict[str, str]) -> Using:
    if alias := fields.get("Alias"):
        return Using(TYPE_SPACE + alias, name)
    is_static = fields.get("Static", "").lower() == "true"
    return Using(c.STATICS if is_static else "", name)


def is_project_file(path: str) -> bool:
    return path.lower().endswith((".csproj", ".projitems"))


def is_shared(path: str) -> bool:
    """A shared project is not built itself. Its files are compiled by whoever includes them."""
    return path.lower().endswith(".projitems")


def stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _path(written: str, folder: str) -> str:
    """Here `/` is the repo's root."""
    return posixpath.normpath(posixpath.join(folder, written.replace("\\", "/")).lstrip("/"))
