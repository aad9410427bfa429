"""A framework, as one object. It registers under the entry point `graphy.frameworks`."""

from __future__ import annotations

from typing import NamedTuple


class Framework(NamedTuple):
    name: str
    language: str
    """The name of the `Language` whose files it applies to."""
    packages: tuple[str, ...]
    """As code imports them. They need not be installed."""
