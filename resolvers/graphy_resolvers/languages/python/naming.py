"""Gives each Python file, in the repo or the ring, ids that no other file has."""

from __future__ import annotations

from collections.abc import Sequence

from graphy_producers import ids
from graphy_resolvers.binding.layout import Place
from graphy_resolvers.languages.python import NOTEBOOK, trees


class Namer:
    def __init__(self) -> None:
        self._owners: dict[tuple[str, str], str] = {}  # by corpus and dotted name

    def place(self, origin: str, key: str, imported: str, qualifiers: Sequence[str]) -> Place:
        """`shop/cart.py` is `shop.cart`, in the corpus `shop` with the first free qualifier.

        `imported` is the path below the source root. A stub and its source share their ids.
        """
        names = (trees.stem_of(imported) or "__init__").split("/")
        dotted = ".".join(map(ids.segment, names))
        owner = f"./{key}" if trees.is_script(key) else key.rpartition(".")[0]
        for qualifier in (*qualifiers, owner):
            corpus = ids.corpus(names[0], qualifier)
            if self._owners.setdefault((corpus, dotted), owner) == owner:
                break
        language = "jupyter" if key.endswith(NOTEBOOK) else "python"
        return Place(origin, language, imported, corpus, dotted)
