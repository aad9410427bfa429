"""The tables of a package.json that map paths to files: `exports`, `imports`, `typesVersions`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

# One specifier has one target whether it is imported or required, so that its users share one set of nodes.
FOR_CODE = (("import", "node"), ("require", "node"), ("import", "module", "browser"))
FOR_CONFIGS = (("require", "node"),)
Ways = Sequence[Sequence[str]]  # sets of conditions, the best first


def matching(patterns: Iterable[str], text: str) -> tuple[str, str] | None:
    """The exact pattern, else the one with the longest text before its star; and what that star stands for."""
    best: tuple[int, int, str, str] | None = None
    for pattern in patterns:
        before, star, after = pattern.partition("*")
        if pattern == text:
            return pattern, ""
        if (
            star
            and len(text) >= len(before + after)
            and text.startswith(before)
            and text.endswith(after)
        ):
            found = (len(before), len(pattern), pattern, text[len(before) : len(text) - len(after)])
            best = max(best, found) if best else found
    return best[2:] if best else None


def exported(
    exports: Any,
    rest: str,
    conditions: Sequence[str],
    ways: Ways = FOR_CODE,
) -> list[str]:
    """The files that `exports` offers for a path within its package, best first."""
    is_by_path = isinstance(exports, dict) and any(key.startswith(".") for key in exports)
    mapping = exports if is_by_path else {".": exports}
    return mapped(mapping, f"./{rest}" if rest else ".", conditions, ways)


def mapped(
    mapping: dict[str, Any],
    key: str,
    conditions: Sequence[str],
    ways: Ways = FOR_CODE,
) -> list[str]:
    found = matching(mapping, key)
    if not found:
        return []
    pattern, rest = found
    targets: list[str] = []
    for way in ways:
        targets += _conditional(mapping[pattern], {*conditions, "types", "default", *way})
    return [target.replace("*", rest) for target in dict.fromkeys(targets)]


def _conditional(value: Any, conditions: set[str]) -> list[str]:
    targets, pending = [], [value]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            targets.append(value)
        elif isinstance(value, list):
            pending += reversed(value)
        elif isinstance(value, dict):
            pending += [each for key, each in reversed(value.items()) if key in conditions]
    return targets
