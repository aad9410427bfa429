"""A project as Maven and Gradle both see it: its name, and the artifacts that it depends on."""

from __future__ import annotations

import re
from typing import NamedTuple

_PROPERTY = re.compile(r"\$\{?([\w.-]+)\}?")
# Properties may name each other, in a cycle too.
_MAX_ROUNDS = 5
_MAX_LENGTH = 200


class Artifact(NamedTuple):
    group: str
    name: str
    version: str = ""  # empty where the files do not say

    @property
    def unversioned(self) -> Artifact:
        return Artifact(self.group, self.name)


class Dependency(NamedTuple):
    artifact: Artifact
    is_passed_on: bool = True  # to whoever depends on the project


class Project(NamedTuple):
    artifact: Artifact
    dependencies: list[Dependency]
    managed: dict[Artifact, str]  # the version that it prescribes for each unversioned artifact


NO_PROJECT = Project(Artifact("", ""), dependencies=[], managed={})


def exact(version: str) -> str:
    """Empty for one that the build chooses: `[1,2)`, `1.+` or `latest.release`."""
    match = re.fullmatch(r"\[?(\w[\w.+-]*(?<!\+))(?:\]|!!)?", version)
    return match[1] if match and not version.startswith(("latest.", "LATEST", "RELEASE")) else ""


def filled(text: str, properties: dict[str, str]) -> str:
    """`${shop.version}` becomes its value. Empty if it needs a property that is not known."""
    for _ in range(_MAX_ROUNDS):
        text = _PROPERTY.sub(lambda match: properties.get(match[1], match[0]), text)[:_MAX_LENGTH]
    return "" if "$" in text else text
