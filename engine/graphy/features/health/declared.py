"""The packages that the repo imports, beside those that its project files declare."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from graphy.build import environment, options
from graphy.build.discovery import discover
from graphy.build.disk import Disk
from graphy.build.languages import family_of
from graphy.store.own import Own
from graphy_resolvers.binding import reasons
from graphy_resolvers.kits.documents import table
from graphy_resolvers.kits.folders import upward
from graphy_resolvers.languages.python.installed import Environment
from graphy_resolvers.languages.python.projects import import_name, read_projects
from graphy_resolvers.languages.python.stdlib import BUILTINS, STDLIB
from graphy_resolvers.languages.typescript.manifests import Manifests
from graphy_resolvers.languages.typescript.platform import NODE_MODULES

PYPI, NPM = "pypi", "npm"
_FOREIGN = (
    reasons.NOT_INSTALLED,
    reasons.OUTSIDE_RING,
    reasons.COMPILED,
    reasons.NAMESPACE_PACKAGE,
    reasons.UNREADABLE,
)


class Import(NamedTuple):
    package: str
    ecosystem: str
    file: str
    line: int
    is_firm: bool  # it is at the top level of product code, and not for types alone


class Declaration(NamedTuple):
    name: str
    ecosystem: str
    folder: str
    is_runtime: bool
    provides: frozenset[str]  # the names that it is imported by
    is_guess: bool  # it is not installed, so those come from its own name


def is_standard(name: str) -> bool:
    return name in BUILTINS or re.split(r"[./]", name)[0] in STDLIB | NODE_MODULES


def package_of_corpus(corpus: str) -> str:
    name = re.split(r"(?<=\w)@", corpus.removeprefix("npm+"))[0]
    scope, _, rest = (
        name.removeprefix("@types/").rpartition("__")
        if name.startswith("@types/")
        else ("", "", name)
    )
    return f"@{scope}/{rest}" if scope else rest


def foreign_imports(own: Own) -> Iterator[Import]:
    """The first site of each package in each file, as its import statements spell it."""
    from graphy.build.update import layout_of

    records, tops = (
        layout_of(own.generation).records,
        {m.dotted.partition(".")[0] for m in own.modules.values()},
    )
    sites: dict[tuple[str, str], list[tuple[int, bool]]] = defaultdict(list)
    for use in own.uses:
        if use.edge_type == "imports" and use.dst not in own.nodes:
            is_firm = not use.has("type_only") and not use.has("lazy")
            sites[use.file, package_of_corpus(use.dst.partition("://")[0])].append(
                (use.line, is_firm)
            )
    for label in own.labels:
        if label.edge_type == "imports" and label.literal and label.reason in _FOREIGN:
            for package in {_package(label.literal, PYPI), _package(label.literal, NPM)}:
                sites[label.file, package].append((label.line, False))
    for (file, package), found in sorted(sites.items()):
        if (module := own.modules.get(file)) and family_of(module.language) in (
            "python",
            "typescript",
        ):
            ecosystem = PYPI if module.language == "python" else NPM
            spelled = {_package(specifier, ecosystem) for specifier in records[file].links}
            if package in spelled and package not in (
                tops | STDLIB if ecosystem == PYPI else NODE_MODULES
            ):
                is_firm = not module.is_test and any(is_firm for _, is_firm in found)
                yield Import(package, ecosystem, file, min(found)[0], is_firm)


def _package(specifier: str, ecosystem: str) -> str:
    if ecosystem == PYPI:
        return specifier.partition(".")[0]
    return "/".join(specifier.split("/")[: 2 if specifier.startswith("@") else 1])


def of_each_repo(own: Own) -> list[Declarations]:
    return [Declarations(own, prefix, root) for prefix, root in own.generation.repos.items()]


def findings(own: Own) -> Iterator[dict[str, Any]]:
    imports = list(foreign_imports(own))
    return (finding for each in of_each_repo(own) for finding in each.findings(imports))


class Declarations:
    """Of one repo, whose files' names begin with `prefix`."""

    def __init__(self, own: Own, prefix: str, root: Path) -> None:
        self._own, self._prefix, self._disk = own, prefix, Disk(root, {})
        chosen = options.resolve(self._disk, own.generation.manifest["options"], _ignore)
        given = [
            own.generation.home.root.joinpath(folder).as_posix() for folder in chosen.site_packages
        ]
        chosen = (
            chosen._replace(site_packages=tuple(given))
            if "site_packages" in own.generation.manifest["options"]
            else chosen
        )
        tree = discover(self._disk, set(environment.given(self._disk, chosen)), _ignore)
        self._manifests = tree.manifests
        files, manifests = tree.sources.get("python", []), tree.manifests.get("python", [])
        sites = environment.choose(self._disk, chosen, _ignore, files, manifests)
        of_projects = [folder for folders in sites.by_project.values() for folder in folders]
        self._installed = Environment(
            self._disk, [*dict.fromkeys([*of_projects, *sites.site_packages])]
        )

    @cached_property
    def known(self) -> set[str]:
        """Every top name that is declared, installed or imported."""
        declared = {name for each in self.declarations for name in (each.name, *each.provides)}
        installed = {name for names in self._installed.provided.values() for name in names}
        return declared | installed | {each.package for each in foreign_imports(self._own)}

    @cached_property
    def declarations(self) -> list[Declaration]:
        found = []
        for project in read_projects(
            self._disk, self._manifests.get("python", []), _ignore
        ).values():
            listed = self._disk.text(posixpath.join(project.folder, "requirements.txt")) or ""
            # A compiled list pins what its requirements need too, so it does not say what the code imports.
            direct = {
                *map(
                    import_name,
                    project.requirements or (listed.split("\n") if "# via" not in listed else ()),
                )
            }
            for name in sorted(
                {*map(import_name, project.requirements + project.optional_requirements)} - {""}
            ):
                provides = self._installed.provided.get(name)
                guess = {
                    name,
                    re.sub(r"^(python_|py)|_?(binary|python|py)$", "", name),
                    name.partition("_")[0],
                }
                found.append(
                    Declaration(
                        name,
                        PYPI,
                        project.folder,
                        name in direct,
                        frozenset(provides or guess),
                        not provides,
                    )
                )
        manifests = Manifests(self._disk, _ignore)
        for path in self._manifests.get("typescript", []):
            if posixpath.basename(path) == "package.json":
                package = manifests.package_in(posixpath.dirname(path))
                runtime = table(package.fields.get("dependencies"))
                found += [
                    Declaration(
                        name,
                        NPM,
                        package.folder,
                        name in runtime and not name.startswith("@types/"),
                        frozenset({package_of_corpus(name)}),
                        False,
                    )
                    for name in sorted(package.dependencies())
                ]
        return found

    def findings(self, every: list[Import]) -> Iterator[dict[str, Any]]:
        from graphy.build.update import layout_of

        imports, used, reported = (
            [each for each in every if each.file.startswith(self._prefix)],
            set(),
            set(),
        )
        for each in sorted(
            imports, key=lambda each: (not each.is_firm, self._own.modules[each.file].is_test, each)
        ):
            around = set(upward(posixpath.dirname(each.file.removeprefix(self._prefix))))
            near = [
                d for d in self.declarations if d.ecosystem == each.ecosystem and d.folder in around
            ]
            providers = [d for d in near if {each.package, each.package.lower()} & d.provides]
            used.update(providers)
            if near and not providers and (each.package, each.ecosystem) not in reported:
                reported.add((each.package, each.ecosystem))
                is_known = each.ecosystem == NPM or self._installed.has(each.package)
                yield _finding(
                    "undeclared",
                    each.package,
                    each.ecosystem,
                    each.file,
                    each.line,
                    is_known and each.is_firm,
                )
        # A sibling in a workspace is declared too, and is the repo's own code.
        spelled = {
            _package(s, e)
            for r in layout_of(self._own.generation).records.values()
            if r.place.origin == "own" and r.place.file.startswith(self._prefix)
            for s in r.links
            for e in (PYPI, NPM)
        }
        for unused in self.declarations:
            if unused.is_runtime and unused not in used and not unused.provides & spelled:
                file, line = self._place(unused)
                yield _finding(
                    "unused", unused.name, unused.ecosystem, self._prefix + file, line, False
                )

    def _place(self, declaration: Declaration) -> tuple[str, int]:
        pattern = re.compile(
            rf"(?<![\w-]){'[-_.]'.join(map(re.escape, declaration.name.split('_')))}(?![\w-])", re.I
        )
        paths = self._manifests["python" if declaration.ecosystem == PYPI else "typescript"]
        for path in (path for path in paths if posixpath.dirname(path) == declaration.folder):
            for number, line in enumerate((self._disk.text(path) or "").split("\n"), 1):
                if pattern.search(line):
                    return path, number
        return declaration.folder or ".", 1


def _finding(
    problem: str, package: str, ecosystem: str, file: str, line: int, is_sure: bool
) -> dict[str, Any]:
    certainty = "sure" if is_sure else "may"
    return {
        "problem": problem,
        "package": package,
        "ecosystem": ecosystem,
        "file": file,
        "line": line,
        "certainty": certainty,
    }


def _ignore(problem: str) -> None:
    """The eat has reported it."""
