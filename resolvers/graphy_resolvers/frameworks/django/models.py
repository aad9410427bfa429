"""Django's models as its registry sees them: by label, with their relations both ways."""

from __future__ import annotations

from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.values import Atom, Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.django import places, settings
from graphy_resolvers.frameworks.written import classes, follow, strings
from graphy_resolvers.frameworks.written.code import Written, WrittenCall
from graphy_resolvers.plugins.names import Names

# A model is its class, or the name of one of Django's own where that is not installed.
Model = v.Class | v.External

_OF_CONTRIB = Names("django.contrib.*.models.[A-Z]*", "django.contrib.auth.base_user.Abstract*")
_BASES = Names.exported("django", "db.models.Model", "Model") | _OF_CONTRIB
_NO_MODELS = Names("*Manager", "*QuerySet", "*.AnonymousUser", "django.contrib.*.models.*.*")
FIELDS = Names("django.db.models.*Field", "django.db.models.*ForeignKey")
_TO_MANY = Names("*ManyToManyField", "*M2MField")
_ONE_TO_ONE = Names("*OneToOneField")
_RELATIONS = Names("*ForeignKey", "*.ParentalKey") | _TO_MANY | _ONE_TO_ONE
_ANY_FIELD = FIELDS | _RELATIONS
_MANAGERS_OF_USERS = Names("django.contrib.*Manager", "django.contrib.*.AnonymousUser")
_NO_RELATIONS = Names("*.GenericForeignKey")
_IN_CONTRIB = {"auth", "contenttypes", "sessions", "sites", "admin", "flatpages", "redirects"}


class Relation(NamedTuple):
    field: Def
    target: Model | None
    is_many: bool


class _Reverse(NamedTuple):
    """By the qualified name of the model that is pointed at, and then a name."""

    accessors: dict[tuple[str, str], Relation]
    lookups: dict[tuple[str, str], Relation]


def model_of(file: SourceFile, atom: Atom) -> Model | None:
    """Of a model's class or instance."""
    if isinstance(atom, v.External):
        is_model = _OF_CONTRIB.holds(atom.literal) and not _NO_MODELS.holds(atom.literal)
        return atom._replace(is_instance=False) if is_model and not atom.is_opaque else None
    if isinstance(atom, (v.Class, v.Instance)) and is_model_class(file, atom.definition):
        return v.Class(atom.definition)
    return None


def models_in(file: SourceFile, value: Value) -> list[Model]:
    return list(dict.fromkeys(model for atom in value if (model := model_of(file, atom))))


def is_model_class(file: SourceFile, cls: Def) -> bool:
    return file.ev.get(cls.memos, is_model_class, False, _is_model_class, file, cls)


def _is_model_class(file: SourceFile, cls: Def) -> bool:
    """A base from a package that is not installed may be one. Then its fields tell."""
    if classes.derives_from(file, cls, _BASES):
        return not classes.derives_from(file, cls, _MANAGERS_OF_USERS)
    if not classes.is_own(cls) or not classes.has_unread_base(file, cls):
        return False
    return any(
        classes.is_made_by(file, each, FIELDS) for each in classes.written_in(file, cls).values()
    )


def instance(model: Model) -> Value:
    if isinstance(model, v.External):
        return (model._replace(is_instance=True),)
    return (v.Instance(model.definition),)


def user(file: SourceFile) -> Model | None:
    """The one that `AUTH_USER_MODEL` names."""
    labels = [s for each in settings.written(file, "AUTH_USER_MODEL") for s in strings.known(each)]
    return by_label(file, labels[0] if labels else "auth.User")


def by_label(file: SourceFile, label: str, beside: Def | None = None) -> Model | None:
    """`shop.Order`, or `Order` in the application of another model."""
    application, _, name = label.rpartition(".")
    application = application or (label_of_application(beside) if beside else "")
    namesakes = file.shared(_by_name, {}).get(name.lower(), [])
    in_application = [each for each in namesakes if label_of_application(each) == application]
    if in_application:
        nearest = [each for each in in_application if beside and each.unit is beside.unit]
        return v.Class((nearest or in_application)[0])
    if application in _IN_CONTRIB:
        path = f"django.contrib.{application}.models.{name[:1].upper()}{name[1:]}"
        return next(iter(models_in(file, file.ev.held(classes.library(file, path)))), None)
    if beside and (there := file.ev.entry(beside.unit, f.TOP, name)) is not None:
        return next(iter(models_in(file, file.ev.value(beside.unit, there))), None)
    # An application may give itself another label.
    return v.Class(namesakes[0]) if len(namesakes) == 1 else None


def label_of_application(model: Def) -> str:
    names = model.unit.place.dotted.split(".")
    package = names[: names.index("models")] if "models" in names else names[:-1]
    return package[-1] if package else ""


def all_models(file: SourceFile) -> list[Def]:
    return [model for namesakes in file.shared(_by_name, {}).values() for model in namesakes]


def _by_name(file: SourceFile) -> dict[str, list[Def]]:
    found: dict[str, list[Def]] = {}
    for home in places.files(file, places.MODELS):
        for cls in classes.at_top_of(home):
            if is_model_class(file, cls):
                found.setdefault(cls.fact.name.lower(), []).append(cls)
    return found


def _declaration(file: SourceFile, field: Def) -> WrittenCall | None:
    """The call that makes it a relation, if it is one."""
    is_annotated = field.fact.sort == f.VARIABLE and field.fact.flags & f.ANNOTATED
    if not is_annotated and not classes.is_made_by(file, field, _RELATIONS):
        return None
    for call in follow.makers(Written.of_variable(file, field)):
        if call.is_of(_RELATIONS) and not call.is_of(_NO_RELATIONS):
            return call
    return None


def relation(file: SourceFile, field: Def) -> Relation | None:
    return file.ev.get(field.memos, relation, None, _relation, file, field)


def _relation(file: SourceFile, field: Def) -> Relation | None:
    call, owner = _declaration(file, field), classes.around(file, field)
    if not call or not owner:
        return None
    return Relation(field, named_by(call.argument(0, "to"), owner), call.is_of(_TO_MANY))


def named_by(written: Written | None, beside: Def | None) -> Model | None:
    """By its class, its label, `"self"` or the setting of the user."""
    if not written:
        return None
    file = written.file
    if written.expression.name.endswith("AUTH_USER_MODEL"):
        return user(file)
    if found := models_in(file, written.value):
        return found[0]
    label = next(iter(strings.known(written)), "")
    if label == "self" and beside:
        return v.Class(beside)
    return by_label(file, label, beside) if label else None


def _reverse(file: SourceFile) -> _Reverse:
    found = _Reverse({}, {})
    for model in all_models(file):
        is_abstract = _is_abstract(file, model)
        for field in classes.own_members(file, model).values():
            owner = classes.around(file, field)
            is_its_own = owner is model or (owner is not None and _is_abstract(file, owner))
            if is_its_own and not is_abstract:
                _add_reverse(file, found, model, field)
    return found


def _is_abstract(file: SourceFile, model: Def) -> bool:
    """An heir's `Meta` does not inherit that."""
    has_options = file.ev.entry(model.unit, model.key, "Meta") is not None
    abstract = classes.own_member(file, model, "Meta.abstract") if has_options else None
    if not abstract or not abstract.fact.path.startswith(f"{model.fact.path}."):
        return False
    given = follow.sources(Written.of_variable(file, abstract))
    return any(each.expression.constant == "True" for each in given)


def _add_reverse(file: SourceFile, found: _Reverse, model: Def, field: Def) -> None:
    call, forward = _declaration(file, field), relation(file, field)
    if not call or not forward or not forward.target:
        return
    own_name = model.fact.name.lower()

    def option(keyword: str) -> str:
        given = strings.first(call.argument(None, keyword)).replace("%(class)s", own_name)
        return given.replace("%(app_label)s", label_of_application(model))

    is_many = not call.is_of(_ONE_TO_ONE)
    name = option("related_name") or strings.first(
        classes.setting(file, model, "Meta.default_related_name")
    )
    back, target = Relation(field, v.Class(model), is_many), _names_of(file, forward.target)[0]
    found.accessors[target, name or (f"{own_name}_set" if is_many else own_name)] = back
    found.lookups[target, option("related_query_name") or name or own_name] = back


def _names_of(file: SourceFile, model: Model) -> list[str]:
    """Its own, and its ancestors'."""
    if isinstance(model, v.External):
        return [model.literal]
    return [
        each.literal if isinstance(each, v.External) else each.definition.id
        for each in file.ev.ancestors(model.definition)
        if isinstance(each, (v.Class, v.External))
    ]


def pointing_at(file: SourceFile, model: Model, name: str, in_lookup: bool) -> Relation | None:
    """The relation that gives a model `order_set`, or `order` in a lookup."""
    reverse = file.shared(_reverse, _Reverse({}, {}))
    by_name = reverse.lookups if in_lookup else reverse.accessors
    found = (by_name.get((each, name)) for each in _names_of(file, model))
    return next(filter(None, found), None)


def field(file: SourceFile, model: Model, name: str) -> Def | None:
    """Any variable of its class, as a field may be of a class from any package."""
    found = classes.member(file, model.definition, name) if isinstance(model, v.Class) else None
    is_declared = found and found.fact.sort == f.VARIABLE and not found.fact.flags & f.FIELD
    return found if is_declared else None


def all_fields(file: SourceFile, model: Model) -> list[Def]:
    if isinstance(model, v.External):
        return []
    members = classes.own_members(file, model.definition).values()
    return [each for each in members if classes.is_made_by(file, each, _ANY_FIELD)]
