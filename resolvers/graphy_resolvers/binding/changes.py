"""Which reads an edit invalidates: the other half of what `world` records.

If `def rate() -> int` becomes `def rate() -> float`, only the body of `rate` differs between the
two summaries. A file that read its result is bound again, and one that only named it is not.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping

from graphy_producers import facts as f
from graphy_resolvers.binding import outlines, world
from graphy_resolvers.binding.layout import Module, Target
from graphy_resolvers.binding.memo import read_key

_NO_MODULE = Module("", (), {})


def of_place(key: str) -> int:
    """For a file that came, went, was renamed, or became readable or not. All readers read this."""
    return read_key(key, world.PLACE)


def of_links(key: str, old: dict[str, Target], new: dict[str, Target]) -> Iterator[int]:
    return (read_key(key, world.LINK, specifier) for specifier in _differing(old, new))


def of_module(key: str, old: Module | None, new: Module | None) -> Iterator[int]:
    if not old or not new or (old.name, old.files) != (new.name, new.files):
        yield read_key(key, world.FILES)
    old, new = old or _NO_MODULE, new or _NO_MODULE
    for name in _differing(old.children, new.children):
        yield read_key(key, world.CHILD, name)
        yield _of_namesakes(name)
    for name in _differing(old.holders or {}, new.holders or {}):
        yield read_key(key, world.HOLDERS, name)
        yield _of_namesakes(name)


def of_summary(key: str, old: f.Summary, new: f.Summary) -> Iterator[int]:
    """For a file whose bytes changed."""
    comparison = _Comparison(old.terms, new.terms)
    yield read_key(key, world.POSITIONS)
    if world.decorated_keys(old) != world.decorated_keys(new):
        yield read_key(key, world.DECORATED)
    if world.heir_keys(old) != world.heir_keys(new):
        yield read_key(key, world.HEIRS)
    if not comparison.same(old.stars, new.stars):
        yield read_key(key, world.STARS)
    for scope in old.scopes.keys() | new.scopes.keys():
        before, after = old.scopes.get(scope, {}), new.scopes.get(scope, {})
        if before.keys() != after.keys():
            yield read_key(key, world.NAMES, scope)
            yield from map(_of_namesakes, before.keys() ^ after.keys())
        for name in before.keys() | after.keys():
            is_in_both = name in before and name in after
            if not is_in_both or not comparison.same([before[name]], [after[name]]):
                yield read_key(key, world.ENTRY + scope, name)
    for name in old.deprecations.keys() | new.deprecations.keys():
        signs = [f.parts_of(each.deprecations.get(name, f.NO_DEPRECATION)) for each in (old, new)]
        if not comparison.same_parts(*signs):
            yield read_key(key, world.HEAD, name)
    for name in old.definitions.keys() | new.definitions.keys():
        was, now = old.definitions.get(name), new.definitions.get(name)
        for aspect, parts_of in ((world.HEAD, _head), (world.BODY, _body)):
            if not was or not now or not comparison.same_parts(parts_of(was), parts_of(now)):
                yield read_key(key, aspect, name)


def of_positions(key: str, old: f.Facts, new: f.Facts) -> Iterator[int]:
    """For the same file: what the rules of frameworks read of it in part."""
    if not new.positions.outline or old.positions.outline != new.positions.outline:
        yield read_key(key, world.OUTLINE)
    yield from _of_code(key, old, new)
    before, after = (outlines.used_names(each.summary, each.positions) for each in (old, new))
    for name in before.anywhere ^ after.anywhere:
        yield read_key(key, world.USES, name)
    for name in before.in_bodies ^ after.in_bodies:
        yield read_key(key, world.USES_IN_BODY, name)


def _of_code(key: str, old: f.Facts, new: f.Facts) -> Iterator[int]:
    """The same text may mean something else, as when an import above it is edited."""
    comparison = _Comparison(old.summary.terms, new.summary.terms)
    before, after = (
        outlines.code_of_functions(each.summary, each.positions) for each in (old, new)
    )
    for function in before.keys() | after.keys():
        was, now = before.get(function), after.get(function)
        is_same_text = was and now and was.checksums == now.checksums and all(was.checksums)
        if not (was and now and is_same_text and comparison.same(was.terms, now.terms)):
            yield read_key(key, world.CODE, function)


def _of_namesakes(name: str) -> int:
    return read_key("", world.NAMESAKES, name)


def _differing(old: Mapping[str, Hashable], new: Mapping[str, Hashable]) -> set[str]:
    """The keys that came, went or have another value."""
    return {key for key, _ in old.items() ^ new.items()}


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

    def same_parts(self, old: f.Parts, new: f.Parts) -> bool:
        return old.data == new.data and self.same(old.operands, new.operands)

    def same(self, old: Iterable[int], new: Iterable[int]) -> bool:
        """A pair that is being compared is assumed equal, so that a loop's cycle ends."""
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
