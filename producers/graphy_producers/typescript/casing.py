"""The ways in which markup and file names spell an identifier."""

from __future__ import annotations

import re

_SEPARATOR = re.compile(r"[\W_]+")


def pascal_case(name: str) -> str:
    """`date-picker` and `datePicker` are `DatePicker`."""
    return "".join([word[:1].upper() + word[1:] for word in _SEPARATOR.split(name)])


def camel_case(name: str) -> str:
    pascal = pascal_case(name)
    return pascal[:1].lower() + pascal[1:]
