"""Types Django's ORM: `Order.objects.filter(...)` holds orders, and `order.buyer` is a buyer."""

from __future__ import annotations

import re

from graphy_producers import facts as f
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.rule_call import CallTerm
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.rules import Annotation, Gives
from graphy_resolvers.binding.values import Atom, Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.django import models
from graphy_resolvers.frameworks.django.models import Model, Relation
from graphy_resolvers.frameworks.written import classes
from graphy_resolvers.plugins.names import Names

CLASSES = Names.exported("django", "QuerySet", "*Manager")
_METHODS = Names.exported("django", "QuerySet.*", "*Manager.*")
_CHAINED = frozenset(
    {"alias", "all", "annotate", "db_manager", "defer", "difference", "distinct", "exclude"}
    | {"extra", "filter", "get_queryset", "intersection", "iterator", "aiterator", "none", "only"}
    | {"order_by", "prefetch_related", "raw", "reverse", "select_for_update", "select_related"}
    | {"union", "using"}
)
_OF_ROWS = frozenset({"values", "values_list", "dates", "datetimes"})
_OF_ONE = frozenset(
    {"create", "create_superuser", "create_user", "earliest", "first", "get", "last", "latest"}
    | {"get_by_natural_key"}
)
_OF_PAIR = frozenset({"get_or_create", "update_or_create"})
_MADE_FOR_FIELD = re.compile(r"(\w+)_id|get_(\w+)_display|get_(?:next|previous)_by_(\w+)")
_OF_EVERY_MODEL = frozenset(
    {"DoesNotExist", "MultipleObjectsReturned", "NotUpdated", "_meta", "_state", "id", "pk"}
)
_INHERITED = re.compile(
    r"_.*|a?(save|delete|refresh_from_db)|(full_)?clean(_fields)?|validate_\w+|check|from_db"
    r"|save_base|get_deferred_fields|get_constraints|serializable_value|Meta"
)
_OF_TEXT = Names.exported("django", "CharField", "EmailField", "SlugField", "TextField", "URLField")
_OF_FILES = Names.exported("django", "FileField", "ImageField")
_DURATION = Names.exported("django", "DurationField")
_OF_TIME = Names.exported("django", "DateTimeField") | _DURATION
_ALSO_AWAITED = (*_OF_ONE, *_OF_PAIR, "bulk_create", "in_bulk")  # with an `a` before the name
_PLAIN_BASE = Names("django.db.models.Model")


def of(file: SourceFile, model: Model, own_classes: Value = v.NOTHING) -> Value:
    queryset = classes.library_object(file, "django.db.models.QuerySet")
    return v.holding(queryset, models.instance(model), (model, *own_classes))


def models_of(file: SourceFile, value: Value) -> list[Model]:
    """Of querysets and managers."""
    found: list[Model] = []
    for atom in value:
        atom = atom.receiver if isinstance(atom, v.Super) else atom
        if isinstance(atom, v.Composite) and atom.shape == v.HOLDING:
            found += models.models_in(file, atom.parts[2])
        elif isinstance(atom, v.Instance) and _is_own_manager(file, atom.definition):
            found += file.shared(_users_of_managers, {}).get(atom.definition, [])
    return list(dict.fromkeys(found))


def _is_own_manager(file: SourceFile, cls: Def) -> bool:
    return classes.is_own(cls) and classes.derives_from(file, cls, CLASSES)


def _classes_of_manager(file: SourceFile, variable: Def) -> Value | None:
    """The repo's classes in `Mine()`, `Mine.as_manager()` and `Manager.from_queryset(Mine)()`.

    None if it is no manager.
    """
    ev, unit = file.ev, variable.unit
    made = ev.body(variable).value
    if not isinstance(unit.terms[made], f.Call):
        return None
    found, is_manager = [], False
    for index in _parts_of_call(unit.terms, made):
        value = ev.value(unit, index)
        if classes.is_among(file, value, CLASSES):
            is_manager = True
            found += [v.Instance(each) for each in classes.in_value(value) if classes.is_own(each)]
    return tuple(dict.fromkeys(found)) if is_manager else None


def _parts_of_call(terms: list[f.Term], index: int) -> list[int]:
    term = terms[index]
    if isinstance(term, f.Call) and term.callee < index:
        callee = terms[term.callee]
        takes_class = isinstance(callee, f.Member) and callee.name == "from_queryset"
        return [*_parts_of_call(terms, term.callee), *(term.arguments if takes_class else ())]
    if isinstance(term, f.Member) and term.name in ("as_manager", "from_queryset"):
        return [term.base]
    return [index]


def _users_of_managers(file: SourceFile) -> dict[Def, list[Model]]:
    found: dict[Def, list[Model]] = {}
    for model in models.all_models(file):
        for variable in classes.written_in(file, model).values():
            for manager in classes.in_value(_classes_of_manager(file, variable) or v.NOTHING):
                for cls in classes.own_lineage(file, manager):
                    found.setdefault(cls, []).append(v.Class(model))
    return found


def _default(file: SourceFile, model: Model) -> Value:
    """A relation's manager has the methods of its model's."""
    manager = models.field(file, model, "objects")
    own = _classes_of_manager(file, manager) if manager and classes.is_own(manager) else None
    return of(file, model, own or v.NOTHING)


def _across(file: SourceFile, relation: Relation) -> Value:
    if not relation.target:
        return v.UNKNOWN
    return _default(file, relation.target) if relation.is_many else models.instance(relation.target)


def attribute(file: SourceFile, variable: v.Variable) -> Value | None:
    """Of a model: one of its relations or managers."""
    model = models.model_of(file, variable.receiver) if variable.receiver else None
    if not model or variable.definition.fact.flags & (f.FIELD | f.ANNOTATED):
        return None
    if relation := models.relation(file, variable.definition):
        return _across(file, relation) if isinstance(variable.receiver, v.Instance) else v.UNKNOWN
    own = _classes_of_manager(file, variable.definition)
    if own is not None:
        return of(file, model, own)
    is_of_object = isinstance(variable.receiver, v.Instance)
    return _stored_in(file, variable.definition) if is_of_object else None


def _stored_in(file: SourceFile, field: Def) -> Value | None:
    """An object's attribute is the column's value, and not the field, as stubs say too."""
    if not classes.is_made_by(file, field, models.FIELDS):
        return None
    made = file.ev.value(field.unit, file.ev.body(field).value)
    if any(classes.member(file, each, "__get__") for each in classes.in_value(made)):
        return None
    if classes.is_made_by(file, field, _OF_TEXT):
        return classes.semantics(file).builtin("builtins.str")
    if classes.is_made_by(file, field, _OF_FILES):
        return classes.library_object(file, "django.db.models.fields.files.FieldFile")
    if classes.is_made_by(file, field, _OF_TIME):
        kind = "timedelta" if classes.is_made_by(file, field, _DURATION) else "datetime"
        return (v.External(f"datetime.{kind}", reasons.STDLIB, is_instance=True),)
    return v.UNKNOWN


def member(file: SourceFile, atom: Atom, name: str) -> Value | None:
    if isinstance(atom, v.Instance) and _is_own_manager(file, atom.definition):
        return _member_of_manager(file, atom, name)
    model = models.model_of(file, atom)
    if not model or name.startswith("__"):
        return None
    if name in ("objects", "_default_manager", "_base_manager"):
        return _default(file, model)
    if name in _OF_EVERY_MODEL:
        return (v.External(f"django.db.models.Model.{name}", reasons.FRAMEWORK, is_opaque=True),)
    made_for = _MADE_FOR_FIELD.fullmatch(name)
    if made_for and (field := models.field(file, model, made_for[made_for.lastindex or 0])):
        return v.standing_for((v.Variable(field),), v.UNKNOWN)
    if any(isinstance(each, v.Function) for each in file.ev.member((atom,), name)):
        return None
    if back := models.pointing_at(file, model, name, in_lookup=False):
        return v.standing_for((v.Variable(back.field),), _across(file, back))
    return _missing(file, model, name)


def _missing(file: SourceFile, model: Model, name: str) -> Value | None:
    """Even where Django is not installed, a plain model is known to lack a member."""
    if isinstance(model, v.External) or _INHERITED.fullmatch(name):
        return None
    unread = [each for each in file.ev.ancestors(model.definition) if not isinstance(each, v.Class)]
    is_plain = all(isinstance(e, v.External) and _PLAIN_BASE.holds(e.literal) for e in unread)
    return classes.missing(file, model.definition, name) if unread and is_plain else None


def _member_of_manager(file: SourceFile, manager: v.Instance, name: str) -> Value | None:
    if name == "model":
        return tuple(models_of(file, (manager,))) or None
    is_known = name in _CHAINED | _OF_ROWS | _OF_ONE | _OF_PAIR or name in ("update", "aggregate")
    if not is_known or name == "get_queryset":
        return None
    return file.ev.member(classes.library_object(file, "django.db.models.QuerySet"), name)


def _result(call: CallTerm) -> Value | None:
    file, name = call.file, call.name
    is_awaited = name[:1] == "a" and name[1:] in _ALSO_AWAITED
    name = name[1:] if is_awaited else name
    receivers = [a.receiver if isinstance(a, v.Super) else a for a in call.receiver]
    results = [_result_of(file, receiver, name) for receiver in receivers]
    if not any(results):
        return None
    found = v.union([each or v.UNKNOWN for each in results])
    if is_awaited:
        return classes.semantics(file).builtin("typing.Coroutine", v.UNKNOWN, v.UNKNOWN, found)
    return found


def _result_of(file: SourceFile, receiver: Atom, name: str) -> Value | None:
    ev, found = classes.semantics(file), models_of(file, (receiver,))
    if not found:
        return None
    if not isinstance(receiver, v.Composite):
        return v.union([_result_of(file, of(file, m, (receiver,))[0], name) or () for m in found])
    container, items, extensions = receiver.parts
    if name in _CHAINED:
        return (receiver,)
    if name in _OF_ROWS:
        return v.holding(container, v.UNKNOWN, extensions)
    if name in _OF_ONE:
        return items
    if name in _OF_PAIR:
        return (v.Composite(v.TUPLE, (items, ev.builtin("builtins.bool"))),)
    if name == "in_bulk":
        return ev.builtin("builtins.dict", v.UNKNOWN, items)
    return ev.builtin("builtins.list", items) if name == "bulk_create" else None


def _found_by_shortcut(call: CallTerm) -> Value | None:
    file, given = call.file, call.argument(0, "klass")
    found = [*models.models_in(file, given), *models_of(file, given)]
    return v.union([models.instance(each) for each in found]) or None


def _list_by_shortcut(call: CallTerm) -> Value | None:
    found = _found_by_shortcut(call)
    return classes.semantics(call.file).builtin("builtins.list", found) if found else None


def _awaited_by_shortcut(call: CallTerm) -> Value | None:
    found, ev = _found_by_shortcut(call), classes.semantics(call.file)
    return ev.builtin("typing.Coroutine", v.UNKNOWN, v.UNKNOWN, found) if found else None


def _class_of_user(call: CallTerm) -> Value | None:
    user = models.user(call.file)
    return (user,) if user else None


def user_object(file: SourceFile) -> Value | None:
    user = models.user(file)
    return models.instance(user) if user else None


def _by_label(call: CallTerm) -> Value | None:
    given = (*call.argument(0, "app_label"), *call.argument(1, "model_name"))
    label = ".".join(str(atom.value) for atom in given if isinstance(atom, v.Literal))
    model = models.by_label(call.file, label) if "." in label else None
    return (model,) if model else None


def _annotated(file: SourceFile, items: Value) -> Value | None:
    return v.union([_default(file, model) for model in models.models_in(file, items)]) or None


ANNOTATION = Annotation(CLASSES, _annotated)
GIVES = (
    Gives(_METHODS, _result, if_unresolved=("get_queryset",)),
    Gives(Names.exported("django", "get_object_or_404"), _found_by_shortcut),
    Gives(Names.exported("rest_framework", "get_object_or_404"), _found_by_shortcut),
    Gives(Names.exported("django", "aget_object_or_404"), _awaited_by_shortcut),
    Gives(Names.exported("django", "get_list_or_404"), _list_by_shortcut),
    Gives(Names.exported("model_bakery", "baker.make", "baker.prepare"), _found_by_shortcut),
    Gives(Names("django.contrib.auth.get_user_model"), _class_of_user),
    Gives(
        Names.within("django.contrib.auth", "authenticate", "get_user"),
        lambda call: user_object(call.file),
    ),
    # In a migration, `apps` is a parameter, and the model is as it was then.
    Gives(Names("django.apps.*.get_model"), _by_label, if_unresolved=("get_model",)),
)
