"""The rows that binding one file gives, as tuples in the order of these columns."""

from __future__ import annotations

from typing import Any, Final, NamedTuple

COLUMNS: Final = {
    "nodes": ("id", "kind", "name", "dotted", "line", "end_line", "signature", "doc"),
    "adj": (
        "src",
        "dst",
        "edge_type",
        "line",
        "col",
        "rule",
        "certainty",
        "implicit",
        "attrs",
        "dst_repr",
    ),
    "labels": ("src", "edge_type", "name", "text", "literal", "reason", "line", "col"),
}

SURE: Final = "sure"
MAY: Final = "may"
# The rules by which a type satisfies an interface that it need never have heard of.
METHOD_SET, PROMOTION = BY_SHAPE = ("method-set", "promotion")
IN_FILE: Final = "file"  # the rule by which a module contains a member of another file's type


class Rows(NamedTuple):
    nodes: list[tuple[Any, ...]]
    adj: list[tuple[Any, ...]]
    labels: list[tuple[Any, ...]]
    reads: list[int]
    tests: frozenset[str] = (
        frozenset()
    )  # the ids of the nodes that are tests, though their file may not be
