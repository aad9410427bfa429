"""The entry points that the repo's projects declare, as a scope for each group."""

from __future__ import annotations

from collections.abc import Iterable

from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import Module, no_module
from graphy_resolvers.languages.python.projects import Project


def key_of(group: str) -> str:
    return f"python:<entry points {group}>"


def modules(projects: Iterable[Project]) -> dict[str, Module]:
    """Each child has its target's dotted path as a name. The module's name lists the children."""
    by_group: dict[str, dict[str, str]] = {}
    for project in projects:
        for group, entries in project.entry_points.items():
            by_group.setdefault(group, {}).update(entries)
    return {
        key_of(group): Module(
            name=" ".join(sorted(entries)),
            files=(),
            children={name: no_module(reasons.DYNAMIC, path) for name, path in entries.items()},
        )
        for group, entries in by_group.items()
    }
