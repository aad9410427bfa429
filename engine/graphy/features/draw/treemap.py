"""The page's map: a squarified treemap, with room at the top of each box for its name."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

WIDTH, HEIGHT = 1600.0, 1240.0
Box = tuple[float, float, float, float]  # x, y, width, height


def laid_out(parents: Sequence[int], weights: Sequence[float]) -> list[Box]:
    """Each box as fractions of its parent's, which keeps the numbers short. A parent comes before its children."""
    children: list[list[int]] = [[] for _ in parents]
    for node, parent in enumerate(parents[1:], 1):
        children[parent].append(node)
    sizes, boxes = [(WIDTH, HEIGHT)] * len(parents), [(0.0, 0.0, 1.0, 1.0)] * len(parents)
    for node, held in enumerate(children):
        width, height = sizes[node]
        side = math.sqrt(width * height)
        margin = min(0.015 * side, 4, 0.1 * width, 0.1 * height) if node else 0
        head = min(0.09 * side, 24, 0.3 * height) if node else 0  # page/map.js knows this too
        held.sort(key=lambda child: -weights[child])
        room = (margin, head, width - 2 * margin, height - head - margin)
        for child, (x, y, w, h) in zip(
            held, _squarified([weights[child] for child in held], room), strict=True
        ):
            sizes[child], boxes[child] = (w, h), (x / width, y / height, w / width, h / height)
    return boxes


def _squarified(weights: list[float], room: Box) -> Iterator[Box]:
    """Fills strips along the shorter side, each for as long as that makes its boxes squarer."""
    x, y, width, height = room
    left, start = math.fsum(weights), 0
    while start < len(weights):
        is_column = width > 1.6 * height  # names are wide, so boxes should be too
        side, scale = (height if is_column else width), width * height / left
        end, total, best = start, 0.0, math.inf
        while end < len(weights):
            thickness = (total + weights[end]) * scale / side
            shapes = (
                weights[at] * scale / thickness**2 * (1.6 if is_column else 1 / 1.6)
                for at in (start, end)
            )
            if (worst := max(max(shape, 1 / shape) for shape in shapes)) > best:
                break
            end, total, best = end + 1, total + weights[end], worst
        thickness, along = total * scale / side, 0.0
        for weight in weights[start:end]:
            length = side * weight / total
            yield (
                (x, y + along, thickness, length)
                if is_column
                else (x + along, y, length, thickness)
            )
            along += length
        x, y, width, height = (
            (x + thickness, y, width - thickness, height)
            if is_column
            else (x, y + thickness, width, height - thickness)
        )
        left, start = max(left - total, 1e-9), end
