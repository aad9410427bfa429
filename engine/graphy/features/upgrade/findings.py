"""One place that an upgrade concerns, and the two states of a file in which it is sought."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding.file_rows import FileRows
from graphy_resolvers.binding.reasons import Fault
from graphy_resolvers.binding.values import Value
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits.compatibility import Compatibility


class Change(StrEnum):
    """In the order in which they are listed."""

    REMOVED = "removed"
    MISSING_ARGUMENT = Fault.MISSING.value
    EXTRA_ARGUMENT = Fault.EXTRA.value
    UNKNOWN_KEYWORD = Fault.UNKNOWN_KEYWORD.value
    NO_OVERLOAD = Fault.NO_OVERLOAD.value
    BASE_CHANGED = "base-changed"
    BASE_REMOVED = "base-removed"
    NEW_ABSTRACT = "new-abstract"
    BREAKS_PACKAGE = "breaks-package"
    CONFLICT = "conflict"
    ARGUMENT_MOVED = "argument-moved"
    KEYWORD_DROPPED = "keyword-dropped"
    DEFAULT_CHANGED = "default-changed"
    DEPRECATED = "deprecated"
    LEAD = "lead"


class Finding(NamedTuple):
    id: str  # of the definition that it is in
    file: str
    line: int
    text: str  # as it is written there
    target: str
    change: Change
    breaks: bool
    detail: str = ""
    replacement: str = ""


class Side(NamedTuple):
    """One file, as it is bound with one version."""

    judge: Compatibility
    unit: Unit

    def denoted(self, site: f.Site) -> Value:
        return self.judge.ev.denoted(self.unit, site.term)

    def finding(self, owner: str, line: int, text: str, target: str, change: Change) -> Finding:
        """One that does not break, until it is amended."""
        id = FileRows(self.judge.ev, self.unit).owner(owner)
        return Finding(id, self.unit.place.file, line, text, target, change, breaks=False)

    def at(self, site: f.Site, target: str, change: Change) -> Finding:
        return self.finding(site.owner, site.line, site.text, target, change)
