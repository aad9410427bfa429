"""What a Razor file holds, once its code is told from its markup."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from graphy_producers.syntax.rewriting import Role


class Piece(NamedTuple):
    code: str
    offset: int
    role: Role = Role.CODE


class Word(NamedTuple):
    text: str
    offset: int


class Parameter(NamedTuple):
    name: Word
    bare_value: Word | None
    """A name without an `@`. It is code unless the parameter takes a string."""


class Tag(NamedTuple):
    """Of a component, or of a fragment that its parent takes."""

    name: Word
    parent: str  # the component's tag that it is directly in, if any
    parameters: list[Parameter]


@dataclass
class Document:
    directives: dict[str, list[Word]] = field(default_factory=dict)  # arguments, by keyword
    members: list[Piece] = field(default_factory=list)  # of `@code` and `@functions`
    template: list[Piece] = field(default_factory=list)  # statements
    tags: list[Tag] = field(default_factory=list)
    markup: list[str] = field(default_factory=list)  # the words that are no code

    def last(self, keyword: str) -> Word | None:
        arguments = self.directives.get(keyword)
        return arguments[-1] if arguments else None
