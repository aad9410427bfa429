"""Errors that name their cause and what mends it."""

from __future__ import annotations

import re
from collections.abc import Sequence


def without_passwords(text: str) -> str:
    """The text, with `ssh://me:secret@host/x` as `ssh://host/x`."""
    return re.sub(r"(?<=://)(?:[^/\s]*|[^/:\s]*:(?!\d*/)[^\s]*?)@", "", text)


class GraphyError(Exception):
    """Bad usage or a refusal. `code` is stable, and `candidates` has ids that may be meant."""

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
    cause = f"{type(error).__name__}: {error}"
    reported = GraphyError("bug", f"this is a bug in graphy ({cause}); {where_to_look}")
    reported.exit_code = 70
    return reported
