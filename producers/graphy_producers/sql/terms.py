"""The one form of term that SQL has."""

from __future__ import annotations

from graphy_producers.facts import LanguageTerm


class EventUse(LanguageTerm, frozen=True):
    """Whatever an event's name turns out to mean, once the migrations are replayed."""

    event: str  # its number
    fills: str = ""  # the event that names the table which is filled from it, if one is
