"""Moves facts from the text that was parsed to the file that it was made from.

A template or a notebook is first translated to plain code. Its sites then have the lines and
columns of that translation, and the user needs those of the file.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct

from graphy_producers import facts as f
from graphy_producers.syntax.shapes import FileShape, Lines, Shape

_Value = TypeVar("_Value")
_NAMING_BODIES = ("scope", "outer")  # these fields name a `Body` by where it begins
_BODY = re.compile(r"(\d+):(\d+)")


class Point(NamedTuple):
    line: int
    column: int


class Relocation(NamedTuple):
    locate: Callable[[int, int], Point]
    """Takes a line and a column of the translation."""
    first_moved: int
    """The lines before this one are where they were."""
    last_line: int
    """Of the file."""

    def line(self, line: int) -> int:
        return self.locate(line, 1).line if line >= self.first_moved else line

    def of_facts(self, facts: f.Facts) -> f.Facts:
        module, *spans = facts.positions.spans
        moved = self._moved(f.replace(facts.positions, spans=spans))
        whole_file = f.replace(module, end_line=self.last_line)
        return facts._replace(positions=f.replace(moved, spans=[whole_file, *moved.spans]))

    def of_shapes(self, file: FileShape) -> FileShape:
        shapes = {path: self._moved_shape(shape) for path, shape in file.shapes.items()}
        return file._replace(shapes=shapes)

    def _moved_shape(self, shape: Shape) -> Shape:
        ranges = [Lines._make(sorted(map(self.line, lines))) for lines in shape.ranges]
        line = shape.line if shape.kind == "module" else self.line(shape.line)
        return shape._replace(line=line, ranges=tuple(ranges))

    def _moved(self, value: _Value) -> _Value:
        """Every record in it that has a `line`, at any depth."""
        moved: Any = value
        if isinstance(value, Struct):
            moved = self._moved_record(value)
        elif isinstance(value, list | tuple) and value and isinstance(value[0], Struct):
            moved = type(value)(map(self._moved_record, value))
        elif isinstance(value, dict):
            moved = {key: self._moved(each) for key, each in value.items()}
        result: _Value = moved
        return result

    def _moved_record(self, record: Any) -> Any:
        last = getattr(record, "end_line", None) or getattr(record, "line", None)
        if last is not None and last < self.first_moved:
            return record
        fields = {name: self._moved(getattr(record, name)) for name in record.__struct_fields__}
        for line, column in (("line", "column"), ("end_line", "end_column")):
            if column in fields:
                fields[line], fields[column] = self.locate(fields[line], fields[column])
            elif line in fields:
                fields[line] = self.line(fields[line])
        if "end_line" in fields:
            fields["end_line"] = max(fields["end_line"], fields.get("line", 0))
        for name in fields.keys() & _NAMING_BODIES:
            if start := _BODY.fullmatch(fields[name]):
                fields[name] = "{}:{}".format(*self.locate(int(start[1]), int(start[2])))
        return type(record)(**fields)
