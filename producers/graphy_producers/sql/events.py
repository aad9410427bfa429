"""What a SQL file does to its schema, in order. The locator replays these to learn the result."""

from __future__ import annotations

import json
from collections.abc import Sequence
from enum import StrEnum
from typing import Final, NamedTuple

from graphy_producers.ids import segment


class Verb(StrEnum):
    CREATE = "create"
    ENSURE = "ensure"  # CREATE ... IF NOT EXISTS
    ALTER = "alter"
    RENAME = "rename"
    DROP = "drop"
    CASCADE = "cascade"  # a DROP that takes dependent views and triggers with it
    USE = "use"  # of whatever has the name now, even if that is renamed later
    LATE_USE = "late use"  # in a routine's body, of whatever has the name when it runs
    UNDO = "undo"  # a use in a down migration

    @property
    def creates(self) -> bool:
        return self in (Verb.CREATE, Verb.ENSURE)

    @property
    def is_use(self) -> bool:
        return self in (Verb.USE, Verb.LATE_USE, Verb.UNDO)


# The kinds of object, as nodes have them. Tables and views share one namespace.
TABLE: Final = "table"
VIEW: Final = "view"
FUNC: Final = "func"
TRIGGER: Final = "trigger"
COLUMN: Final = "column"


NO_OWNER: Final = -1
ANY_SIGNATURE: Final = "*"
_DEFAULT_SCHEMAS = frozenset({"public", "main", "dbo"})


class Name(NamedTuple):
    schema: str  # in lower case, and empty if none is written
    name: str  # in lower case, unless it is quoted
    is_exact: bool = False  # it has double quotes, in a dialect where they fix its case

    @property
    def home(self) -> str:
        """Its schema, which is empty for the default one."""
        return "" if self.schema in _DEFAULT_SCHEMAS else self.schema

    def __str__(self) -> str:
        return f"{self.home}.{self.name}" if self.home else self.name


NO_NAME: Final = Name("", "")


class Event(NamedTuple):
    verb: Verb
    kind: str
    name: Name
    other: Name = NO_NAME  # the new name; the table that has it; for a use, the default schema
    signature: str = ""  # tells a routine's overloads apart, or is a column's new name
    owner: int = NO_OWNER  # of a use: the number of the event whose object needs it
    ignores_case: bool = False  # the file's dialect does, quoted or not


class Declared(NamedTuple):
    """All that the locator learns of a file."""

    engine: str  # see `engines.py`
    events: list[Event]


def dotted(name: Name, table: Name = NO_NAME) -> str:
    """As in an id. A trigger's or a column's name is unique only on its table."""
    names = (table.home, table.name, name.name) if table.name else (name.home, name.name)
    return ".".join(segment(each) for each in names if each)


def encode(declared: Declared) -> tuple[str, ...]:
    events = [json.dumps(event, separators=(",", ":")) for event in declared.events]
    return (declared.engine, *events)


def decode(texts: Sequence[str]) -> Declared:
    """A file that was skipped has no texts."""
    engine, *events = texts or [""]
    return Declared(engine, [_event(text) for text in events])


def _event(text: str) -> Event:
    verb, kind, name, other, *rest = json.loads(text)
    return Event(Verb(verb), kind, Name(*name), Name(*other), *rest)
