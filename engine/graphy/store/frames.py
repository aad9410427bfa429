"""A file of named sections that is read in place, through a memory map.

    | length of the header | {"ids": [0, 7], "lines": [8, 8]} | carttax. | 12 40 |

The header is JSON, and gives each section's start and size. Each part is padded to a multiple of
four bytes, so that a section can be read as an array of 32-bit numbers.
"""

from __future__ import annotations

import json
import mmap
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from pathlib import Path

FIELD = "\0"  # joins several fields in one string. It sorts before any other character
_AFTER_FIELD = "\1"
_WORD = 4  # bytes


def framed(sections: Mapping[str, bytes]) -> bytes:
    places = {}
    pieces = []
    start = 0
    for name, data in sections.items():
        padding = _padding(data, b"\0")
        places[name] = (start, len(data))
        pieces += [data, padding]
        start += len(data) + len(padding)
    header = json.dumps(places).encode()
    header += _padding(header, b" ")
    return b"".join([len(header).to_bytes(_WORD, "little"), header, *pieces])


def _padding(data: bytes, filler: bytes) -> bytes:
    return filler * (-len(data) % _WORD)


def mapped(path: Path) -> memoryview:
    with path.open("rb") as stream:
        return memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))


def sections_of(view: memoryview) -> dict[str, memoryview]:
    header_end = _WORD + int.from_bytes(view[:_WORD], "little")
    places = json.loads(bytes(view[_WORD:header_end]))
    body = view[header_end:]
    return {name: body[start : start + size] for name, (start, size) in places.items()}


def string_sections(name: str, strings: Iterable[str]) -> dict[str, bytes]:
    encoded = [text.encode("utf-8", "replace") for text in strings]
    offsets = array("I", accumulate(map(len, encoded), initial=0))
    return {name: b"".join(encoded), f"{name}_offsets": offsets.tobytes()}


class Strings:
    """A table of strings: "cart" and "rate" are the data `cartrate` and the offsets 0, 4, 8.

    `first_from`, `find` and `between` need it sorted.
    """

    def __init__(self, sections: Mapping[str, memoryview], name: str) -> None:
        self.data = sections[name]
        self.offsets = sections[f"{name}_offsets"].cast("I")
        self.positions = range(len(self.offsets) - 1)

    def __getitem__(self, position: int) -> str:
        return str(self.data[self.offsets[position] : self.offsets[position + 1]], "utf-8")

    def first_from(self, text: str) -> int:
        return bisect_left(self.positions, text, key=self.__getitem__)

    def find(self, text: str) -> int | None:
        at = self.first_from(text)
        return at if at in self.positions and self[at] == text else None

    def between(self, field: str) -> range:
        """The positions of the strings whose first field is this one."""
        return range(self.first_from(field + FIELD), self.first_from(field + _AFTER_FIELD))

    def containing(self, text: str, fold_case: bool = False) -> Iterator[int]:
        """Also where the text only begins in a string and runs on into the next."""
        data, wanted = bytes(self.data), text.encode("utf-8", "replace")
        if fold_case:
            data, wanted = data.lower(), wanted.lower()
        found = data.find(wanted)
        while 0 <= found < len(data):
            position = bisect_right(self.offsets, found) - 1
            yield position
            found = data.find(wanted, self.offsets[position + 1])
