"""A diagram as text, Mermaid or DOT. In each, whatever a name holds stays text."""

from __future__ import annotations

import re

from graphy.escaping import printable
from graphy.features.draw.diagrams import Diagram
from graphy.features.draw.results import Arrow

# Besides punctuation, Mermaid reads emphasis, formulas between double dollars, and icons' names.
_MERMAID_SYNTAX = re.compile(r"[^\w ./+,:$-]|_(?=_*\b)|\$(?=\$)|:(?=fa-)")


def legend(diagram: Diagram) -> str:
    meaning = "An arrow points to what is used"
    shown, total = len(diagram.arrows), diagram.arrows_total
    if shown < total:
        return f"{meaning}; {shown} of {total} are drawn, not the weak or implied"
    return meaning


def plain(text: str) -> str:
    """On one line, and without control characters."""
    return printable([" ".join(text.split())])[:-1]


def text(diagram: Diagram) -> str:
    lines = [f"{diagram.title}. {legend(diagram)}. Numbers count uses."]
    layer = None
    for at, box in enumerate(diagram.boxes):
        if box["layer"] != layer:
            layer = box["layer"]
            lines += ["", f"Layer {layer}"]
        star = " *" if box["is_focus"] else ""
        lines.append(f"  [{plain(box['label'])}]{star}  {plain(box['detail'])}")
        for arrow in diagram.arrows:
            if arrow["src"] == at:
                marks = ", ".join([str(arrow["uses"]), *_marks(arrow)])
                lines.append(f"      -> {plain(diagram.boxes[arrow['dst']]['label'])} ({marks})")
    return printable(lines)


def mermaid(diagram: Diagram) -> str:
    def escaped(name: str) -> str:
        return _MERMAID_SYNTAX.sub(lambda match: f"#{ord(match[0])};", plain(name))

    lines = ["flowchart TD", f"  %% {legend(diagram)}"]
    for at, box in enumerate(diagram.boxes):
        lines.append(f'  n{at}["{escaped(box["label"])}<br/>{escaped(box["detail"])}"]')
        if box["is_focus"]:
            lines.append(f"  style n{at} stroke-width:3px")
    for number, arrow in enumerate(diagram.arrows):
        marks = " ".join(_marks(arrow))
        line = f"-.->|{marks}|" if marks else "-->"
        lines.append(f"  n{arrow['src']} {line} n{arrow['dst']}")
        if arrow["closes_cycle"]:
            lines.append(f"  linkStyle {number} stroke:#d1453b")
    return printable(lines)


def dot(diagram: Diagram) -> str:
    def escaped(name: str) -> str:
        return re.sub(r'(["\\])', r"\\\1", plain(name).replace("&", "&amp;"))

    lines = [
        "digraph {",
        f'  label="{escaped(diagram.title)}. {legend(diagram)}."',
        "  node [shape=box, style=rounded]",
    ]
    for at, box in enumerate(diagram.boxes):
        attributes = f'label="{escaped(box["label"])}\\n{escaped(box["detail"])}"'
        if box["is_focus"]:
            attributes += ", penwidth=3"
        lines.append(f"  n{at} [{attributes}]")
    for arrow in diagram.arrows:
        attributes = f'tooltip="{arrow["uses"]} uses"'
        if marks := " ".join(_marks(arrow)):
            attributes += f', label="{marks}", style=dashed'
        if arrow["closes_cycle"]:
            attributes += ", color=red, constraint=false"
        lines.append(f"  n{arrow['src']} -> n{arrow['dst']} [{attributes}]")
    return printable([*lines, "}"])


def _marks(arrow: Arrow) -> list[str]:
    marks = []
    if arrow["closes_cycle"]:
        marks.append("cycle")
    if arrow["certainty"] == "may":
        marks.append("may")
    return marks
