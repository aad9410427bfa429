"""What the first name of an absolute import means, as Python's search along `sys.path` would say.

`import shop` in `api/tests/test_cart.py` tries the file's root and its project's roots, then the
standard library, then the repo's other projects, and last the environment.
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from graphy_producers.python import extends_path
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import Request, Target, no_module
from graphy_resolvers.kits.folders import joined, upward
from graphy_resolvers.languages.python import trees
from graphy_resolvers.languages.python.installed import Environment
from graphy_resolvers.languages.python.own import PREFIX, OwnModules, Provider
from graphy_resolvers.languages.python.ring import Ring
from graphy_resolvers.languages.python.roots import Roots
from graphy_resolvers.languages.python.stdlib import NEVER_SHADOWED, STDLIB


class Search:
    def __init__(
        self,
        request: Request,
        roots: Roots,
        modules: trees.Modules,
        own: OwnModules,
        ring: Ring,
        required: set[str],
    ) -> None:
        self._request = request
        self._roots = roots
        self._modules = modules
        self._own = own
        self._ring = ring
        self._required = required

    def from_own(
        self, folder: str, environment: Environment, name: str, *, with_ring: bool = True
    ) -> Target:
        """For a file of the repo, in this folder."""
        if name in NEVER_SHADOWED:
            return no_module(reasons.STDLIB, name)
        is_foreign = name in STDLIB or environment.has(name) or name.lower() in self._required
        portions = self._on_search_path(folder, environment, name, is_foreign)
        if portions and self._is_real(self._merged(portions)):
            return self._with_other_portions(portions, folder, environment, name, with_ring)
        if name in STDLIB:
            return no_module(reasons.STDLIB, name)
        if name == self._request.repo_name and self._is_real(PREFIX):  # the repo is the package
            return PREFIX
        siblings = self._elsewhere_in_repo(name, folder, declared=True)
        real_siblings = list(filter(self._is_real, siblings))
        if len(real_siblings) == 1:
            return self._with_other_portions(real_siblings, folder, environment, name, with_ring)
        if all(map(self._is_extended, real_siblings)):
            portions += siblings
        if with_ring and (installed := self._installed_for_own(environment, name)):
            if portions and self._request.ring == "none":
                installed = self._ring.unread_portion(environment, name)
            portions.append(installed)
        if not portions:
            undeclared = [] if is_foreign else self._elsewhere_in_repo(name, folder, declared=False)
            if len(real_siblings or undeclared) > 1:
                return no_module(reasons.AMBIGUOUS_MODULE, name)
            portions = undeclared
        if portions:
            return self._merged(portions)
        if name == "conftest":  # no package provides it
            return no_module(reasons.NO_SUCH_MODULE, name)
        return no_module(reasons.NOT_INSTALLED, name)

    def from_ring(self, environment: Environment, name: str) -> Target:
        """For a file of an installed package, which may import the repo's own code."""
        if name in STDLIB:
            return no_module(reasons.STDLIB, name)
        providers = self._own.providers.get(name, ())
        portions = [each.target for each in providers if _is_importable(each, environment, name)]
        if name in environment.own_modules:
            portions.append(PREFIX + environment.own_modules[name])
        real = filter(self._is_real, portions)
        may_go_on = environment.has(name) and all(map(self._is_extended, real))
        may_read = self._request.ring == "all"
        if may_go_on and (installed := self._ring.find(environment, name, may_read)):
            portions.append(installed)
        return self._merged(portions) if portions else no_module(reasons.NOT_INSTALLED, name)

    def _on_search_path(
        self, folder: str, environment: Environment, name: str, is_foreign: bool
    ) -> list[Target]:
        folders = [*self._search_path(folder), *environment.own_roots]
        # A script's own folder comes first. It may be no script, so a dependency's name wins.
        if not is_foreign and self._roots.packages.isdisjoint(upward(folder)):
            folders = [folder, *folders, *upward(folder)]
        portions = [found for each in folders if (found := self._own.children(each).get(name))]
        if name in environment.own_modules:
            portions.append(PREFIX + environment.own_modules[name])
        return portions

    def _search_path(self, folder: str) -> Iterator[str]:
        yield self._roots.of(folder)
        for above in upward(folder):
            if above not in self._roots.packages and "conftest" in self._own.children(above):
                yield above  # pytest puts it on the path
            if project := self._roots.projects.get(above):
                yield from (*project.roots, joined(above, "src"), above, *project.search_paths)

    def _with_other_portions(
        self,
        portions: list[Target],
        folder: str,
        environment: Environment,
        name: str,
        with_ring: bool,
    ) -> Target:
        """A package that extends its path goes on in other projects, and in the environment."""
        found = self._merged(portions)
        siblings = self._elsewhere_in_repo(name, folder, declared=True)
        has_namesakes = environment.has(name) or any(each not in portions for each in siblings)
        if not has_namesakes or not self._is_extended(found):
            return found
        portions = [*portions, *siblings]
        if with_ring and (installed := self._installed_for_own(environment, name)):
            portions.append(installed)
        return self._merged(portions)

    def _installed_for_own(self, environment: Environment, name: str) -> Target | None:
        return self._ring.find(environment, name, may_read=self._request.ring != "none")

    def _elsewhere_in_repo(self, name: str, folder: str, *, declared: bool) -> list[Target]:
        """A package among tests is only for the tests around it."""
        near = set(upward(folder))
        return [
            each.target
            for each in self._own.providers.get(name, ())
            if each.is_declared == declared
            and (not each.is_among_tests or posixpath.dirname(each.root) in near)
        ]

    def _is_real(self, target: Target) -> bool:
        return trees.is_real(self._modules, target)

    def _merged(self, portions: list[Target]) -> Target:
        return trees.merge(self._modules, portions, self._is_extended)

    def _is_extended(self, target: Target) -> bool:
        """As by `pkgutil.extend_path`, which lets a real package have portions elsewhere."""
        if not isinstance(target, str):
            return False
        keys = filter(trees.is_init, self._modules[target].files)
        paths = [self._ring.files[key].on_disk if key in self._ring.files else key for key in keys]
        return any(extends_path(self._request.disk.text(path) or "") for path in paths)


def _is_importable(provider: Provider, environment: Environment, name: str) -> bool:
    """Whether installed code would get the repo's package, or a copy that it stands for."""
    if provider.is_declared and not provider.is_among_tests:
        return True
    is_installed_too = provider.root in ("", "src") and environment.has(name)
    return is_installed_too or provider.root in environment.own_roots
