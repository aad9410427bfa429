"""Each result as short, plain lines."""

from graphy.escaping import printable
from graphy.query.text.blind_spots import blind_spots
from graphy.query.text.building import cache, eat, export
from graphy.query.text.definitions import explain, hunt
from graphy.query.text.findings import check, fault, health, verdict
from graphy.query.text.impact import changes, observe, selection, tests, what_changed, why_chosen
from graphy.query.text.layout import aligned, chain, counted, dotted, error, rest, short, some
from graphy.query.text.passages import passage
from graphy.query.text.tables import cell, table, views
from graphy.query.text.walks import reach, traversals, walk

__all__ = [
    "aligned",
    "blind_spots",
    "cache",
    "cell",
    "chain",
    "changes",
    "check",
    "counted",
    "dotted",
    "eat",
    "error",
    "explain",
    "export",
    "fault",
    "health",
    "hunt",
    "observe",
    "passage",
    "printable",
    "reach",
    "rest",
    "selection",
    "short",
    "some",
    "table",
    "tests",
    "traversals",
    "verdict",
    "views",
    "walk",
    "what_changed",
    "why_chosen",
]
