"""The folders that the repo's own files put on `sys.path`.

They count for the file that adds them. Those of a `conftest.py` count for all the files below it.
"""

from __future__ import annotations

import posixpath
from collections.abc import Mapping

from graphy_producers.python import SEARCHED_FIRST, SEARCHED_LAST
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import NoModule, Target
from graphy_resolvers.kits.folders import joined, upward
from graphy_resolvers.languages.python import trees
from graphy_resolvers.languages.python.own import OwnModules
from graphy_resolvers.languages.python.stdlib import STDLIB

_NOT_FOUND = (reasons.NOT_INSTALLED, reasons.AMBIGUOUS_MODULE, reasons.NO_SUCH_MODULE)


class AddedFolders:
    def __init__(
        self, declared: Mapping[str, tuple[str, ...]], own: OwnModules, modules: trees.Modules
    ) -> None:
        self._declared = {path: entries for path, entries in declared.items() if entries}
        self._own = own
        self._modules = modules

    def in_front(self, path: str, name: str) -> Target | None:
        """The module of this name that comes before the usual search."""
        found = self._modules_named(path, name, SEARCHED_FIRST)
        return next((each for each in found[::-1] if trees.is_real(self._modules, each)), None)

    def behind(self, path: str, name: str, usual: Target) -> Target:
        """What the usual search found, unless that is nothing and an added folder has the name."""
        if isinstance(usual, str) or NoModule.of(usual).reason not in _NOT_FOUND:
            return usual
        found = self._modules_named(path, name, SEARCHED_FIRST)
        found += self._modules_named(path, name, SEARCHED_LAST)
        return trees.merge(self._modules, found, lambda portion: False) if found else usual

    def _modules_named(self, path: str, name: str, where: str) -> list[Target]:
        """In the order in which their folders are added."""
        if not self._declared or name in STDLIB:
            return []
        conftests = [joined(folder, "conftest.py") for folder in upward(posixpath.dirname(path))]
        folders = [
            joined(adder, entry.removeprefix(where))
            for adder in (*reversed(conftests), path)
            for entry in self._declared.get(adder, ())
            if entry.startswith(where)
        ]
        return [found for folder in folders if (found := self._own.children(folder).get(name))]
