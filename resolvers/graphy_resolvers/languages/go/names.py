"""A name that no block declares: one of the package, of an import, or of the language."""

from __future__ import annotations

import re

from graphy_producers import facts as f
from graphy_producers import go as g
from graphy_resolvers.binding import modules, reasons
from graphy_resolvers.binding.values import External, ModuleValue, Unknown, Value
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits.objects import ObjectSemantics

_MAJOR_VERSION = re.compile(r"[/.]v\d+$")
# The library's aliases, by the types that they name.
_ALIASES = {
    f"os.{name}": f"io/fs.{name}" for name in ("FileInfo", "FileMode", "DirEntry", "PathError")
}


def in_file(ev: ObjectSemantics, unit: Unit, name: str) -> Value:
    if (term := ev.entry(unit, f.TOP, name)) is not None:
        return ev.denoted(unit, term)
    scope = ev.link(unit, f.OWN_SCOPE)
    if isinstance(scope, str) and (found := modules.member(ev, scope, name)):
        return found
    imports = [
        atom for path in ev.names(unit, g.UNNAMED) for atom in modules.targeted(ev.link(unit, path))
    ]
    for atom in imports:
        if isinstance(atom, ModuleValue) and ev.holders(atom.key, g.PACKAGE + name):
            return (atom,)
    unread = [atom for atom in imports if isinstance(atom, External)]
    exact = [atom for atom in unread if atom.literal.rpartition("/")[2] == name]
    if found := tuple(exact[:1]) or in_prelude(ev, name):
        return found
    if likely := [atom for atom in unread if name in _likely_names(atom.literal)]:
        return (likely[-1],)
    dotted = [
        atom
        for star in ev.stars(unit)
        for atom in ev.value(unit, star)
        if isinstance(atom, External)
    ]
    if not dotted or not g.is_exported(name):
        return (Unknown(reasons.UNDEFINED),)
    if len(dotted) > 1:
        return (
            Unknown(
                next(
                    (atom.reason for atom in dotted if atom.reason != reasons.STDLIB),
                    reasons.STDLIB,
                )
            ),
        )
    return (External(f"{dotted[0].literal}.{name}", dotted[0].reason),)


def _likely_names(path: str) -> set[str]:
    """What a package that we cannot read may call itself. This only ever names a label."""
    words = re.split(r"[-.]", _MAJOR_VERSION.sub("", path).rpartition("/")[2].lower())
    kept = [word for word in words if word not in ("go", "golang")]
    return {*kept, "".join(kept), "".join(words), "_".join(kept)}


def in_prelude(ev: ObjectSemantics, path: str) -> Value:
    term = (
        ev.entry(ev.prelude, f.TOP, _ALIASES.get(path, path))
        if ev.prelude and path != "more"
        else None
    )
    return ev.denoted(ev.prelude, term) if ev.prelude and term is not None else ()


def in_library(ev: ObjectSemantics, path: str) -> Value:
    """A name as the prelude writes it: below the package that it is declaring, even if it is predeclared."""
    name = path.rpartition(".")[2]
    if name == "more" and ev.prelude:
        return ev.named(ev.definition(ev.prelude, name))
    return in_prelude(ev, path) or in_prelude(ev, name) or (External(path, reasons.STDLIB),)
