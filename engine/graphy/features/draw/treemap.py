"""The page's map: a squarified treemap, with room at the top of each box for its name.

A box is filled strip by strip, the heaviest children first. For the weights 6, 6, 4, 3 and 2:

    +-------+-------+    The first strip takes 6, and then the other 6, which makes both
    |   6   |   4   |    boxes squarer. Adding 4 would make them too flat, so the next
    +-------+----+--+    strip begins, in the room that is left.
    |   6   | 3  |2 |
    +-------+----+--+
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

WIDTH, HEIGHT = 1600.0, 1240.0
_ASPECT = 1.6  # the best width for a height of 1: names are wide, so boxes should be too


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


def laid_out(parents: Sequence[int], weights: Sequence[float]) -> list[Box]:
    """Each node's box as fractions of its parent's, which keeps the numbers short.

    The root is node 0, and a parent must come before its children.
    """
    children: list[list[int]] = [[] for _ in parents]
    for node, parent in enumerate(parents[1:], 1):
        children[parent].append(node)
    boxes = [Box(0.0, 0.0, WIDTH, HEIGHT)] * len(parents)
    fractions = [Box(0.0, 0.0, 1.0, 1.0)] * len(parents)
    for node, held in enumerate(children):
        if not held:
            continue
        outer = boxes[node]
        room = _inside(outer) if node else outer
        held.sort(key=lambda child: -weights[child])
        placed = _squarified([weights[child] for child in held], room)
        for child, box in zip(held, placed, strict=True):
            boxes[child] = box
            fractions[child] = _as_fractions(box, outer)
    return fractions


def _inside(box: Box) -> Box:
    """What is left for its children, measured from its own corner."""
    side = math.sqrt(box.width * box.height)
    margin = min(0.015 * side, 4, 0.1 * box.width, 0.1 * box.height)
    head = min(0.09 * side, 24, 0.3 * box.height)  # page/map.js knows this too
    return Box(x=margin, y=head, width=box.width - 2 * margin, height=box.height - head - margin)


def _as_fractions(box: Box, outer: Box) -> Box:
    width, height = outer.width, outer.height
    return Box(box.x / width, box.y / height, box.width / width, box.height / height)


def _squarified(weights: list[float], room: Box) -> Iterator[Box]:
    """A box for each weight. A strip is a column if the room is wide, and otherwise a row."""
    weight_left = math.fsum(weights)
    start = 0
    while start < len(weights):
        x, y, width, height = room
        is_column = width > _ASPECT * height
        length = height if is_column else width
        area_per_weight = width * height / weight_left
        strip = _strip(weights, start, length, area_per_weight, is_column)
        total = sum(strip)
        thickness = total * area_per_weight / length
        offset = 0.0
        for weight in strip:
            extent = length * weight / total
            if is_column:
                yield Box(x, y + offset, thickness, extent)
            else:
                yield Box(x + offset, y, extent, thickness)
            offset += extent
        if is_column:
            room = Box(x + thickness, y, width - thickness, height)
        else:
            room = Box(x, y + thickness, width, height - thickness)
        weight_left = max(weight_left - total, 1e-9)
        start += len(strip)


def _strip(
    weights: list[float], start: int, length: float, area_per_weight: float, is_column: bool
) -> list[float]:
    """The weights from `start` on, for as long as each improves the strip's worst shape."""
    aspect = _ASPECT if is_column else 1 / _ASPECT
    total = 0.0
    best = math.inf
    for end in range(start, len(weights)):
        total += weights[end]
        thickness = total * area_per_weight / length
        extremes = (weights[start], weights[end])
        shapes = (weight * area_per_weight / thickness**2 * aspect for weight in extremes)
        worst = max(max(shape, 1 / shape) for shape in shapes)  # 1 is the ideal
        if worst > best:
            return weights[start:end]
        best = worst
    return weights[start:]
