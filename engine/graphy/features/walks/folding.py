"""Which rows of a long answer its text shows, and how it counts the rest.

A reviewer needs the repo's own product code that surely depends on a change. Of 655 dependents
that may be 20, and in the order of hops they would lie among the others.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import NamedTuple, TypeVar

from graphy.store.index import Node
from graphy_resolvers.binding.roles import PRODUCT, TEST

Item = TypeVar("Item")
_FEWEST_SHOWN = 10


class Group(IntEnum):
    """The most pressing first."""

    SURE = 0  # these two are of the repo's product code
    MAY = 1
    TESTS = 2
    BESIDE = 3  # examples, generated and vendored code
    DEPENDENCIES = 4


class Folded(NamedTuple):
    shown: list[int]  # positions among the items
    groups: list[Group]  # of every item, in the order of showing


def group_of(node: Node, is_uncertain: bool) -> Group:
    if not node.is_own:
        return Group.DEPENDENCIES
    if node.role != PRODUCT:
        return Group.TESTS if node.role == TEST else Group.BESIDE
    return Group.MAY if is_uncertain else Group.SURE


def folded(items: Sequence[Item], group: Callable[[Item], Group], limit: int) -> Folded:
    """An answer that fits is shown whole."""
    groups = list(map(group, items))
    order = sorted(range(len(items)), key=groups.__getitem__)
    count = len(items)
    if 0 < limit < count:
        count = min(limit, max(groups.count(Group.SURE), _FEWEST_SHOWN))
    return Folded(order[:count], sorted(groups))
