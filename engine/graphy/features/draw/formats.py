"""A diagram as text, Mermaid or DOT. In each, whatever a name holds stays text."""

from __future__ import annotations

import re
from itertools import groupby

from graphy.escaping import printable
from graphy.features.draw.diagrams import Diagram
from graphy.features.draw.results import Arrow


def legend(diagram: Diagram) -> str:
    shown, total = len(diagram.arrows), diagram.arrows_total
    return (
        "An arrow points to what is used"
        + f"; {shown} of {total} are drawn, not the weak or implied" * (shown < total)
    )


def plain(text: str) -> str:
    """On one line, and without control characters."""
    return printable([" ".join(text.split())])[:-1]


def text(diagram: Diagram) -> str:
    lines = [f"{diagram.title}. {legend(diagram)}. Numbers count uses."]
    for layer, boxes in groupby(enumerate(diagram.boxes), lambda item: item[1]["layer"]):
        lines += ["", f"Layer {layer}"]
        for at, box in boxes:
            lines.append(
                f"  [{plain(box['label'])}]{' *' * box['is_focus']}  {plain(box['detail'])}"
            )
            for arrow in (arrow for arrow in diagram.arrows if arrow["src"] == at):
                marks = ", ".join([str(arrow["uses"]), *_marks(arrow)])
                lines.append(f"      -> {plain(diagram.boxes[arrow['dst']]['label'])} ({marks})")
    return printable(lines)


def mermaid(diagram: Diagram) -> str:
    def escaped(name: str) -> str:
        # Mermaid also reads Markdown's emphasis, formulas between double dollars, and the names of icons.
        return re.sub(
            r"[^\w ./+,:$-]|_(?=_*\b)|\$(?=\$)|:(?=fa-)",
            lambda match: f"#{ord(match[0])};",
            plain(name),
        )

    lines = ["flowchart TD", f"  %% {legend(diagram)}"]
    for at, box in enumerate(diagram.boxes):
        lines.append(f'  n{at}["{escaped(box["label"])}<br/>{escaped(box["detail"])}"]')
        lines += [f"  style n{at} stroke-width:3px"] * box["is_focus"]
    for number, arrow in enumerate(diagram.arrows):
        marks = _marks(arrow)
        lines.append(
            f"  n{arrow['src']} {f'-.->|{chr(32).join(marks)}|' if marks else '-->'} n{arrow['dst']}"
        )
        lines += [f"  linkStyle {number} stroke:#d1453b"] * arrow["closes_cycle"]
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
        lines.append(
            f'  n{at} [label="{escaped(box["label"])}\\n{escaped(box["detail"])}"{", penwidth=3" * box["is_focus"]}]'
        )
    for arrow in diagram.arrows:
        style = f', label="{" ".join(marks)}", style=dashed' if (marks := _marks(arrow)) else ""
        style += ", color=red, constraint=false" * arrow["closes_cycle"]
        lines.append(
            f'  n{arrow["src"]} -> n{arrow["dst"]} [tooltip="{arrow["uses"]} uses"{style}]'
        )
    return printable([*lines, "}"])


def _marks(arrow: Arrow) -> list[str]:
    return ["cycle"] * arrow["closes_cycle"] + ["may"] * (arrow["certainty"] == "may")
