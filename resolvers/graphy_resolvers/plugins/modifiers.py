"""Visibility, for languages that write it in front of a declaration."""

from __future__ import annotations

import re

from graphy_resolvers.plugins.codebase import Codebase, Definition
from graphy_resolvers.plugins.conventions import Visibility

_END_OF_HEAD = re.compile(r"[({<=]")
_REACHED_FROM_OUTSIDE = frozenset({"public", "protected", "extern", "native"})


def modifiers_of(signature: str) -> set[str]:
    """The words before its parameters or its value, among which are its modifiers."""
    return set(_END_OF_HEAD.split(signature)[0].split())


def is_constructor(code: Codebase, member: Definition) -> bool:
    owner = code.parent(member.id)
    return owner is not None and owner.name == member.name


def visibility_in_class(code: Codebase, node: Definition) -> Visibility:
    # A private constructor is there so that nothing can call it, and so is never dead.
    if is_constructor(code, node) or modifiers_of(code.signatures[node.id]) & _REACHED_FROM_OUTSIDE:
        return Visibility.PUBLIC
    return Visibility.PRIVATE
