"""The parameters that a framework may fill. Its rules say which it does, and with what."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.python import INSTALLED_PLUGINS, scopes
from graphy_producers.python.scopes import Scope
from graphy_producers.python.walk import Walk

if TYPE_CHECKING:
    from graphy_producers.python.functions import Parameter


def values(
    w: Walk, key: str, home: Scope, decorators: list[Node], parameters: list[Parameter], node: Node
) -> dict[str, int]:
    """A term for each, by name. A framework finds a function by a decorator, or as a test."""
    is_test = w.definitions[key].name.startswith("test")
    if home.kind is scopes.FUNCTION or not (decorators or is_test):
        return {}
    required = [each for each in parameters if each.default is None and each.passing < f.REST]
    if is_test or "pytest" in w.imports:
        w.module(INSTALLED_PLUGINS)
    if is_test or required:
        written = [f.Expression(f.NO_TERM, *w.position(each.node), each.name) for each in required]
        w.note_header(key, node.child_by_field_name("name") or node, tuple(written))
    return {
        each.name: w.term(f.Supplied(key, each.name)) for each in required if each.declared is None
    }
