"""The names that protoc and its plugins give to a file's definitions.

Each language spells `user_id` in its own way, so names are compared as `folded` gives them.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_producers import proto as p
from graphy_resolvers.binding.semantics import Semantics
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.frameworks.grpc.things import Role, Thing
from graphy_resolvers.languages.proto import names


class Naming(NamedTuple):
    """One language's patterns, in which `{}` is the name of a service."""

    in_file: dict[Role, str]
    in_service: dict[Role, str] = {}  # noqa: RUF012 (it is never changed)
    has_accessors: bool = False
    """Whether fields are read and set by methods, such as `getItemsList` and `addItems`."""


NAMINGS = {
    "python": Naming(
        {
            Role.CLIENT: "{}Stub {}AsyncStub {}",
            Role.SERVER: "{}Servicer {}Base",
            Role.REGISTRATION: "add_{}Servicer_to_server",
        }
    ),
    "go": Naming(
        {
            Role.CLIENT: "{}Client New{}Client",
            Role.SERVER: "Unimplemented{}Server Unsafe{}Server Unimplemented{}Handler",
            Role.REGISTRATION: "Register{}Server Register{}HandlerServer New{}Handler",
            Role.SERVICE: "{}Server {}Handler {}_ServiceDesc",
        }
    ),
    "java": Naming(
        {Role.SERVICE: "{}Grpc"},
        {
            Role.CLIENT: "{}Stub {}BlockingStub {}BlockingV2Stub {}FutureStub "
            "newStub newBlockingStub newBlockingV2Stub newFutureStub",
            Role.SERVER: "{}ImplBase AsyncService",
        },
        has_accessors=True,
    ),
    "csharp": Naming({Role.SERVICE: "{}"}, {Role.CLIENT: "{}Client", Role.SERVER: "{}Base"}),
    "rust": Naming(
        {Role.SERVICE: "{}_client {}_server"}, {Role.CLIENT: "{}Client", Role.SERVER: "{}"}
    ),
    "typescript": Naming(
        {
            Role.SERVICE: "{} {}Service {}Definition",
            Role.CLIENT: "{}Client I{}Client {}ClientImpl {}PromiseClient",
            Role.SERVER: "{}Server I{}Server {}Controller {}Implementation",
        },
        {Role.SERVICE: "service"},
        has_accessors=True,
    ),
}

_AFTER_TYPES = ("", "schema", "orbuilder")
_BEFORE_FIELDS = ("get", "has", "set", "addall", "add", "putall", "put", "clear", "merge", "remove")
_OF_WHOLE_LISTS = ("list", "map", "orbuilderlist", "builderlist")
_OF_ITEMS = ("", "builder", "orbuilder", "ordefault", "orthrow")
_OF_SCALARS = ("count", "bytes", "value", "case", "asu8", "asb64")
_START_OF_WORD = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")


def folded(name: str) -> str:
    return name.removeprefix("r#").replace("_", "").lower()


def in_file(ev: Semantics, unit: Unit) -> dict[str, Thing]:
    """What is generated at the top of a module, by folded name."""
    return ev.get(unit.lookups, in_file, {}, _in_file, ev, unit)


def _in_file(ev: Semantics, unit: Unit) -> dict[str, Thing]:
    found: dict[str, Thing] = {}
    definitions = names.members(ev, unit, f.TOP)
    services = [each for each in definitions if each.fact.kind == p.SERVICE]
    for definition in definitions:
        if definition.fact.kind in (p.MESSAGE, p.ENUM):
            for suffix in _AFTER_TYPES:
                found.setdefault(folded(definition.fact.name) + suffix, of_type(definition))
            for name, thing in _flattened(ev, definition, folded(definition.fact.name)):
                found.setdefault(name, thing)
    for service in services:
        found = _by_patterns(service, NAMINGS[ev.family].in_file) | _streams(ev, service) | found
    for enum in definitions:
        if enum.fact.kind == p.ENUM and ev.family == "python":
            found = _constants(ev, enum) | found
    return found


def _flattened(ev: Semantics, outer: Def, prefix: str) -> Iterator[tuple[str, Thing]]:
    """Where types cannot nest, `Cart.Item` is `Cart_Item`. Go names a field of a `oneof` so too."""
    for inner in names.members(ev, outer.unit, outer.key):
        name = prefix + folded(inner.fact.name)
        if inner.fact.kind == p.FIELD:
            if ev.family == "go":
                yield name, Thing(Role.MESSAGE, outer, named=inner)
            continue
        yield from ((name + suffix, of_type(inner)) for suffix in _AFTER_TYPES)
        yield from _flattened(ev, inner, name)
        if inner.fact.kind == p.ENUM:
            yield from ((prefix + each, thing) for each, thing in _constants(ev, inner).items())


def _streams(ev: Semantics, service: Def) -> dict[str, Thing]:
    """Go's `Till_WatchClient` is a stream of responses, and `Till_WatchServer` one of requests."""
    found = {}
    for rpc in names.members(ev, service.unit, service.key):
        name = folded(service.fact.name + rpc.fact.name)
        for side, carried in (("client", response_of(ev, rpc)), ("server", request_of(ev, rpc))):
            for message in carried:
                found[name + side] = message._replace(wrappers=1)
    return found


def in_service(ev: Semantics, service: Def) -> dict[str, Thing]:
    return _by_patterns(service, NAMINGS[ev.family].in_service)


def _by_patterns(service: Def, patterns: dict[Role, str]) -> dict[str, Thing]:
    """A use of a service would depend on every rpc of it, so none of these names the node."""
    return {
        folded(pattern.format(service.fact.name)): Thing(role, service)
        for role, listed in patterns.items()
        for pattern in listed.split()
    }


def members(ev: Semantics, holder: Def) -> dict[str, Def]:
    """By folded name, with those that only a copy of its file has."""
    return ev.get(holder.memos, members, {}, _members, ev, holder)


def _members(ev: Semantics, holder: Def) -> dict[str, Def]:
    copies = [each for each in names.namesakes(ev, holder) if each.id == holder.id]
    found = [member for copy in copies for member in names.members(ev, copy.unit, copy.key)]
    # Beside the type `Status`, a message often has the field `status`.
    fields = {folded(each.fact.name): each for each in found if each.fact.sort != f.CLASS}
    types = {f.TYPE_SPACE + folded(x.fact.name): x for x in found if x.fact.sort == f.CLASS}
    return fields | types


def in_message(ev: Semantics, message: Def, written: str) -> Thing | None:
    """A field, by its name or by that of a method for it, or else something nested."""
    if message.fact.kind == p.ENUM:
        return _constants(ev, message).get(folded(written))
    known, name = members(ev, message), folded(written)
    field, nested = known.get(name), known.get(f.TYPE_SPACE + name)
    is_spelled_as_type = written[:1].isupper() and ev.family not in ("go", "csharp")
    if nested and (is_spelled_as_type or not field):
        return of_type(nested)
    if field:
        return _value_of(ev, field)
    if found := _by_accessor(ev, message, known, name):
        return found
    enums = [each for each in known.values() if each.fact.kind == p.ENUM]
    return next(filter(None, (_constants(ev, enum).get(name) for enum in enums)), None)


def _by_accessor(ev: Semantics, message: Def, known: dict[str, Def], name: str) -> Thing | None:
    for prefix in filter(name.startswith, _BEFORE_FIELDS):
        for suffix in filter(name.endswith, (*_OF_ITEMS, *_OF_WHOLE_LISTS, *_OF_SCALARS)):
            field = known.get(name.removeprefix(prefix).removesuffix(suffix))
            if not field:
                continue
            if prefix == "has" or suffix in _OF_SCALARS:
                return Thing(Role.SCALAR, named=field)
            if prefix != "get" and suffix != "builder":  # a builder gives itself back
                return Thing(Role.MESSAGE, message, named=field)
            value = _value_of(ev, field)
            is_item = NAMINGS[ev.family].has_accessors and suffix in _OF_ITEMS
            return value._replace(wrappers=0) if is_item else value
    return None


def _value_of(ev: Semantics, field: Def) -> Thing:
    held = names.type_at(ev, field.unit, ev.body(field).value)
    if not held or held.fact.kind != p.MESSAGE:
        return Thing(Role.SCALAR, named=field)
    return Thing(Role.MESSAGE, held, field, wrappers=1 if field.fact.flags & p.HAS_MANY else 0)


def _constants(ev: Semantics, enum: Def) -> dict[str, Thing]:
    """Some languages call the `COLOR_RED` of the enum `Color` only `Red`."""
    found = {}
    for name, constant in members(ev, enum).items():
        for spelling in (name.removeprefix(folded(enum.fact.name)), name):
            found[spelling] = Thing(Role.SCALAR, named=constant)
    return found


def of_type(definition: Def) -> Thing:
    return Thing(Role.MESSAGE, definition, named=definition)


def rpc_named(ev: Semantics, service: Def, written: str) -> Def | None:
    known, name = members(ev, service), folded(written)
    return known.get(name) or known.get(name.removesuffix("async"))


def request_of(ev: Semantics, rpc: Def) -> list[Thing]:
    (signature,) = ev.body(rpc).signatures
    return _carried(ev, rpc, signature.parameters[0].value, p.TAKES_MANY)


def response_of(ev: Semantics, rpc: Def) -> list[Thing]:
    (signature,) = ev.body(rpc).signatures
    return _carried(ev, rpc, signature.result, p.HAS_MANY)


def _carried(ev: Semantics, rpc: Def, term: int, flag_of_stream: int) -> list[Thing]:
    message = names.type_at(ev, rpc.unit, term)
    wrappers = 1 if rpc.fact.flags & flag_of_stream else 0
    return [Thing(Role.MESSAGE, message, wrappers=wrappers)] if message else []


def likely_field(written: str) -> str:
    """`user_id`, for `getUserId`. It only names a label, by which a diff finds what it broke."""
    words = _START_OF_WORD.sub("_", written).lower().split("_")
    if len(words) > 1 and words[0] in _BEFORE_FIELDS:
        words = words[2:] if words[1] == "all" else words[1:]
        if len(words) > 1 and words[-1] in ("list", "count", "map"):
            words.pop()
    return "_".join(words)


def likely_rpc(written: str) -> str:
    words = written.removesuffix("Async").split("_")
    return "".join([word[:1].upper() + word[1:] for word in words])
