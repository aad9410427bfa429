"""What a language's community takes for granted: its tests, runners and visibility."""

from __future__ import annotations


class Conventions:
    """The defaults suit a language of which nothing more is known."""


DEFAULT = Conventions()
