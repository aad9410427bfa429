"""The repo's own modules: their tree, their names, and the top-level packages that they make."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from typing import Final, NamedTuple

from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import OWN, Module, Offer, Request, Source, Target
from graphy_resolvers.binding.reasons import Reason
from graphy_resolvers.kits.folders import joined
from graphy_resolvers.languages.python import trees
from graphy_resolvers.languages.python.naming import Namer
from graphy_resolvers.languages.python.projects import import_name
from graphy_resolvers.languages.python.roots import Roots, is_test, is_test_folder

PREFIX: Final = "python:"  # a module's key is this and its stem; alone, it is the repo's root


class Provider(NamedTuple):
    """A source root that has a top-level name."""

    root: str
    target: Target
    is_declared: bool  # its project claims the name

    @property
    def is_among_tests(self) -> bool:
        return is_test_folder(self.root, self.root)


class OwnModules:
    def __init__(
        self, request: Request, roots: Roots, modules: trees.Modules, namer: Namer
    ) -> None:
        self._request = request
        self._roots = roots
        self._modules = modules
        self._namer = namer
        modules[PREFIX] = Module("", (), {})
        kept, gaps = self._chosen_files()
        kept = {path for path in kept if ".ipynb_checkpoints/" not in path}  # Jupyter's backups
        importable = {path: path for path in kept if not trees.is_script(path)}
        trees.add_modules(modules, PREFIX, importable, gaps, self._module_name)
        for project in roots.projects.values():
            for dotted, folder in sorted(project.mapped.items()):
                self._add_mapped(project.folder, dotted, folder)
        self.sources = [self._source(path, kept, namer) for path in sorted(kept, key=_naming_order)]
        self.providers = self._find_providers()  # by top-level name

    def children(self, folder: str) -> dict[str, Target]:
        module = self._modules.get(PREFIX + folder)
        return module.children if module else {}

    def template(self, path: str) -> Source:
        """`shop/templates/cart.html` is `shop.templates.cart~html`, which no Python module is."""
        place = self._source(f"{path}.py", set(), self._namer).place
        return Source(path, path, place._replace(file=path))

    def offers(self) -> Iterator[tuple[Offer, Target]]:
        """What other members of a tenant may import, and where that leads."""
        for name, providers in self.providers.items():
            for root, top, is_declared in providers:
                project = self._roots.nearest_project(root)
                is_shipped = root == project.folder or root in self._roots.declared
                if (
                    not is_shipped
                    or not name.isidentifier()
                    or is_test_folder(f"{root}/{name}", root)
                ):
                    continue
                distribution = import_name(project.name or self._request.repo_name)
                for dotted, target in self._real_packages(name, top):
                    is_namesake = import_name(dotted) == distribution or dotted in project.packages
                    offer = Offer(
                        package=dotted,
                        distribution=distribution,
                        is_declared=is_declared or is_namesake,
                        is_namesake=is_namesake,
                        is_in_namespace="." in dotted,
                    )
                    yield offer, target

    def _real_packages(self, name: str, top: Target) -> Iterator[tuple[str, Target]]:
        """`acme` itself or, if it is a namespace package, `acme.billing` and `acme.mail`."""
        pending = [(name, top)]
        seen = set()  # `package-dir` can put a folder inside itself
        for dotted, target in pending:  # the list grows meanwhile
            if target in seen:
                continue
            seen.add(target)
            if isinstance(target, str) and not trees.is_real(self._modules, target):
                children = self._modules[target].children
                pending += [(f"{dotted}.{inner}", child) for inner, child in children.items()]
            else:
                yield dotted, target

    def _chosen_files(self) -> tuple[set[str], dict[str, Reason]]:
        """The files that `--package` keeps, and the stems of the others, each with a reason."""
        wanted = tuple(name.replace("/", ".").strip(".") + "." for name in self._request.packages)
        if not wanted:
            return set(self._request.files), {}
        kept, gaps = set(), {}
        for path in self._request.files:
            dotted = self._dotted(trees.stem_of(path), posixpath.dirname(path)) + "."
            # The packages around a wanted one stay, because imports pass through them.
            is_around = trees.is_init(path) and any(each.startswith(dotted) for each in wanted)
            if is_around or dotted.startswith(wanted):
                kept.add(path)
            elif not trees.is_script(path):
                gaps[trees.stem_of(path)] = reasons.EXCLUDED
        return kept, gaps

    def _module_name(self, stem: str) -> str:
        is_package = stem in self._roots.packages
        return self._dotted(stem, stem if is_package else posixpath.dirname(stem))

    def _dotted(self, stem: str, folder: str) -> str:
        return self._roots.as_imported(self._roots.of(folder), stem).replace("/", ".")

    def _add_mapped(self, project_folder: str, dotted: str, folder: str) -> None:
        """With `package-dir = {shop = "lib"}`, the project's folder has the module `shop` too."""
        parent = self._modules.get(PREFIX + project_folder)
        if parent is None or PREFIX + folder not in self._modules:
            return
        *packages, name = dotted.split(".")
        for depth, package in enumerate(packages, 1):
            namespace = ".".join(packages[:depth])
            key = f"{PREFIX}{project_folder}/<{namespace}>"
            child = parent.children.setdefault(package, key)
            if not isinstance(child, str):
                return
            parent = self._modules.setdefault(child, Module(namespace, (), {}))
        parent.children[name] = PREFIX + folder

    def _source(self, path: str, kept: set[str], namer: Namer) -> Source:
        root = self._roots.of(posixpath.dirname(path))
        qualifiers = ("" if root == "src" else root, root or ".")
        place = namer.place(OWN, path, self._roots.as_imported(root, path), qualifiers)
        source = trees.source_of_stub(path)
        implementation = source if source in kept else ""
        return Source(
            path,
            path,
            place._replace(file=path, is_test=is_test(path, root), implementation=implementation),
        )

    def _find_providers(self) -> dict[str, list[Provider]]:
        roots = self._roots
        providers: dict[str, list[Provider]] = {}
        for root in sorted({roots.of(posixpath.dirname(path)) for path in self._request.files}):
            project = roots.nearest_project(root)
            for name, target in self.children(root).items():
                is_claimed = root == project.folder and roots.declares(project, name)
                is_declared = is_claimed or root in roots.declared
                if is_declared or joined(root, name) in roots.packages:
                    providers.setdefault(name, []).append(Provider(root, target, is_declared))
        return providers


def _naming_order(path: str) -> tuple[bool, bool, bool, str]:
    """Of two files with the same ids, a package keeps them before a module, and `src/` first."""
    return trees.is_script(path), not trees.is_init(path), not path.startswith("src/"), path
