"""A verb's parameters are those of its function that are marked as an `Argument` or an `Option`.

    def descend(
        estate: OpenEstate,
        symbol: Annotated[str, Argument()],
        *,
        depth: Annotated[int | None, Option("Go at most this many hops.", minimum=1)] = None,
    ) -> ReachResult: ...

gives `graphy descend SYMBOL --depth N`. The signature says the type and the default. A `bool` is a
switch, and a `Sequence[str]` may be repeated.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from types import SimpleNamespace, UnionType
from typing import Any, NamedTuple, TypeVar, Union, get_args, get_origin, get_type_hints

Returned = TypeVar("Returned")

REQUIRED = inspect.Parameter.empty
_SUPPLIED = frozenset({"estate", "where", "as_json", "server"})  # see `verbs.py`


class Argument(NamedTuple):
    """On the command line, it is given by position."""

    metavar: str | None = None
    choices: Sequence[str] = ()


class Option(NamedTuple):
    """On the command line, it is given by a flag."""

    help: str | None
    """None hides the flag. `{choices}` stands for a list of them."""
    metavar: str | None = None
    flags: tuple[str, ...] = ()
    """If not the parameter's name, with dashes."""
    choices: Sequence[str] | Callable[[], Sequence[str]] = ()
    """A function, if they take time to find."""
    minimum: float | None = None
    if_bare: str | None = None
    """Its value if the flag is given with none."""


class OptionsOf(NamedTuple):
    """On `**options`: the options of that function, less those that this one has itself."""

    function: Callable[..., Any]


class Parameter(NamedTuple):
    name: str
    type: type
    """`str`, `int`, `float` or `bool`. Of a repeated parameter, that of each value."""
    is_repeated: bool
    default: Any
    mark: Argument | Option

    @property
    def choices(self) -> Sequence[str]:
        choices = self.mark.choices
        return choices() if callable(choices) else choices


@cache
def parameters_of(function: Callable[..., Any]) -> list[Parameter]:
    declared = inspect.signature(function).parameters
    found = []
    for name, hint in _hints_of(function).items():
        for mark in getattr(hint, "__metadata__", ()):
            if isinstance(mark, OptionsOf):
                found += [
                    each
                    for each in parameters_of(mark.function)
                    if isinstance(each.mark, Option) and each.name not in declared
                ]
            elif isinstance(mark, Argument | Option):
                found.append(_parameter(declared[name], hint.__origin__, mark))
    return found


def takes(function: Callable[..., Any], name: str) -> bool:
    return name in inspect.signature(function).parameters


def call(function: Callable[..., Returned], values: Mapping[str, Any]) -> Returned:
    """Gives the function those of the values that it names. `**options` gets users' other ones."""
    signature = inspect.signature(function)
    chosen: Any = {}
    for name, declared in signature.parameters.items():
        if declared.kind is declared.VAR_KEYWORD:
            others = values.keys() - signature.parameters.keys() - _SUPPLIED
            chosen[name] = {other: values[other] for other in others}
        elif name in values:
            chosen[name] = values[name]
    bound = inspect.BoundArguments(signature, chosen)
    return function(*bound.args, **bound.kwargs)


def _hints_of(function: Callable[..., Any]) -> dict[str, Any]:
    """The other annotations are left unread, since they may name what only type checkers import."""
    annotations = {
        name: annotation
        for name, annotation in function.__annotations__.items()
        if name != "return" and name not in _SUPPLIED
    }
    holder = SimpleNamespace(__annotations__=annotations)
    return get_type_hints(holder, function.__globals__, include_extras=True)


def _parameter(declared: inspect.Parameter, hint: Any, mark: Argument | Option) -> Parameter:
    if declared.kind is declared.VAR_POSITIONAL:
        return Parameter(declared.name, hint, is_repeated=True, default=(), mark=mark)
    alternatives = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    return Parameter(
        name=declared.name,
        type=next((each for each in alternatives if each in (bool, int, float)), str),
        is_repeated=any(get_origin(each) is Sequence for each in alternatives),
        default=declared.default,
        mark=mark,
    )


def as_sequence(texts: Sequence[str]) -> Sequence[str]:
    """A caller in Python may give one text where several are allowed."""
    return [texts] if isinstance(texts, str) else texts
