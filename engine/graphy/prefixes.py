"""The start that sequences share."""

from collections.abc import Sequence


def shared_start(*sequences: Sequence[str]) -> list[str]:
    """`["a", "b", "c"]` and `["a", "b", "x"]` share `["a", "b"]`."""
    shared = []
    for items in zip(*sequences, strict=False):
        if len(set(items)) > 1:
            break
        shared.append(items[0])
    return shared
