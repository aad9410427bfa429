"""Edges from a migration's operations to the models and fields that they shaped, if those stand."""

from __future__ import annotations

from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.edge_rules import MIGRATION
from graphy_resolvers.binding.rule_file import BoundFile
from graphy_resolvers.frameworks.django import models
from graphy_resolvers.frameworks.written import follow, strings
from graphy_resolvers.frameworks.written.code import Written, WrittenCall
from graphy_resolvers.plugins.names import Names

_OPERATIONS = Names.under("django.db.migrations")
_OF_FIELD = ("AddField", "AlterField", "RenameField")
_WITH_INDEX = ("AddIndex", "AddConstraint")
SPELLINGS = ("CreateModel", *_OF_FIELD, *_WITH_INDEX)


def add_operation(file: BoundFile, call: WrittenCall) -> None:
    *_, application, folder, _ = ["", "", *file.unit.place.dotted.split(".")]
    given = call.argument(0, "name" if call.name == "CreateModel" else "model_name")
    if folder != "migrations" or not given or not call.is_of(_OPERATIONS):
        return
    model = models.by_label(file, f"{application}.{strings.first(given)}")
    if not isinstance(model, v.Class):
        return
    if call.name == "CreateModel":
        file.add_use(
            call.site.owner,
            (model,),
            given.expression,
            rule=MIGRATION,
            text=model.definition.fact.name,
        )
    for written in _names_of_fields(call):
        name = strings.first(written).lstrip("-")
        if field := models.field(file, model, name):
            at = written.place_in(file, call.site)
            file.add_use(call.site.owner, (v.Variable(field),), at, rule=MIGRATION, text=name)


def _names_of_fields(call: WrittenCall) -> list[Written]:
    if call.name == "CreateModel":
        pairs = follow.read_items(call.argument(1, "fields"))
        return [name for pair in pairs for name in follow.read_items(pair)[:1]]
    if call.name in _WITH_INDEX:
        made = follow.makers(call.argument(1, "index", "constraint"))
        return [name for each in made for name in follow.read_items(each.argument(None, "fields"))]
    is_renamed = call.name == "RenameField"
    name = call.argument(2, "new_name") if is_renamed else call.argument(1, "name")
    return [name] if name else []
