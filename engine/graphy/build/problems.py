"""Problems that do not stop a build. Each is a sentence, and eat shows it as a note."""

from __future__ import annotations

from collections.abc import Callable

Report = Callable[[str], None]


def ignore(problem: str) -> None:
    """For a second look at something whose problems the build has reported."""


def of_member(name: str, report: Report) -> Report:
    return lambda problem: report(f"{name}: {problem}")
