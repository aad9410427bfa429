"""The tables of a package.json that map paths to files: `exports`, `imports`, `typesVersions`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from graphy_resolvers.kits.documents import Table

ConditionSets: TypeAlias = Sequence[Sequence[str]]  # the best first
# One specifier has one target whether it is imported or required, so its users share their nodes.
FOR_CODE = (("import", "node"), ("require", "node"), ("import", "module", "browser", "svelte"))
FOR_CONFIGS = (("require", "node"),)


class Match(NamedTuple):
    pattern: str
    star: str  # the text that the pattern's `*` stands for


def best_match(patterns: Iterable[str], text: str) -> Match | None:
    """`./icons/add` matches `./icons/*` before `./*`, and the star then stands for `add`.

    An exact pattern wins, and else the one with the longest text before its star.
    """
    matches = []
    for pattern in patterns:
        if pattern == text:
            return Match(pattern, star="")
        before, star, after = pattern.partition("*")
        has_room = len(text) >= len(before) + len(after)
        if star and has_room and text.startswith(before) and text.endswith(after):
            matches.append(Match(pattern, star=text[len(before) : len(text) - len(after)]))
    return max(matches, key=_specificity, default=None)


def _specificity(match: Match) -> tuple[int, int, str]:
    return match.pattern.index("*"), len(match.pattern), match.pattern


def exported(
    exports: Any, subpath: str, custom: Sequence[str], usual: ConditionSets = FOR_CODE
) -> list[str]:
    """The files that `exports` offers for a path within its package, best first."""
    is_by_path = isinstance(exports, dict) and any(key.startswith(".") for key in exports)
    mapping = exports if is_by_path else {".": exports}
    return mapped(mapping, f"./{subpath}" if subpath else ".", custom, usual)


def mapped(
    mapping: Table, key: str, custom: Sequence[str], usual: ConditionSets = FOR_CODE
) -> list[str]:
    """`{"#db/*": "./src/db/*.js"}` maps `#db/user` to `./src/db/user.js`.

    Each set of `usual` conditions is tried in turn, together with the tsconfig's `custom` ones.
    """
    match = best_match(mapping, key)
    if not match:
        return []
    targets: list[str] = []
    for conditions in usual:
        targets += _targets(mapping[match.pattern], {*custom, "types", "default", *conditions})
    return [target.replace("*", match.star) for target in dict.fromkeys(targets)]


def _targets(value: Any, conditions: set[str]) -> list[str]:
    """In the order in which they are written. A loop, since the nesting may have any depth."""
    targets = []
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            targets.append(value)
        elif isinstance(value, list):
            pending += reversed(value)
        elif isinstance(value, dict):
            pending += [each for key, each in reversed(value.items()) if key in conditions]
    return targets
