"""The notes' file: one for each user, in SQLite. A change adds a version, and is one transaction."""

from __future__ import annotations

import json
import os
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from graphy.errors import GraphyError

FORMAT = 1
BRIEF, NOTE, PATTERN = KINDS = ("brief", "note", "pattern")
_TIME = "%Y-%m-%dT%H:%M:%S.%fZ"
_SCHEMA = "CREATE TABLE versions (id TEXT, time TEXT, kind TEXT, repo TEXT, fields TEXT, PRIMARY KEY (id, time))"
_LISTS = ("tags", "key_files", "stack", "layout", "written")


class Version(NamedTuple):
    id: str
    time: str
    kind: str
    repo: str
    fields: dict[str, Any]  # each a text or a list of texts


def location() -> Path:
    if home := os.environ.get("GRAPHY_HOME"):
        return Path(home, "notes.sqlite")
    from platformdirs import user_data_path

    return user_data_path("graphy", appauthor=False) / "notes.sqlite"


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def versions(self) -> list[Version]:
        rows = self._connection.execute("SELECT * FROM versions ORDER BY time, id")
        return [Version(id, time, kind, repo, json.loads(fields)) for id, time, kind, repo, fields in rows]

    def add(self, before: Version | None, kind: str, repo: str, fields: dict[str, Any]) -> Version:
        """Versions are ordered by time, so that two machines' can be merged; a new one is always the latest."""
        least = (
            datetime.strptime(before.time, _TIME).replace(tzinfo=UTC) + timedelta(microseconds=1) if before else None
        )
        time = max(filter(None, (datetime.now(UTC), least))).strftime(_TIME)
        version = Version(before.id if before else f"{kind[0]}{os.urandom(4).hex()}", time, kind, repo, fields)
        self.merge([version])
        return version

    def merge(self, versions: Iterable[Version]) -> list[Version]:
        """Returns those that were new."""
        known, added = {(each.id, each.time): each for each in self.versions()}, []
        for each in versions:
            if (same := known.setdefault((each.id, each.time), each)) is each:
                self._connection.execute(
                    "INSERT INTO versions VALUES (?, ?, ?, ?, ?)", (*each[:4], json.dumps(each.fields))
                )
                added.append(each)
            elif same != each:
                raise GraphyError("bad-import", f"{each.id} has another content for {each.time}; nothing was imported")
        return added

    def delete(self, id: str) -> None:
        self._connection.execute("DELETE FROM versions WHERE id = ?", [id])


@contextmanager
def opened(to_write: bool) -> Iterator[Store]:
    """Reading makes no file."""
    path = location()
    try:
        if to_write:
            path.parent.mkdir(parents=True, exist_ok=True)
        with closing(
            sqlite3.connect(path if to_write or path.exists() else ":memory:", timeout=30, isolation_level=None)
        ) as connection:
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("BEGIN IMMEDIATE" if to_write else "BEGIN")
            ((version,),) = connection.execute("PRAGMA user_version")
            if version > FORMAT:
                raise GraphyError("bad-notes", f"{path} is from a later graphy; upgrade this one")
            if not version:
                connection.execute(_SCHEMA if to_write else _SCHEMA.replace("TABLE", "TEMP TABLE"))
            if not version and to_write:
                connection.execute(f"PRAGMA user_version = {FORMAT}")
            yield Store(connection)
            connection.execute("COMMIT")
    except (sqlite3.Error, OSError, json.JSONDecodeError) as error:
        raise GraphyError(
            "bad-notes", f"the notes in {path} cannot be used ({error}); they were left as they are"
        ) from None


def exported(versions: Iterable[Version]) -> str:
    data = {"graphy_notes": FORMAT, "versions": [each._asdict() for each in versions]}
    return json.dumps(data, indent=1, ensure_ascii=False).encode("utf-8", "backslashreplace").decode() + "\n"


def parsed(text: str) -> list[Version]:
    try:
        data = json.loads(text)
        if (
            not isinstance(data, dict)
            or type(data.get("graphy_notes")) is not int
            or not isinstance(data.get("versions"), list)
        ):
            raise ValueError("it is not an export of graphy's notes")
        if data["graphy_notes"] > FORMAT:
            raise ValueError("it is from a later graphy")
        return [_checked(number, each) for number, each in enumerate(data["versions"], 1)]
    except (ValueError, RecursionError) as error:
        raise GraphyError("bad-import", f"nothing was imported: {error}") from None


def _checked(number: int, given: Any) -> Version:
    if not isinstance(given, dict) or given.keys() != {*Version._fields}:
        raise ValueError(f"version {number} must have exactly {', '.join(Version._fields)}")
    version = Version(**given)
    if not all(isinstance(each, str) and each.isprintable() for each in version[:4]) or version.kind not in KINDS:
        raise ValueError(
            f"version {number} needs texts for id, time and repo, and one of {', '.join(KINDS)} as its kind"
        )
    if not re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:]{8}\.\d{6}Z", version.time) or not datetime.fromisoformat(version.time):
        raise ValueError(
            f"version {number} has the time {version.time!r}, which is not like 2026-01-31T09:00:00.000000Z"
        )
    for name, value in version.fields.items() if isinstance(version.fields, dict) else [("fields", None)]:
        is_list = isinstance(value, list) and all(isinstance(item, str) for item in value)
        if not (is_list if name in (*_LISTS, "key_digests") else isinstance(value, str)):
            raise ValueError(f"in version {number}, `{name}` has the wrong type")
    return version
