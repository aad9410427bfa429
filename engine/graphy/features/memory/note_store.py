"""The notes' file: one for each user, in SQLite. Each change adds a version, atomically."""

from __future__ import annotations

import json
import os
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from graphy.errors import GraphyError
from graphy.user_folders import data_folder

FORMAT = 1
BRIEF, NOTE, PATTERN = KINDS = ("brief", "note", "pattern")
_TIME = "%Y-%m-%dT%H:%M:%S.%fZ"
_SCHEMA = (
    "CREATE TABLE versions "
    "(id TEXT, time TEXT, kind TEXT, repo TEXT, fields TEXT, PRIMARY KEY (id, time))"
)
_PAGE_COUNT = slice(28, 32)  # in the header of the file
_LISTS = ("tags", "key_files", "key_digests", "stack", "layout", "written")


# Damage can make SQLite ask for a huge value, or word its error in bytes that are no text.
_UNREADABLE = (sqlite3.Error, MemoryError, UnicodeDecodeError)
_NOT_DAMAGE = (
    "SQLITE_BUSY",
    "SQLITE_LOCKED",
    "SQLITE_CANTOPEN",
    "SQLITE_PERM",
    "SQLITE_IOERR",
    "SQLITE_READONLY_",
)


class Version(NamedTuple):
    id: str
    time: str
    kind: str
    repo: str
    fields: dict[str, Any]  # each a text or a list of texts


def location() -> Path:
    return Path(data_folder(), "notes.sqlite")


class Damaged(GraphyError):
    """`kept` has the versions that can still be read."""

    def __init__(self, kept: list[Version]) -> None:
        remedy = "move the file aside to start anew"
        if kept:
            remedy = (
                "`graphy note export FILE` saves what can be read; "
                "then move the file aside and import that"
            )
        fault = f"the notes in {location()} are damaged, and were left as they are"
        super().__init__("bad-notes", f"{fault}; {remedy}")
        self.kept = kept


class Store:
    def __init__(self, connection: sqlite3.Connection, versions: list[Version]) -> None:
        self._connection = connection
        self._versions = versions

    def versions(self) -> list[Version]:
        return sorted(self._versions, key=lambda each: (each.time, each.id))

    def add(self, before: Version | None, kind: str, repo: str, fields: dict[str, Any]) -> Version:
        """A version of the entry that `before` belongs to, or the first of a new entry.

        Versions are ordered by time, so that those of two machines can be merged. So a new one is
        dated after the one before, even if this machine's clock is behind.
        """
        id = f"{kind[0]}{os.urandom(4).hex()}"
        time = datetime.now(UTC)
        if before:
            id = before.id
            previous = datetime.strptime(before.time, _TIME).replace(tzinfo=UTC)
            time = max(time, previous + timedelta(microseconds=1))
        version = Version(id, time.strftime(_TIME), kind, repo, fields)
        self.merge([version])
        return version

    def merge(self, versions: Iterable[Version]) -> list[Version]:
        """Returns those that were new."""
        known = {(each.id, each.time): each for each in self._versions}
        added = []
        for each in versions:
            key = (each.id, each.time)
            if key not in known:
                row = (each.id, each.time, each.kind, each.repo, json.dumps(each.fields))
                self._connection.execute("INSERT INTO versions VALUES (?, ?, ?, ?, ?)", row)
                known[key] = each
                added.append(each)
            elif known[key] != each:
                message = f"{each.id} has another content for {each.time}; nothing was imported"
                raise GraphyError("bad-import", message)
        self._versions += added
        return added

    def delete(self, id: str) -> None:
        self._connection.execute("DELETE FROM versions WHERE id = ?", [id])
        self._versions = [each for each in self._versions if each.id != id]


@contextmanager
def opened(to_write: bool) -> Iterator[Store]:
    """Reading makes no file."""
    path = location()
    try:
        if to_write:
            path.parent.mkdir(parents=True, exist_ok=True)
        database = path if to_write or path.exists() else ":memory:"
        with closing(sqlite3.connect(database, timeout=30, isolation_level=None)) as connection:
            yield Store(connection, _begun(connection, to_write))
            connection.execute("COMMIT")
    except (*_UNREADABLE, OSError) as error:
        cause = " ".join(str(error).split()) or type(error).__name__
        raise GraphyError(
            "bad-notes", f"the notes in {path} cannot be used ({cause}); they were left as they are"
        ) from None


def _begun(connection: sqlite3.Connection, to_write: bool) -> list[Version]:
    """Begins the transaction, and reads every version. A damaged file is never written."""
    connection.text_factory = bytes  # so that one bad row does not end the reading
    try:
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("BEGIN IMMEDIATE" if to_write else "BEGIN")
        ((format,),) = connection.execute("PRAGMA user_version")
        ((pages,),) = connection.execute("PRAGMA page_count")
        if format == 0 and pages <= 1:
            if to_write:
                connection.execute(_SCHEMA)
                connection.execute(f"PRAGMA user_version = {FORMAT}")
            return []
        if format > FORMAT:
            raise GraphyError("bad-notes", f"{location()} is from a later graphy; upgrade this one")
        rows = [_stored(row) for row in connection.execute("SELECT * FROM versions")]
        versions = [each for each in rows if each]
        is_sound = connection.execute("PRAGMA integrity_check(1)").fetchall() == [(b"ok",)]
        if is_sound and format == FORMAT and len(versions) == len(rows):
            return versions
    except _UNREADABLE as error:
        if getattr(error, "sqlite_errorname", "").startswith(_NOT_DAMAGE):
            raise
    raise Damaged(_salvaged(connection) or _salvaged_under_new_schema())


def _salvaged_under_new_schema() -> list[Version]:
    """From a copy in memory with a sound first page, which holds only the header and the schema."""
    with suppress(*_UNREADABLE, OSError), closing(sqlite3.connect(":memory:")) as copy:
        copy.text_factory = bytes
        copy.execute(_SCHEMA)
        ((page_size,),) = copy.execute("PRAGMA page_size")
        first_page = bytearray(copy.serialize()[:page_size])
        first_page[_PAGE_COUNT] = bytes(4)  # zero has SQLite count the pages itself
        copy.deserialize(first_page + location().read_bytes()[page_size:])
        return _salvaged(copy)
    return []


def _salvaged(connection: sqlite3.Connection) -> list[Version]:
    """Row by row, since a scan ends at the first bad page."""
    rowids: set[int] = set()
    found = {}
    with suppress(*_UNREADABLE):
        # This makes SQLite tolerate a wrong size in the header.
        connection.execute("PRAGMA writable_schema = ON")
    for way in ("ORDER BY rowid", "ORDER BY rowid DESC", "INDEXED BY sqlite_autoindex_versions_1"):
        with suppress(*_UNREADABLE):
            for (rowid,) in connection.execute(f"SELECT rowid FROM versions {way}"):
                rowids.add(rowid)
    queries = [("SELECT * FROM versions WHERE rowid = ?", [rowid]) for rowid in rowids]
    for query, arguments in [("SELECT * FROM versions", []), *queries]:
        with suppress(*_UNREADABLE):
            for version in filter(None, map(_stored, connection.execute(query, arguments))):
                found[version.time, version.id] = version
    return [found[key] for key in sorted(found)]


def _stored(row: tuple[bytes, ...]) -> Version | None:
    """None for a row that is damaged."""
    with suppress(ValueError, AttributeError, RecursionError):
        id, time, kind, repo, fields = (column.decode() for column in row)
        return _checked(0, Version(id, time, kind, repo, json.loads(fields))._asdict())
    return None


def exported(versions: Iterable[Version]) -> str:
    data = {"graphy_notes": FORMAT, "versions": [each._asdict() for each in versions]}
    text = json.dumps(data, indent=1, ensure_ascii=False)
    return text.encode("utf-8", "backslashreplace").decode() + "\n"


def parsed(text: str) -> list[Version]:
    try:
        data = json.loads(text)
        has_format = isinstance(data, dict) and type(data.get("graphy_notes")) is int
        if not has_format or not isinstance(data.get("versions"), list):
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
    if not _is_named_well(version):
        needs = f"texts for id, time and repo, and one of {', '.join(KINDS)} as its kind"
        raise ValueError(f"version {number} needs {needs}")
    if not re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:]{8}\.\d{6}Z", version.time):
        fault = f"version {number} has the time {version.time!r}"
        raise ValueError(f"{fault}, which is not like 2026-01-31T09:00:00.000000Z")
    datetime.fromisoformat(version.time)  # raises for a day or an hour that does not exist
    if not isinstance(version.fields, dict):
        raise ValueError(f"in version {number}, `fields` has the wrong type")
    for name, value in version.fields.items():
        if not _has_right_type(name, value):
            raise ValueError(f"in version {number}, `{name}` has the wrong type")
    return version


def _is_named_well(version: Version) -> bool:
    if not all(isinstance(each, str) for each in (version.id, version.time, version.repo)):
        return False
    # A folder's name may have any character, but SQLite takes no half of a surrogate pair.
    is_storable = not re.search("[\ud800-\udfff]", version.repo)
    return is_storable and version.id.isprintable() and version.kind in KINDS


def _has_right_type(field: str, value: Any) -> bool:
    if field in _LISTS:
        return isinstance(value, list) and all(isinstance(item, str) for item in value)
    return isinstance(value, str)
