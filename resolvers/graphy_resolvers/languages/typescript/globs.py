"""The patterns of a tsconfig's `include` and of a list of workspaces: `*`, `?` and `**`."""

from __future__ import annotations

from fnmatch import fnmatchcase


def matches(pattern: str, path: str) -> bool:
    """Goes name by name, since one regular expression for `**/**/**/a` could take for ever."""
    names = [name for name in path.split("/") if name]
    reached = {0}  # how many of the names the steps so far can stand for
    for step in pattern.split("/"):
        if not reached:
            return False
        if step == "**":
            reached = set(range(min(reached), len(names) + 1))
        elif step not in ("", "."):
            plain = step.replace("[", "[[]")  # `app/[id]` is a folder's name
            reached = {at + 1 for at in reached - {len(names)} if fnmatchcase(names[at], plain)}
    return len(names) in reached
