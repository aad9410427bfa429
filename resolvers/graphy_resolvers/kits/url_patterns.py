"""Reads how frameworks spell a path: `<int:id>`, `{id}`, `:id`, or a regular expression."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping

from graphy_resolvers.binding.url_shapes import Parameter, Pattern

# Stands in a string for a piece that is not known.
HOLE = "\0"

UNKNOWN_PREFIX = Parameter("…", regex="", takes_slashes=True)
_CONVERTERS = {
    "": "[^/]+",
    "str": "[^/]+",
    "string": "[^/]+",
    "int": "-?[0-9]+",
    "float": "-?[0-9.]+",
    "slug": "[-a-zA-Z0-9_]+",
    "uuid": "[0-9a-fA-F-]{32,36}",
}
_IN_ANGLES = re.compile(r"<(?:(?P<converter>\w+)(?:\([^)]*\))?:)?(?P<name>\w+)>|\0")
_IN_BRACES = re.compile(r"\{(?P<name>\w+)(?::(?P<converter>\w+))?\}|\0")
_AFTER_COLON = re.compile(
    r"""\{/(?P<optional>[:*])(?P<inner>\w+)\}
      | :(?P<name>\w+) (?:\((?P<regex>[^()]*)\)|\{(?P<braced>(?!/)(?:[^{}]|\{[^{}]*\})*)\})?
        (?P<repeat>[?*+])?
      | \{(?P<plain>\w+)\} | \(?\.?\*(?P<rest>\w*)\)? | \0""",
    re.VERBOSE,
)
_WITH_REGEX = re.compile(
    r"\{(?P<star>\*)?(?P<name>[\w-]+)(?::(?P<regex>(?:[^{}]|\{[^{}]*\})*))?\}(?P<tail>\*)?|\*+|\0"
)
_NAMED_GROUP = re.compile(r"\(\?P<(\w+)>")
_ATOM = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]|.", re.DOTALL)
_REPEAT = re.compile(r"(?:[*+?]|\{\d*,?\d*\})\??")
_MAY_TAKE_SLASH = re.compile(r"(?<![\\\[^])[./]|\[\^[^\]/]*\]|\[[^^\]]*/")
_SETS_WITHOUT_SLASH = re.compile(r"\[\^[^\]]*/[^\]]*\]|\[[^^\]/][^\]/]*\]")


def in_angles(text: str, converters: Mapping[str, str] = {}) -> Pattern:
    """As Django and Flask write it. `converters` has the expressions of the repo's own."""
    return Pattern(tuple(_parts(_IN_ANGLES, text, {**_CONVERTERS, **converters})))


def in_braces(text: str) -> Pattern:
    return Pattern(tuple(_parts(_IN_BRACES, text, _CONVERTERS)))


def joined(prefix: str, path: str) -> str:
    """With one slash between them, and one before. A `path` of only a slash adds nothing."""
    whole = f"{prefix.rstrip('/')}/{path.lstrip('/')}" if path.strip("/") else prefix
    if not prefix and path.startswith(HOLE):
        return path
    return whole if whole.startswith(("/", HOLE)) else f"/{whole}"


def after_colons(text: str) -> Pattern:
    """As Express, gin and others write it: `/orders/:id`, `/:id?`, `/files/*rest`."""
    return _split(_AFTER_COLON, text, _after_colon)


def _after_colon(match: re.Match[str]) -> list[str | Parameter]:
    if match["optional"]:
        is_rest = match["optional"] == "*"
        return ["/", Parameter(match["inner"], ".*" if is_rest else "[^/]+", is_rest, True)]
    if match["rest"] is not None:
        return [Parameter(match["rest"] or "path", ".*", takes_slashes=True)]
    repeat = match["repeat"] or ""
    regex = ".*" if repeat in ("*", "+") else match["regex"] or match["braced"]
    parameter = _with_regex(match["name"] or match["plain"], regex)
    return [parameter._replace(is_optional=repeat in ("?", "*"))]


def with_regexes(text: str) -> Pattern:
    """As Spring, chi and actix-web write it: `/orders/{id:[0-9]+}`, `/files/**`."""
    return _split(_WITH_REGEX, text, _in_braces)


def _in_braces(match: re.Match[str]) -> list[str | Parameter]:
    takes_rest = not match["name"] or match["star"] or match["tail"]
    return [_with_regex(match["name"] or "path", ".*" if takes_rest else match["regex"])]


def _with_regex(name: str, regex: str | None) -> Parameter:
    return Parameter(name, regex or "[^/]+", takes_slashes=regex in (".*", ".+"))


def _split(
    syntax: re.Pattern[str], text: str, read: Callable[[re.Match[str]], list[str | Parameter]]
) -> Pattern:
    parts: list[str | Parameter] = []
    start = 0
    for match in syntax.finditer(text):
        parts += [
            text[start : match.start()],
            *([UNKNOWN_PREFIX] if match[0] == HOLE else read(match)),
        ]
        start = match.end()
    return Pattern((*parts, text[start:]))


def _parts(
    syntax: re.Pattern[str], text: str, converters: Mapping[str, str]
) -> Iterator[str | Parameter]:
    start = 0
    for match in syntax.finditer(text):
        yield text[start : match.start()]
        start, converter = match.end(), match["converter"] or ""
        if match[0] == HOLE:
            yield UNKNOWN_PREFIX
        elif converter == "path":
            yield Parameter(match["name"], ".*", takes_slashes=True)
        else:
            yield Parameter(match["name"], converters.get(converter, ""))
    yield text[start:]


def of_regex(text: str) -> Pattern:
    """Each group or repeat is a parameter. One without a name is numbered."""
    is_closed = text.endswith(("$", r"\Z"))
    text = text.removeprefix("^").removesuffix("$").removesuffix(r"\Z")
    has_optional_slash = text.endswith("/?")
    text = text.removesuffix("?") if has_optional_slash else text
    parts: list[str | Parameter] = []
    position = 0
    while position < len(text):
        end = _end_of_atom(text, position)
        repeat = _REPEAT.match(text, end)
        piece = text[position : repeat.end() if repeat else end]
        position += len(piece)
        number = sum(isinstance(each, Parameter) for each in parts) + 1
        parts.append(_part_of_regex(piece, number))
    return Pattern(tuple(parts), not is_closed, has_optional_slash)


def _end_of_atom(text: str, start: int) -> int:
    depth = 0
    for atom in _ATOM.finditer(text, start):
        depth += {"(": 1, ")": -1}.get(atom[0], 0)
        if depth <= 0:
            return atom.end()
    return len(text)


def _part_of_regex(piece: str, number: int) -> str | Parameter:
    if piece == HOLE:
        return UNKNOWN_PREFIX
    if len(piece) == 1 or (len(piece) == 2 and piece[0] == "\\" and not piece[1].isalnum()):
        return piece[-1]
    named = _NAMED_GROUP.search(piece)
    regex = _NAMED_GROUP.sub("(?:", piece)
    takes_slashes = _MAY_TAKE_SLASH.search(_SETS_WITHOUT_SLASH.sub("x", regex)) is not None
    return Parameter(named[1] if named else str(number), regex, takes_slashes)
