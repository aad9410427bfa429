"""What a repo's project files declare: names, source roots and dependencies. None of them is run."""

from __future__ import annotations

import ast
import configparser
import posixpath
import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from graphy_resolvers.binding.layout import Disk

_MARKERS = ("pyproject.toml", "setup.py", "setup.cfg")
_NAME = re.compile(r"\s*([A-Za-z0-9][\w.-]*)")


@dataclass(slots=True)
class Project:
    folder: str
    is_marked: bool = False  # a requirements file alone does not make its folder a project
    name: str = ""
    roots: list[str] = field(default_factory=list)  # where its packages are, relative to the repo
    search_paths: list[str] = field(
        default_factory=list
    )  # further folders that its tools import from
    packages: set[str] = field(default_factory=set)  # top-level names
    mapped: dict[str, str] = field(default_factory=dict)  # each `package-dir`, by dotted name
    requirements: list[str] = field(default_factory=list)
    optional_requirements: list[str] = field(default_factory=list)

    def add_root(self, path: str) -> None:
        self.roots.append(inside(self.folder, path))

    def add_package_dir(self, dotted: str, path: str) -> None:
        """Takes an entry of setuptools' `package-dir`."""
        folder = inside(self.folder, path)
        if not dotted:
            self.add_root(path)
        elif folder != inside(self.folder, dotted.replace(".", "/")):
            self.mapped[dotted] = folder
            self.packages.add(dotted.partition(".")[0])

    def add_package(self, path: str) -> None:
        """Takes a package's folder, as in `lib/shop`."""
        root, name = posixpath.split(path.strip("/"))
        self.add_root(root)
        self.packages.add(name)


def inside(folder: str, path: str) -> str:
    joined = posixpath.normpath(posixpath.join(folder, path.replace("\\", "/")))
    return "" if joined == "." else joined


def import_name(requirement: str) -> str:
    """A distribution's name as an import would most likely spell it."""
    match = _NAME.match(requirement)
    return re.sub(r"[-_.]+", "_", match[1]).lower() if match else ""


def read_projects(
    disk: Disk, manifests: Sequence[str], report: Callable[[str], None]
) -> dict[str, Project]:
    projects = {"": Project("", is_marked=True)}
    for path in manifests:
        folder, name = posixpath.split(path)
        if posixpath.basename(folder) == "requirements":
            folder = posixpath.dirname(folder)
        text = disk.text(path) or ""
        if name == "setup.py" and not re.search(r"\b(setuptools|distutils|skbuild)\b", text):
            continue  # an ordinary module that happens to have this name
        project = projects.setdefault(folder, Project(folder))
        project.is_marked |= name in _MARKERS
        try:
            _READERS.get(posixpath.splitext(name)[1], _read_ini)(project, text)
        except (ValueError, RecursionError, configparser.Error) as error:
            report(f"{path} cannot be parsed: {_with_line(error, text)}")
    return projects


def _with_line(error: Exception, text: str) -> str:
    message = " ".join(
        str(error).replace("Source contains parsing errors: ", "").replace("'<string>'", "").split()
    )
    return message.replace("at end of document", f"at line {len(text.splitlines())}")


def _at(data: Any, path: str) -> Any:
    for key in path.split("."):
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _table(data: Any, path: str) -> dict[str, Any]:
    found = _at(data, path)
    return found if isinstance(found, dict) else {}


def _strings(value: Any) -> list[str]:
    items = value if isinstance(value, (list, tuple)) else [value]
    return [item for item in items if isinstance(item, str)]


def _read_pyproject(project: Project, text: str) -> None:
    data = tomllib.loads(text)
    tool = _table(data, "tool")
    project.name = (
        "".join(_strings(_at(data, "project.name") or _at(tool, "poetry.name"))) or project.name
    )
    project.requirements += _strings(_at(data, "project.dependencies"))
    project.requirements += _poetry_requirements(_table(tool, "poetry.dependencies"))
    project.optional_requirements += _poetry_requirements(_table(tool, "poetry.dev-dependencies"))
    for key in ("project.optional-dependencies", "dependency-groups", "tool.pdm.dev-dependencies"):
        groups = _table(data, key)
        project.optional_requirements += [
            item for group in groups.values() for item in _strings(group)
        ]
    project.optional_requirements += _strings(_at(tool, "uv.dev-dependencies"))
    for group in _table(tool, "poetry.group").values():
        project.optional_requirements += _poetry_requirements(_table(group, "dependencies"))
    _add_package_dirs(project, _table(tool, "setuptools.package-dir"))
    for root in (
        *_strings(_at(tool, "setuptools.packages.find.where")),
        *_strings(_at(tool, "pdm.build.package-dir")),
        *_strings(_at(tool, "maturin.python-source")),
        *_strings(_at(tool, "uv.build-backend.module-root")),
    ):
        project.add_root(root)
    for pattern in (
        *_strings(_at(tool, "setuptools.packages")),
        *_strings(_at(tool, "setuptools.packages.find.include")),
    ):
        project.packages.add(re.split(r"[.*]", pattern)[0])
    for path in _strings(
        _at(tool, "hatch.build.targets.wheel.packages") or _at(tool, "hatch.build.packages")
    ):
        project.add_package(path)
    listed = _at(tool, "poetry.packages")
    for package in listed if isinstance(listed, list) else ():
        project.add_root("".join(_strings(_at(package, "from"))))
        project.packages.update(
            name.partition("/")[0] for name in _strings(_at(package, "include"))
        )
    for key in (
        "pytest.ini_options.pythonpath",
        "pytest.pythonpath",
        "pyright.extraPaths",
        "mypy.mypy_path",
    ):
        project.search_paths += [inside(project.folder, path) for path in _strings(_at(tool, key))]


def _poetry_requirements(table: dict[str, Any]) -> Iterator[str]:
    for name, wanted in table.items():
        version = _at(wanted, "version") if isinstance(wanted, dict) else wanted
        if name != "python" and isinstance(version, str):  # without a version it is a path or a URL
            yield name + _poetry_range(version.strip())


def _poetry_range(version: str) -> str:
    if match := re.fullmatch(r"([\^~])(\d+(?:\.\d+)*)", version):
        numbers = [int(number) for number in match[2].split(".")]
        first_nonzero = next((i for i, number in enumerate(numbers) if number), len(numbers) - 1)
        *kept, bumped = numbers[: first_nonzero + 1 if match[1] == "^" else 2]
        return f">={match[2]},<{'.'.join(map(str, [*kept, bumped + 1]))}"
    return (
        f"=={version}"
        if version[:1].isdigit()
        else version
        if version[:1] in tuple("<>=!~")
        else ""
    )


def _read_setup(project: Project, text: str) -> None:
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return  # it is source too, and its row in `files` says what is wrong
    constants = {
        target.id: node.value
        for node in tree.body
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
    }
    given: dict[str, Any] = {}
    for node in ast.walk(tree):
        if (
            isinstance(node, ast.Call)
            and getattr(node.func, "id", getattr(node.func, "attr", "")) == "setup"
        ):
            for keyword in node.keywords:
                try:
                    given[keyword.arg or ""] = ast.literal_eval(
                        constants.get(getattr(keyword.value, "id", ""), keyword.value)
                    )
                except (ValueError, TypeError):
                    continue
    project.name = project.name or "".join(_strings(given.get("name")))
    project.requirements += _strings(given.get("install_requires"))
    project.optional_requirements += [
        item for g in _table(given, "extras_require").values() for item in _strings(g)
    ]
    project.packages.update(name.partition(".")[0] for name in _strings(given.get("packages")))
    _add_package_dirs(project, _table(given, "package_dir"))


def _add_package_dirs(project: Project, table: dict[str, Any]) -> None:
    for dotted, path in table.items():
        if isinstance(dotted, str) and isinstance(path, str):
            project.add_package_dir(dotted, path)


def _read_ini(project: Project, text: str) -> None:
    ini = configparser.ConfigParser(
        interpolation=None, strict=False, allow_no_value=True, inline_comment_prefixes=("#",)
    )
    try:
        ini.read_string(text)
    except AttributeError:  # how configparser fails on this before Python 3.13
        raise ValueError("an indented line follows an option that has no `=`") from None

    def lines(section: str, option: str) -> list[str]:
        return [
            line.strip()
            for line in (ini.get(section, option, fallback="") or "").splitlines()
            if line.strip()
        ]

    project.name = project.name or "".join(lines("metadata", "name"))
    project.requirements += lines("options", "install_requires")
    if ini.has_section("options.extras_require"):
        for extra in ini.options("options.extras_require"):
            project.optional_requirements += lines("options.extras_require", extra)
    for line in lines("options", "package_dir"):
        for dotted, is_pair, path in (entry.partition("=") for entry in line.split(",")):
            if is_pair:
                project.add_package_dir(dotted.strip(), path.strip())
    for line in (*lines("pytest", "pythonpath"), *lines("tool:pytest", "pythonpath")):
        project.search_paths += [inside(project.folder, path) for path in line.split()]


def _read_requirements(project: Project, text: str) -> None:
    for line in text.replace("\\\n", " ").splitlines():
        requirement = re.split(r"(?:^|\s)(?:#|--?[a-z])", line)[0].strip()
        if requirement:
            project.optional_requirements.append(requirement)


_READERS = {".toml": _read_pyproject, ".py": _read_setup, ".txt": _read_requirements}
