"""The values of the generated client.

`db` is an object from outside whose name holds its schema. `db.guest` holds the model `Guest`, and
`db.guest.findMany()` gives a promise of that model's instances, whose members are its fields.
"""

from __future__ import annotations

import re

from graphy_producers import facts as f
from graphy_producers import prisma as p
from graphy_resolvers.binding import modules, reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.rule_call import CallTerm
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.values import Atom, Class, Composite, External, Instance, Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.prisma import schemas
from graphy_resolvers.frameworks.tracing import steps
from graphy_resolvers.frameworks.tracing.tracer import is_read
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.plugins.names import Names

_PACKAGE = "@prisma/client"
_CLIENT, _NAMESPACE = "PrismaClient", "Prisma"
_OF_SCHEMA = re.compile(rf"{_PACKAGE}/(?P<schema>.+\.prisma)\.(?P<name>\w+)")
_DELEGATE = External(f"{_PACKAGE}.Delegate", reasons.FRAMEWORK, is_instance=True)
_ARGUMENTS = External(f"{_PACKAGE}.Arguments", reasons.FRAMEWORK, is_instance=True)

_GIVING_ONE = (
    *("findUnique", "findUniqueOrThrow", "findFirst", "findFirstOrThrow", "findOne"),
    *("create", "update", "upsert", "delete"),
)
_GIVING_MANY = ("findMany", "createManyAndReturn", "updateManyAndReturn", "groupBy")
OPERATIONS = (
    *_GIVING_ONE,
    *_GIVING_MANY,
    *("createMany", "updateMany", "deleteMany", "count", "aggregate"),
)
QUERIES = Names.within(_DELEGATE.literal, *OPERATIONS)
EXTENDING = Names(f"{_PACKAGE}/*.{_CLIENT}.$extends", f"{_PACKAGE}/*.{_CLIENT}.$replica")
_TRANSACTIONS = Names(f"{_PACKAGE}/*.{_CLIENT}.$transaction")

# What follows a model's name in that of a type: `GuestWhereInput`, `GuestFindManyArgs`.
_START_OF_SUFFIX = re.compile(
    r"(?=Where|Select|Include|Omit|Create|Update|Unchecked|OrderBy|GetPayload|Find|Delete|Upsert"
    r"|Count|Aggregate|GroupBy|Default|Args$|Delegate$|Model$)"
)


def _of_schema(schema: str, name: str) -> Value:
    return (External(f"{_PACKAGE}/{schema}.{name}", reasons.FRAMEWORK),)


def exported(file: SourceFile, module: Atom, name: str, found: Value) -> Value | None:
    """What the generated module exports. A barrel may have passed it on."""
    ev, name = file.ev, f.written_name(name)
    if not name[:1].isalpha() or (
        isinstance(module, External) and module.reason == reasons.FRAMEWORK
    ):
        return None
    homes = [module]
    for atom in found:
        if isinstance(atom, External):
            atom = atom._replace(literal=atom.literal.removesuffix(f".{name}"))
        homes.append(atom)
    if isinstance(module, v.ModuleValue) and not is_read(found):
        units = modules.units(ev, module.key)
        homes += [x for unit in units for star in ev.stars(unit) for x in ev.value(unit, star)]
    schema = next(filter(None, (schemas.generating(file, home) for home in homes)), None)
    if not schema:
        return None
    if name in (_CLIENT, _NAMESPACE):
        return v.standing_for(found, _of_schema(schema, name))
    if defined := schemas.definition(ev, schema, name):
        return (Class(defined, mode=v.OPEN),)
    return _type_for_model(file, schema, name)


def member(file: SourceFile, holder: Atom, name: str) -> Value | None:
    name = f.written_name(name)
    if isinstance(holder, Composite):
        model = model_in((holder,), _ARGUMENTS)
        return (Instance(model),) if model and name in ("where", "data", "select") else None
    for outside in _outside_types(file, holder):
        if written := _OF_SCHEMA.fullmatch(outside.literal):
            if written["name"] == _NAMESPACE:
                return _in_namespace(file, written["schema"], name)
            if model := schemas.model_of_delegate(file.ev, written["schema"], name):
                return v.standing_for((Class(model),), v.holding((_DELEGATE,), (Instance(model),)))
            if not name.startswith("$") and isinstance(holder, External) and holder.is_instance:
                sought = name[:1].upper() + name[1:]
                return (External(sought, reasons.NOT_EXPORTED, is_opaque=True),)
    return None


def _outside_types(file: SourceFile, holder: Atom) -> list[External]:
    """Nest's `PrismaService` derives from the client."""
    atoms = file.ev.ancestors(holder.definition) if isinstance(holder, Instance) else (holder,)
    return [atom for atom in atoms if isinstance(atom, External)]


def _in_namespace(file: SourceFile, schema: str, name: str) -> Value | None:
    if name == "TransactionClient":
        return _of_schema(schema, _CLIENT)
    return _type_for_model(file, schema, name)


def _type_for_model(file: SourceFile, schema: str, name: str) -> Value | None:
    """Its members are the model's fields. The longest name of a model is tried first."""
    for suffix in reversed([*_START_OF_SUFFIX.finditer(name)]):
        model = schemas.definition(file.ev, schema, name[: suffix.start()])
        if not model or model.fact.kind != p.MODEL:
            continue
        value: Value = (Instance(model),)
        if name.endswith(("Args", "Delegate")):
            value = v.holding((_ARGUMENTS if name.endswith("Args") else _DELEGATE,), value)
        return v.standing_for((Class(model),), v.type_of(value))
    return None


def model_in(value: Value, container: External) -> Def | None:
    for atom in value:
        if (
            isinstance(atom, Composite)
            and atom.shape == v.HOLDING
            and atom.parts[0] == (container,)
        ):
            return next((x.definition for x in atom.parts[1] if isinstance(x, Instance)), None)
    return None


def model_of_arguments(declared: Value) -> Def | None:
    """For a value of a type such as `Prisma.GuestFindManyArgs`."""
    return model_in(declared, _ARGUMENTS)


def queried_model(file: SourceFile, callee: int) -> Def | None:
    """`ctx.db.guest.findMany` is taken for a query of `Guest`, if nothing is known of `ctx.db`."""
    unit = file.unit
    operation = steps.access_at(unit, callee)
    if not operation:
        return None
    receiver = file.ev.value(unit, operation.base)
    if v.is_known(receiver):
        return model_in(receiver, _DELEGATE)
    delegate = steps.access_at(unit, operation.base)
    return schemas.guessed_model(file, delegate.name) if delegate else None


def result(call: CallTerm) -> Value | None:
    ev = call.file.ev
    assert isinstance(ev, ObjectSemantics)
    model = queried_model(call.file, call.callee_term)
    if not model or call.name not in (*_GIVING_ONE, *_GIVING_MANY):
        return None
    row = (Instance(model),)
    return ev.builtin("Promise", row if call.name in _GIVING_ONE else ev.builtin("Array", row))


def extended(call: CallTerm) -> Value:
    return call.receiver


def in_transaction(call: CallTerm, position: int) -> Value | None:
    is_of_client = call.file.identity(call.callee_term).is_among(_TRANSACTIONS)
    return call.receiver if is_of_client and position == 0 else None
