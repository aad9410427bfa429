"""Errors that name their cause and what mends it."""

from __future__ import annotations

import re
from collections.abc import Sequence


def without_passwords(text: str) -> str:
    """Less the user and the password of each URL in it."""
    return re.sub(r"(?<=://)(?:[^/\s]*|[^/:\s]*:(?!\d*/)[^\s]*?)@", "", text)


class GraphyError(Exception):
    """Bad usage or a refusal. `code` is stable, and `candidates` holds ids that may be what was meant."""

    exit_code = 2

    def __init__(
        self, code: str, message: str, candidates: Sequence[str] = (), places: Sequence[str] = ()
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.candidates = list(candidates)
        self.places = list(places)  # each candidate's `file:line`


class AmbiguousSymbol(GraphyError):
    exit_code = 3


class UnknownSymbol(GraphyError):
    exit_code = 4


def bug(error: Exception, where_to_look: str) -> GraphyError:
    reported = GraphyError(
        "bug", f"this is a bug in graphy ({type(error).__name__}: {error}); {where_to_look}"
    )
    reported.exit_code = 70
    return reported
