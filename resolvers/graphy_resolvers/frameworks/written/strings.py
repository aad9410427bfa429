"""The strings that an expression may be, with a mark for each piece that is not known."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice, product

from graphy_producers import facts as f
from graphy_resolvers.frameworks.written import names
from graphy_resolvers.frameworks.written.code import Written, WrittenCall, index_of
from graphy_resolvers.frameworks.written.follow import NULLS, Follower, own_functions
from graphy_resolvers.frameworks.written.given import How
from graphy_resolvers.frameworks.written.lexical import as_passed
from graphy_resolvers.kits.url_patterns import HOLE
from graphy_resolvers.plugins.names import Names

PASSED = "\x01"  # a piece that is a parameter, so that the function's callers may know it

OfCall = Callable[[WrittenCall], list[str] | None]

_MOST_STRINGS = 64
_LONGEST = 2000
_PERCENT = re.compile(r"%(?:\((?P<name>\w+)\))?[-+ #0-9.]*[a-zA-Z]")
_BRACES = re.compile(r"\{(?P<name>\w*)[^{}]*\}")
_WITH_DEFAULT = Names("os.getenv", "os.environ.get")
_AS_IT_IS = Names("builtins.str", "django.utils.translation.gettext*")
_NAMED_METHOD = re.compile(
    r"(?:Method|Verb)s?(?:\.|::)?(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|ALL)$", re.IGNORECASE
)
_FORMATTING = {
    f.PERCENT: Names("fmt.Sprintf", "java.lang.String.format"),
    f.BRACES: Names("System.String.Format", "java.text.MessageFormat.format"),
}
_JOINING_PATHS = Names.within("path", "join", "resolve", "Join", "posix.join") | Names(
    "net/url.JoinPath", "url-join*"
)
_AS_URL = Names(
    "URL", "String", "encodeURI", "System.Uri", "java.net.UR[IL]", "java.net.URI.create"
)
# Methods that leave the path of a URL as it is, or only fill in its placeholders.
_KEEPING_PATH = frozenset(
    {"toString", "ToString", "to_string", "String", "trim", "replace", "Replace", "replaceAll"}
)
_TRIMMING = {"strip": str.strip, "lstrip": str.lstrip, "rstrip": str.rstrip}


def with_marks(written: Written | None, of_call: OfCall | None = None) -> list[str]:
    """Never empty. `of_call` may say what a library's function gives."""
    return _Reader(of_call).read(written, 0) if written else [HOLE]


def with_holes(written: Written | None) -> list[str]:
    return list(dict.fromkeys(each.replace(PASSED, HOLE) for each in with_marks(written)))


def known(written: Written | None) -> list[str]:
    """Those that are known in full."""
    return [each for each in with_holes(written) if HOLE not in each]


def first(written: Written | None, default: str = "") -> str:
    """The default is for no argument. One that is not known is a hole."""
    if not written or written.expression.constant in NULLS:
        return default
    found = with_holes(written)
    return next((each for each in found if HOLE not in each), found[0])


def http_methods(written: Written) -> list[str]:
    """Of `"get"`, and of a library's constants, such as `http.MethodGet` and `HttpMethod.Post`."""
    found: list[str] = []
    for source in Follower().sources(written, 0):
        named = _NAMED_METHOD.search(source.expression.name)
        if source.expression.constant not in NULLS:
            found += [named[1].upper()] if named else map(str.upper, with_marks(source))
    return list(dict.fromkeys(found)) or ["GET"]


def _distinct(strings: Iterable[str]) -> list[str]:
    found = list(dict.fromkeys(islice(strings, _MOST_STRINGS + 1)))
    is_too_much = len(found) > _MOST_STRINGS or any(len(each) > _LONGEST for each in found)
    return [HOLE] if is_too_much or not found else found


def _joined(pieces: Sequence[Sequence[str]]) -> list[str]:
    return _distinct(map("".join, product(*pieces)))


class _Reader:
    def __init__(self, of_call: OfCall | None) -> None:
        self._of_call = of_call
        self._follower = Follower()

    def read(self, written: Written, depth: int) -> list[str]:
        expression = written.expression
        if expression.text is not None:
            return [expression.text]
        if not self._follower.may_go_on(depth):
            return [HOLE]
        operands = [written.inner(each) for each in expression.operands]
        if expression.string:
            return self._filled(expression.string.parts, operands, depth)
        if expression.form is f.SUM:
            return _joined([self.read(each, depth + 1) for each in operands])
        if expression.form in (f.PERCENT, f.BRACES) and operands:
            return self._formatted(expression.form, operands, depth)
        if expression.name.endswith(".href") and expression.operands:
            return self.read(operands[0], depth + 1)
        if expression.form is f.NAME:
            return self._of_name(written, depth)
        if (call := written.as_call()) and (found := self._of_library_call(call, depth)):
            return found
        arms = self._follower.arms(written)
        if expression.form is f.EITHER:
            arms = [arm for arm in arms if self._is_given(arm) is not False] or arms
        return _distinct(each for arm in arms for each in self.read(arm, depth + 1))

    def _is_given(self, piece: Written) -> bool | None:
        """Whether the caller has passed the parameters in it. None if that says nothing.

        `if (id) url += id` runs for a caller that passes `id`, and for no other.
        """
        if not piece.caller or not piece.caller.entry:
            return None
        operands = piece.expression.operands if piece.expression.string else [piece.expression]
        named = [
            piece.inner(each) for each in operands if each.form is f.NAME and not each.operands
        ]
        passed = [each for name in named if (each := as_passed(name)[0]) is not name]
        if not passed:
            return None
        return not any(each.expression.constant in NULLS for each in passed)

    def _filled(
        self, parts: Sequence[str], holes: Sequence[Written | None], depth: int
    ) -> list[str]:
        pieces = [[parts[0]]]
        for position, part in enumerate(parts[1:]):
            hole = holes[position] if position < len(holes) else None
            pieces += [self._piece(hole, depth), [part]]
        return _joined(pieces)

    def _piece(self, hole: Written | None, depth: int) -> list[str]:
        if hole and hole.expression.constant.isdigit():
            return [hole.expression.constant]
        found = self.read(hole, depth + 1) if hole else [HOLE]
        return found if len(found) < _MOST_STRINGS // 4 else [HOLE]

    def _formatted(self, form: f.Form, operands: list[Written], depth: int) -> list[str]:
        template, *given = operands
        if form is f.PERCENT and given and given[0].expression.items is not None:
            given = [given[0].inner(each) for each in given[0].expression.items]
        by_name = {each.keyword or str(at): each for at, each in enumerate(given)}
        syntax = _PERCENT if form is f.PERCENT else _BRACES
        found = []
        for text in self.read(template, depth + 1):
            fields = enumerate(syntax.finditer(text))
            holes = [by_name.get(field["name"] or str(at)) for at, field in fields]
            found += self._filled(syntax.split(text)[::2], holes, depth)
        return _distinct(found)

    def _of_name(self, name: Written, depth: int) -> list[str]:
        found: list[str] = []
        for given in names.given_to(name):
            if given.how is How.PARAMETER:
                found.append(PASSED)
            elif given.how is How.EXTENDED:
                longer = _joined([found or [HOLE], self.read(given.written, depth + 1)])
                is_run = True if given.is_sure else self._is_given(given.written)
                found = {True: longer, False: found, None: [*found, *longer]}[is_run]
            for start in self._follower.starts(given, depth):
                if start.is_unread:
                    is_of_parameter = start.is_passed and given.how is How.MEMBER_OF
                    found.append(PASSED if is_of_parameter else HOLE)
                elif start.written.expression.constant not in NULLS:
                    found += (
                        self._piece(start.written, depth) if depth else self.read(start.written, 1)
                    )
        return _distinct(found)

    def _of_library_call(self, call: WrittenCall, depth: int) -> list[str] | None:
        if self._of_call and (found := self._of_call(call)):
            return found
        first_argument, second_argument = call.argument(0), call.argument(1, "default")
        if first_argument and call.is_of(_AS_IT_IS):
            return self.read(first_argument, depth + 1)
        if second_argument and call.is_of(_WITH_DEFAULT):
            return self.read(second_argument, depth + 1)
        if call.name in _TRIMMING and (receiver := call.receiver):
            trimmed = first_argument.expression.text if first_argument else None
            return [_TRIMMING[call.name](each, trimmed) for each in self.read(receiver, depth + 1)]
        has_bodies = index_of(call.file, call.scope).has_bodies
        return self._of_other_language(call, depth + 1) if has_bodies else None

    def _of_other_language(self, call: WrittenCall, depth: int) -> list[str] | None:
        receiver, given = call.receiver, call.positional
        if own_functions(call):
            return None
        if receiver and call.name in _KEEPING_PATH:
            return self.read(receiver, depth)
        if receiver and call.name in ("formatted", "concat"):
            if call.name == "formatted":
                return self._formatted(f.PERCENT, [receiver, *given], depth)
            return _joined([self.read(each, depth) for each in (receiver, *given)])
        if not given:
            return None
        for form, formatters in _FORMATTING.items():
            if call.is_of(formatters):
                return self._formatted(form, given, depth)
        if call.is_of(_JOINING_PATHS):
            return self._separated(given, depth)
        if receiver and call.name == "join" and given[0].expression.text == "/":
            items = list(self._follower.items(receiver, depth))
            return self._separated([each.written for each in items], depth)
        if call.is_of(_AS_URL):
            return self._resolved(given, depth)
        return None

    def _separated(self, segments: list[Written], depth: int) -> list[str]:
        parts = ["", *["/"] * (len(segments) - 1), ""]
        return self._filled(parts, segments, depth)

    def _resolved(self, given: list[Written], depth: int) -> list[str]:
        """Of `new URL(path, base)`, where only a base that is written out says anything."""
        paths = self.read(given[0], depth)
        base = given[1].expression.text if len(given) > 1 else None
        return [each if not base or "://" in each else base.rstrip("/") + each for each in paths]
