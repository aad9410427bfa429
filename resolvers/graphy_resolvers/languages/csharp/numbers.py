"""The numeric types: which widen to which, and what arithmetic on them gives."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from graphy_producers import csharp as c


def _paths(names: str) -> tuple[str, ...]:
    return tuple([f"System.{name}" for name in names.split()])


_WIDER_NAMES = {
    "SByte": "Int16 Int32 Int64 IntPtr Single Double Decimal",
    "Byte": "Int16 UInt16 Int32 UInt32 Int64 UInt64 IntPtr UIntPtr Single Double Decimal",
    "Char": "UInt16 Int32 UInt32 Int64 UInt64 IntPtr UIntPtr Single Double Decimal",
    "Int16": "Int32 Int64 IntPtr Single Double Decimal",
    "UInt16": "Int32 UInt32 Int64 UInt64 IntPtr UIntPtr Single Double Decimal",
    "Int32": "Int64 IntPtr Single Double Decimal",
    "UInt32": "Int64 UInt64 UIntPtr Single Double Decimal",
    "IntPtr": "Int64 Single Double Decimal",
    "UIntPtr": "UInt64 Single Double Decimal",
    "Int64": "Single Double Decimal",
    "UInt64": "Single Double Decimal",
    "Single": "Double",
    "Double": "",
    "Decimal": "",
}
WIDER: Final = {f"System.{name}": _paths(wider) for name, wider in _WIDER_NAMES.items()}
ALL: Final = frozenset(WIDER)
SIGNED: Final = _paths("SByte Int16 Int32 IntPtr Int64")
_WIDEST_FIRST = _paths("Decimal Double Single UInt64 Int64 UIntPtr IntPtr UInt32")


def promoted(operands: Sequence[str]) -> str:
    """`int + long` is a `long`, and `byte + byte` an `int`."""
    return next((path for path in _WIDEST_FIRST if path in operands), c.INT)
