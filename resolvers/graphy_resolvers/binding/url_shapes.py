"""The path of a route, in parts."""

from __future__ import annotations

from typing import Final, NamedTuple

ANY_METHOD: Final = "*"


class Parameter(NamedTuple):
    """Of a path."""

    name: str
    regex: str = "[^/]+"  # empty if what it takes is not known
    takes_slashes: bool = False
    is_optional: bool = False  # with the slash before it, where it is last


class Pattern(NamedTuple):
    """`/orders/{id}/pay` has the parts `/orders/`, a parameter and `/pay`."""

    parts: tuple[str | Parameter, ...] = ()
    is_open: bool = False  # anything may follow it
    has_optional_slash: bool = False  # at its end
    is_lenient: bool = False  # neither case nor a last slash matters

    def then(self, rest: Pattern) -> Pattern:
        return rest._replace(parts=(*self.parts, *rest.parts))

    @property
    def path(self) -> str:
        written = (each if isinstance(each, str) else f"{{{each.name}}}" for each in self.parts)
        return "/" + "".join(written).removeprefix("/")
