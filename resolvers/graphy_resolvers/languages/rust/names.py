"""What a name means in a module or a block.

Its own items and imports come first, then its globs, then crates, and last the prelude.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

import graphy_resolvers.languages.rust.hubs as hubs  # it imports this module too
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


# Who may see a name: all, the files of one corpus, or a module and those below it.
Audience: TypeAlias = Scope | str | None


class Glob(NamedTuple):
    """`use module::*`."""

    reach: str
    modules: Value  # several only where `cfg` chooses among them


class _UnreadGlob(NamedTuple):
    module: External
    holder: Scope  # in which it is written


def is_found(value: Value) -> bool:
    """Whether it has a source here."""
    return any(not isinstance(atom, (Unknown, External)) for atom in value)


def present(value: Value) -> Value:
    """An import is entered in every namespace, and is missing from most."""
    return tuple([atom for atom in value if not _is_missing(atom)])


def _is_missing(atom: Atom) -> bool:
    return type(atom) is Unknown or (type(atom) is External and atom.reason in _MISSING)


def entry(ev: ObjectSemantics, holder: Def, name: str) -> Value:
    """What a definition's own scope has under a name."""
    term = ev.entry(holder.unit, holder.key, name)
    return NOTHING if term is None else ev.denoted(holder.unit, term)


def declared(ev: ObjectSemantics, definition: Def) -> Value:
    """A variable's type, an alias's meaning, or a type parameter's bounds."""
    return ev.value(definition.unit, ev.body(definition).value)


def listed(ev: ObjectSemantics, unit: Unit, scope: str, name: str) -> tuple[int, ...]:
    """The terms of an entry that is a list."""
    term = ev.entry(unit, scope, name)
    return () if term is None else unit.term(term, f.Tuple).items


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
    """Where the names of a module or an enum are. None if we cannot read it."""
    if isinstance(atom, Class):
        return Scope(atom.definition.unit, atom.definition.key)
    if isinstance(atom, ModuleValue) and (units := modules.units(ev, atom.key)):
        return Scope(units[0], atom.key.partition(INLINE)[2])
    return None


def unseen_scopes(ev: ObjectSemantics, value: Value, seen: set[Scope]) -> Iterator[Scope]:
    """Adds each to `seen`, since globs may import one another in a circle."""
    for atom in value:
        if (scope := scope_of(ev, atom)) and scope not in seen:
            seen.add(scope)
            yield scope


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
        enclosing = list(outward(ev, scope))[-1]
        found.append(enclosing)
        unit, key = enclosing
        if key:  # an inline module
            scope = Scope(unit, ev.definition(unit, key).fact.parent)
        else:
            scope = scope_of(ev, modules.targeted(ev.link(unit, r.PARENT))[0])
    return found


def crate_root(ev: ObjectSemantics, scope: Scope) -> Scope:
    return ancestry(ev, scope)[-1]


def module(ev: ObjectSemantics, scope: Scope, levels: int) -> Value:
    """The module that lies so many levels above a place."""
    above = ancestry(ev, scope)
    if levels == terms.CRATE_ROOT:
        return modules.targeted(ev.link(scope.unit, r.CRATE))
    if levels >= len(above):
        return (External("super", reasons.NO_SUCH_MODULE),)
    unit, key = above[levels]
    return (Class(ev.definition(unit, key)),) if key else (ModuleValue(module_key(unit.key)),)


def audience(ev: ObjectSemantics, reach: str, holder: Scope) -> Audience:
    """A `pub(super)` item of `shop::cart` is seen in `shop`, and in every module below that."""
    if reach == r.PUBLIC:
        return None
    if reach == r.IN_CRATE:
        return holder.unit.place.corpus
    above = ancestry(ev, holder)
    return above[1] if reach == r.IN_PARENT and len(above) > 1 else above[0]


def audiences_of(ev: ObjectSemantics, viewer: Scope) -> list[Audience]:
    """Those that it is in."""
    return [None, viewer.unit.place.corpus, *ancestry(ev, viewer)]


def is_visible(ev: ObjectSemantics, reach: str, holder: Scope, viewer: Scope) -> bool:
    allowed = audience(ev, reach, holder)
    if isinstance(allowed, Scope):
        return allowed in ancestry(ev, viewer)
    return allowed is None or allowed == viewer.unit.place.corpus


def reach_of(ev: ObjectSemantics, scope: Scope, name: str) -> str:
    """How far an entry is seen. Empty if it is public."""
    term = ev.entry(scope.unit, scope.key, r.REACH_SPACE + name)
    return "" if term is None else str(scope.unit.term(term, f.Literal).value)


def own(ev: ObjectSemantics, scope: Scope, name: str) -> Value:
    """What the scope itself defines or imports under a name, without its globs."""
    term = ev.entry(scope.unit, scope.key, name)
    return NOTHING if term is None else present(ev.denoted(scope.unit, term))


def globs(ev: ObjectSemantics, scope: Scope, chosen: Iterable[int] | None = None) -> Iterator[Glob]:
    """All of them, or those at the chosen positions."""
    written = listed(ev, scope.unit, scope.key, r.GLOBS)
    if chosen is not None:
        written = tuple([written[position] for position in chosen if position < len(written)])
    for term in written:
        glob = scope.unit.term(term, terms.Glob)
        yield Glob(glob.reach, ev.denoted(scope.unit, glob.module))


def _through_globs(
    ev: ObjectSemantics, chain: tuple[Scope, ...], name: str, count: int | None, seen: set[Scope]
) -> Value:
    """If `a` has `use b::*` and `b` has `pub use c::*`, `a` gets what both may see of `c`.

    The chain holds the scopes that were passed: `a` and `b`, while the globs of `b` are searched.
    """
    *importers, scope = chain
    found = []
    chosen = hubs.toward_name(ev, scope, name) if count is None else range(count)
    for glob in globs(ev, scope, chosen):
        if not all(is_visible(ev, glob.reach, scope, importer) for importer in importers):
            continue
        for source in unseen_scopes(ev, glob.modules, seen):
            value = own(ev, source, name) or _exported(ev, source, name)
            if not value:
                found.append(_through_globs(ev, (*chain, source), name, None, seen))
                continue
            reach = reach_of(ev, source, name)
            if all(is_visible(ev, reach, source, viewer) for viewer in chain):
                found.append(value)
    value = v.union(found)
    return tuple([atom for atom in value if not isinstance(atom, External)]) or value[:1]


def _exported(ev: ObjectSemantics, scope: Scope, name: str) -> Value:
    """A macro that is exported is at the crate's root, wherever it is written."""
    is_macro = name.startswith(r.MACRO_SPACE)
    if not is_macro or crate_root(ev, scope) != scope or scope.unit.is_prelude:
        return NOTHING
    macros = published(ev, crate_of(ev, scope.unit), r.EXPORTED_SPACE + name)
    return v.union([ev.named(macro) for macro in macros])


def inside(ev: ObjectSemantics, scope: Scope, name: str, count: int | None = None) -> Value:
    """Nothing, if the scope has no such name."""
    return (
        own(ev, scope, name)
        or _exported(ev, scope, name)
        or _through_globs(ev, (scope,), name, count, {scope})
    )


def _unread_globs(
    ev: ObjectSemantics, scope: Scope, seen: set[Scope], uses_hubs: bool = True
) -> Iterator[_UnreadGlob]:
    """The modules that a scope's globs reach, and whose names we cannot list."""
    if uses_hubs and hubs.is_hub(ev, scope):
        key = (scope.key, "unread globs")
        behind = ev.get(scope.unit.lookups, key, None, _unread_behind_hub, ev, scope)
        if behind is not None:
            yield from (each for each in behind if each.holder == scope or each.holder not in seen)
            return
    for glob in globs(ev, scope):
        for atom in glob.modules:
            if isinstance(atom, External) and atom.reason in reasons.SETTLED:
                yield _UnreadGlob(atom, scope)
            elif isinstance(atom, Class) and atom.definition.unit.is_prelude:
                fact = atom.definition.fact
                if fact.sort == f.NAMESPACE and fact.name != "prelude":
                    yield _UnreadGlob(External(fact.path, library.reason(fact.path)), scope)
            else:
                for source in unseen_scopes(ev, (atom,), seen):
                    yield from _unread_globs(ev, source, seen, uses_hubs)


def _unread_behind_hub(ev: ObjectSemantics, hub: Scope) -> list[_UnreadGlob] | None:
    """Each module once. None if a glob leads through a cycle, so that some may be missing."""
    first: dict[External, _UnreadGlob] = {}
    for each in _unread_globs(ev, hub, {hub}, uses_hubs=False):
        first.setdefault(each.module, each)
    return None if ev.has_met_cycle() else list(first.values())


def _from_unread(ev: ObjectSemantics, scopes: list[Scope], name: str) -> Value:
    unread = [each.module for scope in scopes for each in _unread_globs(ev, scope, {scope})]
    return _member_of_one(list(dict.fromkeys(unread)), name)


def _member_of_one(unread: list[External], name: str) -> Value:
    """A name that one of these modules must supply. Of several, we cannot say which."""
    if not unread:
        return NOTHING
    first, *others = unread
    if others:
        return (Unknown(first.reason),)
    return (External(f"{first.literal}.{written(name)}", first.reason),)


def written(name: str) -> str:
    """Without its namespace."""
    return f.written_name(name).removeprefix(r.MACRO_SPACE)


def in_module(ev: ObjectSemantics, atom: Atom, name: str) -> Value:
    """`module::name`."""
    scope = scope_of(ev, atom)
    if not scope:
        module_name = ev.module(atom.key).name if isinstance(atom, ModuleValue) else ""
        return (External(f"{module_name}.{written(name)}", reasons.UNREADABLE, is_opaque=True),)
    unit, key = scope
    found: Value = ev.get(unit.lookups, (key, name), NOTHING, inside, ev, scope, name)
    if found:
        return found
    path = ev.definition(unit, key).fact.path if key else ""
    if unit.is_prelude:
        return (External(f"{path}.{written(name)}", library.reason(path)),)
    literal = f"{unit.place.dotted_of(path)}.{written(name)}"
    found = _from_unread(ev, [scope], name) or _generated(ev, unit, name, literal)
    return found or (External(literal, reasons.NOT_EXPORTED, is_opaque=True),)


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
    root = crate_root(ev, Scope(unit, f.TOP))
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


def _textual(ev: ObjectSemantics, start: Scope, name: str) -> Value:
    """A `macro_rules!` is seen in the modules below it, and above it through `#[macro_use]`."""
    seen: set[Scope] = set()
    for above in ancestry(ev, start):
        pending = [above]
        while pending:
            scope = pending.pop()
            if scope in seen:
                continue
            seen.add(scope)
            is_other_crate = scope != above and crate_root(ev, scope) == scope
            found = inside(ev, scope, name) if is_other_crate else _defined_macro(ev, scope, name)
            if is_found(found):
                return found
            pending += filter(None, [scope_of(ev, atom) for atom in _macro_uses(ev, scope)])
    return NOTHING


def _macro_uses(ev: ObjectSemantics, scope: Scope) -> list[Atom]:
    """The modules and crates that a scope marks with `#[macro_use]`."""
    marked = listed(ev, scope.unit, scope.key, r.MACRO_USE)
    return [atom for term in marked for atom in ev.denoted(scope.unit, term)]


def _defined_macro(ev: ObjectSemantics, scope: Scope, name: str) -> Value:
    """Nothing, if the scope only imports it."""
    term = ev.entry(scope.unit, scope.key, name)
    if term is None or isinstance(scope.unit.terms[term], f.LanguageTerm):
        return NOTHING
    return own(ev, scope, name)


def _unread_macro(ev: ObjectSemantics, root: Scope, name: str) -> Value:
    if not name.startswith(r.MACRO_SPACE):
        return NOTHING
    crates = [atom for atom in _macro_uses(ev, root) if isinstance(atom, External)]
    return _member_of_one(crates, name)
