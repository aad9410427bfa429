"""The types of Java SE. Each becomes a unit of the prelude when it is first asked for.

`platform.txt.gz` has a line for each type, and `tests/bench/oracles/PlatformTypes.java` prints it.
Tabs separate the type's name, its head and its members:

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
    r"""(?: java | jdk | sun | com\.sun | org\.w3c\.dom | org\.xml\.sax | org\.ietf\.jgss
        | javax\.(?: accessibility | annotation\.processing | crypto | imageio | lang | management
            | naming | net | print | rmi | script | security | smartcardio | sound | sql | swing
            | tools | transaction\.xa | xml )
        ) (?: \. | $ )""",
    re.VERBOSE,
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
    unit = Unit(f"{ev.prelude.key}/{path}", ev.prelude.place, {}, _summary(path))
    return ev.definition(unit, path)


@cache
def _table() -> dict[str, str]:
    """The rest of each type's line, by its name."""
    packed = files(__package__).joinpath("platform.txt.gz").read_bytes()
    _heading, *lines = gzip.decompress(packed).decode().splitlines()
    return {path: rest for path, _, rest in (line.partition("\t") for line in lines)}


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

    def __init__(self, path: str, kind: str, type_parameters: str, *bases: str) -> None:
        self._path = path
        self.terms = {term: index for index, term in enumerate(f.first_terms())}
        self.definitions: dict[str, f.Definition] = {}
        self._entries: dict[str, list[int]] = {}
        self._variables = self._declare_type_parameters(type_parameters, path, {})
        base_types = [self._term(f.TypeOf(self._value(base, self._variables))) for base in bases]
        self.definitions[path] = f.Definition(
            sort=f.CLASS,
            kind="interface" if kind == "interface" else "class",
            name=path.rpartition(".")[2],
            path=path,
            parent=f.TOP,
            flags=_FLAGS.get(kind, 0),
            bases=tuple(base_types),
            decorators=_COMPLETE,
            type_parameters=tuple(self._variables.values()),
        )

    def entries(self) -> dict[str, int]:
        return {
            name: overloads[0] if len(overloads) == 1 else self._term(f.Join(tuple(overloads)))
            for name, overloads in self._entries.items()
        }

    def add(self, kind: str, name: str, *rest: str) -> None:
        path = f"{self._path}.{name}"
        if kind == "type":
            self._entries[f.TYPE_SPACE + name] = [self._term(f.Global(f.TYPE_SPACE + path))]
            return
        key = f"{path} {len(self.definitions)}"
        if kind == "field":
            entry, value = name, self._value(rest[0], self._variables)
            definition = f.Definition(f.VARIABLE, "var", name, path, self._path, value=value)
        else:
            entry = f.CONSTRUCTORS if kind == "new" else f.METHOD_SPACE + name
            flags = _FLAGS.get(kind, 0) | (f.OVERLOADED if entry in self._entries else 0)
            signature = self._signature(key, kind, *rest)
            definition = f.Definition(
                f.FUNCTION, "method", name, path, self._path, flags, signatures=(signature,)
            )
        self.definitions[key] = definition
        self._entries.setdefault(entry, []).append(self._term(f.Defined(key)))

    def _signature(
        self, key: str, kind: str, type_parameters: str, result: str, *parameter_types: str
    ) -> f.Signature:
        own = self._declare_type_parameters(type_parameters, key, self._variables)
        variables = self._variables | own
        parameters = []
        for position, written in enumerate(parameter_types):
            passing = f.REST if written.endswith("...") else f.POSITIONAL
            value = self._value(written.removesuffix("..."), variables)
            parameters.append(f.Parameter(str(position), passing, value))
        if kind == "new":
            result = f"{self._path}<{','.join(self._variables)}>" if self._variables else self._path
        return f.Signature(tuple(parameters), self._value(result, variables), tuple(own.values()))

    def _declare_type_parameters(
        self, written: str, owner: str, outer: dict[str, int]
    ) -> dict[str, int]:
        """Reads `<T;U:BOUND&BOUND>`, and gives the term of each by its name."""
        declarations = [each.partition(":") for each in written[1:-1].split(";") if each]
        bounds_by_name = {name: bounds for name, _, bounds in declarations}
        own = {name: self._term(f.Defined(f"{owner}.<{name}>")) for name in bounds_by_name}
        for name, bounds in bounds_by_name.items():
            key = f"{owner}.<{name}>"
            bound = self._bound(bounds, outer | own)
            value = bound or self._term(f.Builtin(j.OBJECT))
            self.definitions[key] = f.Definition(
                f.TYPE_PARAMETER, "", name, key, owner, value=value, bases=(bound,)
            )
        return own

    def _bound(self, written: str, variables: dict[str, int]) -> int:
        if not written:
            return f.NO_TERM
        bounds = [self._value(bound, variables) for bound in written.split("&")]
        return bounds[0] if len(bounds) == 1 else self._term(f.Both(tuple(bounds)))

    def _term(self, term: f.Term) -> int:
        return self.terms.setdefault(term, len(self.terms))

    def _value(self, written: str, variables: dict[str, int]) -> int:
        """A value of a type such as `java.util.List<T>[]`."""
        return self._next_value(_TOKEN.findall(written)[::-1], variables)

    def _next_value(self, tokens: list[str], variables: dict[str, int]) -> int:
        """`tokens` is a stack, with the next one last."""
        name = tokens.pop()
        arguments = []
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
