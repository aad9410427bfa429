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
# The prelude embeds this in a type whose members it lists only in part.
MORE = "more"
# The library's aliases, by the types that they name.
_ALIASES = {
    f"os.{name}": f"io/fs.{name}" for name in ("FileInfo", "FileMode", "DirEntry", "PathError")
}


def in_file(ev: ObjectSemantics, unit: Unit, name: str) -> Value:
    """`fmt` is sought in the file, its package, its imports, and then among the builtins."""
    if (term := ev.entry(unit, f.TOP, name)) is not None:
        return ev.denoted(unit, term)
    scope = ev.link(unit, f.OWN_SCOPE)
    if isinstance(scope, str) and (found := modules.member(ev, scope, name)):
        return found
    paths = ev.names(unit, g.UNNAMED)
    imports = [atom for path in paths for atom in modules.targeted(ev.link(unit, path))]
    for atom in imports:
        if isinstance(atom, ModuleValue) and ev.holders(atom.key, g.PACKAGE + name):
            return (atom,)
    unread = [atom for atom in imports if isinstance(atom, External)]
    for package in unread:
        if package.literal.rpartition("/")[2] == name:
            return (package,)
    if found := in_prelude(ev, name):
        return found
    for package in reversed(unread):
        if name in _likely_names(package.literal):
            return (package,)
    return (_from_dot_imports(ev, unit, name),)


def _from_dot_imports(ev: ObjectSemantics, unit: Unit, name: str) -> External | Unknown:
    """What an `import . "path"` of a package that we cannot read may have brought."""
    imported = [atom for star in ev.stars(unit) for atom in ev.value(unit, star)]
    unread = [atom for atom in imported if isinstance(atom, External)]
    if not unread or not g.is_exported(name):
        return Unknown(reasons.UNDEFINED)
    if len(unread) == 1:
        return External(f"{unread[0].literal}.{name}", unread[0].reason)
    others = (package.reason for package in unread if package.reason != reasons.STDLIB)
    return Unknown(next(others, reasons.STDLIB))


def _likely_names(path: str) -> set[str]:
    """What an unread package may call itself: `yaml` for `go-yaml.v3`. It only names a label."""
    words = re.split(r"[-.]", _MAJOR_VERSION.sub("", path).rpartition("/")[2].lower())
    kept = [word for word in words if word not in ("go", "golang")]
    return {*kept, "".join(kept), "".join(words), "_".join(kept)}


def in_prelude(ev: ObjectSemantics, path: str) -> Value:
    if not ev.prelude or path == MORE:
        return ()
    term = ev.entry(ev.prelude, f.TOP, _ALIASES.get(path, path))
    return () if term is None else ev.denoted(ev.prelude, term)


def in_library(ev: ObjectSemantics, path: str) -> Value:
    """A name as the prelude writes it, below the package being declared: `io.error` is `error`."""
    name = path.rpartition(".")[2]
    if name == MORE and ev.prelude:
        return ev.named(ev.definition(ev.prelude, name))
    return in_prelude(ev, path) or in_prelude(ev, name) or (External(path, reasons.STDLIB),)
