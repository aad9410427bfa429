"""What a namespace holds for one file: the repo's types that its project can see, and the framework's.

A namespace is no node, so its value is only its name.
"""

from __future__ import annotations

import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.values import NOTHING, Atom, Class, External, Function, Value
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.csharp import locator

_FRAMEWORK = re.compile(
    r"(?:System|Microsoft\.(?:AspNetCore|CSharp|Extensions|JSInterop|Net|VisualBasic|Win32))(?:\.|$)"
)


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
    return (
        ev.get(ev.memos, ("project", key), _NO_PROJECT, _project, ev, key)
        if isinstance(key, str)
        else _NO_PROJECT
    )


def _project(ev: OverloadSemantics, key: str) -> Project:
    seen, packages, excluded = (
        locator.items_of(ev.child(key, name))
        for name in (locator.SEEN, locator.PACKAGES, locator.EXCLUDED)
    )
    return Project(
        {corpus: at for at, corpus in enumerate(seen)}, frozenset(packages), frozenset(excluded)
    )


def declared(ev: OverloadSemantics, unit: Unit, namespace: str, entry: str) -> list[Atom]:
    """What the repo and the prelude add to a namespace under this name, the nearest project's first."""
    key = ("declared", ev.link(unit, c.PROJECT), namespace, entry)
    return ev.get(ev.memos, key, [], _declared, ev, unit, namespace, entry)


def _declared(ev: OverloadSemantics, unit: Unit, namespace: str, entry: str) -> list[Atom]:
    root, seen = ev.link(unit, c.ROOT), project_of(ev, unit).seen
    holders = ev.holders(root, namespace + c.IN + entry) if isinstance(root, str) else []
    holders = sorted(
        [each for each in holders if each.place.corpus in seen], key=lambda e: seen[e.place.corpus]
    )
    return [
        atom
        for holder in (
            *holders,
            *([ev.prelude] if ev.prelude and (namespace or unit.is_prelude) else ()),
        )
        if (term := ev.entry(holder, c.NAMESPACE + namespace, entry)) is not None
        for atom in ev.denoted(holder, term)
    ]


def extensions(ev: OverloadSemantics, unit: Unit, namespace: str, name: str) -> list[Function]:
    return [
        each
        for each in declared(ev, unit, namespace, c.EXTENSION_SPACE + name)
        if isinstance(each, Function)
    ]


def having(ev: OverloadSemantics, unit: Unit, namespaces: tuple[str, ...], name: str) -> list[str]:
    """Those that have a type of this name. Most files of a project ask this of the same usings."""
    key = ("having", ev.link(unit, c.PROJECT), namespaces, name)
    return ev.get(ev.memos, key, [], _having, ev, unit, namespaces, name)


def _having(ev: OverloadSemantics, unit: Unit, namespaces: tuple[str, ...], name: str) -> list[str]:
    return [
        e
        for e in namespaces
        if name in _framework().get(e, ()) or declared(ev, unit, e, f.TYPE_SPACE + name)
    ]


def type_in(ev: OverloadSemantics, unit: Unit, namespace: str, name: str) -> Value:
    """`name` ends with its arity."""
    found = [
        each
        for each in declared(ev, unit, namespace, f.TYPE_SPACE + name)
        if isinstance(each, Class)
    ]
    usable = [
        each
        for each in found
        if each.definition.unit is unit or not each.definition.fact.flags & f.PRIVATE
    ]
    best = min(usable, key=lambda each: _distance(unit, each.definition), default=None)
    if name in _framework().get(namespace, ()) and (
        not best or _distance(unit, best.definition) > _IN_PRELUDE
    ):
        return (External(f"{namespace}.{plain(name)}", reasons.STDLIB),)
    return (best,) if best else NOTHING


_IN_PRELUDE = 2


def _distance(unit: Unit, definition: Def) -> int:
    """What the framework has too is not taken from a stand-in, nor from another project's internals."""
    flags = definition.fact.flags
    if definition.unit.is_prelude:
        return _IN_PRELUDE
    if (definition.unit is unit and flags & (f.PRIVATE | c.FALLBACK)) or (
        definition.unit is unit and not flags & f.IS_PART
    ):
        return 0
    is_open = flags & c.PUBLIC or definition.unit.place.corpus == unit.place.corpus
    return 1 if is_open and not flags & c.FALLBACK else _IN_PRELUDE + 1 + (not is_open)


def namespace_in(ev: OverloadSemantics, unit: Unit, above: str, name: str) -> Value:
    full, root = f"{above}.{name}".removeprefix("."), ev.link(unit, c.ROOT)
    homes = locator.items_of(ev.child(root, full)) if isinstance(root, str) else []
    if homes and not project_of(ev, unit).seen.keys().isdisjoint(homes):
        return (External(full, reasons.NAMESPACE_PACKAGE),)
    return (
        (External(full, reasons.STDLIB),)
        if full in _framework() or full == "Microsoft"
        else NOTHING
    )


def member(ev: OverloadSemantics, unit: Unit, outer: External, name: str) -> Value:
    """Of a namespace, or of something outside that may be one."""
    if found := type_in(ev, unit, outer.literal, name) or namespace_in(
        ev, unit, outer.literal, name
    ):
        return found
    full = f"{outer.literal}.{plain(name)}"
    if is_framework(full):
        return (External(full, reasons.STDLIB),)
    if outer.literal.partition(".")[0] == "Microsoft" and outer.reason in (
        reasons.STDLIB,
        reasons.NAMESPACE_PACKAGE,
    ):
        return (External(full, package_reason(ev, unit)),)
    if outer.reason == reasons.NAMESPACE_PACKAGE:
        reason = supplier(ev, unit, full) or unread_reason(ev, unit, outer)
        return (External(full, reason or reasons.NOT_EXPORTED, is_opaque=not reason),)
    return (External(full, outer.reason),)


def supplier(ev: OverloadSemantics, unit: Unit, name: str) -> str:
    """The reason for a namespace that a package's name begins with, or that only an excluded project has."""
    project, start = project_of(ev, unit), f"{name}."
    if any(f"{each}.".startswith(start) for each in project.excluded):
        return reasons.EXCLUDED
    return (
        reasons.COMPILED
        if any(f"{each}.".startswith(start.lower()) for each in project.packages)
        else ""
    )


def package_reason(ev: OverloadSemantics, unit: Unit) -> str:
    return reasons.COMPILED if project_of(ev, unit).packages else reasons.NOT_INSTALLED


def unread_reason(ev: OverloadSemantics, unit: Unit, namespace: External) -> str:
    """Why a namespace may hold types that we do not know of. Empty if it cannot."""
    name, project = namespace.literal, project_of(ev, unit)
    if is_framework(name):
        return "" if _framework().get(name) or name == "Microsoft" else reasons.STDLIB
    if namespace.reason != reasons.NAMESPACE_PACKAGE:
        return namespace.reason if namespace.reason in reasons.SETTLED else ""
    return (
        reasons.EXCLUDED
        if name in project.excluded
        else reasons.COMPILED * (name.lower() in project.packages)
    )


def plain(name: str) -> str:
    return f.written_name(name).partition(c.ARITY)[0]
