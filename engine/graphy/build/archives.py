"""Source files inside zip archives. They are read in place, as `archive.zip!/member`."""

from __future__ import annotations

import os
from functools import lru_cache
from typing import TYPE_CHECKING

from graphy.build import languages
from graphy_resolvers.binding.layout import IN_ARCHIVE

if TYPE_CHECKING:
    from zipfile import ZipFile


def split(path: str) -> tuple[str, str]:
    """The archive and the member, which is empty for a plain file."""
    if IN_ARCHIVE in path:
        for platform in languages.platforms():
            for suffix in platform.packages.archives:
                stem, mark, member = path.partition(suffix + IN_ARCHIVE)
                if mark and not os.path.lexists(path):
                    return stem + suffix, member
    return path, ""


def members(archive: str) -> list[str]:
    try:
        return sorted(_opened(archive).namelist())
    except OSError:
        return []


def read(archive: str, member: str, limit: int) -> bytes:
    """At most one byte more than the limit, whatever size the archive claims."""
    opened = _opened(archive)
    try:
        with opened.open(member) as stream:
            return stream.read(limit + 1)
    except Exception as error:  # each codec has errors of its own
        raise OSError(0, f"damaged archive ({error})") from None


def _opened(archive: str) -> ZipFile:
    status = os.stat(archive)
    return _as_of(archive, (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))


@lru_cache(maxsize=16)
def _as_of(archive: str, stamp: object) -> ZipFile:
    from io import BytesIO
    from zipfile import BadZipFile, ZipFile

    if not os.path.isfile(archive):
        raise OSError(0, "not a regular file")
    try:
        # A file that stayed open could not be replaced on Windows.
        with open(archive, "rb") as stream:
            return ZipFile(BytesIO(stream.read()))
    except (BadZipFile, ValueError, NotImplementedError) as error:
        raise OSError(0, f"damaged archive ({error})") from None
