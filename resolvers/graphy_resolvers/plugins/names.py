"""Sets of resolved names, by which the rules of languages and frameworks are keyed.

After `from pytest import fixture as fx`, the decorator `@fx` refers to `pytest.fixture`, and so
`Names("pytest.fixture")` holds it. It does not hold the repo's own `shop.testing.fixture`.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from fnmatch import translate
from functools import cached_property
from typing import NamedTuple


class Referent(NamedTuple):
    """What a use refers to."""

    name: str
    """The qualified name, or only the last name if the binder could not resolve it."""
    id: str = ""
    """Its node, if it has one."""
    is_unread: bool = False
    """Whether its source was not found, so that it may be another name for something, or wrap it.
    The standard library counts as read."""


class Names:
    """Qualified names, in which `*` stands for any text.

    An installed definition goes by the place where it is written, and an absent one by the path
    that imports it. Where these differ, give both: `pytest.fixture`, `_pytest.fixtures.fixture`.
    """

    def __init__(self, *patterns: str, if_unread: Iterable[str] = ()) -> None:
        """`if_unread` has more patterns for last names, which count only for `may_hold`."""
        self.patterns = patterns
        self._if_unread = tuple(if_unread)
        self._answers: dict[str, bool] = {}

    @classmethod
    def under(cls, *packages: str) -> Names:
        """These packages, and all that is in them."""
        return cls(*packages, *(f"{package}.*" for package in packages))

    @classmethod
    def within(cls, scope: str, *names: str) -> Names:
        """`Names.within("os", "system", "popen")` holds `os.system` and `os.popen`."""
        return cls(*(f"{scope}.{name}" for name in names))

    @classmethod
    def exported(cls, package: str, *names: str) -> Names:
        """These names, from whichever module of the package defines or exports them.

        `Names.exported("sqlalchemy", "Table")` holds `sqlalchemy.sql.schema.Table` too.
        """
        anywhere = (f"{package}[./@]*.{name}" for name in names)
        return cls(*(f"{package}.{name}" for name in names), *anywhere)

    def __or__(self, other: Names) -> Names:
        if_unread = (*self._if_unread, *other._if_unread)
        return Names(*self.patterns, *other.patterns, if_unread=if_unread)

    def holds(self, name: str) -> bool:
        """Ask this where a match leaves tests out, or lets code be called dead."""
        if name not in self._answers:
            self._answers[name] = bool(self._whole_names.match(name))
        return self._answers[name]

    def may_hold(self, referent: Referent) -> bool:
        """Ask this where a match widens an answer.

        Under two wildcard imports of jars that are not on disk, `@Test` may be JUnit's.
        """
        return self.holds(referent.name) or (referent.is_unread and self.resembles(referent.name))

    def resembles(self, name: str) -> bool:
        """Whether it has the last name of one of these, wherever it is defined."""
        return bool(self._last_names.match(last_name(name)))

    @cached_property
    def _whole_names(self) -> re.Pattern[str]:
        return _any_of(self.patterns)

    @cached_property
    def _last_names(self) -> re.Pattern[str]:
        last_names = set(map(last_name, self.patterns)) - {"*"}
        return _any_of([*sorted(last_names), *self._if_unread])


NO_NAMES = Names()


def last_name(name: str) -> str:
    return name.rpartition(".")[2]


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    never = "(?!)"
    return re.compile("|".join(map(translate, patterns)) or never)
