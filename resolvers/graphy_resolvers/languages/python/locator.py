"""Finds the module that each Python import means: in the repo, the standard library, or the ring."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence
from functools import cache

from graphy_producers.facts import ids
from graphy_producers.python import CONFTEST, INSTALLED_PLUGINS, extends_path
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import OWN, Module, Offer, Place, Request, Shard, Source, Target
from graphy_resolvers.languages.python import trees
from graphy_resolvers.languages.python.installed import Environment
from graphy_resolvers.languages.python.projects import import_name, inside, read_projects
from graphy_resolvers.languages.python.ring import Ring
from graphy_resolvers.languages.python.roots import Roots, is_test, upward
from graphy_resolvers.languages.python.stdlib import NEVER_SHADOWED, STDLIB

_OWN = "python:"  # the prefix of the keys of the repo's modules
_PLUGINS = "python:<plugins>"


class Locator:
    def __init__(self, request: Request) -> None:
        self._request = request
        projects = read_projects(request.disk, request.manifests, request.report)
        self._roots = Roots(request.files, projects)
        self._required = {
            import_name(requirement)
            for project in projects.values()
            for requirement in (*project.requirements, *project.optional_requirements)
        }
        self.modules: dict[str, Module] = {_OWN: Module("", (), {})}
        self._claimed: dict[
            tuple[str, str], str
        ] = {}  # (corpus, dotted) -> the stem that has these ids
        self._waiting: list[Source] = []
        self._shards: dict[str, Shard] = {}
        self._offered: dict[str, Target] = {}
        self._ring = Ring(self.modules, self._place, is_in_tenant=bool(request.elsewhere))
        self._plugins: dict[Environment, str] = {}  # the keys of modules
        self._found: dict[tuple[str | Environment, str], Target] = {}  # by the asker and the name
        self._add_own()
        wanted = {"": request.site_packages, **request.environments}
        read = cache(self._read_environment)
        self._environments = {folder: read(tuple(sites)) for folder, sites in wanted.items()}
        self._providers = self._own_top_level_names()

    def take(self) -> list[Source]:
        taken = [*self._waiting, *self._ring.waiting]
        self._waiting, self._ring.waiting = [], []
        for environment, key in self._plugins.items():
            files = tuple(dict.fromkeys(self._plugin_files(environment)))
            self.modules[key] = Module(INSTALLED_PLUGINS, files, {})
        return taken

    def shards(self) -> list[Shard]:
        return [*self._shards.values(), *self._ring.shards.values()]

    def link(self, key: str, specifier: str) -> Target:
        installed = self._ring.files.get(key)
        is_own = installed is None
        path = installed.path if installed else key
        folder = posixpath.dirname(path)
        environment = installed.environment if installed else self._environment_of(folder)
        if specifier in (CONFTEST, INSTALLED_PLUGINS):
            return (
                self._for_pytest(path, specifier) if is_own else (reasons.NO_SUCH_MODULE, specifier)
            )
        names = [name for name in specifier.split(".") if name]
        if level := len(specifier) - len(specifier.lstrip(".")):
            above = list(upward(folder))[level - 1 : level]
            prefix = installed.prefix if installed else _OWN
            start = prefix + above[0] if above and (is_own or above[0]) else ""
            return (
                self._descend(start, names)
                if start in self.modules
                else (reasons.NO_SUCH_MODULE, specifier)
            )
        if not names:
            return (reasons.NO_SUCH_MODULE, specifier)
        asker = folder if is_own else None
        if self._request.elsewhere and (found := self._in_other_repo(asker, names, environment)):
            return found
        question = (folder if is_own else environment, names[0])
        if question not in self._found:
            if is_own:
                self._found[question] = self._from_own(folder, names[0])
            else:
                self._found[question] = self._from_ring(environment, names[0])
        return self._descend(self._found[question], names[1:])

    def offers(self) -> Iterator[Offer]:
        for name, providers in self._providers.items():
            for is_declared, root in providers:
                project = self._roots.nearest_project(root)
                distribution = import_name(project.name or self._request.repo_name)
                is_shipped = (
                    root == project.folder or root in self._roots.declared
                ) and name.isidentifier()
                pending = [(name, self._children(root)[name])] * (
                    is_shipped and not is_test(f"{root}/{name}/_", root)
                )
                seen = set()  # `package-dir` can put a folder inside itself
                for dotted, target in pending:
                    if target in seen:
                        continue
                    seen.add(target)
                    if isinstance(target, str) and not self._is_real(target):
                        pending += [
                            (f"{dotted}.{n}", child)
                            for n, child in self.modules[target].children.items()
                        ]
                        continue
                    is_namesake = import_name(dotted) == distribution or (
                        name == dotted and name in project.packages
                    )
                    self._offered.setdefault(dotted, target)
                    yield Offer(
                        dotted, distribution, is_declared or is_namesake, is_namesake, "." in dotted
                    )

    def entry(self, package: str, specifier: str) -> Target:
        return self._descend(self._offered[package], specifier.split(".")[package.count(".") + 1 :])

    def _in_other_repo(
        self,
        folder: str | None,
        names: list[str],
        environment: Environment,
    ) -> Target | None:
        """`folder` is None for a file of the ring."""
        assert self._request.elsewhere
        packages = [".".join(names[:count]) for count in range(len(names), 0, -1)]
        required = () if folder is None else self._required
        found = self._request.elsewhere(packages, packages[0], required, environment.has(names[0]))
        if not found or names[0] in STDLIB:
            return None
        own = (
            (reasons.NOT_INSTALLED, "")
            if folder is None
            else self._from_own(folder, names[0], may_install=False)
        )
        return (
            None
            if any(
                isinstance(e, str) and self._is_real(e)
                for e in (own, self._descend(own, names[1:]))
            )
            else found
        )

    def _read_environment(self, site_packages: Sequence[str]) -> Environment:
        environment = Environment(self._request.disk, site_packages)
        environment.set_own_code_aside(lambda stem: _OWN + stem in self.modules)
        return environment

    def _environment_of(self, folder: str) -> Environment:
        nearest = next(above for above in upward(folder) if above in self._environments)
        return self._environments[nearest]

    def _descend(self, target: Target, names: list[str]) -> Target:
        for position, name in enumerate(names):
            if not isinstance(target, str):
                reason, literal = target
                return (reason, ".".join([literal, *names[position:]]))
            module = self.modules[target]
            target = module.children.get(name) or (
                reasons.NO_SUCH_MODULE,
                f"{module.name}.{name}".lstrip("."),
            )
        return target

    def _add_own(self) -> None:
        wanted = [name.replace("/", ".").strip(".") + "." for name in self._request.packages]
        kept: dict[str, str] = {}
        gaps: dict[str, str] = {}
        for path in self._request.files:
            dotted = self._dotted(trees.stem_of(path), path) + "."
            # The packages around a wanted one stay, because imports pass through them.
            if not wanted or any(
                dotted.startswith(w) or (trees.is_init(path) and w.startswith(dotted))
                for w in wanted
            ):
                kept[path] = path
            else:
                gaps[trees.stem_of(path)] = reasons.EXCLUDED
        trees.grow(self.modules, _OWN, kept, gaps, lambda stem: self._dotted(stem, None))
        self._add_mapped_packages()
        # Where two files would have the same ids, a package keeps them before a module, and `src/` before the root.
        for path in sorted(
            kept, key=lambda path: (not trees.is_init(path), not path.startswith("src/"), path)
        ):
            root = self._roots.of(posixpath.dirname(path))
            imported = self._roots.as_imported(root, path)
            place = self._place(OWN, imported, "" if root == "src" else root, path, root or ".")
            twin = path[:-1] if path.endswith(".pyi") and path[:-1] in kept else ""
            self._waiting.append(
                Source(
                    path, path, place._replace(file=path, is_test=is_test(path, root), twin=twin)
                )
            )
            self._shards.setdefault(place.corpus, Shard(place.corpus, "python", None, OWN, "."))

    def _add_mapped_packages(self) -> None:
        """With `package-dir = {shop = "lib"}`, the project's folder has the module `shop` too."""
        for project in self._roots.projects.values():
            for dotted, folder in sorted(project.mapped.items()):
                if _OWN + folder not in self.modules:
                    continue
                *packages, name = dotted.split(".")
                parent: Target = _OWN + project.folder
                for depth, package in enumerate(packages, 1):
                    namespace = ".".join(packages[:depth])
                    key = f"{_OWN}{project.folder}/<{namespace}>"
                    if isinstance(parent, str) and parent in self.modules:
                        parent = self.modules[parent].children.setdefault(package, key)
                    if parent == key:
                        self.modules.setdefault(key, Module(namespace, (), {}))
                if isinstance(parent, str) and parent in self.modules:
                    self.modules[parent].children[name] = _OWN + folder

    def _dotted(self, stem: str, path: str | None) -> str:
        is_folder = stem in self._roots.packages if path is None else False
        root = self._roots.of(stem if is_folder else posixpath.dirname(path or stem))
        return self._roots.as_imported(root, stem).replace("/", ".")

    def _place(
        self, origin: str, path: str, qualifier: str, key: str, spare_qualifier: str
    ) -> Place:
        """`path` is relative to the source root."""
        names = (trees.stem_of(path) or "__init__").split("/")
        owner = key.rpartition(".")[0]
        for spelling in (qualifier, spare_qualifier, owner):
            corpus, dotted = ids.corpus(names[0], spelling), ".".join(map(ids.segment, names))
            if self._claimed.setdefault((corpus, dotted), owner) == owner:
                break
        return Place(origin, "python", path, corpus, dotted)

    def _own_top_level_names(self) -> dict[str, list[tuple[bool, str]]]:
        """Each name that some root offers: whether its project declares it, and the root."""
        providers: dict[str, list[tuple[bool, str]]] = {}
        for root in sorted(
            {self._roots.of(posixpath.dirname(path)) for path in self._request.files}
        ):
            project = self._roots.nearest_project(root)
            for name in self._children(root):
                is_declared = root in self._roots.declared or (
                    root == project.folder and self._roots.declares(project, name)
                )
                if is_declared or inside(root, name) in self._roots.packages:
                    providers.setdefault(name, []).append((is_declared, root))
        return providers

    def _children(self, folder: str) -> dict[str, Target]:
        module = self.modules.get(_OWN + folder)
        return module.children if module else {}

    def _search_path(self, folder: str) -> Iterator[str]:
        yield self._roots.of(folder)
        for above in upward(folder):
            if above not in self._roots.packages and "conftest" in self._children(above):
                yield above  # pytest puts it on the path
            if project := self._roots.projects.get(above):
                yield from (*project.roots, inside(above, "src"), above, *project.search_paths)
        yield from self._environment_of(folder).own_roots

    def _from_own(self, folder: str, name: str, may_install: bool = True) -> Target:
        if name in NEVER_SHADOWED:
            return (reasons.STDLIB, name)
        environment = self._environment_of(folder)
        is_foreign = name in STDLIB or environment.has(name) or name.lower() in self._required
        folders = list(self._search_path(folder))
        # A script's own folder comes first. We cannot know that it is a script, so a dependency's name wins.
        if not is_foreign and not any(above in self._roots.packages for above in upward(folder)):
            folders.insert(0, folder)
            folders += upward(folder)
        portions = [found for each in folders if (found := self._children(each).get(name))]
        if name in environment.own_modules:
            portions.append(_OWN + environment.own_modules[name])
        if portions and self._is_real(self._merged(portions)):
            return self._with_other_portions(portions, folder, name, may_install)
        if name in STDLIB:
            return (reasons.STDLIB, name)
        if name == self._request.repo_name and self.modules[_OWN].files:
            return _OWN
        siblings = self._elsewhere_in_repo(name, folder, declared=True)
        real_siblings = [each for each in siblings if self._is_real(each)]
        if len(real_siblings) == 1:
            return self._with_other_portions(real_siblings, folder, name, may_install)
        if not real_siblings or all(map(self._is_extended, real_siblings)):
            portions += siblings
        may_read = self._request.ring != "none"
        if may_install and (installed := self._ring.find(environment, name, may_read)):
            portions.append(installed)
        elif not portions:
            undeclared = [] if is_foreign else self._elsewhere_in_repo(name, folder, declared=False)
            if len(real_siblings or undeclared) > 1:
                return (reasons.AMBIGUOUS_MODULE, name)
            portions = undeclared
        missing = (
            reasons.NO_SUCH_MODULE if name == "conftest" else reasons.NOT_INSTALLED
        )  # no package provides it
        return self._merged(portions) if portions else (missing, name)

    def _with_other_portions(
        self, portions: list[Target], folder: str, name: str, may_install: bool
    ) -> Target:
        """A package that extends its path goes on in other projects, and in the environment."""
        found, environment = self._merged(portions), self._environment_of(folder)
        siblings = self._elsewhere_in_repo(name, folder, declared=True)
        has_namesakes = environment.has(name) or not {*siblings} <= {*portions}
        if not has_namesakes or not self._is_extended(found):
            return found
        portions = [*portions, *siblings]
        may_read = self._request.ring != "none"
        if may_install and (installed := self._ring.find(environment, name, may_read)):
            portions.append(installed)
        return self._merged(portions)

    def _elsewhere_in_repo(self, name: str, folder: str, declared: bool) -> list[Target]:
        """A package among tests is only for the tests around it."""
        near = set(upward(folder))
        return [
            self._children(root)[name]
            for is_declared, root in self._providers.get(name, ())
            if is_declared == declared
            and (not is_test(f"{root}/_", root) or posixpath.dirname(root) in near)
        ]

    def _from_ring(self, environment: Environment, name: str) -> Target:
        if name in STDLIB:
            return (reasons.STDLIB, name)
        own = [
            self._children(root)[name]
            for is_declared, root in self._providers.get(name, ())
            if (is_declared and not is_test(f"{root}/_", root))
            or root in environment.own_roots
            or (root in ("", "src") and environment.has(name))
        ]
        if name in environment.own_modules:
            own.append(_OWN + environment.own_modules[name])
        real = filter(self._is_real, own)
        is_open = environment.has(name) and all(map(self._is_extended, real))
        may_read = self._request.ring == "all"
        if is_open and (installed := self._ring.find(environment, name, may_read)):
            own.append(installed)
        return self._merged(own) if own else (reasons.NOT_INSTALLED, name)

    def _is_real(self, target: Target) -> bool:
        """Not a namespace package."""
        return not isinstance(target, str) or bool(self.modules[target].files)

    def _merged(self, portions: list[Target]) -> Target:
        return trees.merge(self.modules, portions, self._is_extended)

    def _is_extended(self, target: Target) -> bool:
        """As by `pkgutil.extend_path`, which lets a real package have portions elsewhere."""
        keys = filter(trees.is_init, self.modules[target].files if isinstance(target, str) else ())
        paths = [self._ring.files[key].on_disk if key in self._ring.files else key for key in keys]
        return any(extends_path(self._request.disk.text(path) or "") for path in paths)

    def _for_pytest(self, path: str, specifier: str) -> Target:
        if specifier == INSTALLED_PLUGINS:
            environment = self._environment_of(posixpath.dirname(path))
            key = self._plugins.setdefault(environment, f"{_PLUGINS}{len(self._plugins) or ''}")
            self.modules.setdefault(key, Module(specifier, (), {}))
            return key
        own = _OWN + trees.stem_of(path)
        found = (
            self._children(folder).get("conftest") for folder in upward(posixpath.dirname(path))
        )
        return next(
            (each for each in found if each and each != own), (reasons.NO_SUCH_MODULE, specifier)
        )

    def _plugin_files(self, environment: Environment) -> Iterator[str]:
        """Pytest's own modules and its plugins, as far as they are in the ring."""
        if not isinstance(pytest := self._ring.known(environment, "_pytest"), str):
            return
        targets = list(self.modules[pytest].children.values())
        for dotted in environment.pytest_plugins():
            top, *rest = dotted.split(".")
            if package := self._ring.known(environment, top):
                targets.insert(0, self._descend(package, rest))
        yield from (
            file
            for target in targets
            if isinstance(target, str)
            for file in self.modules[target].files
        )
