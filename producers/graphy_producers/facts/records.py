"""What all facts are made of, and how a record's data is told from the terms that it mentions."""

from __future__ import annotations

from functools import cache
from typing import Annotated, Any, NamedTuple, TypeAlias, get_args, get_origin, get_type_hints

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
    _take_apart(record, type(record), parts)
    return parts


def _take_apart(value: object, declared: Any, parts: Parts) -> None:
    if isinstance(value, Struct):
        parts.data.append(type(value))
        for name, field_type in _field_types(type(value)).items():
            _take_apart(getattr(value, name), field_type, parts)
    elif isinstance(value, int) and _is_term(declared):
        parts.data.append(int)
        parts.operands.append(value)
    elif isinstance(value, tuple):
        parts.data.append(len(value))
        for item in value:
            _take_apart(item, _item_type(declared), parts)
    else:
        parts.data.append(value)


@cache
def _field_types(record: type[Struct]) -> dict[str, Any]:
    hints = get_type_hints(record, include_extras=True)
    return {name: hints[name] for name in record.__struct_fields__}


@cache
def _is_term(declared: Any) -> bool:
    return declared == TermId or TermId in get_args(declared)


@cache
def _item_type(declared: Any) -> Any:
    """The `T` of `tuple[T, ...]`, which may be one arm of a union."""
    for arm in (declared, *get_args(declared)):
        if get_origin(arm) is tuple:
            return get_args(arm)[0]
    return Any
