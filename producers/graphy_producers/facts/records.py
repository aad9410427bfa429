"""What all facts are made of, and how a record's data is told from the terms that it mentions."""

from __future__ import annotations

from functools import cache
from typing import Annotated, Any, NamedTuple, TypeAlias, get_args, get_type_hints

from msgspec import Struct

# An index into the file's table of terms. A field that holds one must say so with this type.
TermId: TypeAlias = Annotated[int, "term"]


class Record(Struct, frozen=True, array_like=True, gc=False):
    """A struct is built, hashed and compared in C. None is in a cycle, so none is collected."""


class Parts(NamedTuple):
    data: list[object]
    operands: list[int]


def parts_of(record: Struct) -> Parts:
    """Splits a record by the types of its fields.

    `Member("total", 7)` has the data `[Member, "total", int]` and the operands `[7]`. Any edit
    renumbers a file's terms, so two versions of a record are equal if their data is equal and
    their operands lead to equal terms.
    """
    parts = Parts([], [])
    _take_apart(record, False, parts)
    return parts


def _take_apart(value: object, holds_terms: bool, parts: Parts) -> None:
    if isinstance(value, Struct):
        parts.data.append(type(value))
        for name, field_holds_terms in _fields_of(type(value)).items():
            _take_apart(getattr(value, name), field_holds_terms, parts)
    elif holds_terms and isinstance(value, int):
        parts.data.append(int)
        parts.operands.append(value)
    elif isinstance(value, tuple):
        parts.data.append(len(value))
        for item in value:
            _take_apart(item, holds_terms, parts)
    else:
        parts.data.append(value)


@cache
def _fields_of(record: type[Struct]) -> dict[str, bool]:
    """Each field's name, and whether the numbers in it are terms."""
    hints = get_type_hints(record, include_extras=True)
    return {name: _mentions_term(hints[name]) for name in record.__struct_fields__}


def _mentions_term(declared: Any) -> bool:
    """As `TermId` and `tuple[TermId, ...] | None` do."""
    return declared == TermId or any(map(_mentions_term, get_args(declared)))
