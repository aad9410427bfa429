"""The locator: what each file is called, and where each import leads."""

import posixpath

from graphy_producers import ids
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import (
    OWN,
    Module,
    Place,
    Request,
    Shard,
    Source,
    Target,
    no_module,
)


class ToyLocator:
    """Each file is a module, and the repo is one package. Toy has no installed packages."""

    def __init__(self, request: Request) -> None:
        self._corpus = ids.corpus(request.repo_name, ecosystem="toy")
        self._sources: list[Source] = []
        self.modules: dict[str, Module] = {}
        for file in request.files:
            stem, _suffix = posixpath.splitext(file)
            dotted = ".".join(map(ids.segment, stem.split("/")))
            place = Place(OWN, "toy", file, self._corpus, dotted)
            self._sources.append(Source(key=file, path=file, place=place))
            self.modules[_module_key(stem)] = Module(dotted, files=(file,), children={})

    def take(self) -> list[Source]:
        sources, self._sources = self._sources, []
        return sources

    def link(self, key: str, specifier: str) -> Target:
        module = _module_key(posixpath.join(posixpath.dirname(key), specifier))
        return module if module in self.modules else no_module(reasons.NO_SUCH_MODULE, specifier)

    def shards(self) -> list[Shard]:
        return [Shard(self._corpus, ecosystem="toy", version=None, origin=OWN, root=".")]


def _module_key(stem: str) -> str:
    return f"toy {stem}"
