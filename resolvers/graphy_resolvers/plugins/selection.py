"""What a runner is told about the chosen tests, so that it can spell them as arguments."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple, Protocol

_MOST_NAMED_SINGLY = 200


class Standing(IntEnum):
    """How far a runner can be relied on to find a test. Each value has more doubt than the last."""

    SURE = 0
    """A plain run runs it, and under this name."""
    MAY_BE_FILTERED = 1
    """Its name is known, but a filter on marks or tags may leave it out."""
    MAY_BE_RENAMED = 2
    """It may have another name or none, or stand for tests that are made at run time."""
    MAY_BE_EXCLUDED = 3
    """A plain run may pass over its whole file."""


class Listed(NamedTuple):
    """A test, as one runner knows it."""

    name: str
    group: str
    file: str
    project: str
    standing: int  # a `Standing`


class Files(Protocol):
    """The repo's files, by their paths in it."""

    def text(self, path: str) -> str | None: ...

    def entries(self, folder: str) -> Sequence[str]: ...


class Selection(NamedTuple):
    chosen: Sequence[Listed]
    others: Sequence[Listed]
    """The rest of the runner's tests."""
    edited: Sequence[str]
    """The files in which a diff changes some definition."""
    changes_only_bodies: bool
    """If so, no other file can have stopped compiling."""
    files: Files
    folder: str
    """The working directory, where the runner will be started."""
    path_to: Callable[[str], str]
    """Gives a path in the repo as it is seen from there."""

    def names(self) -> list[str]:
        return names_of(self.chosen, self.others)

    def within(self, folder: str) -> Selection:
        return self._replace(
            chosen=[test for test in self.chosen if is_inside(test.file, folder)],
            others=[test for test in self.others if is_inside(test.file, folder)],
        )

    def with_a_sure_test(self) -> Selection | None:
        """For a runner that fails if it is left with nothing to run. None if no test is sure."""
        if any(test.standing == Standing.SURE for test in self.chosen):
            return self
        sure = [test for test in self.others if test.standing == Standing.SURE]
        if not sure:
            return None
        sizes = Counter(test.group for test in self.others)
        spare = min(sure, key=lambda test: sizes[test.group])  # its whole group may have to run
        others = [test for test in self.others if test is not spare]
        return self._replace(chosen=[*self.chosen, spare], others=others)


class CommandLine(NamedTuple):
    arguments: list[str]
    note: str = ""
    """For the user, where they run something other than the chosen tests."""


def names_of(chosen: Sequence[Listed], others: Iterable[Listed]) -> list[str]:
    """A group stands for a test whose name is in doubt, and in a long list for all of its tests."""
    whole = {test.group for test in chosen if test.standing >= Standing.MAY_BE_RENAMED}
    if len(chosen) > _MOST_NAMED_SINGLY:
        whole |= {test.group for test in chosen} - {test.group for test in others}
    return list(dict.fromkeys(test.group if test.group in whole else test.name for test in chosen))


def is_inside(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


def is_one_word(argument: str) -> bool:
    """Whether it comes through a shell's `$(...)`, and through a file of arguments, as it is."""
    return argument.isprintable() and not re.search(r"[\s*?]", argument)
