"""Finds the removals and additions of a diff that are really one move, or one rename."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from graphy.features.impact.change import Change, How


def with_moves_joined(changes: Sequence[Change]) -> Iterator[Change]:
    """Where ids do not hold a file's name, a definition may move to another and keep its id."""
    added = {change.id for change in changes if change.how is How.ADDED}
    moved = {c.id: c.shape for c in changes if c.how is How.REMOVED and c.id in added}
    for change in changes:
        before, after = moved.get(change.id), change.shape
        if not before:
            yield change
        elif before.head != after.head:
            yield change._replace(how=How.RESIGNED)
        elif before.behaviour != after.behaviour:
            yield change._replace(how=How.CHANGED)


def with_renames(changes: Sequence[Change]) -> Iterator[Change]:
    """A removed and an added definition are one if they are alike, and no other is like them."""
    removed, added = _by_code(changes, How.REMOVED), _by_code(changes, How.ADDED)
    new_ids = {
        ids[0]: added[code][0] for code, ids in removed.items() if len(ids) == len(added[code]) == 1
    }
    for change in changes:
        if change.how is How.REMOVED and change.id in new_ids:
            yield change._replace(how=How.RENAMED, renamed_to=new_ids[change.id])
        else:
            yield change


def _by_code(changes: Sequence[Change], how: How) -> dict[tuple[str, ...], list[str]]:
    found: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for change in changes:
        shape = change.shape
        has_code = shape.kind != "module" and (not change.is_minor or shape.kind == "var")
        if change.how is how and has_code:
            found[shape.kind, shape.head, shape.body].append(change.id)
    return found
