"""Edges to the fields that queries name, as `filter(buyer__email=x)` and `order_by("-paid")` do."""

from __future__ import annotations

from collections.abc import Iterable

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.edge_rules import FIELD
from graphy_resolvers.binding.rule_file import BoundFile, Placed
from graphy_resolvers.frameworks.django import models, querysets
from graphy_resolvers.frameworks.django.models import Model
from graphy_resolvers.frameworks.written import classes, follow, names
from graphy_resolvers.frameworks.written.code import Written, WrittenCall
from graphy_resolvers.plugins.names import Names

_BY_KEYWORD = frozenset(
    {"create", "exclude", "filter", "get", "get_or_create", "update", "update_or_create"}
    | {"acreate", "aget", "aget_or_create", "aupdate", "aupdate_or_create"}
)
_BY_STRING = frozenset(
    {"defer", "distinct", "earliest", "latest", "only", "order_by", "prefetch_related"}
    | {"select_related", "values", "values_list", "annotate", "aggregate", "alias"}
)
_WITH_LIST = frozenset({"bulk_update", "bulk_create", "save", "asave", "refresh_from_db"})
_LISTS = ("fields", "update_fields", "unique_fields")
_NO_FIELDS = ("defaults", "create_defaults", "flat", "named")
_SHORTCUTS = Names.exported("django", "*get_object_or_404", "get_list_or_404")
_EXPRESSIONS = Names.under("django.db.models", "django.contrib.postgres")
_CONDITIONS = Names.exported("django", "Q", "When")
_OF_NO_FIELD = Names.exported(
    "django", "Value", "OuterRef", "RawSQL", "Subquery", "Exists", "*Field", "QuerySet.*"
)
_OF_ONE_FIELD = Names.exported("django", "Extract", "Trunc", "StringAgg", "Collate", "Prefetch")
_TRANSFORMS = frozenset({"exact", "gt", "gte", "id", "in", "isnull", "lt", "lte", "pk", "range"})
_MAX_DEPTH = 8


class Lookups:
    """Adds the rows of one definition's uses of one model's fields."""

    def __init__(self, file: BoundFile, owner: str, of_models: list[Model], at: Placed) -> None:
        self._file, self._owner, self._models = file, owner, of_models
        self._at = at  # for what is written in another file
        self.is_sure = len(of_models) == 1
        self.conditions_seen: set[object] = set()

    def path(self, path: str, at: Placed, may_be_missing: bool = False) -> None:
        """`buyer__email__iexact` is a use of `buyer` and of `email`."""
        for model in self._models:
            self._follow(model, path.lstrip("-^=@$").split("__"), at, may_be_missing)

    def _follow(self, model: Model, path: list[str], at: Placed, may_be_missing: bool) -> None:
        file, name = self._file, path[0]
        field = models.field(file, model, name) or models.field(
            file, model, name.removesuffix("_id")
        )
        relation = models.relation(file, field) if field else None
        if not field and name.isidentifier() and name not in _TRANSFORMS:
            relation = models.pointing_at(file, model, name, in_lookup=True)
            relation = relation or models.pointing_at(file, model, name, in_lookup=False)
            field = relation.field if relation else None
            if not field and not may_be_missing and isinstance(model, v.Class):
                self._use(classes.missing(file, model.definition, name), name, at)
        if field:
            self._use((v.Variable(field),), name, at)
        if relation and relation.target and path[1:]:
            self._follow(relation.target, path[1:], at, may_be_missing)

    def _use(self, target: v.Value, name: str, at: Placed) -> None:
        self._file.add_use(self._owner, target, at, rule=FIELD, text=name, is_sure=self.is_sure)

    def keywords(self, keywords: Iterable[Written], depth: int = 0) -> None:
        for each in keywords:
            if each.keyword == f.SPREAD:
                self.keywords([e for e in follow.read_items(each) if e.keyword != f.SPREAD], depth)
            elif each.keyword in ("defaults", "create_defaults"):
                self.keywords(follow.read_items(each), depth)
            elif each.keyword and each.keyword not in _NO_FIELDS and each.keyword != "then":
                self.path(each.keyword, each.place_in(self._file, self._at))
            if each.keyword != f.SPREAD:
                self.expression(each, depth + 1, takes_names=False)

    def listed(self, listed: Written | None, depth: int = 0) -> None:
        """A name, or lists of them to any depth."""
        if depth > _MAX_DEPTH:
            return
        for item in follow.items(listed):
            if not item.is_unread and item.written.expression.items is not None:
                self.listed(item.written, depth + 1)
            elif item.written.keyword != f.SPREAD:
                self.expression(item.written, depth + 1)

    def expression(self, written: Written, depth: int = 0, takes_names: bool = True) -> None:
        if depth > _MAX_DEPTH:
            return
        if written.keyword == f.SPREAD:
            for each in follow.read_items(written):
                self.expression(each, depth + 1, takes_names and not each.keyword)
            return
        for source in follow.parts(written):
            if call := source.as_call():
                self._call(call, depth)
            elif takes_names and source.expression.text:
                self.path(source.expression.text, source.place_in(self._file, self._at))

    def _call(self, call: WrittenCall, depth: int) -> None:
        if call.name in ("asc", "desc") and (before := call.earlier_step):
            call = before
        if not call.is_of(_EXPRESSIONS) or call.is_of(_OF_NO_FIELD):
            return
        is_condition = call.is_of(_CONDITIONS)
        for each in call.positional[: 1 if call.is_of(_OF_ONE_FIELD) else None]:
            self.expression(each, depth + 1, takes_names=not is_condition)
        if is_condition:
            self.conditions_seen.add(call.key)
            self.keywords(call.keywords, depth)
            return
        for each in call.keywords:
            if each.keyword in ("fields", "include", "order_by", "partition_by"):
                self.listed(each, depth + 1)
            else:
                self.expression(each, depth + 1, takes_names=False)


def add_all(file: BoundFile, calls: list[WrittenCall]) -> None:
    conditions_seen: set[object] = set()
    for call in calls:
        if call.site.arguments and (lookups := _add_for_call(file, call)):
            conditions_seen |= lookups.conditions_seen
    for call in calls:
        if call.name == "Q" and call.key not in conditions_seen and call.is_of(_CONDITIONS):
            _add_leads(file, call)


def _add_for_call(file: BoundFile, call: WrittenCall) -> Lookups | None:
    name, site = call.name, call.site
    if name in _BY_KEYWORD or name in _BY_STRING or name in _WITH_LIST:
        receiver = call.receiver_value
        found = querysets.models_of(file, receiver)
        if name in _WITH_LIST and not found:
            objects = [a.receiver if isinstance(a, v.Super) else a for a in receiver]
            found = models.models_in(file, tuple(objects))
        is_sure = not any(isinstance(atom, v.Unknown) for atom in receiver)
        is_bare = not found and classes.is_among(file, receiver, querysets.CLASSES)
        is_unknown = name != "get" and name not in _WITH_LIST and not v.is_known(receiver)
        if is_bare or (is_unknown and not found):
            found, is_sure = _models_at_start(call), False
        if not found and (is_bare or is_unknown):
            _add_leads(file, call)
    elif name.endswith("_or_404") and (subject := call.argument(0)) and call.is_of(_SHORTCUTS):
        found = [*models.models_in(file, subject.value), *querysets.models_of(file, subject.value)]
        is_sure = True
    elif site.arguments[-1].keyword and (name[:1].isupper() or name in ("cls", "model")):
        made = [atom for atom in call.callee.value if not isinstance(atom, v.Instance)]
        found, is_sure = models.models_in(file, tuple(made)), True
    else:
        return None
    if not found:
        return None
    lookups = Lookups(file, site.owner, found, site)
    lookups.is_sure &= is_sure
    _add_arguments(lookups, call)
    return lookups


def _models_at_start(call: WrittenCall) -> list[Model]:
    """A helper's `-> QuerySet` hides the model, but what the helper returns has it."""
    for _ in range(_MAX_DEPTH):
        if not (before := call.earlier_step):
            break
        call = before
    functions = follow.own_functions(call)
    starts = [each for one in functions for each in names.returned_by(one, call, call.file)]
    starts = starts or list(filter(None, [call.receiver]))
    sources = [each for start in starts for each in follow.sources(start)]
    return querysets.models_of(call.file, v.union([each.value for each in (*starts, *sources)]))


def _add_arguments(lookups: Lookups, call: WrittenCall) -> None:
    if call.name in _WITH_LIST:
        lookups.listed(call.argument(1 if call.name == "bulk_update" else None, *_LISTS))
    elif call.name in _BY_STRING:
        for each in (*call.positional, *call.keywords):
            lookups.expression(each, takes_names=each.keyword in ("", f.SPREAD))
    else:
        for each in call.positional:
            lookups.expression(each, takes_names=False)
        lookups.keywords(call.keywords)


def _add_leads(file: BoundFile, call: WrittenCall) -> None:
    """The model is not known, so each name may be a field of any."""
    for argument in call.site.arguments:
        is_path = call.name in _BY_STRING and not argument.keyword
        path = (argument.text or "").lstrip("-") if is_path else argument.keyword
        for name in filter(str.isidentifier, path.split("__")):
            if name not in _TRANSFORMS:
                file.add_unknown_member(call.site.owner, name, argument)
