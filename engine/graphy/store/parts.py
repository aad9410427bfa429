"""Which part holds a file's rows.

The part `own 3/4` is the third of the four over which the repo's files are spread. A file's part
follows from a hash of its folder, so an edit rewrites one small part.
"""

from __future__ import annotations

import os
from typing import NamedTuple
from zlib import crc32

_PART_BYTES = 750_000  # of source


class PartName(NamedTuple):
    group: str
    parts_in_group: int


def group_of(origin: str, corpus: str, member: str = "") -> str:
    """A repo's packages share their parts. One of the ring stands alone, so it can be cached."""
    if origin == "ring":
        return f"{origin} {corpus}"
    return f"{origin} {member}" if member else origin


def count_for(size: int) -> int:
    """How many parts so much source gets. A power of two, so that it seldom changes."""
    return 1 << (size // _PART_BYTES).bit_length()


def name_of(group: str, file: str, count: int) -> str:
    folder = file.rpartition("/")[0]
    number = crc32(os.fsencode(folder)) % count + 1
    return f"{group} {number}/{count}"


def split_name(name: str) -> PartName:
    group, _, fraction = name.rpartition(" ")
    return PartName(group, int(fraction.partition("/")[2]))
