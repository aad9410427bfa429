"""Which reads an edit invalidates: the other half of what `world` records."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from graphy_producers import facts as f
from graphy_resolvers.binding import world
from graphy_resolvers.binding.layout import Module, Target
from graphy_resolvers.binding.memo import read_key


def of_place(key: str) -> int:
    """For a file that came, went, was renamed, or became readable or not. Each reader of the file read this."""
    return read_key(key, world.PLACE)


def of_links(key: str, old: dict[str, Target], new: dict[str, Target]) -> Iterator[int]:
    return (read_key(key, world.LINK, specifier) for specifier, _ in old.items() ^ new.items())


def of_module(key: str, old: Module | None, new: Module | None) -> Iterator[int]:
    if not old or not new or (old.name, old.files) != (new.name, new.files):
        yield read_key(key, world.FILES)
    before, after = old.children if old else {}, new.children if new else {}
    yield from (read_key(key, world.CHILD, name) for name, _ in before.items() ^ after.items())
    held, holding = (old and old.holders) or {}, (new and new.holders) or {}
    yield from (read_key(key, world.HOLDERS, name) for name, _ in held.items() ^ holding.items())


def of_summary(key: str, old: f.Summary, new: f.Summary) -> Iterator[int]:
    """For a file whose bytes changed."""
    yield read_key(key, world.POSITIONS)
    if world.decorated_keys(old) != world.decorated_keys(new):
        yield read_key(key, world.DECORATED)
    same = _Comparison(old.terms, new.terms).same
    if not same(old.stars, new.stars):
        yield read_key(key, world.STARS)
    for scope in old.scopes.keys() | new.scopes.keys():
        before, after = old.scopes.get(scope, {}), new.scopes.get(scope, {})
        if before.keys() != after.keys():
            yield read_key(key, world.NAMES, scope)
        for name in before.keys() | after.keys():
            if name not in before or name not in after or not same([before[name]], [after[name]]):
                yield read_key(key, world.ENTRY + scope, name)
    for name in old.definitions.keys() | new.definitions.keys():
        was, now = old.definitions.get(name), new.definitions.get(name)
        for aspect, split in ((world.HEAD, _head), (world.BODY, _body)):
            if was and now:
                (old_data, old_terms), (new_data, new_terms) = split(was), split(now)
                if old_data == new_data and same(old_terms, new_terms):
                    continue
            yield read_key(key, aspect, name)


def _head(definition: f.Definition) -> f.Parts:
    return f.parts_of(f.replace(definition, value=f.NO_TERM, signatures=()))


def _body(definition: f.Definition) -> f.Parts:
    parts = f.Parts([], [definition.value])
    for signature in map(f.parts_of, definition.signatures):
        parts.data.append(signature.data)
        parts.operands.extend(signature.operands)
    return parts


class _Comparison:
    """Compares terms of two tables by structure, since any edit renumbers them."""

    def __init__(self, old: list[f.Term], new: list[f.Term]) -> None:
        self._old, self._new = old, new
        self._equal: set[tuple[int, int]] = set()

    def same(self, old: Iterable[int], new: Iterable[int]) -> bool:
        old, new = list(old), list(new)
        if len(old) != len(new):
            return False
        assumed: set[tuple[int, int]] = set()
        pending = list(zip(old, new, strict=True))
        while pending:
            pair = left, right = pending.pop()
            if pair in assumed or pair in self._equal:
                continue
            assumed.add(pair)
            before, after = f.parts_of(self._old[left]), f.parts_of(self._new[right])
            if before.data != after.data:
                return False
            pending += zip(before.operands, after.operands, strict=True)
        self._equal |= assumed
        return True
