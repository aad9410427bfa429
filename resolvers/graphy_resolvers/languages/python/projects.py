"""What a repo's project files declare: names, source roots and dependencies. None is run."""

from __future__ import annotations

import ast
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.kits.documents import (
    Table,
    at,
    parse_ini,
    parse_toml,
    string,
    strings,
    table,
    tables,
)
from graphy_resolvers.kits.folders import joined

_MARKERS = ("pyproject.toml", "setup.py", "setup.cfg")
_NAME = re.compile(r"\s*([A-Za-z0-9][\w.-]*)")
_BUILD_TOOL = re.compile(r"\b(setuptools|distutils|skbuild)\b")
_COMMENT_OR_OPTION = re.compile(r"(?:^|\s)(?:#|--?[a-z])")
_ENTRY_POINT = re.compile(r"\s*(?P<name>[^=\s]+)\s*=\s*(?P<target>[\w.:]+)")
# Keys in a pyproject.toml.
_DEPENDENCY_GROUPS = (
    "project.optional-dependencies",
    "dependency-groups",
    "tool.pdm.dev-dependencies",
)
_ROOTS = (
    "tool.setuptools.packages.find.where",
    "tool.pdm.build.package-dir",
    "tool.maturin.python-source",
    "tool.uv.build-backend.module-root",
)
_PACKAGE_PATTERNS = ("tool.setuptools.packages", "tool.setuptools.packages.find.include")
_SEARCH_PATHS = (
    "tool.pytest.ini_options.pythonpath",
    "tool.pytest.pythonpath",
    "tool.pyright.extraPaths",
    "tool.mypy.mypy_path",
)


@dataclass(slots=True)
class Project:
    folder: str
    is_marked: bool = False  # a requirements file alone does not make its folder a project
    name: str = ""
    roots: list[str] = field(default_factory=list)  # where its packages are, relative to the repo
    search_paths: list[str] = field(default_factory=list)  # more, that its tools import from
    packages: set[str] = field(default_factory=set)  # top-level names
    mapped: dict[str, str] = field(default_factory=dict)  # each `package-dir`, by dotted name
    requirements: list[str] = field(default_factory=list)
    optional_requirements: list[str] = field(default_factory=list)
    entry_points: dict[str, dict[str, str]] = field(default_factory=dict)  # by group, then name

    def add_entry_points(self, group: str, lines: Iterable[str]) -> None:
        """Takes lines such as `shop = shop.cli:main [extra]`."""
        for line in lines:
            if match := _ENTRY_POINT.match(line):
                self.entry_points.setdefault(group, {})[match["name"]] = match["target"]

    def add_root(self, path: str) -> None:
        self.roots.append(joined(self.folder, path))

    def add_package_dir(self, dotted: str, path: str) -> None:
        """Takes an entry of setuptools' `package-dir`."""
        folder = joined(self.folder, path)
        if not dotted:
            self.add_root(path)
        elif folder != joined(self.folder, dotted.replace(".", "/")):
            self.mapped[dotted] = folder
            self.packages.add(dotted.partition(".")[0])

    def add_package(self, path: str) -> None:
        """Takes a package's folder, as in `lib/shop`."""
        root, name = posixpath.split(path.strip("/"))
        self.add_root(root)
        self.packages.add(name)


def import_name(requirement: str) -> str:
    """A distribution's name as an import would most likely spell it."""
    match = _NAME.match(requirement)
    return re.sub(r"[-_.]+", "_", match[1]).lower() if match else ""


def read_projects(
    disk: Disk, manifests: Sequence[str], report: Callable[[str], None]
) -> dict[str, Project]:
    """By folder. The repo's root is always one."""
    projects = {"": Project("", is_marked=True)}
    for path in manifests:
        folder, name = posixpath.split(path)
        if posixpath.basename(folder) == "requirements":
            folder = posixpath.dirname(folder)
        text = disk.text(path) or ""
        if name == "setup.py" and not _BUILD_TOOL.search(text):
            continue  # an ordinary module that happens to have this name
        project = projects.setdefault(folder, Project(folder))
        project.is_marked |= name in _MARKERS
        read = _READERS.get(posixpath.splitext(name)[1], _read_ini)
        try:
            read(project, text)
        except (ValueError, RecursionError) as error:
            report(f"{path} cannot be parsed: {error}")
    return projects


def read_setup_file(path: str, text: str) -> Project:
    """A setup.py or a setup.cfg, by itself."""
    project = Project(posixpath.dirname(path))
    if not path.endswith(".py"):
        _read_ini(project, text)
    elif _BUILD_TOOL.search(text):
        _read_setup(project, text)
    return project


def _read_pyproject(project: Project, text: str) -> None:
    data = parse_toml(text)
    name = string(data, "project", "name") or string(data, "tool", "poetry", "name")
    project.name = name or project.name
    _add_requirements(project, data)
    _add_layout(project, data)
    _add_entry_points(project, data)


def _add_entry_points(project: Project, data: Table) -> None:
    groups = table(data, "project", "entry-points") | table(data, "tool", "poetry", "plugins")
    scripts = table(data, "project", "scripts") | table(data, "tool", "poetry", "scripts")
    for group, entries in (groups | {"console_scripts": scripts}).items():
        lines = (f"{name} = {target}" for name, target in table(entries).items())
        project.add_entry_points(group, lines)


def _add_requirements(project: Project, data: Table) -> None:
    poetry = table(data, "tool", "poetry")
    project.requirements += strings(data, "project", "dependencies")
    project.requirements += _poetry_requirements(table(poetry, "dependencies"))
    optional = project.optional_requirements
    optional += _poetry_requirements(table(poetry, "dev-dependencies"))
    for key in _DEPENDENCY_GROUPS:
        for group in table(data, *key.split(".")).values():
            optional += strings(group)
    optional += strings(data, "tool", "uv", "dev-dependencies")
    for group in table(poetry, "group").values():
        optional += _poetry_requirements(table(group, "dependencies"))


def _add_layout(project: Project, data: Table) -> None:
    def listed(*keys: str) -> list[str]:
        return [each for key in keys for each in strings(data, *key.split("."))]

    _add_package_dirs(project, table(data, "tool", "setuptools", "package-dir"))
    for root in listed(*_ROOTS):
        project.add_root(root)
    for pattern in listed(*_PACKAGE_PATTERNS):
        project.packages.add(re.split(r"[.*]", pattern)[0])
    for_wheel = listed("tool.hatch.build.targets.wheel.packages")
    for path in for_wheel or listed("tool.hatch.build.packages"):
        project.add_package(path)
    for package in tables(data, "tool", "poetry", "packages"):
        project.add_root(string(package, "from"))
        project.packages.update(path.partition("/")[0] for path in strings(package, "include"))
    project.search_paths += [joined(project.folder, path) for path in listed(*_SEARCH_PATHS)]


def _poetry_requirements(dependencies: Table) -> Iterator[str]:
    for name, wanted in dependencies.items():
        version = at(wanted, "version") if isinstance(wanted, dict) else wanted
        if name != "python" and isinstance(version, str):  # without a version it is a path or a URL
            yield name + _poetry_range(version.strip())


def _poetry_range(version: str) -> str:
    """As pip spells it: `^1.2` is `>=1.2,<2`, `~1.2.3` is `>=1.2.3,<1.3`, and `1.2` is `==1.2`."""
    if match := re.fullmatch(r"([\^~])(\d+(?:\.\d+)*)", version):
        operator, lowest = match.groups()
        numbers = [int(number) for number in lowest.split(".")]
        if operator == "~":
            fixed = 2
        else:  # all up to the first number that is not zero must stay
            fixed = next((count for count, each in enumerate(numbers, 1) if each), len(numbers))
        *kept, last = numbers[:fixed]
        limit = ".".join(map(str, [*kept, last + 1]))
        return f">={lowest},<{limit}"
    if version[:1].isdigit():
        return f"=={version}"
    return version if version.startswith(("<", ">", "=", "!", "~")) else ""


def _read_setup(project: Project, text: str) -> None:
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return  # it is source too, and its row in `files` says what is wrong
    given = _setup_arguments(tree)
    project.name = project.name or string(given, "name")
    project.requirements += strings(given, "install_requires")
    for extra in table(given, "extras_require").values():
        project.optional_requirements += strings(extra)
    project.packages.update(name.partition(".")[0] for name in strings(given, "packages"))
    _add_package_dirs(project, table(given, "package_dir"))
    for group, entries in table(given, "entry_points").items():
        project.add_entry_points(str(group), strings(entries))


def _setup_arguments(tree: ast.Module) -> Table:
    """Those of `setup(...)` that are literals, or the names of literals at the top of the file."""
    constants = {
        target.id: statement.value
        for statement in tree.body
        if isinstance(statement, ast.Assign)
        for target in statement.targets
        if isinstance(target, ast.Name)
    }
    given: Table = {}
    for keyword in _setup_keywords(tree):
        value = keyword.value
        if isinstance(value, ast.Name):
            value = constants.get(value.id, value)
        try:
            given[keyword.arg or ""] = ast.literal_eval(value)
        except (ValueError, TypeError):
            continue
    return given


def _setup_keywords(tree: ast.Module) -> Iterator[ast.keyword]:
    for node in ast.walk(tree):
        match node:
            case ast.Call(func=ast.Name(id="setup") | ast.Attribute(attr="setup")):
                yield from node.keywords


def _add_package_dirs(project: Project, folders: Table) -> None:
    for dotted, path in folders.items():
        if isinstance(dotted, str) and isinstance(path, str):
            project.add_package_dir(dotted, path)


def _read_ini(project: Project, text: str) -> None:
    ini = parse_ini(text)

    def lines(section: str, option: str) -> list[str]:
        value = ini.get(section, option, fallback="") or ""
        return [line.strip() for line in value.splitlines() if line.strip()]

    project.name = project.name or "".join(lines("metadata", "name"))
    project.requirements += lines("options", "install_requires")
    if ini.has_section("options.extras_require"):
        for extra in ini.options("options.extras_require"):
            project.optional_requirements += lines("options.extras_require", extra)
    if ini.has_section("options.entry_points"):
        for group in ini.options("options.entry_points"):
            project.add_entry_points(group, lines("options.entry_points", group))
    for entry in ",".join(lines("options", "package_dir")).split(","):
        dotted, equals_sign, path = entry.partition("=")
        if equals_sign:
            project.add_package_dir(dotted.strip(), path.strip())
    for line in (*lines("pytest", "pythonpath"), *lines("tool:pytest", "pythonpath")):
        project.search_paths += [joined(project.folder, path) for path in line.split()]


def _read_requirements(project: Project, text: str) -> None:
    for line in text.replace("\\\n", " ").splitlines():
        requirement = _COMMENT_OR_OPTION.split(line)[0].strip()
        if requirement:
            project.optional_requirements.append(requirement)


_READERS = {".toml": _read_pyproject, ".py": _read_setup, ".txt": _read_requirements}
