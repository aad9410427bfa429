"""The shortest ways through a graph to any of some targets."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Container, Iterable


class Ways:
    """Holds the targets, and those of `through` that lead to one through no others."""

    def __init__(
        self,
        edges: Iterable[tuple[str, str]],
        is_target: Callable[[str], bool],
        through: Container[str],
    ) -> None:
        users_of = defaultdict(list)
        for user, used in edges:
            users_of[used].append(user)
        queue = sorted(filter(is_target, users_of))
        self._next_of: dict[str, str | None] = dict.fromkeys(queue)
        for id in queue:  # which grows meanwhile
            for user in users_of.get(id, ()):
                if user in through and user not in self._next_of:
                    self._next_of[user] = id
                    queue.append(user)

    def __contains__(self, id: str) -> bool:
        return id in self._next_of

    def onward_from(self, id: str) -> list[str]:
        """It begins with this id, and ends in a target."""
        chain = [id]
        while following := self._next_of[chain[-1]]:
            chain.append(following)
        return chain
