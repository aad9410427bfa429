"""What a namespace holds for one file: the types that its project can see, and the framework's.

A namespace is no node, so its value is only its name.
"""

from __future__ import annotations

import re
from enum import IntEnum
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import razor
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.reasons import Reason
from graphy_resolvers.binding.values import NOTHING, Atom, Class, External, Function, Value
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.csharp import locator

_FRAMEWORK = re.compile(
    r"(?:System|Microsoft\.(?:AspNetCore|CSharp|Extensions|JSInterop|Net|VisualBasic|Win32))"
    r"(?:\.|$)"
)


class _Precedence(IntEnum):
    """Of several types with one full name, the least of these is meant."""

    THIS_FILE = 0
    VISIBLE = 1
    FRAMEWORK = 2
    STAND_IN = 3  # for the platforms that lack the framework's own
    INTERNAL_ELSEWHERE = 4


class Project(NamedTuple):
    seen: dict[str, int]  # the corpora that it can use, each with how near it is
    packages: frozenset[str]  # in lower case
    excluded: frozenset[str]


_NO_PROJECT = Project({}, frozenset(), frozenset())


@cache
def _framework() -> dict[str, frozenset[str]]:
    """The names of the types in the commonest of the framework's namespaces."""
    lines = files(__package__).joinpath("framework.txt").read_text("utf-8").splitlines()
    listed = (line.split() for line in lines if not line.startswith("#"))
    return {namespace: frozenset(names) for namespace, *names in listed}


def is_framework(name: str) -> bool:
    return name == "Microsoft" or _FRAMEWORK.match(name) is not None


def is_plain_type(path: str) -> bool:
    """Whether the framework has this type, and no generic one of its name."""
    namespace, _, name = path.rpartition(".")
    names = _framework().get(namespace, ())
    return name in names and not any(f"{name}{c.ARITY}{arity}" in names for arity in (1, 2, 3))


def project_of(ev: OverloadSemantics, unit: Unit) -> Project:
    key = ev.link(unit, c.PROJECT)
    if not isinstance(key, str):
        return _NO_PROJECT
    return ev.get(ev.memos, ("project", key), _NO_PROJECT, _project, ev, key)


def _project(ev: OverloadSemantics, key: str) -> Project:
    nearest_first = locator.items_of(ev.child(key, locator.SEEN))
    return Project(
        seen={corpus: distance for distance, corpus in enumerate(nearest_first)},
        packages=frozenset(locator.items_of(ev.child(key, locator.PACKAGES))),
        excluded=frozenset(locator.items_of(ev.child(key, locator.EXCLUDED))),
    )


def declared(ev: OverloadSemantics, unit: Unit, namespace: str, entry: str) -> list[Atom]:
    """What the repo and the prelude add to a namespace under this name, the nearest first."""
    key = ("declared", ev.link(unit, c.PROJECT), namespace, entry)
    return ev.get(ev.memos, key, [], _declared, ev, unit, namespace, entry)


def _declared(ev: OverloadSemantics, unit: Unit, namespace: str, entry: str) -> list[Atom]:
    root, seen = ev.link(unit, c.ROOT), project_of(ev, unit).seen
    everywhere = ev.holders(root, namespace + c.IN + entry) if isinstance(root, str) else []
    holders = [holder for holder in everywhere if holder.place.corpus in seen]
    holders.sort(key=lambda holder: seen[holder.place.corpus])
    if ev.prelude and (namespace or unit.is_prelude):  # its global names are only its own
        holders.append(ev.prelude)
    return [
        atom
        for holder in holders
        if (term := ev.entry(holder, _scope_of(holder, namespace), entry)) is not None
        for atom in ev.denoted(holder, term)
    ]


def _scope_of(holder: Unit, namespace: str) -> str:
    """Where a file lists what it adds to the namespace."""
    return c.NAMESPACE + (razor.HOME if razor.suffix_of(holder.place.file) else namespace)


def extensions_in(ev: OverloadSemantics, unit: Unit, namespace: str, name: str) -> list[Function]:
    found = declared(ev, unit, namespace, c.EXTENSION_SPACE + name)
    return [atom for atom in found if isinstance(atom, Function)]


def having_type(
    ev: OverloadSemantics, unit: Unit, namespaces: tuple[str, ...], name: str
) -> list[str]:
    """Those that have a type of this name. Most files of a project ask this of the same usings."""
    key = ("having", ev.link(unit, c.PROJECT), namespaces, name)
    return ev.get(ev.memos, key, [], _having, ev, unit, namespaces, name)


def _having(ev: OverloadSemantics, unit: Unit, namespaces: tuple[str, ...], name: str) -> list[str]:
    return [
        namespace
        for namespace in namespaces
        if name in _framework().get(namespace, ())
        or declared(ev, unit, namespace, f.TYPE_SPACE + name)
    ]


def type_in(ev: OverloadSemantics, unit: Unit, namespace: str, name: str) -> Value:
    """`name` ends with its arity, as `List#1` does."""
    usable = [
        atom
        for atom in declared(ev, unit, namespace, f.TYPE_SPACE + name)
        if isinstance(atom, Class)
        if atom.definition.unit is unit or not atom.definition.fact.flags & f.PRIVATE
    ]
    best = min(usable, key=lambda cls: _precedence(unit, cls.definition), default=None)
    if name not in _framework().get(namespace, ()):
        return (best,) if best else NOTHING
    if best and _precedence(unit, best.definition) <= _Precedence.FRAMEWORK:
        return (best,)
    return (External(f"{namespace}.{plain(name)}", reasons.STDLIB),)


def _precedence(unit: Unit, cls: Def) -> _Precedence:
    flags = cls.fact.flags
    if cls.unit.is_prelude:
        return _Precedence.FRAMEWORK
    if cls.unit is unit and (flags & (f.PRIVATE | c.FALLBACK) or not flags & f.IS_PART):
        return _Precedence.THIS_FILE
    if not flags & c.PUBLIC and cls.unit.place.corpus != unit.place.corpus:
        return _Precedence.INTERNAL_ELSEWHERE
    return _Precedence.STAND_IN if flags & c.FALLBACK else _Precedence.VISIBLE


def namespace_in(ev: OverloadSemantics, unit: Unit, outer: str, name: str) -> Value:
    full_name = f"{outer}.{name}".removeprefix(".")
    root = ev.link(unit, c.ROOT)
    corpora = locator.items_of(ev.child(root, full_name)) if isinstance(root, str) else []
    if corpora and not project_of(ev, unit).seen.keys().isdisjoint(corpora):
        return (External(full_name, reasons.NAMESPACE_PACKAGE),)
    if full_name in _framework() or full_name == "Microsoft":
        return (External(full_name, reasons.STDLIB),)
    return NOTHING


def member(ev: OverloadSemantics, unit: Unit, outer: External, name: str) -> Value:
    """Of a namespace, or of something outside that may be one."""
    found = type_in(ev, unit, outer.literal, name) or namespace_in(ev, unit, outer.literal, name)
    if found:
        return found
    full_name = f"{outer.literal}.{plain(name)}"
    if is_framework(full_name):
        return (External(full_name, reasons.STDLIB),)
    is_namespace = outer.reason in (reasons.STDLIB, reasons.NAMESPACE_PACKAGE)
    if is_namespace and full_name.startswith("Microsoft."):
        return (External(full_name, package_reason(ev, unit)),)
    if outer.reason != reasons.NAMESPACE_PACKAGE:
        return (External(full_name, outer.reason),)
    if reason := supplier_reason(ev, unit, full_name) or unread_reason(ev, unit, outer):
        return (External(full_name, reason),)
    return (External(full_name, reasons.NOT_EXPORTED, is_opaque=True),)


def supplier_reason(ev: OverloadSemantics, unit: Unit, namespace: str) -> Reason | None:
    """Why it cannot be read, if an excluded project has it or a package's name begins with it."""
    project, prefix = project_of(ev, unit), f"{namespace}."
    if any(f"{excluded}.".startswith(prefix) for excluded in project.excluded):
        return reasons.EXCLUDED
    if any(f"{package}.".startswith(prefix.lower()) for package in project.packages):
        return reasons.COMPILED
    return None


def package_reason(ev: OverloadSemantics, unit: Unit) -> Reason:
    return reasons.COMPILED if project_of(ev, unit).packages else reasons.NOT_INSTALLED


def unread_reason(ev: OverloadSemantics, unit: Unit, namespace: External) -> Reason | None:
    """Why a namespace may hold types that we do not know of. None if it cannot."""
    name, project = namespace.literal, project_of(ev, unit)
    if is_framework(name):
        return None if _framework().get(name) or name == "Microsoft" else reasons.STDLIB
    if namespace.reason != reasons.NAMESPACE_PACKAGE:
        return namespace.reason if namespace.reason in reasons.SETTLED else None
    if name in project.excluded:
        return reasons.EXCLUDED
    return reasons.COMPILED if name.lower() in project.packages else None


def plain(name: str) -> str:
    """`List`, for the entry `type List#1`."""
    return f.written_name(name).partition(c.ARITY)[0]
