"""Finds the line of something that a parser has read, since most parsers do not say."""

from __future__ import annotations

import re
from bisect import bisect_left


class Lines:
    def __init__(self, text: str) -> None:
        self._text = text
        self._ends = [match.start() for match in re.finditer("\n", text)]
        self._position = 0

    def at(self, offset: int) -> int:
        return bisect_left(self._ends, offset) + 1

    def go_to(self, *patterns: str) -> None:
        """From the top, to a match of each in turn. One that does not match is passed over."""
        self._position = 0
        for pattern in patterns:
            if match := re.compile(pattern, re.MULTILINE).search(self._text, self._position):
                self._position = match.start()

    def next(self, *spellings: str) -> int:
        """The next line with the first of these that occurs, for things that are read in order."""
        for spelling in spellings:
            if (offset := self._text.find(spelling, self._position)) >= 0:
                self._position = offset + len(spelling)
                break
        return self.at(self._position)

    def below(self, pattern: str) -> int:
        """The first line with a match from here on, or else from the top. It does not move."""
        compiled = re.compile(pattern, re.MULTILINE)
        match = compiled.search(self._text, self._position) or compiled.search(self._text)
        return self.at(match.end() if match else self._position)

    def of_toml_key(self, key: str) -> int:
        """As in `key = 1`, `key.workspace = true` or `[dependencies.key]`."""
        name = rf"""["']?{re.escape(key)}["']?"""
        return self.below(rf"^[ \t]*(?:{name}[ \t]*[=.]|\[.*\.{name}\])")
