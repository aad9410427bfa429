"""Which part holds a file's rows. It follows from the file's folder, so an edit rewrites one small part."""

from __future__ import annotations

import os
from zlib import crc32

_PART_BYTES = 1_500_000  # of source


def group_of(origin: str, corpus: str, member: str = "") -> str:
    """Each package of the ring stands alone, so that it can be cached. A repo's packages share their parts."""
    return f"{origin} {corpus}" if origin == "ring" else f"{origin} {member}" if member else origin


def count_for(size: int) -> int:
    """A power of two, so that it seldom changes."""
    return 1 << (size // _PART_BYTES).bit_length()


def name_of(group: str, file: str, count: int) -> str:
    return f"{group} {crc32(os.fsencode(file.rpartition('/')[0])) % count + 1}/{count}"


def split_name(name: str) -> tuple[str, int]:
    """The group and its number of parts."""
    group, _, number = name.rpartition(" ")
    return group, int(number.partition("/")[2])
