"""Dotted paths in strings that a library imports, such as `"shop.middleware.audit"`."""

from __future__ import annotations

from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.rule_file import BoundFile, Placed, SourceFile
from graphy_resolvers.binding.values import Value
from graphy_resolvers.frameworks.written import classes
from graphy_resolvers.languages.python import dotted


def meaning(file: SourceFile, path: str) -> Value:
    return dotted.as_imported(file.ev, file.unit, path)


def own_definitions(file: SourceFile, path: str) -> Value:
    return tuple(
        [
            atom
            for atom in meaning(file, path)
            if isinstance(atom, (v.Function, v.Class, v.Variable))
            if classes.is_own(atom.definition)
        ]
    )


def add_reference(file: BoundFile, owner: str, path: str, at: Placed, rule: str) -> None:
    """A path into a module that lacks the name is a label, so a diff that removes it finds this."""
    add_named(file, owner, meaning(file, path), path.rpartition(".")[2], at, rule)


def add_named(file: BoundFile, owner: str, named: Value, name: str, at: Placed, rule: str) -> None:
    if found := [atom for atom in named if _is_worth_a_row(atom)]:
        file.add_use(owner, tuple(found), at, rule=rule, text=name)


def _is_worth_a_row(atom: v.Atom) -> bool:
    if isinstance(atom, v.External):
        return atom.reason == reasons.NOT_EXPORTED
    if isinstance(atom, v.Unknown):
        return atom.reason == reasons.NO_SUCH_MEMBER
    return True
