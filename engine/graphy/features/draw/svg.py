"""A diagram as SVG. Graphviz places boxes of a size that we fix, so the fonts of a machine cannot move anything."""

from __future__ import annotations

import math
import re
import threading
from collections.abc import Iterator
from html import escape
from typing import Any
from unicodedata import east_asian_width

from graphy.features.draw.diagrams import Diagram
from graphy.features.draw.formats import legend, plain
from graphy.features.draw.results import Arrow

_HEIGHT, _MARGIN, _HEAD, _LONGEST = 46, 20, 58, 44
_STYLE = """
svg{font-family:ui-monospace,Menlo,Consolas,monospace;--paper:#fff;--ink:#1f2530;--dim:#66707f;--box:#eef3fb;--line:#8391a7;--red:#c9382e}
@media(prefers-color-scheme:dark){svg{--paper:#12161d;--ink:#e6eaf0;--dim:#98a3b3;--box:#202b3d;--line:#7787a1;--red:#f0776d}}
rect{fill:var(--box);stroke:var(--line)}.paper{fill:var(--paper);stroke:none}.focus{stroke:var(--ink);stroke-width:2.5}
text{fill:var(--ink);font-size:14px}.dim{fill:var(--dim);font-size:11px}g text{text-anchor:middle}
path{fill:none;stroke:var(--line)}polygon{fill:var(--line)}.may{stroke-dasharray:2 4}
path.cycle{stroke:var(--red);stroke-dasharray:7 4}polygon.cycle{fill:var(--red);stroke:none}
"""
_guard = threading.Lock()  # Graphviz keeps global state


def svg(diagram: Diagram) -> str:
    texts = [(_fitted(box["label"]), _fitted(box["detail"])) for box in diagram.boxes]
    widths = [
        round(24 + max(8.5 * _columns(label), 6.7 * _columns(detail))) for label, detail in texts
    ]
    graph = _laid_out(diagram, widths)
    *_, width, height = map(float, (graph.graph_attr["bb"] or "0,0,0,0").split(","))
    note = f"{legend(diagram)}." + " Red closes a cycle." * any(
        arrow["closes_cycle"] for arrow in diagram.arrows
    )
    whole = round(max(width, 6.7 * len(note), 8.5 * _columns(diagram.title))) + 2 * _MARGIN

    def point(text: str) -> tuple[int, int]:
        x, y = map(float, text.split(",")[-2:])
        return round(x + (whole - width) / 2), round(height - y + _HEAD)

    bottom = round(height) + _HEAD + _MARGIN
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {whole} {bottom}" width="{whole}" height="{bottom}">',
        f'<style>{_STYLE}</style><rect class="paper" width="100%" height="100%"/>',
        f'<text x="{_MARGIN}" y="24">{_xml(diagram.title)}</text><text class="dim" x="{_MARGIN}" y="41">{note}</text>',
    ]
    most = max((arrow["uses"] for arrow in diagram.arrows), default=1)
    for number, arrow in enumerate(diagram.arrows):
        tip, *curve = map(point, graph.get_edge(*_ends(arrow), key=str(number)).attr["pos"].split())
        lines += _arrow(
            arrow, tip, curve, 1 + 2 * math.sqrt(arrow["uses"] / most) if most > 1 else 1.3
        )
    for at, (box, (label, detail)) in enumerate(zip(diagram.boxes, texts, strict=True)):
        x, y = point(graph.get_node(str(at)).attr["pos"])
        place = f'x="{x - widths[at] // 2}" y="{y - _HEIGHT // 2}" width="{widths[at]}" height="{_HEIGHT}" rx="7"'
        focus = ' class="focus"' * box["is_focus"]
        lines.append(
            f'<g><rect {place}{focus}/><text x="{x}" y="{y - 3}">{_xml(label)}</text>'
            f'<text class="dim" x="{x}" y="{y + 13}">{_xml(detail)}</text></g>'
        )
    return "\n".join([*lines, "</svg>\n"])


def _ends(arrow: Arrow) -> tuple[str, str]:
    """An arrow that closes a cycle is laid out the other way round, so that it leaves the layers alone."""
    src, dst = str(arrow["src"]), str(arrow["dst"])
    return (dst, src) if arrow["closes_cycle"] else (src, dst)


def _laid_out(diagram: Diagram, widths: list[int]) -> Any:
    import pygraphviz

    layers = [box["layer"] for box in diagram.boxes]
    is_wide = max(map(layers.count, layers), default=0) > 6
    with _guard:
        graph = pygraphviz.AGraph(
            directed=True,
            strict=False,
            nodesep=0.2 if is_wide else 0.4,
            ranksep=0.7 if is_wide else 0.5,
        )
        graph.graph_attr["rankdir"] = "LR" if is_wide else "TB"
        for at, width in enumerate(widths):
            graph.add_node(
                str(at),
                label="",
                shape="box",
                fixedsize=True,
                width=width / 72,
                height=_HEIGHT / 72,
            )
        for number, arrow in enumerate(diagram.arrows):
            graph.add_edge(
                *_ends(arrow), key=str(number), dir="back" if arrow["closes_cycle"] else "forward"
            )
        graph.layout("dot")
    return graph


def _arrow(
    arrow: Arrow, tip: tuple[int, int], curve: list[tuple[int, int]], width: float
) -> Iterator[str]:
    kind = "cycle" if arrow["closes_cycle"] else arrow["certainty"]
    (x, y), (base_x, base_y) = tip, curve[0 if arrow["closes_cycle"] else -1]
    across_x, across_y = round((y - base_y) * 0.45), round((base_x - x) * 0.45)
    start, *others = (f"{a},{b}" for a, b in curve)
    yield f'<path class="{kind}" stroke-width="{round(2 * width) / 2}" d="M{start}C{" ".join(others)}"/>'
    corners = (
        f"{x},{y} {base_x + across_x},{base_y + across_y} {base_x - across_x},{base_y - across_y}"
    )
    yield f'<polygon class="{kind}" points="{corners}"/>'


def _fitted(text: str) -> str:
    text = plain(text)
    return text if len(text) <= _LONGEST else f"…{text[1 - _LONGEST :]}"


def _columns(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def _xml(text: str) -> str:
    return escape(re.sub("[\ufffe\uffff]", "\ufffd", plain(text)))
