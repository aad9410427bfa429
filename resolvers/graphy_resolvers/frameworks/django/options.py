"""The classes whose options name a model's fields: models, forms, the admin, views and filters."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.edge_rules import FIELD
from graphy_resolvers.binding.routes import Position
from graphy_resolvers.binding.rule_file import BoundFile, SourceFile
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.django import models, querysets
from graphy_resolvers.frameworks.django.lookups import Lookups
from graphy_resolvers.frameworks.django.models import Model
from graphy_resolvers.frameworks.written import classes, follow
from graphy_resolvers.frameworks.written.code import Written, calls_named, decorators_of
from graphy_resolvers.plugins.names import Names

ADMINS = Names("django.contrib.*Admin", "django.contrib.*Inline")
FORMS = Names("django.forms.*Form", "django.contrib.*.forms.*Form", "django.forms.*FormSet")
VIEWS = Names("django.views.*View", "django.views.*Mixin", "django.contrib.*.views.*View")

_OF_MODELS = (
    *("ordering", "unique_together", "index_together", "indexes", "constraints"),
    *("get_latest_by", "order_with_respect_to"),
)
OF_FORMS = ("fields", "exclude", "localized_fields", "read_only_fields")
KEYED_BY_FIELD = (
    *("widgets", "labels", "help_texts", "error_messages", "field_classes", "extra_kwargs"),
    *("prepopulated_fields", "radio_fields"),
)
_OF_ADMINS = (
    *("fields", "exclude", "list_display", "list_display_links", "list_editable", "list_filter"),
    *("list_select_related", "search_fields", "readonly_fields", "raw_id_fields", "ordering"),
    *("autocomplete_fields", "filter_horizontal", "filter_vertical", "date_hierarchy", "fk_name"),
    *("sortable_by", "actions", "fieldsets", "add_fieldsets"),
)
_OF_VIEWS = ("fields", "ordering", "slug_field", "date_field")
_MAX_DEPTH = 5


def models_of(file: SourceFile, cls: Def) -> list[Model]:
    """Those that a form, an admin, a view or a serializer is for."""
    for path in ("Meta.model", "model", "queryset"):
        if variable := classes.own_member(file, cls, path):
            value = file.ev.held((v.Variable(variable),))
            if found := [*models.models_in(file, value), *querysets.models_of(file, value)]:
                return found
    for path in ("form_class", "serializer_class"):
        given = classes.setting(file, cls, path)
        for each in classes.in_value(given.value if given else v.NOTHING):
            if meta := classes.setting(file, each, "Meta.model"):
                return models.models_in(file, meta.value)
    return _registered_for(file, cls) if _may_be_admin(file, cls) else []


def _may_be_admin(file: SourceFile, cls: Def) -> bool:
    """Its base may be from a package that is not read."""
    is_in_place = "admin" in cls.unit.place.dotted.split(".") and classes.has_unread_base(file, cls)
    return is_in_place or classes.derives_from(file, cls, ADMINS)


def _registered_for(file: SourceFile, admin: Def) -> list[Model]:
    given = [each for call in decorators_of(file, admin) for each in call.positional]
    for call in calls_named(SourceFile(file.ev, admin.unit), ("register",)):
        named = call.argument(1, "admin_class")
        if named and admin in classes.in_value(named.value):
            given += call.positional[:1]
    return models.models_in(file, v.union([each.value for each in given]))


def add_all(file: BoundFile) -> None:
    for cls in classes.defined_in(file):
        if not cls.fact.bases:
            continue
        if models.is_model_class(file, cls):
            _add_for_model(file, cls)
        elif classes.derives_from(file, cls, ADMINS):
            add_names(file, cls, (*_OF_ADMINS, *KEYED_BY_FIELD))
        elif classes.derives_from(file, cls, FORMS):
            add_names(file, cls, (f"Meta.{name}" for name in (*OF_FORMS, *KEYED_BY_FIELD)))
        elif classes.derives_from(file, cls, VIEWS):
            add_names(file, cls, _OF_VIEWS)
        elif _may_be_admin(file, cls) and _registered_for(file, cls):
            add_names(file, cls, (*_OF_ADMINS, *KEYED_BY_FIELD))


def _options(file: BoundFile, cls: Def, paths: Iterable[str]) -> Iterator[tuple[Def, Position]]:
    """Those that are written in this very class."""
    for path in paths:
        if span := file.member(cls.key, path):
            variable = file.definition(span.key)
            if variable.fact.sort == f.VARIABLE:
                yield variable, Position(span.line)


def _add_for_model(file: BoundFile, cls: Def) -> None:
    paths = (*(f"Meta.{name}" for name in _OF_MODELS), "USERNAME_FIELD", "REQUIRED_FIELDS")
    for option, at in _options(file, cls, paths):
        Lookups(file, option.key, [v.Class(cls)], at).listed(Written.of_variable(file, option))
    for field in classes.written_in(file, cls).values():
        if field.unit is file.unit and models.relation(file, field):
            _add_models_by_label(file, cls, field)


def _add_models_by_label(file: BoundFile, cls: Def, field: Def) -> None:
    for call in follow.makers(Written.of_variable(file, field)):
        for given in (call.argument(0, "to"), call.argument(None, "through")):
            if not given or given.file.unit is not file.unit or classes.in_value(given.value):
                continue
            if isinstance(target := models.named_by(given, cls), v.Class):
                text = given.expression.text or given.expression.name
                file.add_use(field.key, (target,), given.expression, rule="model", text=text)


def add_names(file: BoundFile, cls: Def, paths: Iterable[str]) -> None:
    """A name in such an option is a member of the class, a field, or else a model's attribute."""
    of_models = models_of(file, cls)
    for option, at in _options(file, cls, paths):
        lookups = Lookups(file, option.key, of_models, at)
        written = Written.of_variable(file, option)
        for name, where in _names_in(written, is_keyed=option.fact.name in KEYED_BY_FIELD):
            place = where.place_in(file, at)
            if name == "__all__":
                for field in [each for m in of_models for each in models.all_fields(file, m)]:
                    file.add_use(option.key, (v.Variable(field),), place, rule=FIELD, text=name)
                continue
            attributes = _attributes_named(file, cls, of_models, name)
            for each in attributes:
                file.add_use(option.key, file.ev.named(each), place, rule=FIELD, text=name)
            if option.fact.name != "actions":
                lookups.path(name, place, may_be_missing=bool(attributes))


def _attributes_named(file: BoundFile, cls: Def, of_models: list[Model], name: str) -> list[Def]:
    if not name.isidentifier():
        return []
    if (own := classes.own_member(file, cls, name)) and own.fact.name not in _OF_ADMINS:
        return [own]
    found = [classes.own_member(file, each, name) for each in classes.in_value(tuple(of_models))]
    return [each for each in found if each and each.fact.sort == f.FUNCTION]


def _names_in(written: Written, is_keyed: bool, depth: int = 0) -> Iterator[tuple[str, Written]]:
    """Of a string, lists of them, a dictionary's keys, or the admin's fieldsets."""
    if depth > _MAX_DEPTH:
        return
    for item in follow.items(written):
        inner = item.written
        if not item.is_unread and inner.keyword and (is_keyed or not depth):
            yield inner.keyword, inner
        elif item.is_unread or inner.expression.text is not None:
            for source in follow.sources(inner):
                if source.expression.text:
                    yield source.expression.text, source
        elif _is_fieldset(inner):
            for entry in follow.read_items(follow.read_items(inner)[1]):
                if entry.keyword == "fields":
                    yield from _names_in(entry, is_keyed, depth + 1)
        else:
            yield from _names_in(inner, is_keyed, depth + 1)


def _is_fieldset(written: Written) -> bool:
    """As in `("Title", {"fields": [...]})`."""
    parts = written.expression.items or ()
    return len(parts) == 2 and any(each.keyword == "fields" for each in parts[1].items or ())
