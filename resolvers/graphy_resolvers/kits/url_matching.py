"""Which routes a request reaches, where parts of its URL may not be known.

`/orders/7/pay` reaches one route. `f"/orders/{id}"` reaches `/orders/{id}` and not `/orders/new`,
since a hole that lines up with a parameter is taken for one. `f"/{kind}/7"` may reach several.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from graphy_resolvers.binding.served import Address
from graphy_resolvers.binding.url_shapes import ANY_METHOD, Parameter, Pattern
from graphy_resolvers.kits import regexes
from graphy_resolvers.kits.url_patterns import HOLE

Segment = tuple[str | Parameter, ...]  # what stands between two slashes

_MOST_GUESSES = 12
_MOST_LOOSE = 50
_MOST_SEGMENTS = 30
_MOST_SPANNING = 2


class Fit(IntEnum):
    """The better, the higher."""

    NO = 0
    LOOSE = 1  # only if a hole is filled with the route's own text
    DOUBTFUL = 2  # a parameter's converter is not known
    YES = 3


class Reached(NamedTuple):
    routes: list[Address]
    is_sure: bool = False
    is_complete: bool = False  # it can reach no other route


def reached(routes: Sequence[Address], method: str, path: str) -> Reached:
    """`path` begins with a slash, or with a hole if its start is not known."""
    if path.count("/") > _MOST_SEGMENTS:
        return Reached([])
    if not path.startswith("/"):
        return _by_ending(routes, method, path.lstrip(HOLE))
    found = _by_whole_path(routes, method, path)
    if found.routes and not _is_refused(routes, found, path):
        return found
    # The framework may redirect to the same path with or without a slash, or refuse the method.
    other_path = path.removesuffix("/") if path.endswith("/") else f"{path}/"
    near = _by_whole_path(routes, ANY_METHOD, path)
    near = near if near.routes else _by_whole_path(routes, method, other_path or "/")
    return near._replace(is_sure=False)


def _is_refused(routes: Sequence[Address], found: Reached, path: str) -> bool:
    """Whether these fit only loosely, while a route for another method fits well."""
    pieces = tuple(path.split("/")[1:])
    if HOLE not in path or _fit(found.routes[0].pattern, pieces) > Fit.LOOSE:
        return False
    return any(_fit(e.pattern, pieces) is Fit.YES and not e.pattern.is_open for e in routes)


def first_segment(pattern: Pattern) -> str | None:
    """None unless it is plain text that a path must have in full."""
    first, *others = _segments(pattern)
    is_plain = len(first) == 1 and isinstance(first[0], str) and (others or not pattern.is_open)
    return str(first[0]).lower() if is_plain else None


def spelled_segments(pattern: Pattern, path: str) -> int:
    """How many of the pattern's segments are plain text that the path has too."""
    pieces = {piece.strip(HOLE).lower() for piece in path.split("/")} - {""}
    plain = [each[0] for each in _segments(pattern) if len(each) == 1]
    return sum(isinstance(each, str) and each.lower() in pieces for each in plain)


def begins_alike(pattern: Pattern, ending: str) -> bool:
    """Whether the first piece of the end of a path is the route's own text, or a hole."""
    pieces = ending.split("/")[1:]
    segment = _segments(pattern)[-len(pieces) :][0]
    return HOLE in pieces[0] or not any(isinstance(part, Parameter) for part in segment)


def fitting_loosely(routes: Iterable[Address], method: str, path: str) -> list[Address]:
    """Those that it reaches only if a hole is filled with their own text."""
    pieces = tuple(path.split("/")[1:])
    return [e for e in routes if takes(e, method) and _fit(e.pattern, pieces) is Fit.LOOSE]


def fills_only_parameters(pattern: Pattern, path: str) -> bool:
    """Whether no hole of a path, or of the end of one, stands for the route's own text."""
    pieces = path.rstrip("/").split("/")[1:]
    segments = [each for each in _segments(pattern) if each]
    while len(segments) > len(pieces) and _is_optional(segments[-1]):
        segments.pop()
    return all(
        HOLE not in piece
        or _folded((segment,)) == ((piece.removesuffix(HOLE).lower(),),)
        or _fit_with_holes(segment, piece) is Fit.YES
        for segment, piece in zip(reversed(segments), reversed(pieces), strict=False)
    )


def takes(route: Address, method: str) -> bool:
    if ANY_METHOD in (route.method, method):
        return True
    return route.method == ("GET" if method == "HEAD" else method)


def _by_whole_path(routes: Sequence[Address], method: str, path: str) -> Reached:
    pieces = tuple(path.split("/")[1:])
    fits = [(each, _fit(each.pattern, pieces)) for each in routes if takes(each, method)]
    fitting = [(route, fit) for route, fit in fits if fit > Fit.LOOSE]
    if not fitting:
        loose = [route for route, fit in fits if fit]
        # A hole at the end may hold slashes too, and so reach routes that do not fit.
        is_complete = bool(loose) and (pieces[-1] != HOLE or any(map(_ends_in_parameter, loose)))
        return Reached(loose, False, is_complete) if len(loose) <= _MOST_LOOSE else Reached([])
    if HOLE not in path:
        chosen = _first_of(fitting)
    else:
        fewest = min(_parameter_count(route) for route, _ in fitting)
        chosen = [route for route, _ in fitting if _parameter_count(route) == fewest]
    return Reached(chosen, is_sure=len({each.id for each in chosen}) == 1, is_complete=True)


def _ends_in_parameter(route: Address) -> bool:
    return any(isinstance(part, Parameter) for part in _segments(route.pattern)[-1])


def _parameter_count(route: Address) -> int:
    """One that takes slashes counts for many."""
    parameters = [part for part in route.pattern.parts if isinstance(part, Parameter)]
    return sum(10 if each.takes_slashes else 1 for each in parameters) + 5 * route.pattern.is_open


def _first_of(fitting: list[tuple[Address, Fit]]) -> list[Address]:
    """As the framework would choose, with all before it that may fit or may not be served."""
    if not all(route.is_tried_in_order for route, _ in fitting):
        fitting = sorted(fitting, key=lambda each: _parameter_count(each[0]))
    winner = next((route for route, fit in fitting if fit is Fit.YES and route.is_sure), None)
    if not winner:
        return [route for route, _ in fitting]
    routes = [route for route, _ in fitting]
    position = routes.index(winner)
    # Two applications in one repo may serve one path, and a request for any method reaches several.
    rivals = [
        each
        for each in routes[position + 1 :]
        if each.pattern.path == winner.pattern.path
        if each.method != winner.method or not each.is_tried_in_order or not each.is_sure
    ]
    return [*routes[: position + 1], *rivals]


def _by_ending(routes: Iterable[Address], method: str, ending: str) -> Reached:
    written = tuple(ending.removeprefix("/").split("/"))
    if not re.search(r"\w", ending):
        return Reached([])
    found = []
    for route in routes:
        segments, pieces = _segments(route.pattern), written
        if route.pattern.is_lenient:
            segments, pieces = _folded(segments), tuple([piece.lower() for piece in written])
        segments = segments[-len(pieces) :]
        is_spelled = any(
            segment == (piece,) for segment, piece in zip(segments, pieces, strict=False)
        )
        if is_spelled and takes(route, method) and _fit_of(segments, pieces, False) > Fit.LOOSE:
            found.append(route)
    return Reached(found if len(found) <= _MOST_GUESSES else [])


@lru_cache(maxsize=20_000)
def _segments(pattern: Pattern) -> tuple[Segment, ...]:
    segments: list[list[str | Parameter]] = [[]]
    for part in pattern.parts:
        if isinstance(part, Parameter):
            segments[-1].append(part)
            continue
        first, *others = part.split("/")
        last = segments[-1]
        if last and isinstance(last[-1], str):
            last[-1] += first
        elif first:
            last.append(first)
        segments += [[each] if each else [] for each in others]
    if len(segments) > 1 and not segments[0]:
        del segments[0]
    return tuple(map(tuple, segments))


def _fit(pattern: Pattern, pieces: tuple[str, ...]) -> Fit:
    segments = _segments(pattern)
    if pattern.is_lenient:
        segments, pieces = _folded(segments), tuple([piece.lower() for piece in pieces])
        pieces = pieces[:-1] if len(pieces) > 1 and not pieces[-1] else pieces
    fit = _fit_of(segments, pieces, pattern.is_open)
    while not fit and segments and _is_optional(segments[-1]):
        segments = segments[:-1]
        fit = _fit_of(segments or [()], pieces, is_open=False)
    if not fit and pattern.has_optional_slash:
        return _fit_of(segments[:-1], pieces, is_open=False)
    return fit


def _is_optional(segment: Segment) -> bool:
    return len(segment) == 1 and isinstance(segment[0], Parameter) and segment[0].is_optional


@lru_cache(maxsize=20_000)
def _folded(segments: tuple[Segment, ...]) -> tuple[Segment, ...]:
    """In lower case, and without a last slash."""
    kept = segments[:-1] if len(segments) > 1 and not segments[-1] else segments
    return tuple(tuple(e.lower() if isinstance(e, str) else e for e in each) for each in kept)


def _fit_of(segments: Sequence[Segment], pieces: Sequence[str], is_open: bool) -> Fit:
    fit = Fit.YES
    for position, segment in enumerate(segments):
        if any(isinstance(part, Parameter) and part.takes_slashes for part in segment):
            return min(fit, _fit_spanning(segments[position:], pieces[position:], is_open))
        if position == len(pieces):
            return Fit.NO
        is_open_end = is_open and position == len(segments) - 1
        fit = min(fit, _fit_of_segment(segment, pieces[position], is_open_end))
        if not fit:
            return fit
    return fit if is_open or len(pieces) == len(segments) else Fit.NO


def _fit_spanning(segments: Sequence[Segment], pieces: Sequence[str], is_open: bool) -> Fit:
    """The first segment may take several pieces."""
    spanning = sum(isinstance(p, Parameter) and p.takes_slashes for each in segments for p in each)
    if spanning > _MOST_SPANNING:
        return Fit.DOUBTFUL
    fits = [
        min(
            _fit_of_segment(segments[0], "/".join(pieces[:count]), is_open and len(segments) == 1),
            _fit_of(segments[1:], pieces[count:], is_open),
        )
        for count in range(1, len(pieces) + 1)
    ]
    if segments[0] and all(isinstance(p, Parameter) and not p.regex for p in segments[0]):
        fits.append(min(Fit.DOUBTFUL, _fit_of(segments[1:], pieces, is_open)))  # an empty prefix
    return max(fits, default=Fit.NO)


@lru_cache(maxsize=50_000)
def _fit_of_segment(segment: Segment, piece: str, is_open: bool) -> Fit:
    if HOLE in piece:
        return _fit_with_holes(segment, piece)
    if all(isinstance(part, str) for part in segment):
        text = "".join(map(str, segment))
        return Fit.YES if text == piece or (is_open and piece.startswith(text)) else Fit.NO
    parameters = [part for part in segment if isinstance(part, Parameter)]
    written = [re.escape(p) if isinstance(p, str) else p.regex or ".*" for p in segment]
    regex = regexes.compiled("".join(written))
    if not regex:
        return Fit.DOUBTFUL
    if not (regex.match(piece[:200]) if is_open else regex.fullmatch(piece[:200])):
        return Fit.NO
    return Fit.YES if all(each.regex for each in parameters) else Fit.DOUBTFUL


def _fit_with_holes(segment: Segment, piece: str) -> Fit:
    """Only the text before the first hole and after the last can tell."""
    start, end = piece.partition(HOLE)[0], piece.rpartition(HOLE)[2]
    text = "".join(part if isinstance(part, str) else HOLE for part in segment)
    if HOLE not in text:
        return Fit.LOOSE if text.startswith(start) and text.endswith(end) else Fit.NO
    own_start, own_end = text.partition(HOLE)[0], text.rpartition(HOLE)[2]
    if start.startswith(own_start) and end.endswith(own_end):
        return Fit.YES
    starts_alike = start.startswith(own_start) or own_start.startswith(start)
    ends_alike = end.endswith(own_end) or own_end.endswith(end)
    return Fit.LOOSE if starts_alike and ends_alike else Fit.NO
