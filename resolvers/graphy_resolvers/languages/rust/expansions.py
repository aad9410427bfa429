"""What an invocation uses through the rules of its macro.

After `macro_rules! ring { () => { beep() } }`, `ring!()` calls whichever `beep` is in scope where
it stands: only locals are hygienic.
"""

from __future__ import annotations

from collections.abc import Sequence

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import terms
from graphy_resolvers.binding import outcomes
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.evaluator import Form
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.values import Composite, Function, Value
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.rust import names, paths
from graphy_resolvers.languages.rust.names import Scope


def _expansion(ev: ObjectSemantics, unit: Unit, term: terms.Expansion) -> Value:
    """Only the repo's own macros are followed: a library's spell their paths from `$crate`."""
    used = []
    if unit.place.origin == OWN:
        scope = Scope(unit, term.scope)
        for macro in _own_macros(ev.denoted(unit, term.macro)):
            free: Sequence[str] = ev.get(macro.memos, "free paths", (), _free_paths, ev, macro)
            used += [found for path in free if (found := _item(ev, scope, path))]
    return (Composite(v.EACH, tuple(dict.fromkeys(used))),)


def _own_macros(value: Value) -> list[Def]:
    macros = [atom.definition for atom in value if isinstance(atom, Function)]
    return [macro for macro in macros if macro.unit.place.origin == OWN]


def _free_paths(ev: ObjectSemantics, start: Def) -> list[str]:
    """Those of the macros that it invokes count too."""
    found = set()
    macros = [start]
    for macro in macros:  # the list grows meanwhile
        for name in ev.names(macro.unit, macro.key):
            if name.startswith(r.FREE_SPACE):
                found.add(name.removeprefix(r.FREE_SPACE))
            elif name.startswith(r.INVOKED_SPACE):
                invoked = _own_macros(names.entry(ev, macro, name))
                macros += [each for each in invoked if each not in macros]
    return sorted(found)


def _item(ev: ObjectSemantics, scope: Scope, path: str) -> Value:
    for space in (r.VALUE_SPACE, f.TYPE_SPACE):
        found = paths.spelled(ev, scope, path, space)
        if outcomes.targets(found) and not paths.is_module(found[0]):
            return found
    return v.NOTHING


FORMS: dict[type[f.Term], Form] = {terms.Expansion: _expansion}
