"""The repo's tests, as their runners would find them."""

from __future__ import annotations

from graphy.query import conventions
from graphy.store.own import Own
from graphy_resolvers.plugins.runner import Test


def tests_of(own: Own) -> list[Test]:
    return sorted(conventions.tests_in(own), key=_place)


def _place(test: Test) -> tuple[str, int, int, str]:
    outermost = test.holder or test.node
    return test.module.file, outermost.line, test.node.line, test.name
