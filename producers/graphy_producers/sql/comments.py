"""What a SQL file's comments say: the docs of its objects, and which parts undo a migration."""

from __future__ import annotations

import re
from bisect import bisect_left
from typing import Final

MAX_DOC: Final = 4000
_DOWN_FILE = re.compile(
    r"(?:^|[/._-])(?:down|undo|rollback)\.sql$|\d\.undo\."
    r"|(?:^|/)(?-i:U)[\d._]+__[^/]*$"  # Flyway's
    r"|(?:^|/)(?:revert|rollbacks?|down)/",
    re.IGNORECASE,
)
_SECTION = re.compile(
    r"^(?:--|#)[ \t-]*(?:"
    r"(?:\+goose |\+migrate |migrate:|!)?(?P<way>up|down)s?(?: migration| notransaction| \w+:\w+)?"
    r"|//@UNDO|create above / drop below"
    r")[ \t-]*$",
    re.IGNORECASE | re.MULTILINE,
)
# What migration tools and dumps write, and rules that only decorate.
_DIRECTIVE = re.compile(
    r"\+goose|\+migrate|migrate:|> statement-breakpoint|(?:Create|Alter|Redefine)(?:Table|Enum)s?$"
    r"|changeset |Name: |liquibase |(?:Table|Temporary \w+|Final view) structure for|[-=*#\s]*$"
)
# What sqlc and migration tools obey, besides the marks of sections.
_SETTING = re.compile(
    r"^--[ \t]*(?:name: \w+ :\w+|\+goose (?:NO TRANSACTION|ENVSUB \w+|Statement\w+)"
    r"|\+migrate \w+ notransaction|migrate:\w+ \w+:\w+|atlas:\w+.*|changeset .*)",
    re.MULTILINE,
)
_BLOCK_ABOVE = re.compile(
    r"^[ \t]*/\*(?!!)((?:(?!\*/).)*)\*/[ \t]*\n?[ \t]*\Z", re.DOTALL | re.MULTILINE
)


class Sections:
    """All of `1.down.sql` undoes a migration, and so does what follows `-- +goose Down`."""

    def __init__(self, text: str, path: str) -> None:
        marks = list(_SECTION.finditer(text))
        self._starts = [mark.start() for mark in marks]
        self._is_down = [bool(_DOWN_FILE.search(path))]  # before the first mark, then after each
        self._is_down += [(mark["way"] or "down").lower() == "down" for mark in marks]

    def is_down(self, offset: int) -> bool:
        return self._is_down[bisect_left(self._starts, offset)]


def doc_above(text: str, previous_end: int, start: int) -> str:
    """The comment right above a statement. One that trails the previous statement is not it."""
    between = text[max(previous_end, start - 2 * MAX_DOC) : start]
    if previous_end:
        between = between.partition("\n")[2]
    if block := _BLOCK_ABOVE.search(between):
        lines = [line.strip().lstrip("*").strip() for line in block[1].split("\n")]
    else:
        lines = []
        for line in map(str.strip, reversed(between.split("\n")[:-1])):
            if not line.startswith(("--", "#")):
                break
            lines.insert(0, line.lstrip("-#").strip())
    return "\n".join(line for line in lines if not _DIRECTIVE.match(line))[:MAX_DOC]


def file_doc(preamble: str) -> str:
    """The comment at the top, if a blank line parts it from the first statement."""
    heading, gap, _ = preamble.partition("\n\n")
    return doc_above(heading + "\n", 0, len(heading) + 1) if gap else ""


def settings(text: str) -> str:
    """The comments that a tool obeys, each on a line."""
    return "\n".join(" ".join(found.split()) for found in _SETTING.findall(text))
