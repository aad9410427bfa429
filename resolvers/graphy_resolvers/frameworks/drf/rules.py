"""What serializers, filters and views use of their own members and of a model's."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.edge_rules import FIELD
from graphy_resolvers.binding.routes import Position
from graphy_resolvers.binding.rule_file import BoundFile
from graphy_resolvers.binding.rules import OnSubclass, Rules
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.django import models, options, views
from graphy_resolvers.frameworks.django.lookups import Lookups
from graphy_resolvers.frameworks.written import classes, follow, hooks, strings
from graphy_resolvers.frameworks.written.code import Written, WrittenCall
from graphy_resolvers.plugins.names import Names

_SERIALIZERS = Names.exported("rest_framework", "*Serializer")
_FIELDS = Names.exported("rest_framework", "*Field")
_FILTER_SETS = Names.exported("django_filters", "*FilterSet")
_POLICIES = Names.exported(
    "rest_framework",
    *("permissions.*", "*Authentication", "*Throttle", "*Pagination", "*Filter", "*FilterBackend"),
    *("*Parser", "*Renderer", "*Versioning"),
) | Names.exported("django_filters", "*Filter", "*FilterBackend")
_OF_VIEWS = ("filterset_fields", "search_fields", "ordering_fields", "ordering", "lookup_field")
_NAMING_METHODS = ("method_name", "method")


def _add_for_view(file: BoundFile, cls: Def) -> None:
    options.add_names(file, cls, _OF_VIEWS)


def _add_for_fields(file: BoundFile, cls: Def) -> None:
    """Of a serializer or a filter set."""
    options.add_names(file, cls, (f"Meta.{n}" for n in (*options.OF_FORMS, "extra_kwargs")))
    for field in classes.written_in(file, cls).values():
        if field.unit is file.unit and field.fact.sort == f.VARIABLE:
            for call in follow.makers(Written.of_variable(file, field)):
                if call.file.unit is file.unit:
                    _add_for_field(file, cls, field, call)


def _add_for_field(file: BoundFile, cls: Def, field: Def, call: WrittenCall) -> None:
    at = Position(call.site.line, call.site.column)
    default = f"get_{field.fact.name}" if call.name == "SerializerMethodField" else ""
    name = strings.first(call.argument(0 if default else None, *_NAMING_METHODS), default)
    if name.isidentifier() and (method := classes.own_member(file, cls, name)):
        file.add_use(field.key, file.ev.named(method), at, rule=FIELD, text=name, edge_type=f.CALLS)
    of_models = options.models_of(file, cls)
    if given := call.argument(None, "field_name"):
        Lookups(file, field.key, of_models, at).expression(given)
    if given := call.argument(None, "source"):
        for model in of_models:
            _add_source(file, field, models.instance(model), strings.first(given), given.expression)


def _add_source(file: BoundFile, field: Def, value: v.Value, path: str, at: f.Expression) -> None:
    """`source="buyer.email"` reads those attributes."""
    for name in filter(str.isidentifier, path.split(".")):
        found = classes.attribute(file, value, name)
        file.add_use(field.key, found, at, rule=FIELD, text=name)
        value = file.ev.held(found)


RULES = Rules(
    classes=(
        hooks.of(
            views.OF_REST,
            *("dispatch", "initial", "initialize_request", "finalize_response", "get_*"),
            *("perform_*", "check_*", "filter_queryset", "paginate_queryset", "handle_exception"),
        ),
        hooks.of(
            _SERIALIZERS | _FIELDS,
            *("validate", "validate_*", "run_valid*", "to_*", "get_*", "build_*"),
            *("create", "update", "display_value"),
        ),
        hooks.of(_FILTER_SETS, "filter_queryset", "qs"),
        hooks.of(
            _POLICIES,
            *("has_*", "authenticate*", "allow_request", "wait", "filter", "filter_queryset"),
            *("get_*", "paginate_queryset", "parse", "render", "determine_version"),
        ),
        OnSubclass(views.OF_REST, _add_for_view),
        OnSubclass(_SERIALIZERS | _FILTER_SETS, _add_for_fields),
        OnSubclass(_SERIALIZERS, hooks.named_after_fields("validate_")),
    )
)
