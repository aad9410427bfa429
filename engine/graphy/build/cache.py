"""The per-user cache of the ring's facts and shards.

A build never fails because of it, and checks each entry that it takes.
"""

from __future__ import annotations

import hashlib
import marshal
import os
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from graphy.errors import GraphyError
from graphy.user_folders import cache_folder

DEFAULT_MEGABYTES = 1024
_BATCH_BYTES = 20_000_000
_SCHEMA = """
    PRAGMA auto_vacuum = FULL;
    CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, crc INTEGER, data BLOB);
    CREATE TABLE IF NOT EXISTS uses (key TEXT PRIMARY KEY, size INTEGER, time REAL) WITHOUT ROWID;
    PRAGMA synchronous = OFF;
"""


def location() -> Path:
    return Path(cache_folder(), "ring.sqlite")


def size_cap() -> int:
    text = os.environ.get("GRAPHY_CACHE_MB", "").strip() or str(DEFAULT_MEGABYTES)
    if not text.isdecimal():
        raise GraphyError(
            "bad-option", f"GRAPHY_CACHE_MB must be a whole number of megabytes, not {text!r}"
        )
    return int(text) * 1_000_000


class Cache:
    def __init__(self, fingerprint: str) -> None:
        self.problem = ""
        self._fingerprint = fingerprint
        self._cap = size_cap()
        self._connection: sqlite3.Connection | None = None
        self._new: dict[str, bytes] = {}
        self._new_bytes = 0
        self._used: dict[str, int] = {}

    def get(self, *about: object) -> Any:
        key, row = self._key(about), None
        with self._database() as database:
            if database:
                query = "SELECT crc, data FROM entries WHERE key = ?"
                row = database.execute(query, [key]).fetchone()
        if not row:
            return None
        crc, data = row
        if not isinstance(data, bytes) or crc != _crc(key, data):
            return None
        self._used[key] = len(data)
        return marshal.loads(data)

    def put(self, value: Any, *about: object) -> None:
        self._new[self._key(about)] = data = marshal.dumps(value)
        self._new_bytes += len(data)
        if self._new_bytes > _BATCH_BYTES:
            self._flush()

    def close(self) -> None:
        if self._new or self._used:
            self._flush()
        if self._connection:
            self._connection.close()
            self._connection = None

    def prune(self, cap: int) -> int:
        """Drops what was used longest ago until the rest fits. Returns how many are left."""
        left = 0
        with self._database() as database:
            if database:
                _prune(database, cap)
                (left,) = database.execute("SELECT count(*) FROM uses").fetchone()
        return left

    def _key(self, about: tuple[object, ...]) -> str:
        return hashlib.sha256(ascii((self._fingerprint, about)).encode()).hexdigest()[:32]

    def _flush(self) -> None:
        new, used, now = self._new, self._used, time.time()
        self._new, self._used, self._new_bytes = {}, {}, 0
        with self._database() as database:
            if database:
                rows = ((key, _crc(key, data), data) for key, data in new.items())
                database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)
                sizes = used | {key: len(data) for key, data in new.items()}
                database.executemany(
                    "INSERT OR REPLACE INTO uses VALUES (?, ?, ?)",
                    [(key, size, now) for key, size in sizes.items()],
                )
                _prune(database, self._cap)

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection | None]:
        """One transaction, or None if there is no cache to be had."""
        if not self._connection and not self.problem and self._cap:
            self._open()
        try:
            yield self._connection
            if self._connection:
                self._connection.commit()
        except sqlite3.Error as error:
            self._give_up(error)

    def _open(self) -> None:
        for _ in range(2):  # a damaged file is removed the first time
            try:
                location().parent.mkdir(parents=True, exist_ok=True)
                self._connection = sqlite3.connect(location(), timeout=10)
                self._connection.executescript(_SCHEMA)
                return
            except (OSError, sqlite3.Error) as error:
                self._give_up(error)

    def _give_up(self, error: Exception) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None
        is_busy_full_or_read_only = isinstance(error, OSError | sqlite3.OperationalError)
        if is_busy_full_or_read_only:
            self.problem = (
                f"the cache at {location()} cannot be used ({error}); GRAPHY_HOME moves it"
            )
            return
        with suppress(OSError):
            location().unlink()


def _crc(key: str, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(key.encode()))


def _prune(database: sqlite3.Connection, cap: int) -> None:
    # Pages and indexes add to the size of the data.
    running = "SELECT key, sum(size * 1.1 + 600) OVER (ORDER BY time DESC, key) AS total FROM uses"
    stale = database.execute(f"SELECT key FROM ({running}) WHERE total > ?", [cap]).fetchall()
    database.executemany("DELETE FROM entries WHERE key = ?", stale)
    database.executemany("DELETE FROM uses WHERE key = ?", stale)
