"""Which schema a module was generated from, and what that schema defines.

A schema is known by its main file.
"""

from __future__ import annotations

import re

from graphy_producers import facts as f
from graphy_producers import prisma as p
from graphy_producers.ids import package_of
from graphy_resolvers.binding import modules
from graphy_resolvers.binding.layout import OWN, Place
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.semantics import Semantics
from graphy_resolvers.binding.values import Atom, Class, External, Function, ModuleValue, Variable
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import folders
from graphy_resolvers.languages.prisma import CATALOG, SCHEMAS, key_of_outputs, key_of_schema

_DEFAULT_OUTPUT = ""
_PACKAGES = ("@prisma/client", ".prisma/client")
_START_OF_SPECIFIER = re.compile(r"^(?:(?:\.\.?|[@~#$]\w*)/)+")
_FILE_IN_OUTPUT = re.compile(r"/(?:client|browser|index|edge|enums|models(?:/\w+)?)(?:\.[jt]s)?$")


def _listed(ev: Semantics, key: str) -> list[str]:
    return str(ev.child(CATALOG, key)).split("\n")


def generating(file: SourceFile, atom: Atom) -> str | None:
    """The schema whose client a module is, or a module's export is in."""
    ev = file.ev
    if isinstance(atom, External):
        return _by_specifier(file, atom.literal)
    if isinstance(atom, ModuleValue):
        places = [ev.place(each) for each in ev.module(atom.key).files[:1]]
    elif isinstance(atom, Class | Function | Variable):
        places = [atom.definition.unit.place]
    else:
        return None
    return next((_by_place(file, place) for place in places), None)


def _by_place(file: SourceFile, place: Place) -> str | None:
    if place.origin != OWN:
        package = package_of(place.corpus)
        return _by_specifier(file, "@prisma/client" if package == ".prisma" else package)
    for schema in _listed(file.ev, SCHEMAS):
        for output in _listed(file.ev, key_of_outputs(schema)):
            # An output that holds the schema itself has code that someone wrote, too.
            if place.file.startswith(f"{output}/") and not schema.startswith(f"{output}/"):
                return schema
    return None


def _by_specifier(file: SourceFile, specifier: str) -> str | None:
    """`@/generated/prisma/client` may lead nowhere yet, but it ends as an output does."""
    ev = file.ev
    is_default = specifier.startswith(_PACKAGES)
    path = _START_OF_SPECIFIER.sub("", specifier)
    endings = {f"/{specifier}", f"/{path}", "/" + _FILE_IN_OUTPUT.sub("", path)}
    if path == specifier and "/" not in specifier and not is_default:
        return None  # a package, such as `prisma`
    found = [
        schema
        for schema in _listed(ev, SCHEMAS)
        for output in _listed(ev, key_of_outputs(schema))
        if (is_default if output == _DEFAULT_OUTPUT else f"/{output}".endswith(tuple(endings)))
    ]
    return nearest(file, found)


def nearest(file: SourceFile, among: list[str]) -> str | None:
    """Of those in the file's own repo."""
    member = file.unit.place.member
    own = [schema for schema in among if not member or schema.startswith(f"{member}/")]
    return max(own, key=lambda schema: folders.shared_depth(schema, file.unit.key), default=None)


def definition(ev: Semantics, schema: str, name: str) -> Def | None:
    """A model or an enum."""
    found = modules.member(ev, key_of_schema(schema), name) if name else ()
    return next((atom.definition for atom in found if isinstance(atom, Class)), None)


def model_of_delegate(ev: Semantics, schema: str, name: str) -> Def | None:
    """The client has `orderLine` for the model `OrderLine`."""
    if name[:1].isupper():
        return None
    found = definition(ev, schema, name[:1].upper() + name[1:]) or definition(ev, schema, name)
    return found if found and found.fact.kind == p.MODEL else None


def guessed_model(file: SourceFile, delegate: str) -> Def | None:
    """For a client of which nothing is known."""
    ev = file.ev
    having = [each for each in _listed(ev, SCHEMAS) if model_of_delegate(ev, each, delegate)]
    schema = nearest(file, having)
    return model_of_delegate(ev, schema, delegate) if schema else None


def of_model(ev: Semantics, model: Def) -> str:
    return str(ev.link(model.unit, f.OWN_SCOPE)).removeprefix(key_of_schema(""))


def field(ev: Semantics, model: Def, name: str) -> Def | None:
    term = ev.entry(model.unit, model.key, name)
    return ev.definition(model.unit, model.unit.term(term, f.Defined).key) if term else None


def related_by(ev: Semantics, relation: Def) -> Def | None:
    """The model that a field holds one or many of."""
    unit = relation.unit
    held = unit.terms[ev.body(relation).value]
    if isinstance(held, f.Builtin) and held.arguments:
        held = unit.terms[held.arguments[0]]
    if not isinstance(held, f.Typed):
        return None
    found = [
        atom.definition for atom in ev.denoted(unit, held.annotation) if isinstance(atom, Class)
    ]
    return next((each for each in found if each.fact.kind == p.MODEL), None)
