"""The owners that a diff reaches: those of the changed files, and those of the dependents."""

from __future__ import annotations

from collections.abc import Iterable

from graphy.features.walks.results import OwnerRow
from graphy.query.narrowing import Narrowing
from graphy.query.owners import Owners
from graphy.store.generation import Generation
from graphy.store.kept import Reached
from graphy_resolvers.binding.layout import OWN


def reached_by(
    generation: Generation, changed_files: Iterable[str], reached: Reached, narrowing: Narrowing
) -> list[OwnerRow]:
    """Those with the most changed files come first, then those with the most sure dependents."""
    owners, index = Owners(generation), generation.index
    if not owners.are_named():
        return []
    rows: dict[str, OwnerRow] = {}

    def rows_for(file: str) -> list[OwnerRow]:
        # GitHub's names are the same in any case.
        return [
            rows.setdefault(
                owner.casefold(), OwnerRow(owner=owner, changed_files=0, dependents=0, uncertain=0)
            )
            for owner in owners.of(file)
        ]

    for file in changed_files:
        for row in rows_for(file):
            row["changed_files"] += 1
    for id, way in reached.items():
        node = index.node(id) if way.hop else None
        if node and node.origin == OWN and narrowing.keeps(node):
            for row in rows_for(node.file):
                row["dependents"] += 1
                row["uncertain"] += way.is_uncertain
    return sorted(rows.values(), key=_most_concerned_first)


def _most_concerned_first(row: OwnerRow) -> tuple[int, int, int, str]:
    sure = row["dependents"] - row["uncertain"]
    return -row["changed_files"], -sure, -row["dependents"], row["owner"]
