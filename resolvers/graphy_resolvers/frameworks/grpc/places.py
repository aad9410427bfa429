"""Which `.proto` files a module or a package is generated from, as protoc decides that.

The code may be missing, installed or in the repo. Code that someone wrote is never taken for it.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from graphy_producers import go as g
from graphy_producers.ids import bare, unsegment
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import OWN, Place
from graphy_resolvers.binding.roles import GENERATED
from graphy_resolvers.binding.semantics import Semantics
from graphy_resolvers.binding.values import (
    Atom,
    Class,
    Composite,
    External,
    Function,
    Instance,
    ModuleValue,
    Variable,
)
from graphy_resolvers.frameworks.grpc.things import Role, Thing
from graphy_resolvers.languages.proto import CATALOG, catalog

_PYTHON_MODULE = re.compile(r"(?P<stem>\w+?)_(?:pb2(?:_grpc)?|(?P<is_doubtful>grpc))")
_GO_FILE = re.compile(r"(?P<stem>.+?)(?:_grpc\.pb|\.pb|\.connect)\.go")
_GO_NAME = re.compile(r"(?P<package>.+?)(?:\.(?P<path>[A-Z][\w.]*))?")
_SCRIPT_MODULE = re.compile(
    r"(?P<stem>[\w-]+?)"
    r"(?P<mark>_grpc_pb|_grpc_web_pb|_pb|_connect|_connectweb|ServiceClientPb|\.pb"
    r"|\.client|\.grpc-client|\.grpc-server)?"
    r"(?:\.d)?(?:\.[cm]?[jt]s)?(?:\.(?P<path>[\w.]+))?"
)
_LOADED_TYPES = "ProtoGrpcType"  # what proto-loader-gen-types calls all that is loaded
_MISSING = (reasons.NO_SUCH_MODULE, reasons.NOT_EXPORTED, reasons.EXCLUDED)


class Address(NamedTuple):
    """A namespace, and the names that lead from it to a definition."""

    namespace: Thing
    path: Sequence[str] = ()


def namespace(ev: Semantics, key: str) -> Thing:
    return Thing(Role.NAMESPACE, name=key, files=ev.holder_keys(CATALOG, key))


def of_atom(ev: Semantics, atom: Atom) -> Address | None:
    if isinstance(atom, Composite) and atom.shape == g.POINTER and len(atom.parts[0]) == 1:
        (atom,) = atom.parts[0]
    if isinstance(atom, External):
        of_name = _OF_NAME.get(ev.family)
        is_of_language = atom.reason in (reasons.STDLIB, reasons.BUILTIN)
        return of_name(ev, atom) if of_name and not is_of_language else None
    if isinstance(atom, Class | Instance | Function | Variable):
        definition = atom.definition
        if definition.unit.is_prelude or not definition.id:
            return None
        path = unsegment(bare(definition.fact.path)).split(".")
        return _OF_FILE[ev.family](ev, definition.unit.place, path)
    if isinstance(atom, ModuleValue):
        module = ev.module(atom.key)
        if ev.family in ("python", "typescript", "rust") and module.files:
            return _OF_FILE[ev.family](ev, ev.place(module.files[0]), [])
    return None


def _is_generated(place: Place) -> bool:
    return place.role == GENERATED or place.origin != OWN


def _by_stem(ev: Semantics, stem: str, folders: Sequence[str]) -> Thing:
    """Generated code mirrors the folders, so those tell `v1/till.proto` from `v2/till.proto`."""

    def overlap(file: str) -> int:
        return len(posixpath.commonprefix([file.split("/")[-2::-1], [*reversed(folders)]]))

    found = namespace(ev, catalog.key_of_stem(stem))
    best = max(map(overlap, found.files), default=0)
    if "google" in folders[-3:] and not best:  # one of Google's own, such as `empty.proto`
        return found._replace(files=())
    return found._replace(files=tuple([file for file in found.files if overlap(file) == best]))


def _python(ev: Semantics, names: Sequence[str], is_generated: bool) -> Address | None:
    for position, name in enumerate(names):
        module = _PYTHON_MODULE.fullmatch(name)
        if module and (is_generated or not module["is_doubtful"]):
            return Address(_by_stem(ev, module["stem"], names[:position]), names[position + 1 :])
    return None


def _python_name(ev: Semantics, outside: External) -> Address | None:
    return _python(ev, outside.literal.split("."), is_generated=True)


def _python_file(ev: Semantics, place: Place, path: list[str]) -> Address | None:
    *folders, module = place.dotted.split(".")
    if not module.endswith(("_pb2", "_grpc")):
        return None
    return _python(ev, [*folders, module, *path], _is_generated(place))


def _go_name(ev: Semantics, outside: External) -> Address | None:
    written = _GO_NAME.fullmatch(outside.literal)
    if not written or not written["path"]:
        return None
    package = written["package"]
    if package.endswith("connect"):  # Connect writes `tillpb/tillpbconnect`
        package = posixpath.dirname(package)
    found = namespace(ev, catalog.GO + package)
    if not found.files and outside.reason in _MISSING:  # it is in a module of the repo's
        found = namespace(ev, catalog.GO + posixpath.basename(package))
    return Address(found, written["path"].split("."))


def _go_file(ev: Semantics, place: Place, path: list[str]) -> Address | None:
    *folders, name = place.file.split("/")
    written = _GO_FILE.fullmatch(name)
    if not written:
        return None
    if place.origin != OWN:
        package = unsegment((place.scope or "").replace(".", "/"))
        return _go_name(ev, External(".".join([package, *path]), reasons.OUTSIDE_RING))
    if name.endswith(".connect.go"):
        folders = folders[:-1]
    return Address(_by_stem(ev, written["stem"], folders), path)


def _script(ev: Semantics, written: str, is_generated: bool) -> Address | None:
    """`written` is a path, and then any names inside that module."""
    *folders, last = written.split("/")
    module = _SCRIPT_MODULE.fullmatch(last)
    if not module:
        return None
    path = (module["path"] or "").split(".")
    if path[0] == _LOADED_TYPES:
        return Address(namespace(ev, catalog.PACKAGE), path[1:])
    if not is_generated and not (module["mark"] or "").endswith(("pb", "Pb")):
        return None
    return Address(_by_stem(ev, module["stem"], folders), [*filter(None, path)])


def _script_name(ev: Semantics, outside: External) -> Address | None:
    """ts-proto gives `till.proto` the plain name `till`, which counts only if it is missing."""
    is_alias = outside.literal.startswith(("@/", "~/", "#", "src/"))
    return _script(ev, outside.literal, is_generated=is_alias or outside.reason in _MISSING)


def _script_file(ev: Semantics, place: Place, path: list[str]) -> Address | None:
    is_generated = place.role == GENERATED
    if not is_generated and "pb" not in place.file.lower() and _LOADED_TYPES not in path:
        return None
    return _script(ev, ".".join([place.file, *path]), is_generated)


def _in_namespaces(space: str) -> Callable[[Semantics, External], Address]:
    return lambda ev, outside: Address(namespace(ev, space), outside.literal.split("."))


def _java_file(ev: Semantics, place: Place, path: list[str]) -> Address | None:
    """No comment at its top marks the class of a service as generated."""
    if _is_generated(place) or place.file.endswith("Grpc.java"):
        return Address(namespace(ev, catalog.JAVA), path)
    return None


def _csharp_file(ev: Semantics, place: Place, path: list[str]) -> Address | None:
    return Address(namespace(ev, catalog.CSHARP), path) if _is_generated(place) else None


def _rust_file(ev: Semantics, place: Place, path: list[str]) -> Address | None:
    if place.role != GENERATED:
        return None
    return Address(of_rust_output(ev, posixpath.basename(place.file).removesuffix(".rs")), path)


def of_rust_output(ev: Semantics, stem: str) -> Thing:
    """Prost names a file after the package, and `_.rs` is for the files that have none."""
    return namespace(ev, catalog.PACKAGE + stem.removesuffix(".tonic").removeprefix("_"))


_OF_NAME: dict[str, Callable[[Semantics, External], Address | None]] = {
    "python": _python_name,
    "go": _go_name,
    "typescript": _script_name,
    "java": _in_namespaces(catalog.JAVA),
    "csharp": _in_namespaces(catalog.CSHARP),
}
_OF_FILE: dict[str, Callable[[Semantics, Place, list[str]], Address | None]] = {
    "python": _python_file,
    "go": _go_file,
    "typescript": _script_file,
    "java": _java_file,
    "csharp": _csharp_file,
    "rust": _rust_file,
}
