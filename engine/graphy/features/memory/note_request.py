"""What the verb `note` can be asked to do."""

from __future__ import annotations

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple


class Action(StrEnum):
    LIST = "list"
    ADD = "add"
    PATTERN = "pattern"
    BRIEF = "brief"
    EDIT = "edit"
    GET = "get"
    SEARCH = "search"
    HISTORY = "history"
    DELETE = "delete"
    EXPORT = "export"
    IMPORT = "import"


class Request(NamedTuple):
    action: str  # as it was given, so perhaps no `Action`
    text: str  # the note, the query, or the file
    id: str
    symbol: str
    tags: Sequence[str]
    field: str
    everywhere: bool
    limit: int
