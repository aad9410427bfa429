"""The types of Java SE. Each becomes a unit of the prelude when it is first asked for.

`platform.txt.gz` has a line for each type, and `tests/bench/oracles/PlatformTypes.java` prints it. Tabs separate the
type's name, its head and its members:

    class|final|interface <T;U:BOUND&BOUND> BASE...
    method|static|abstract|new NAME <T> RESULT PARAMETER...
    field NAME TYPE
    type NAME
"""

from __future__ import annotations

import gzip
import re
from functools import cache
from importlib.resources import files

from graphy_producers import facts as f
from graphy_producers import java as j
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits.overloading import OverloadSemantics

PACKAGES = re.compile(
    r"(?:java|jdk|sun|com\.sun|org\.w3c\.dom|org\.xml\.sax|org\.ietf\.jgss|javax\.(?:accessibility|annotation\.processing"
    r"|crypto|imageio|lang|management|naming|net|print|rmi|script|security|smartcardio|sound|sql|swing|tools|transaction\.xa|xml))(?:\.|$)"
)
_TOKEN = re.compile(r"[\w$.]+|\[]|[<,>]")
_PRIMITIVES = frozenset({"boolean", "byte", "short", "char", "int", "long", "float", "double"})
_FLAGS = {
    "static": f.STATIC,
    "abstract": f.ABSTRACT,
    "interface": f.ABSTRACT,
    "new": f.CONSTRUCTOR,
    "final": f.FINAL,
}
_COMPLETE = (f.NOTHING,)  # in a prelude, a decorator says that all of a class's members are listed


def library_class(ev: OverloadSemantics, path: str) -> Def | None:
    return ev.get(ev.memos, path, None, _loaded, ev, path) if path in _table() else None


def _loaded(ev: OverloadSemantics, path: str) -> Def:
    assert ev.prelude
    return ev.definition(
        Unit(f"{ev.prelude.key}/{path}", ev.prelude.place, {}, _summary(path)), path
    )


@cache
def _table() -> dict[str, str]:
    lines = (
        gzip.decompress(files(__package__).joinpath("platform.txt.gz").read_bytes())
        .decode()
        .splitlines()
    )
    return {path: rest for path, _, rest in (line.partition("\t") for line in lines[1:])}


@cache
def _summary(path: str) -> f.Summary:
    head, *members = _table()[path].split("\t")
    reader = _Reader(path, *head.split())
    for member in members:
        reader.add(*member.split())
    scopes = {path: reader.entries()}  # which adds terms
    return f.Summary(list(reader.terms), reader.definitions, scopes, ())


class _Reader:
    """Gives one line the terms that the producer would give such a declaration."""

    def __init__(self, path: str, kind: str, parameters: str, *bases: str) -> None:
        self.path = path
        self.terms = {term: index for index, term in enumerate(f.first_terms())}
        self.definitions: dict[str, f.Definition] = {}
        self._entries: dict[str, list[int]] = {}
        self._variables = self._declare(parameters, path, {})
        self.definitions[path] = f.Definition(
            f.CLASS,
            "interface" if kind == "interface" else "class",
            path.rpartition(".")[2],
            path,
            f.TOP,
            _FLAGS.get(kind, 0),
            bases=tuple(
                [self._term(f.TypeOf(self._value(base, self._variables))) for base in bases]
            ),
            decorators=_COMPLETE,
            type_parameters=tuple(self._variables.values()),
        )

    def entries(self) -> dict[str, int]:
        return {
            name: arms[0] if len(arms) == 1 else self._term(f.Join(tuple(arms)))
            for name, arms in self._entries.items()
        }

    def add(self, kind: str, name: str, *rest: str) -> None:
        path = f"{self.path}.{name}"
        if kind == "type":
            self._entries[f.TYPE_SPACE + name] = [self._term(f.Global(f.TYPE_SPACE + path))]
            return
        key = f"{path} {len(self.definitions)}"
        if kind == "field":
            entry, value = name, self._value(rest[0], self._variables)
            self.definitions[key] = f.Definition(
                f.VARIABLE, "var", name, path, self.path, value=value
            )
        else:
            entry = f.CONSTRUCTORS if kind == "new" else f.METHOD_SPACE + name
            flags = _FLAGS.get(kind, 0) | (f.OVERLOADED if entry in self._entries else 0)
            signatures = (self._signature(key, kind == "new", *rest),)
            self.definitions[key] = f.Definition(
                f.FUNCTION, "method", name, path, self.path, flags, signatures=signatures
            )
        self._entries.setdefault(entry, []).append(self._term(f.Defined(key)))

    def _signature(
        self, key: str, builds: bool, parameters: str, result: str, *taken: str
    ) -> f.Signature:
        own = self._declare(parameters, key, self._variables)
        variables = self._variables | own
        declared = [
            f.Parameter(
                str(at),
                f.REST if each.endswith("...") else f.POSITIONAL,
                self._value(each.removesuffix("..."), variables),
            )
            for at, each in enumerate(taken)
        ]
        if builds:
            result = f"{self.path}<{','.join(self._variables)}>" if self._variables else self.path
        return f.Signature(tuple(declared), self._value(result, variables), tuple(own.values()))

    def _declare(self, parameters: str, owner: str, outer: dict[str, int]) -> dict[str, int]:
        listed = [each.partition(":") for each in parameters[1:-1].split(";") if each]
        own = {name: self._term(f.Defined(f"{owner}.<{name}>")) for name, _, _ in listed}
        for name, _, written in listed:
            bounds = [self._value(each, outer | own) for each in written.split("&") if each]
            bound = (
                bounds[0]
                if len(bounds) == 1
                else self._term(f.Both(tuple(bounds)))
                if bounds
                else f.NO_TERM
            )
            key, value = f"{owner}.<{name}>", bound or self._term(f.Builtin(j.OBJECT))
            self.definitions[key] = f.Definition(
                f.TYPE_PARAMETER, "", name, key, owner, value=value, bases=(bound,)
            )
        return own

    def _term(self, term: f.Term) -> int:
        return self.terms.setdefault(term, len(self.terms))

    def _value(self, written: str, variables: dict[str, int]) -> int:
        return self._next_value(_TOKEN.findall(written)[::-1], variables)

    def _next_value(self, tokens: list[str], variables: dict[str, int]) -> int:
        name, arguments = tokens.pop(), []
        if tokens[-1:] == ["<"]:
            while tokens.pop() != ">":
                arguments.append(self._next_value(tokens, variables))
        if name in _PRIMITIVES:
            value = self._term(f.Builtin(j.PRIMITIVE + name))
        elif name == "void":
            value = f.NOTHING
        else:
            named = variables.get(name) or self._term(f.Global(f.TYPE_SPACE + name))
            value = self._term(f.Instance(named, tuple(arguments)))
        while tokens[-1:] == ["[]"]:
            tokens.pop()
            value = self._term(f.Builtin(f.ARRAY, (value,)))
        return value
