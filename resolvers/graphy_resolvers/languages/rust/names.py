"""What a name means in a module or a block: its own items and imports, then its globs, then crates and the prelude."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import terms
from graphy_resolvers.binding import modules, reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    NOTHING,
    Atom,
    Class,
    External,
    ModuleValue,
    Unknown,
    Value,
)
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.rust import library
from graphy_resolvers.languages.rust.trees import INLINE, module_key

_MAX_NESTING = 64  # of modules
_MISSING = (reasons.NOT_EXPORTED, reasons.UNDEFINED)


class Scope(NamedTuple):
    unit: Unit
    key: str


def is_found(value: Value) -> bool:
    return any(not isinstance(atom, (Unknown, External)) for atom in value)


def present(value: Value) -> Value:
    """An import is entered in every namespace, and is missing from most."""
    return tuple(
        [
            a
            for a in value
            if type(a) is not Unknown and not (type(a) is External and a.reason in _MISSING)
        ]
    )


def entry(ev: ObjectSemantics, holder: Def, name: str) -> Value:
    """What a definition's own scope has under a name."""
    term = ev.entry(holder.unit, holder.key, name)
    return NOTHING if term is None else ev.denoted(holder.unit, term)


def declared(ev: ObjectSemantics, definition: Def) -> Value:
    """A variable's type, an alias's meaning, or a type parameter's bounds."""
    return ev.value(definition.unit, ev.body(definition).value)


def listed(ev: ObjectSemantics, unit: Unit, scope: str, name: str) -> list[int]:
    """The terms of an entry that is a list."""
    term = ev.entry(unit, scope, name)
    return [] if term is None else list(unit.term(term, f.Tuple).items)


def crate_of(ev: ObjectSemantics, unit: Unit) -> str:
    """Empty for the prelude."""
    target = "" if unit.is_prelude else ev.link(unit, r.CRATE)
    return target if isinstance(target, str) else ""


def published(ev: ObjectSemantics, crate: str, name: str) -> list[Def]:
    """What the crate's files list under one of the entries that they share."""
    units = ev.holders(crate, name) if crate else filter(None, [ev.prelude])
    return [
        ev.definition(unit, unit.term(term, f.Defined).key)
        for unit in units
        for term in listed(ev, unit, f.TOP, name)
    ]


def scope_of(ev: ObjectSemantics, atom: Atom) -> Scope | None:
    if isinstance(atom, Class):
        return Scope(atom.definition.unit, atom.definition.key)
    units = modules.units(ev, atom.key) if isinstance(atom, ModuleValue) else []
    return (
        Scope(units[0], atom.key.partition(INLINE)[2])
        if units and isinstance(atom, ModuleValue)
        else None
    )


def outward(ev: ObjectSemantics, scope: Scope) -> Iterator[Scope]:
    """The blocks around a place, and at last its module."""
    unit, key = scope
    while key:
        fact = ev.definition(unit, key).fact
        if fact.sort == f.NAMESPACE:
            yield Scope(unit, key)
            if not fact.flags & r.IS_BLOCK:
                return
        key = fact.parent
    yield Scope(unit, f.TOP)


def ancestry(ev: ObjectSemantics, scope: Scope) -> list[Scope]:
    """The module of a place, and those above it."""
    return ev.get(scope.unit.lookups, ("ancestry", scope.key), [scope], _ancestry, ev, scope)


def _ancestry(ev: ObjectSemantics, start: Scope) -> list[Scope]:
    found: list[Scope] = []
    scope: Scope | None = start
    while scope and len(found) < _MAX_NESTING:
        *_, (unit, key) = outward(ev, scope)
        found.append(Scope(unit, key))
        if key:
            scope = Scope(unit, ev.definition(unit, key).fact.parent)
        else:
            scope = scope_of(ev, modules.targeted(ev.link(unit, r.PARENT))[0])
    return found


def module(ev: ObjectSemantics, scope: Scope, levels: int) -> Value:
    above = ancestry(ev, scope)
    if levels >= len(above):
        return (External("super", reasons.NO_SUCH_MODULE),)
    unit, key = above[levels]
    if levels < 0:
        return modules.targeted(ev.link(scope.unit, r.CRATE))
    return (Class(ev.definition(unit, key)),) if key else (ModuleValue(module_key(unit.key)),)


def is_visible(ev: ObjectSemantics, reach: str, holder: Scope, viewer: Scope) -> bool:
    if not reach:
        return True
    if reach == r.IN_CRATE:
        return holder.unit.place.corpus == viewer.unit.place.corpus
    return ancestry(ev, holder)[: 1 + (reach == r.IN_PARENT)][-1] in ancestry(ev, viewer)


def reach_of(ev: ObjectSemantics, scope: Scope, name: str) -> str:
    term = ev.entry(scope.unit, scope.key, r.REACH_SPACE + name)
    return "" if term is None else str(scope.unit.term(term, f.Literal).value)


def own(ev: ObjectSemantics, scope: Scope, name: str) -> Value:
    term = ev.entry(scope.unit, scope.key, name)
    return NOTHING if term is None else present(ev.denoted(scope.unit, term))


def globs(
    ev: ObjectSemantics, scope: Scope, count: int | None = None
) -> Iterator[tuple[str, Value]]:
    """How far each is seen, and the module. The path of one glob may lean only on the `count` before it."""
    for term in listed(ev, scope.unit, scope.key, r.GLOBS)[:count]:
        glob = scope.unit.term(term, terms.Glob)
        yield glob.reach, ev.denoted(scope.unit, glob.module)


def _through_globs(
    ev: ObjectSemantics, viewers: tuple[Scope, ...], name: str, count: int | None, seen: set[Scope]
) -> Value:
    """A glob takes what its own module can see, and passes on no more than that."""
    scope, found = viewers[-1], []
    for reach, sources in globs(ev, scope, count):
        if not all(is_visible(ev, reach, scope, viewer) for viewer in viewers[:-1]):
            continue
        for atom in sources:
            if (source := scope_of(ev, atom)) and source not in seen:
                seen.add(source)
                if not (value := own(ev, source, name) or _exported(ev, source, name)):
                    found.append(_through_globs(ev, (*viewers, source), name, None, seen))
                elif all(
                    is_visible(ev, reach_of(ev, source, name), source, viewer) for viewer in viewers
                ):
                    found.append(value)
    value = v.union(found)
    return tuple([atom for atom in value if not isinstance(atom, External)]) or value[:1]


def _exported(ev: ObjectSemantics, scope: Scope, name: str) -> Value:
    """A macro that is exported is at the crate's root, wherever it is written."""
    if (
        not name.startswith(r.MACRO_SPACE)
        or ancestry(ev, scope)[-1] != scope
        or scope.unit.is_prelude
    ):
        return NOTHING
    return v.union(
        [
            ev.named(each)
            for each in published(ev, crate_of(ev, scope.unit), r.EXPORTED_SPACE + name)
        ]
    )


def inside(ev: ObjectSemantics, scope: Scope, name: str, count: int | None = None) -> Value:
    """Nothing, if the scope has no such name."""
    return (
        own(ev, scope, name)
        or _exported(ev, scope, name)
        or _through_globs(ev, (scope,), name, count, {scope})
    )


def _unread_globs(ev: ObjectSemantics, scope: Scope, seen: set[Scope]) -> Iterator[External]:
    for _, sources in globs(ev, scope):
        for atom in sources:
            if isinstance(atom, External) and atom.reason in reasons.SETTLED:
                yield atom
            elif isinstance(atom, Class) and atom.definition.unit.is_prelude:
                if (
                    atom.definition.fact.sort == f.NAMESPACE
                    and atom.definition.fact.name != "prelude"
                ):
                    yield External(
                        atom.definition.fact.path, library.reason(atom.definition.fact.path)
                    )
            elif (source := scope_of(ev, atom)) and source not in seen:
                seen.add(source)
                yield from _unread_globs(ev, source, seen)


def _from_unread(ev: ObjectSemantics, scopes: list[Scope], name: str) -> Value:
    unread = list(
        dict.fromkeys(each for scope in scopes for each in _unread_globs(ev, scope, {scope}))
    )
    if len(unread) > 1:
        return (Unknown(unread[0].reason),)
    return tuple([External(f"{each.literal}.{written(name)}", each.reason) for each in unread])


def written(name: str) -> str:
    return f.written_name(name).removeprefix(r.MACRO_SPACE)


def in_module(ev: ObjectSemantics, atom: Atom, name: str) -> Value:
    scope = scope_of(ev, atom)
    if scope and (
        found := ev.get(scope.unit.lookups, (scope.key, name), NOTHING, inside, ev, scope, name)
    ):
        return found
    if not scope:
        literal = ev.module(atom.key)[0] if isinstance(atom, ModuleValue) else ""
        return (External(f"{literal}.{written(name)}", reasons.UNREADABLE, is_opaque=True),)
    path = ev.definition(*scope).fact.path if scope.key else ""
    if scope.unit.is_prelude:
        return (External(f"{path}.{written(name)}", library.reason(path)),)
    missing = External(
        f"{scope.unit.place.dotted_of(path)}.{written(name)}", reasons.NOT_EXPORTED, is_opaque=True
    )
    return (
        _from_unread(ev, [scope], name)
        or _generated(ev, scope.unit, name, missing.literal)
        or (missing,)
    )


def _generated(ev: ObjectSemantics, unit: Unit, name: str, literal: str | None = None) -> Value:
    """A macro among the file's items is given this name, and so may well define it."""
    crate = crate_of(ev, unit)
    is_given = crate and unit in ev.holders(crate, r.TOUCHED + written(name))
    return (Unknown(reasons.GENERATED, literal=literal),) if is_given else NOTHING


def lexical(ev: ObjectSemantics, unit: Unit, term: terms.Name) -> Value:
    """The `a` of `a::b`: an item or an import around it, else a crate, else in the prelude."""
    name, in_use = term.name, term.in_use
    crate = NOTHING if term.crate is None else library.entered(ev, ev.denoted(unit, term.crate))
    is_crate = bool(present(crate))
    scopes = [] if term.scope is None else list(outward(ev, Scope(unit, term.scope)))
    for scope in scopes:
        if in_use and is_crate:  # in a `use`, a glob cannot hide a crate
            found = own(ev, scope, name)
        elif in_use and scope.key == term.scope:
            found = inside(ev, scope, name, in_use.earlier_globs)
        else:
            found = inside(ev, scope, name)
        if found:
            return found
    if unit.is_prelude:
        return library.anywhere(ev, name)
    if name.startswith(r.MACRO_SPACE) and scopes and (found := _textual(ev, scopes[-1], name)):
        return found
    if is_crate:
        return crate
    if found := library.in_prelude(ev, name):
        return found
    root = ancestry(ev, Scope(unit, f.TOP))[-1]
    if not in_use:
        found = _unreadable(ev, scopes, root, name)
    elif root not in scopes:  # before the edition of 2018, a `use` began at the root
        found = inside(ev, root, name)
    return found or _generated(ev, unit, name) or (Unknown(reasons.UNDEFINED),)


def _unreadable(ev: ObjectSemantics, scopes: list[Scope], root: Scope, name: str) -> Value:
    """What an import that leads nowhere, or a glob or a crate that we cannot read, would give."""
    unread = _from_unread(ev, scopes, name) or _unread_macro(ev, root, name)
    for scope in scopes:
        if (term := ev.entry(scope.unit, scope.key, name)) is not None:
            return ev.denoted(scope.unit, term) or unread
    return unread


def _textual(ev: ObjectSemantics, scope: Scope, name: str) -> Value:
    """A `macro_rules!` is seen in the modules below it, and above it through `#[macro_use]`."""
    seen: set[Scope] = set()
    for above in ancestry(ev, scope):
        pending = [above]
        while pending:
            if (each := pending.pop()) not in seen:
                seen.add(each)
                is_crate = each != above and ancestry(ev, each)[-1] == each
                if is_found(
                    found := inside(ev, each, name) if is_crate else _defined(ev, each, name)
                ):
                    return found
                used = [
                    atom
                    for term in listed(ev, *each, r.MACRO_USE)
                    for atom in ev.denoted(each.unit, term)
                ]
                pending += filter(None, (scope_of(ev, atom) for atom in used))
    return NOTHING


def _defined(ev: ObjectSemantics, scope: Scope, name: str) -> Value:
    term = ev.entry(scope.unit, scope.key, name)
    return (
        NOTHING
        if term is None or isinstance(scope.unit.terms[term], f.LanguageTerm)
        else own(ev, scope, name)
    )


def _unread_macro(ev: ObjectSemantics, root: Scope, name: str) -> Value:
    terms = listed(ev, *root, r.MACRO_USE) if name.startswith(r.MACRO_SPACE) else []
    unread = [
        atom for term in terms for atom in ev.denoted(root.unit, term) if isinstance(atom, External)
    ]
    if len(unread) == 1:
        return (External(f"{unread[0].literal}.{written(name)}", unread[0].reason),)
    return tuple([Unknown(each.reason) for each in unread[:1]])


def traits_in_scope(ev: ObjectSemantics, scope: Scope) -> list[Def]:
    unit, key = scope
    return ev.get(unit.lookups, ("traits", key), [], _traits_in_scope, ev, unit, key)


def _traits_in_scope(ev: ObjectSemantics, unit: Unit, context: str) -> list[Def]:
    if not context:
        found = _traits_of(ev, Scope(unit, f.TOP), Scope(unit, f.TOP), set())
        return list(dict.fromkeys([*found, *library.usual_traits(ev)]))
    fact = ev.definition(unit, context).fact
    if fact.sort == f.NAMESPACE:
        found = _traits_of(ev, Scope(unit, context), Scope(unit, context), set())
    else:
        found = [
            *_traits(
                v.union([ev.denoted(unit, term) for term in fact.bases if fact.flags & f.IS_PART])
            )
        ]
    is_module = fact.sort == f.NAMESPACE and not fact.flags & r.IS_BLOCK
    around = (
        library.usual_traits(ev) if is_module else traits_in_scope(ev, Scope(unit, fact.parent))
    )
    return list(dict.fromkeys([*found, *around])) if found else around


def _traits_of(ev: ObjectSemantics, scope: Scope, viewer: Scope, seen: set[Scope]) -> list[Def]:
    seen.add(scope)
    found: list[Def] = []
    for name in ev.names(*scope):
        if name.startswith(f.TYPE_SPACE) and not name[len(f.TYPE_SPACE)].islower():
            traits = [*_traits(own(ev, scope, name))]
            found += (
                traits
                if traits and is_visible(ev, reach_of(ev, scope, name), scope, viewer)
                else ()
            )
    for reach, sources in globs(ev, scope):
        for atom in sources if is_visible(ev, reach, scope, viewer) else ():
            if (source := scope_of(ev, atom)) and source not in seen:
                found += _traits_of(ev, source, viewer, seen)
    return found


def unread_in_scope(ev: ObjectSemantics, scope: Scope) -> list[str]:
    """The names of what may be traits in scope, but whose members we cannot list."""
    return ev.get(scope.unit.lookups, ("unread", scope.key), [], _unread_in_scope, ev, scope)


def _unread_in_scope(ev: ObjectSemantics, start: Scope) -> list[str]:
    unit, key = start
    found = [trait.fact.name for trait in traits_in_scope(ev, start) if trait.unit.is_prelude]
    values = [ev.denoted(unit, term) for term in ev.definition(unit, key).fact.bases] if key else []
    scopes = list(outward(ev, start))
    for scope in scopes:
        entries = (name for name in ev.names(*scope) if name.startswith(f.TYPE_SPACE))
        values += [
            own(ev, scope, name) for name in entries if not name[len(f.TYPE_SPACE)].islower()
        ]
        sources = (scope_of(ev, atom) for _, value in globs(ev, scope) for atom in value)
        scopes += [
            each
            for each in dict.fromkeys(sources)
            if each and each not in scopes and not each.unit.is_prelude
        ]
    found += [
        atom.literal.rpartition(".")[2]
        for value in values
        for atom in value
        if isinstance(atom, External)
    ]
    return list(dict.fromkeys(found))


def _traits(value: Value) -> Iterator[Def]:
    return (
        atom.definition
        for atom in value
        if isinstance(atom, Class) and atom.definition.fact.flags & r.IS_TRAIT
    )
