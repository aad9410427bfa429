"""The packages that the repo imports, and those that its project files declare."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from graphy.build import environment, languages, options
from graphy.build.discovery import discover
from graphy.build.disk import Disk
from graphy.build.options import Options
from graphy.build.stored_layout import layout_of
from graphy.query import conventions
from graphy.store.generation import Generation
from graphy.store.own import Own
from graphy_producers.ids import split_corpus, split_id
from graphy_resolvers.binding import reasons
from graphy_resolvers.plugins.ecosystem import Declaration, Ecosystem, Project
from graphy_resolvers.plugins.language import Platform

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


class _Site(NamedTuple):
    target: str  # a package, or a name in one
    file: str
    line: int
    is_firm: bool


class Declared:
    """What one repo declares in one ecosystem. The estate's paths for it begin with `prefix`."""

    def __init__(
        self, ecosystem: Ecosystem, project: Project, prefix: str, platform: Platform
    ) -> None:
        self.platform = platform
        self.ecosystem = ecosystem
        self.project = project
        self.prefix = prefix

    @cached_property
    def declarations(self) -> list[Declaration]:
        return list(self.ecosystem.declarations(self.project))

    @cached_property
    def installed(self) -> Collection[str] | None:
        return self.ecosystem.installed(self.project)


def is_standard(name: str) -> bool:
    """Whether it is a builtin of some language, or in a standard library."""
    top = re.split(r"[./]", name)[0]
    return any(each.is_builtin(name) or each.is_standard(top) for each in _ecosystems().values())


@cache
def package_of_corpus(corpus: str) -> str:
    """As code imports it."""
    unqualified, _qualifier = split_corpus(corpus)
    ecosystem_name, _, package = unqualified.rpartition("+")
    for ecosystem in _ecosystems().values():
        if ecosystem.name == ecosystem_name:
            return ecosystem.package_served_by(package)
    return package


def foreign_imports(own: Own) -> Iterator[Import]:
    """The first site of each package in each file, as its import statements spell it."""
    records = layout_of(own.generation).records
    spelled = {
        file: set(map(ecosystem.package_of, records[file].links))
        for file, module in own.modules.items()
        if (ecosystem := conventions.ecosystem_of(module.language))
    }
    sites: dict[tuple[str, str], list[_Site]] = defaultdict(list)
    for site in _sites(own):
        # An import may lead on, through a re-export, to a package that the file never names.
        if package := _package_that_holds(site.target, spelled.get(site.file, ())):
            sites[site.file, package].append(site)
    own_top_names = {module.dotted.partition(".")[0] for module in own.modules.values()}
    for (file, package), found in sorted(sites.items()):
        module = own.modules[file]
        ecosystem = conventions.ecosystem_of(module.language)
        assert ecosystem
        is_own = ecosystem.own_names_hide_packages and package in own_top_names
        if not is_own and not ecosystem.is_standard(package):
            yield Import(
                package=package,
                ecosystem=ecosystem.name,
                file=file,
                line=min(site.line for site in found),
                is_firm=not module.is_test and any(site.is_firm for site in found),
            )


def _sites(own: Own) -> Iterator[_Site]:
    """The imports of what is outside the repo, whether or not that is installed."""
    for use in own.uses:
        if use.edge_type == "imports" and use.dst not in own.nodes:
            corpus, _, _ = split_id(use.dst)
            is_firm = not use.has("type_only") and not use.has("lazy")
            yield _Site(package_of_corpus(corpus), use.file, use.line, is_firm)
    for label in own.labels:
        if label.edge_type == "imports" and label.literal and label.reason in _FOREIGN:
            yield _Site(label.literal, label.file, label.line, is_firm=False)


def _package_that_holds(name: str, packages: Iterable[str]) -> str | None:
    """`orm` holds `orm`, `orm.Column` and `orm/browser`."""
    holders = [each for each in packages if f"{name}/".startswith((f"{each}/", f"{each}."))]
    return max(holders, key=len, default=None)


def known_packages(own: Own) -> set[str]:
    """Every top name that is declared, installed or imported."""
    found = {each.package for each in foreign_imports(own)}
    for prefix in own.prefixes:
        for declared in declared_in(own, prefix):
            found.update(declared.installed or ())
            for declaration in declared.declarations:
                found.update(declaration.provides, [declaration.name])
    return found


def declared_in(own: Own, prefix: str) -> list[Declared]:
    """For each ecosystem, of the repo whose paths begin so."""
    disk = Disk(own.generation.repos[prefix], {})
    chosen = options_of(own.generation, disk)
    tree = discover(disk, set(environment.given(disk, chosen)), _ignore)
    found = []
    for name, ecosystem in _ecosystems().items():
        platform = languages.named(name).platform
        files = tree.sources.get(platform.name, [])
        project_files = tree.manifests.get(platform.name, [])
        places = environment.choose(disk, chosen, _ignore, platform, files, project_files)
        of_projects = [folder for folders in places.by_project.values() for folder in folders]
        site_packages = list(dict.fromkeys([*of_projects, *places.folders]))
        project = Project(disk, project_files, site_packages, _ignore)
        found.append(Declared(ecosystem, project, prefix, platform))
    return found


def options_of(generation: Generation, disk: Disk) -> Options:
    remembered = generation.manifest["options"]
    chosen = options.resolve(disk, remembered, _ignore)
    if "site_packages" not in remembered:
        return chosen
    # They were given relative to the estate, which in a tenant is not the repo.
    root = generation.home.root
    folders = tuple(root.joinpath(folder).as_posix() for folder in chosen.site_packages)
    return chosen._replace(site_packages=folders)


def _ecosystems() -> dict[str, Ecosystem]:
    """Each by the name of the first language that has it."""
    found: dict[str, Ecosystem] = {}
    for language in languages.installed():
        ecosystem = conventions.ecosystem_of(language.name)
        if ecosystem and ecosystem not in found.values():
            found[language.name] = ecosystem
    return found


def _ignore(problem: str) -> None:
    """The eat has reported it."""
