"""What a file's new order changes, given that each definition is as it was.

Only what is in both versions is compared, so a new neighbour moves nothing.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from graphy_producers.syntax.order import Item, Order, Role
from graphy_producers.syntax.shapes import FileShape


class Reordered(NamedTuple):
    definitions: set[str]  # the paths of those that now behave otherwise
    has_moved_imports: bool


def reordered(old: FileShape, new: FileShape) -> Reordered:
    """A class is changed by the order of its fields. A route is changed by its own place."""
    definitions: set[str] = set()
    has_moved_imports = False
    for holder in old.orders.keys() & new.orders.keys():
        moves = _Moves(old.orders[holder], new.orders[holder])
        before, after = old.shapes[holder], new.shapes[holder]
        has_same_code = (before.head, before.body) == (after.head, after.body)
        past_code = moves.past_code_of_holder() if has_same_code else []
        if any(not item.is_import for item in past_code) or moves.crossing({Role.FIELD}):
            definitions.add(holder)
        definitions.update(item.key for item in moves.crossing({Role.EFFECT}))
        definitions.update(item.key for item in moves.before_what_they_need())
        has_moved_imports |= any(item.is_import for item in past_code) or moves.imports_cross()
    return Reordered(definitions, has_moved_imports)


class _Moves:
    """Of the items of one module or definition."""

    def __init__(self, old: Order, new: Order) -> None:
        self._needs = new.needs
        self._now = {item.key: item for item in new.items}
        self._rank = {key: rank for rank, key in enumerate(self._now)}
        self._items = [item for item in old.items if item.key in self._now]  # in their old order

    def past_code_of_holder(self) -> list[Item]:
        """Those that are now on the other side of a statement, where that can matter."""
        return [
            item
            for item in self._items
            if item.offset != self._now[item.key].offset
            if item.role is not Role.FREE or item.name in self._needs
        ]

    def crossing(self, roles: Container[Role], others: Container[Role] = ()) -> list[Item]:
        """Those of some roles that have changed sides with one of others, by default the same."""
        return _crossing(self._items, self._rank, roles, others or roles)

    def before_what_they_need(self) -> Iterator[Item]:
        latest: dict[str, int] = {}  # by name, the new rank of what used to come before
        for item in self._items:
            rank = self._rank[item.key]
            if any(latest.get(name, rank) > rank for name in self._now[item.key].needs):
                yield item
            latest[item.name] = rank

    def imports_cross(self) -> bool:
        if self.crossing({Role.EFFECT_IMPORT}, {Role.EFFECT_IMPORT, Role.EFFECT}):
            return True
        if self.crossing({Role.IMPORT}, {Role.EFFECT}):
            return True
        # Names that are taken from one module are one import, wherever each stands in it.
        by_source = defaultdict(list)
        for item in self._items:
            if item.is_import:
                by_source[item.source].append(item)
        modules = [
            next((item for item in items if item.role is Role.IMPORT), items[0])
            for items in by_source.values()
        ]
        keys = {item.key for item in modules}
        in_order = [item for item in self._items if item.key in keys]
        return bool(_crossing(in_order, self._rank, {Role.EFFECT_IMPORT}, {Role.IMPORT}))


def _crossing(
    items: Sequence[Item], rank: Mapping[str, int], roles: Container[Role], others: Container[Role]
) -> list[Item]:
    """One pass finds those that have overtaken another, and one backwards those overtaken."""
    found = []
    for sequence, sign in ((items, 1), (items[::-1], -1)):
        furthest = float("-inf")
        for item in sequence:
            position = sign * rank[item.key]
            if item.role in roles and position < furthest:
                found.append(item)
            if item.role in others:
                furthest = max(furthest, position)
    return found
