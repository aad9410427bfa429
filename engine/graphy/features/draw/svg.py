"""A diagram as SVG.

Graphviz places boxes of a size that we fix, so the fonts of a machine cannot move anything.
"""

from __future__ import annotations

import math
import re
import threading
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import east_asian_width

from graphy.features.draw.diagrams import Diagram
from graphy.features.draw.formats import legend, plain
from graphy.features.draw.results import Arrow, BoxRow

_STYLE = Path(__file__).with_name("diagram.css")
_BOX_HEIGHT, _BOX_PADDING, _MARGIN, _HEAD = 46, 24, 20, 58  # pixels
_LABEL_COLUMN, _DETAIL_COLUMN = 8.5, 6.7  # the width of a character, in each of the two fonts
_POINTS_PER_INCH = 72
_LONGEST_TEXT = 44
_MOST_SIDE_BY_SIDE = 6  # with a larger layer, the drawing runs from left to right
_guard = threading.Lock()  # Graphviz keeps global state


class _Point(NamedTuple):
    x: int
    y: int

    def __str__(self) -> str:
        return f"{self.x},{self.y}"


def svg(diagram: Diagram) -> str:
    graph = _laid_out(diagram)
    *_, graph_width, graph_height = map(float, (graph.graph_attr["bb"] or "0,0,0,0").split(","))
    note = f"{legend(diagram)}."
    if any(arrow["closes_cycle"] for arrow in diagram.arrows):
        note += " Red closes a cycle."
    widest = max(graph_width, _DETAIL_COLUMN * len(note), _LABEL_COLUMN * _columns(diagram.title))
    width = round(widest) + 2 * _MARGIN
    height = round(graph_height) + _HEAD + _MARGIN

    def point(position: str) -> _Point:
        """From Graphviz's coordinates, where y grows upward."""
        x, y = map(float, position.split(",")[-2:])
        return _Point(round(x + (width - graph_width) / 2), round(graph_height - y + _HEAD))

    size = f'viewBox="0 0 {width} {height}" width="{width}" height="{height}"'
    style = _STYLE.read_text("utf-8")
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size}>',
        f'<style>\n{style}</style><rect class="paper" width="100%" height="100%"/>',
        f'<text x="{_MARGIN}" y="24">{_xml(diagram.title)}</text>'
        f'<text class="dim" x="{_MARGIN}" y="41">{note}</text>',
    ]
    most_uses = max((arrow["uses"] for arrow in diagram.arrows), default=1)
    for number, arrow in enumerate(diagram.arrows):
        edge = graph.get_edge(*_ends(arrow), key=str(number))
        tip, *curve = map(point, edge.attr["pos"].split())
        lines += _arrow(arrow, tip, curve, most_uses)
    for at, box in enumerate(diagram.boxes):
        lines.append(_box(box, centre=point(graph.get_node(str(at)).attr["pos"])))
    return "\n".join([*lines, "</svg>\n"])


def _ends(arrow: Arrow) -> tuple[str, str]:
    """An arrow that closes a cycle is laid out in reverse, so that it leaves the layers alone."""
    src, dst = str(arrow["src"]), str(arrow["dst"])
    return (dst, src) if arrow["closes_cycle"] else (src, dst)


def _laid_out(diagram: Diagram) -> Any:
    import pygraphviz

    layers = [box["layer"] for box in diagram.boxes]
    is_wide = max(map(layers.count, layers), default=0) > _MOST_SIDE_BY_SIDE
    with _guard:
        graph = pygraphviz.AGraph(
            directed=True,
            strict=False,
            nodesep=0.2 if is_wide else 0.4,
            ranksep=0.7 if is_wide else 0.5,
        )
        graph.graph_attr["rankdir"] = "LR" if is_wide else "TB"
        for at, box in enumerate(diagram.boxes):
            graph.add_node(
                str(at),
                label="",
                shape="box",
                fixedsize=True,
                width=_width_of(box) / _POINTS_PER_INCH,
                height=_BOX_HEIGHT / _POINTS_PER_INCH,
            )
        for number, arrow in enumerate(diagram.arrows):
            direction = "back" if arrow["closes_cycle"] else "forward"
            graph.add_edge(*_ends(arrow), key=str(number), dir=direction)
        graph.layout("dot")
    return graph


def _width_of(box: BoxRow) -> int:
    label = _LABEL_COLUMN * _columns(_fitted(box["label"]))
    detail = _DETAIL_COLUMN * _columns(_fitted(box["detail"]))
    return round(_BOX_PADDING + max(label, detail))


def _box(box: BoxRow, centre: _Point) -> str:
    x, y = centre
    width = _width_of(box)
    corner = f'x="{x - width // 2}" y="{y - _BOX_HEIGHT // 2}"'
    focus = ' class="focus"' if box["is_focus"] else ""
    return (
        f'<g><rect {corner} width="{width}" height="{_BOX_HEIGHT}" rx="7"{focus}/>'
        f'<text x="{x}" y="{y - 3}">{_xml(_fitted(box["label"]))}</text>'
        f'<text class="dim" x="{x}" y="{y + 13}">{_xml(_fitted(box["detail"]))}</text></g>'
    )


def _arrow(arrow: Arrow, tip: _Point, curve: list[_Point], most_uses: int) -> Iterator[str]:
    """Its line, which is thicker for more uses, and its head."""
    kind = "cycle" if arrow["closes_cycle"] else arrow["certainty"]
    width = 1 + 2 * math.sqrt(arrow["uses"] / most_uses) if most_uses > 1 else 1.3
    start, *others = map(str, curve)
    path = f"M{start}C{' '.join(others)}"
    yield f'<path class="{kind}" stroke-width="{round(2 * width) / 2}" d="{path}"/>'
    base = curve[0] if arrow["closes_cycle"] else curve[-1]
    across = _Point(round((tip.y - base.y) * 0.45), round((base.x - tip.x) * 0.45))
    left = _Point(base.x + across.x, base.y + across.y)
    right = _Point(base.x - across.x, base.y - across.y)
    yield f'<polygon class="{kind}" points="{tip} {left} {right}"/>'


def _fitted(text: str) -> str:
    text = plain(text)
    return text if len(text) <= _LONGEST_TEXT else f"…{text[1 - _LONGEST_TEXT :]}"


def _columns(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def _xml(text: str) -> str:
    return escape(re.sub("[\ufffe\uffff]", "\ufffd", plain(text)))
