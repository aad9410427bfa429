"""What rules ask about the repo's classes, whether or not their bases are read."""

from __future__ import annotations

from collections.abc import Iterator

from graphy_producers import facts as f
from graphy_resolvers.binding import qualified_names, reasons, rulebook
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.rules import NameSet
from graphy_resolvers.binding.values import Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.written.code import Written
from graphy_resolvers.kits import calls
from graphy_resolvers.kits.matching import ANY_ARGUMENTS
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.python import dotted


def semantics(file: SourceFile) -> ObjectSemantics:
    assert isinstance(file.ev, ObjectSemantics)
    return file.ev


def library(file: SourceFile, path: str) -> Value:
    return dotted.of_library(file.ev, file.unit, path)


def library_object(file: SourceFile, path: str) -> Value:
    """An instance of a library's class."""
    return semantics(file).instances(file.ev.held(library(file, path)))


def is_own(definition: Def) -> bool:
    return definition.unit.place.origin == OWN


def is_own_file(file: SourceFile) -> bool:
    return file.unit.place.origin == OWN


def attribute(file: SourceFile, value: Value, name: str) -> Value:
    """What `value.name` would denote in this file."""
    ev = file.ev
    return rulebook.of_file(ev, file.unit).member(
        ev, file.unit, value, name, ev.member(value, name)
    )


def is_among(file: SourceFile, value: Value, names: NameSet) -> bool:
    return qualified_names.of_value(file.ev, value).is_among(names)


def derives_from(file: SourceFile, cls: Def, bases: NameSet) -> bool:
    return is_among(file, (v.Class(cls),), bases)


def is_made_by(file: SourceFile, variable: Def, names: NameSet) -> bool:
    """Whether it starts as the result of a call of one of these. This reads no positions."""
    made = variable.unit.terms[file.ev.body(variable).value]
    if variable.fact.sort != f.VARIABLE or not isinstance(made, f.Call):
        return False
    return SourceFile(file.ev, variable.unit).identity(made.callee).is_among(names)


def result_of(file: SourceFile, functions: Value) -> Value:
    return calls.result(semantics(file), functions, ANY_ARGUMENTS)


def in_value(value: Value) -> list[Def]:
    """The classes that it is, or is an instance of."""
    return [atom.definition for atom in value if isinstance(atom, (v.Class, v.Instance))]


def defined_in(file: SourceFile) -> list[Def]:
    """Of the file that is being bound."""
    facts = file.unit.summary.definitions
    return [
        file.definition(key) for key, fact in facts.items() if fact.sort == f.CLASS and fact.kind
    ]


def at_top_of(file: SourceFile) -> Iterator[Def]:
    """Of any file."""
    ev = file.ev
    for name in ev.names(file.unit, f.TOP):
        term = file.unit.terms[ev.entry(file.unit, f.TOP, name) or f.NO_TERM]
        if (
            isinstance(term, f.Defined)
            and (found := file.definition(term.key)).fact.sort == f.CLASS
        ):
            yield found


def around(file: SourceFile, definition: Def) -> Def | None:
    """The class that it is a member of."""
    parent = file.ev.parent(definition)
    return parent if parent and parent.fact.sort == f.CLASS else None


def own_lineage(file: SourceFile, cls: Def) -> list[Def]:
    return [each for each in in_value(file.ev.ancestors(cls)) if is_own(each)]


def has_unread_base(file: SourceFile, cls: Def) -> bool:
    return any(not isinstance(each, v.Class) for each in file.ev.ancestors(cls))


def written_in(file: SourceFile, cls: Def) -> dict[str, Def]:
    """The members that the class's own body defines."""
    return file.ev.get(cls.memos, written_in, {}, _written_in, file, cls)


def _written_in(file: SourceFile, cls: Def) -> dict[str, Def]:
    ev, found = file.ev, {}
    for name in ev.names(cls.unit, cls.key):
        for atom in ev.denoted(cls.unit, ev.entry(cls.unit, cls.key, name) or f.NO_TERM):
            if not isinstance(atom, (v.Function, v.Variable, v.Class)):
                continue
            if atom.definition.id and not atom.definition.fact.flags & f.FIELD:
                found[name] = atom.definition
    return found


def own_members(file: SourceFile, cls: Def) -> dict[str, Def]:
    """With those that it inherits from the repo's classes."""
    found: dict[str, Def] = {}
    for ancestor in reversed(own_lineage(file, cls)):
        found |= written_in(file, ancestor)
    return found


def member(file: SourceFile, cls: Def, path: str) -> Def | None:
    """The definition of `name` or `Meta.model`, if it is in a file that is read."""
    found: Def | None = cls
    for name in path.split("."):
        atoms = file.ev.member((v.Class(found),), name) if found else v.NOTHING
        named = [each for each in atoms if isinstance(each, (v.Function, v.Variable, v.Class))]
        found = named[0].definition if named and not named[0].definition.unit.is_prelude else None
    return found


def own_member(file: SourceFile, cls: Def, path: str) -> Def | None:
    found = member(file, cls, path)
    return found if found and is_own(found) else None


def setting(file: SourceFile, cls: Def, path: str) -> Written | None:
    """What the repo's code gives a variable of the class, such as `Meta.model`."""
    found = own_member(file, cls, path)
    return Written.of_variable(file, found) if found and found.fact.sort == f.VARIABLE else None


def missing(file: SourceFile, cls: Def, name: str) -> Value:
    """Stands for a member that is not there, so that a diff which removes it finds this use."""
    dotted_name = cls.unit.place.dotted_of(cls.fact.path)
    return (v.Unknown(reasons.NO_SUCH_MEMBER, literal=f"{dotted_name}.{name}"),)
