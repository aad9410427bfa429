"""The start that sequences share."""

from collections.abc import Sequence
from itertools import takewhile


def shared_start(*sequences: Sequence[str]) -> list[str]:
    return [
        first
        for first, *_ in takewhile(
            lambda items: len(set(items)) == 1, zip(*sequences, strict=False)
        )
    ]
