"""Edges to the fields and classes that SQLAlchemy is given by name."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.edge_rules import FIELD, HOOK
from graphy_resolvers.binding.rule_file import BoundFile, Placed
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.sqlalchemy import models, queries
from graphy_resolvers.frameworks.written import classes, follow, hooks, strings
from graphy_resolvers.frameworks.written.code import WrittenCall, all_calls, decorators_of

_VALIDATES = models.exported("validates")
_RUN_BY_MAPPER = models.exported("validates", "reconstructor", "declared_attr")
_LISTENING = models.exported("listens_for", "listen")
_COMPUTED = ("default", "onupdate", "insert_default", "default_factory")
_JOINS = ("join", "outerjoin", "select_from")


def add_all(file: BoundFile) -> None:
    for call in all_calls(file):
        if call.name in ("filter_by", "values", "update"):
            _add_for_query(file, call)
        elif call.name in ("listens_for", "listen") and call.is_of(_LISTENING):
            _add_listener(file, call)
        elif call.name[:1].isupper() and call.site.arguments and call.site.arguments[-1].keyword:
            made = tuple([atom for atom in call.callee.value if isinstance(atom, v.Class)])
            _add_keywords(file, call, models.mapped_in(file, made), is_sure=True)
    for cls in classes.defined_in(file):
        if models.is_mapped(file, cls):
            _add_for_class(file, cls)


def _add_for_query(file: BoundFile, call: WrittenCall) -> None:
    """After a join, `filter_by` names the fields of what was joined."""
    receiver = call.receiver_value
    found = queries.models_of(file, receiver)
    is_sure = not any(isinstance(atom, v.Unknown) for atom in receiver)
    before = call.earlier_step if found and call.name == "filter_by" else None
    while before and before.name not in _JOINS:
        before = before.earlier_step
    if before:
        joined = before.argument(0)
        found, is_sure = models.mapped_in(file, joined.value) if joined else [], False
    if found:
        _add_keywords(file, call, found, is_sure)
    elif call.name == "filter_by":
        for each in call.site.arguments:
            if each.keyword.isidentifier():
                file.add_unknown_member(call.site.owner, each.keyword, each)


def _add_keywords(file: BoundFile, call: WrittenCall, mapped: list[Def], is_sure: bool) -> None:
    given = call.keywords if call.name != "update" else follow.read_items(call.argument(0))
    for cls in mapped:
        has_constructor = call.name[:1].isupper() and classes.own_member(file, cls, "__init__")
        for each in given:
            if each.keyword.isidentifier():
                at = each.place_in(file, call.site)
                is_certain = is_sure and len(mapped) == 1
                _add_field(
                    file, call.site.owner, cls, each.keyword, at, is_certain, bool(has_constructor)
                )


def _add_field(
    file: BoundFile,
    owner: str,
    cls: Def,
    name: str,
    at: Placed,
    is_sure: bool = True,
    may_be_missing: bool = False,
) -> None:
    found = classes.attribute(file, (v.Class(cls),), name)
    if all(isinstance(atom, (v.Unknown, v.External)) for atom in found):
        found = v.NOTHING if may_be_missing else classes.missing(file, cls, name)
    if found:
        file.add_use(owner, found, at, rule=FIELD, text=name, is_sure=is_sure)


def _add_listener(file: BoundFile, call: WrittenCall) -> None:
    """For an event of a model of this file, or of one of its fields."""
    target, given = call.argument(0, "target"), call.argument(2, "fn")
    listener = call.decorated or (given.value if given else v.NOTHING)
    subjects = [each.value for each in (target, target and target.base) if each]
    for cls in models.mapped_in(file, v.union(subjects))[:1]:
        if cls.unit is file.unit:
            _add_run_by_mapper(file, cls, listener, call.site)


def _add_run_by_mapper(file: BoundFile, cls: Def, value: v.Value, at: Placed) -> None:
    for atom in value:
        if isinstance(atom, v.Function) and classes.is_own(atom.definition):
            name = atom.definition.fact.name
            file.add_use(
                cls.key, (atom,), at, rule=HOOK, text=name, edge_type=f.CALLS, is_sure=False
            )


def _add_for_class(file: BoundFile, cls: Def) -> None:
    """Generic code builds a model that it is handed, so its constructor goes with its class."""
    if constructor := classes.written_in(file, cls).get("__init__"):
        hooks.add_member(file, cls, constructor)
    for member in classes.written_in(file, cls).values():
        if member.unit is not file.unit:
            continue
        for call in decorators_of(file, member):
            if call.is_of(_RUN_BY_MAPPER):
                hooks.add_member(file, cls, member)
            for name in call.positional:
                if call.is_of(_VALIDATES):
                    _add_field(file, member.key, cls, strings.first(name), name.expression)
        for call in models.declarations(file, member, models.RELATIONSHIPS):
            _add_for_relationship(file, member, call)
        for call in models.declarations(file, member, models.COLUMNS):
            _add_foreign_keys(file, member, call)
            for given in call.keywords:
                if given.keyword in _COMPUTED:
                    _add_run_by_mapper(file, cls, given.value, given.place_in(file, call.site))


def _add_for_relationship(file: BoundFile, field: Def, call: WrittenCall) -> None:
    given, back = call.argument(0, "argument"), call.argument(None, "back_populates")
    target = models.named_by(given) or _declared_target(file, field)
    if target and given and given.expression.text:
        at = given.place_in(file, call.site)
        file.add_use(field.key, (v.Class(target),), at, rule="model", text=target.fact.name)
    if target and back:
        _add_field(file, field.key, target, strings.first(back), back.place_in(file, call.site))


def _declared_target(file: BoundFile, field: Def) -> Def | None:
    """The mapped class that its annotation names."""
    for site in file.positions.sites:
        if site.owner == field.key and site.edge_type is f.REFERENCES:
            for cls in models.mapped_in(file, file.ev.denoted(file.unit, site.term)):
                return cls
    return None


def _add_foreign_keys(file: BoundFile, field: Def, column: WrittenCall) -> None:
    for key in models.foreign_keys(column):
        *_, table, name = ["", *strings.first(key).split(".")]
        if not table or not key.expression.text:
            continue
        for cls in models.all_mapped(file):
            if name in classes.written_in(file, cls) and models.table_of(file, cls) == table:
                _add_field(file, field.key, cls, name, key.place_in(file, column.site))
