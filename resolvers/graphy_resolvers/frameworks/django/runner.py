"""`manage.py test`, which discovers and filters tests as unittest does."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from graphy_resolvers.frameworks.unittest.runner import Unittest
from graphy_resolvers.plugins.conventions import Conventions
from graphy_resolvers.plugins.names import Names
from graphy_resolvers.plugins.runner import Test


class Django(Unittest):
    name = "django"

    def tests(self, conventions: Conventions) -> Iterator[Test]:
        if any(map(Names.under("django").holds, conventions.code.imported_names)):
            yield from super().tests(conventions)

    def arguments(self, names: Sequence[str]) -> list[str]:
        return super().arguments(names) if names else ["--version"]


RUNNER = Django()
