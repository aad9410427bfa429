"""A file of named sections that is read in place: a JSON header that places them, then the sections, aligned."""

from __future__ import annotations

import json
import mmap
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from pathlib import Path

FIELD = "\0"


def framed(sections: Mapping[str, bytes]) -> bytes:
    places, position = {}, 0
    for name, data in sections.items():
        places[name] = (position, len(data))
        position += len(data) + -len(data) % 4
    header = json.dumps(places).encode()
    header += b" " * (-len(header) % 4)
    padded = (piece for data in sections.values() for piece in (data, bytes(-len(data) % 4)))
    return b"".join([len(header).to_bytes(4, "little"), header, *padded])


def mapped(path: Path) -> memoryview:
    with path.open("rb") as stream:
        return memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))


def sections_of(view: memoryview) -> dict[str, memoryview]:
    start = 4 + int.from_bytes(view[:4], "little")
    return {
        name: view[start + at :][:size]
        for name, (at, size) in json.loads(bytes(view[4:start])).items()
    }


def string_sections(name: str, strings: Iterable[str]) -> dict[str, bytes]:
    encoded = [text.encode("utf-8", "replace") for text in strings]
    offsets = array("I", accumulate(map(len, encoded), initial=0))
    return {name: b"".join(encoded), f"{name}_offsets": offsets.tobytes()}


class Strings:
    """A table of strings. To be searched by order, it must be sorted."""

    def __init__(self, sections: Mapping[str, memoryview], name: str) -> None:
        self.data, self.offsets = sections[name], sections[f"{name}_offsets"].cast("I")
        self.positions = range(len(self.offsets) - 1)

    def __getitem__(self, position: int) -> str:
        return str(self.data[self.offsets[position] : self.offsets[position + 1]], "utf-8")

    def first_from(self, text: str) -> int:
        return bisect_left(self.positions, text, key=self.__getitem__)

    def find(self, text: str) -> int | None:
        at = self.first_from(text)
        return at if at in self.positions and self[at] == text else None

    def between(self, field: str) -> tuple[int, int]:
        """The bounds of the strings whose first field is this one."""
        return self.first_from(field + FIELD), self.first_from(field + "\1")

    def containing(self, text: str, fold_case: bool = False) -> Iterator[int]:
        data, wanted = bytes(self.data), text.encode("utf-8", "replace")
        if fold_case:
            data, wanted = data.lower(), wanted.lower()
        found = data.find(wanted)
        while 0 <= found < len(data):
            position = bisect_right(self.offsets, found) - 1
            yield position
            found = data.find(wanted, self.offsets[position + 1])
