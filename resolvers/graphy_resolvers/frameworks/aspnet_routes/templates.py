"""ASP.NET Core's route templates, such as `orders/{id:int}` and `{*rest}`."""

from __future__ import annotations

import re

from graphy_resolvers.binding.url_shapes import Parameter, Pattern
from graphy_resolvers.kits import url_patterns
from graphy_resolvers.kits.url_patterns import HOLE

_PARAMETER = re.compile(r"\{(?P<stars>\**)(?P<name>\w+)(?P<rest>(?:[^{}]|\{\{|\}\})*)\}|\0")
_CONSTRAINTS = {"int": "-?[0-9]+", "long": "-?[0-9]+", "guid": "[0-9a-fA-F-]{32,36}"}


def parse(template: str) -> Pattern:
    parts: list[str | Parameter] = []
    start, template = 0, template.rstrip("/")
    for match in _PARAMETER.finditer(template):
        parts += [template[start : match.start()], _parameter(match)]
        start = match.end()
    return Pattern((*parts, template[start:]), is_lenient=True)


def _parameter(match: re.Match[str]) -> Parameter:
    if match[0] == HOLE:
        return url_patterns.UNKNOWN_PREFIX
    if match["stars"]:
        return Parameter(match["name"], ".*", takes_slashes=True, is_optional=True)
    rest = match["rest"]
    constraint = re.split(r"[:?=(]", rest.removeprefix(":"))[0]
    is_optional = rest.endswith("?") or "=" in rest
    return Parameter(match["name"], _CONSTRAINTS.get(constraint, "[^/]+"), is_optional=is_optional)
