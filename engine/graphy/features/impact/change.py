"""A change to one definition."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from graphy.features.impact.revisions import ChangedFile
from graphy.features.walks.results import ChangeRow
from graphy_producers.syntax.shapes import Shape


class How(StrEnum):
    """In the order in which changes are listed."""

    REMOVED = "removed"
    RENAMED = "renamed"
    RESIGNED = "re-signed"
    CHANGED = "changed"
    IMPORTS = "imports"
    ADDED = "added"


class Change(NamedTuple):
    how: How
    id: str
    kind: str
    dotted: str
    file: str
    shape: Shape
    """As it is now, or as it was if it is gone."""
    is_body_only: bool = False
    """If so, only what runs it can notice."""
    is_unhooked: bool = False
    """It had decorators and no longer has those, so what they did on import is undone."""
    is_minor: bool = False
    """Its removal is worth a word only if something still uses it, as with an imported name."""
    renamed_to: str | None = None

    def as_row(self) -> ChangeRow:
        return ChangeRow(
            id=self.id,
            kind=self.kind,
            dotted=self.dotted,
            file=self.file,
            line=self.shape.line,
            change=self.how.value,
            to=self.renamed_to,
        )


class Diff(NamedTuple):
    changes: list[Change]
    unbounded: list[str]
    """The changed files whose effect no graph of code shows."""
    files: list[ChangedFile]
