"""How a language spells names, calls, functions and assignments, by the types of its nodes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple


class Fields(NamedTuple):
    """Where a node keeps two parts. An empty name means the last of its parts."""

    first: str
    second: str = ""


class Spellings(NamedTuple):
    names: frozenset[str]
    members: Mapping[str, Fields]  # the base and the name
    calls: Mapping[str, Fields]  # the callee, and a receiver that stands apart from it
    functions: frozenset[str]
    declarations: Mapping[str, Fields]  # the target and the value
    assignments: Mapping[str, Fields]
    loops: Mapping[str, Fields] = {}  # the target, and what it runs through
    returns: frozenset[str] = frozenset({"return_statement"})
    branches: frozenset[str] = frozenset({"if_statement"})
    choices: frozenset[str] = frozenset()  # `test ? a : b`
    wrappers: frozenset[str] = frozenset()  # these stand for their first part, as `await a` does
    last_names: frozenset[str] = frozenset()  # a site stands at the last part of these: `a::b`
    macros: frozenset[str] = frozenset()  # of which `format!` makes a string
    has_tail_value: bool = False  # a block's last expression is what its function returns
