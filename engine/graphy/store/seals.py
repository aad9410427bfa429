"""Proof that a file of the estate was written by this user's graphy, and not by a repo's author.

A seal is a keyed hash. There are two keys, and a stranger can know neither:

- the place key comes from the inode and the change time of a marker file. The kernel gives those,
  so no archive or checkout can reproduce them. It survives a rename, and costs one `stat`;
- the user key is a random file beside the notes. It survives a copy of the repo.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from graphy.user_folders import data_folder

MARKER = "marker"
SIZE = 16

Seals = dict[str, str]  # by the name of the key that made each


def seal(key: bytes, data: bytes) -> bytes:
    return hashlib.blake2b(data, key=hashlib.sha256(key).digest(), digest_size=SIZE).digest()


def place_key(folder: Path) -> bytes | None:
    try:
        status = os.lstat(folder / MARKER)
    except OSError:
        return None
    return f"{status.st_ino} {status.st_ctime_ns}".encode()


def make(folder: Path, data: bytes) -> Seals:
    _create_user_key()
    return {_name_of(key): seal(key, data).hex() for key in _keys(folder)}


def verify(folder: Path, data: bytes, seals: object) -> bool | None:
    """Whether a seal fits the data. None if all were made on another machine."""
    if not isinstance(seals, dict) or not seals:
        return False
    for key in _keys(folder):
        if _name_of(key) in seals:
            return bool(seals[_name_of(key)] == seal(key, data).hex())
    return None


def _name_of(key: bytes) -> str:
    return seal(key, b"name").hex()


def _keys(folder: Path) -> Iterator[bytes]:
    """The cheaper first."""
    if key := place_key(folder):
        yield key
    with suppress(OSError):
        if key := _user_key_path().read_bytes():
            yield key


def _user_key_path() -> Path:
    return Path(data_folder(), "estate.key")


def _create_user_key() -> None:
    with suppress(OSError):  # it is there already, or the place key must do alone
        path = _user_key_path()
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        with open(descriptor, "wb") as stream:
            stream.write(os.urandom(32))
