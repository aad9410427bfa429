"""The results of `explore`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NotRequired, TypedDict

from graphy.query.results import Result


class ViewRow(TypedDict):
    """A row of `explore`. Tokens are dear, so it has only the fields that apply."""

    id: str
    name: str  # within its module
    origin: str
    file: str
    line: int
    end_line: int
    level: str  # source, structure, map, or held: the client has it
    source: NotRequired[str]
    first_line: NotRequired[int]  # of `source`, which begins at the decorators
    signature: NotRequired[str]
    doc: NotRequired[str]
    members: NotRequired[list[str]]
    uses: NotRequired[list[str]]
    used_by: NotRequired[list[str]]
    alike: NotRequired[list[str]]  # near-duplicates that were dropped
    names: NotRequired[dict[str, int]]  # in a map: definitions and their lines
    folder: NotRequired[str]  # in a map: the row stands for `files` files of this folder
    files: NotRequired[int]
    rest: NotRequired[bool]  # the folder's other files have rows of their own
    downgraded: NotRequired[bool]  # its body was wanted, and is not shown
    notes: NotRequired[list[str]]
    why: NotRequired[dict[str, float]]


@dataclass(frozen=True, kw_only=True)
class ExploreResult(Result[ViewRow]):
    """`total` counts the related definitions, and `omitted` those of them that no row shows."""

    about: str  # the repo in a line, in an orientation
    omitted: int
    receipt: str
    unknown_receipts: int
    tokens: int  # of `text`
    budget: int
    tokenizer: str
    notes_problem: str | None = None  # why notes may be missing
    text: str = ""  # the whole reply, in the format that was asked for

    def to_dict(self) -> dict[str, Any]:
        left_out = ("text",) if self.notes_problem else ("text", "notes_problem")
        return {name: value for name, value in super().to_dict().items() if name not in left_out}
