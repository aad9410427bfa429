"""The producer for the files that set environment variables. It keeps names, and never a value.

A file declares the name of each variable that it sets.
"""

from __future__ import annotations

import re
from enum import Enum, auto
from typing import Final, NamedTuple

KIND: Final = "env"
READ: Final = "env"  # the name of a site whose argument is a variable that the file reads

_DOCKERFILE = re.compile(r"(Dockerfile|Containerfile)(\..*)?|.*\.[Dd]ockerfile")


class Format(Enum):
    DOTENV = auto()
    YAML = auto()
    DOCKERFILE = auto()

    @staticmethod
    def of(path: str) -> Format:
        name = path.rpartition("/")[2]
        if name.endswith((".yaml", ".yml")):
            return Format.YAML
        return Format.DOCKERFILE if _DOCKERFILE.fullmatch(name) else Format.DOTENV


class Setting(NamedTuple):
    """Where a variable is named."""

    name: str
    line: int
    column: int = 1


class Settings(NamedTuple):
    """Of one file."""

    found: list[Setting]
    problem: str = ""  # it never quotes the file
