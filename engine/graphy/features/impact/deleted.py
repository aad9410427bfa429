"""What a deleted file was called. It is no longer in the estate, so its neighbours must tell."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable

from graphy.build import languages
from graphy.prefixes import shared_start
from graphy_producers.ids import segment
from graphy_resolvers.binding.layout import OWN, Place


def former_place(path: str, places: Iterable[Place]) -> Place | None:
    """If `src/shop/cart.py` is `shop.cart`, then `src/shop/tax.py` was `shop.tax`."""
    language = languages.language_of(path)
    if not language:
        return None
    family = languages.family_of(language)
    kin = [place for place in places if languages.family_of(place.language) == family]
    if not kin:
        return None
    names = _names_of(path, language)

    def nearness(place: Place) -> tuple[int, int, str]:
        shared = shared_start(_names_of(place.file, language), names)
        return len(shared), -len(place.file), place.file

    neighbour = max(kin, key=nearness)
    if neighbour.scope is None:
        return _named_by_path(path, language, neighbour)
    return _named_in_package(path, language, neighbour)


def _names_of(path: str, language: str) -> list[str]:
    spelling = languages.named(language).spelling
    *folders, stem = spelling.stem_of(path).split("/")
    names = folders if folders and stem == spelling.package_file else [*folders, stem]
    return [segment(name) for name in names]


def _named_by_path(path: str, language: str, neighbour: Place) -> Place:
    # What the neighbour's path and name do not share is a source folder, and a package's name.
    folder, package = _names_of(neighbour.file, language), neighbour.dotted.split(".")
    while folder and package and folder[-1] == package[-1]:
        folder.pop()
        package.pop()
    names = _names_of(path, language)
    inner = names[len(folder) :] if names[: len(folder)] == folder else names
    dotted = [*package, *inner] or names
    is_in_same_corpus = bool(package) or neighbour.dotted.partition(".")[0] == dotted[0]
    return Place(
        origin=OWN,
        language=language,
        file=path,
        corpus=neighbour.corpus if is_in_same_corpus else dotted[0],
        dotted=".".join(dotted),
    )


def _named_in_package(path: str, language: str, neighbour: Place) -> Place:
    """Its definitions were below a package, which is taken to follow the folders."""
    package = neighbour.dotted.split(".")[:-1]
    way = posixpath.relpath(posixpath.dirname(f"/{path}"), posixpath.dirname(f"/{neighbour.file}"))
    for step in way.split("/"):
        if step == "..":
            package = package[:-1]
        elif step != ".":
            package.append(segment(step))
    return Place(
        origin=OWN,
        language=language,
        file=path,
        corpus=neighbour.corpus,
        dotted=".".join([*package, segment(posixpath.basename(path))]),
        scope=neighbour.scope and ".".join(package),
    )
