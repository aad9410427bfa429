"""The routes that a Python file can name, or request through a test's client."""

from __future__ import annotations

import posixpath

from graphy_resolvers.binding import rulebook
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.kits.url_table import EMPTY, Table


def is_test_module(path: str) -> bool:
    """As opposed to a helper of tests, whose routes any of them may request."""
    name = posixpath.basename(path)
    return name.startswith("test_") or name.endswith("_test.py") or name == "tests.py"


def of_repo(file: SourceFile) -> Table:
    return file.shared(_of_repo, EMPTY)


def _of_repo(file: SourceFile) -> Table:
    addresses = file.ev.addresses(file.unit.place.member)
    return Table(each for each in addresses if each.language == file.ev.family)


def of_test(file: SourceFile) -> Table:
    if not file.unit.place.is_test:
        return EMPTY
    return file.remembered(_of_test, EMPTY, _of_test, file)


def _of_test(file: SourceFile) -> Table:
    routes = rulebook.of_file(file.ev, file.unit).served_by_test(file)
    return Table(route.address for route in routes)
