"""Cargo's requirements on versions. A pre-release counts as its release."""

from __future__ import annotations

import re

_NUMBERS = re.compile(r"\d+(?:\.\d+)*")
_MAX_DIGITS = 18


def numbers(version: str) -> tuple[int, ...]:
    found = _NUMBERS.search(version)
    if not found:
        return ()
    return tuple([int(each[:_MAX_DIGITS]) for each in found[0].split(".")])


def satisfies(version: str, requirement: str) -> bool:
    """`1.9.0` satisfies `1.2` and `>=1, <3`, but not `~1.2`."""
    return all(_meets(numbers(version), clause.strip()) for clause in requirement.split(","))


def _meets(version: tuple[int, ...], clause: str) -> bool:
    wanted = numbers(clause)
    actual = version[: len(wanted)]
    operator = "=" if "*" in clause else clause.removesuffix(clause.lstrip("<>=~^"))
    match operator:
        case "<":
            return actual < wanted
        case "<=":
            return actual <= wanted
        case ">":
            return actual > wanted
        case ">=":
            return actual >= wanted
        case "=":
            return actual == wanted
        case "~":
            fixed = 2
        case _:  # all up to the first number that is not zero must stay
            fixed = next((count for count, number in enumerate(wanted, 1) if number), len(wanted))
    return actual >= wanted and actual[:fixed] == wanted[:fixed]
