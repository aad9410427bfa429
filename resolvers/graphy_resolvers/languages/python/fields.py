"""The constructors that are made of a class's fields: of dataclasses, named tuples and models.

Each function gives the one signature, or None if something may make it differ from the fields.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_producers.python import TRUTH_VALUES
from graphy_resolvers.binding import qualified_names
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits.arity import Parameters
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.plugins.names import Names

_ATTRS = Names(
    *(f"{each}.*{name}" for each in ("attr", "attrs") for name in ("define", "frozen", "mutable"))
)
GENERATORS = _ATTRS | Names("dataclasses.dataclass")
_DATACLASS_FIELD = Names("dataclasses.field")
_OTHER_FIELDS = Names.under("attr", "attrs", "pydantic")
_ANNOTATED = re.compile(r"\w+\s*:(?P<annotation>[^=]*)")
_CLASS_VARIABLE = re.compile(r"\W*(?:\w+\.)*ClassVar\b")
_KEYWORDS_FOLLOW = re.compile(r"\W*(?:\w+\.)*KW_ONLY\b")
# The first release of pydantic gives the first three a default. The last may hold one.
_MAY_HAVE_DEFAULT = re.compile(r"\b(?:None|Optional|Any|Annotated)\b")
# With any of these, a model may take its fields under other names, or fill them itself.
_CUSTOM_MODEL = frozenset({"__init__", "__new__", "Config", "model_config"})
_EARLY_VALIDATORS = Names("pydantic.*model_validator", "pydantic.*root_validator")
_TRUE, _FALSE = f.Literal(TRUTH_VALUES["true"]), f.Literal(TRUTH_VALUES["false"])


class _Field(NamedTuple):
    name: str
    annotation: str  # as written; empty for a plain variable
    has_value: bool
    maker: qualified_names.Identity | None  # what its value is a call of
    options: dict[str, f.Term]  # the keywords of that call

    def is_made_by(self, names: Names) -> bool:
        return self.maker is not None and self.maker.is_among(names)


def of_named_tuple(ev: ObjectSemantics, cls: Def | None) -> list[Parameters] | None:
    if not cls:
        return None
    written = [each for each in _fields_in(ev, cls) if each.annotation]
    return [[f.Parameter(x.name, f.POSITIONAL, f.NO_TERM, x.has_value) for x in written]]


def of_dataclass(ev: ObjectSemantics, lineage: Sequence[Def | None]) -> list[Parameters] | None:
    """The fields of the bases come first. One that is declared again keeps its place."""
    parameters: dict[str, f.Parameter | None] = {}
    inherited_values: set[str] = set()  # each is a default, even if the field spells none
    for cls in reversed(lineage):
        if not cls or cls.unit.is_prelude:
            return None
        written = _fields_in(ev, cls)
        if cls.fact.decorators:
            own = _parameters_of_dataclass(ev, cls, written, inherited_values)
            if own is None:
                return None
            parameters |= own
        not_fields = {each.name for each in written if not each.has_value}
        inherited_values.update(set(ev.names(cls.unit, cls.key)) - not_fields)
    return [[each for each in parameters.values() if each]]


def _parameters_of_dataclass(
    ev: ObjectSemantics, cls: Def, written: list[_Field], inherited_values: set[str]
) -> dict[str, f.Parameter | None] | None:
    """By the field's name. A field that the constructor does not take has none."""
    generators = {
        term: identity
        for term in cls.fact.decorators
        if (identity := qualified_names.of_decorator(ev, cls, term)).is_among(GENERATORS)
    }
    if len(generators) != 1:
        return None
    ((term, generator),) = generators.items()
    options = _options_of(cls.unit, term)
    if not _are_plain(options):
        return None
    is_attrs, by_keyword = generator.is_among(_ATTRS), options.get("kw_only") == _TRUE
    found: dict[str, f.Parameter | None] = {}
    for field in written:
        is_described = field.is_made_by(_DATACLASS_FIELD | _OTHER_FIELDS)
        if is_described and not (field.annotation and _are_plain(field.options)):
            return None
        if field.maker and not is_described and _may_describe_field(field.maker):
            return None
        if _KEYWORDS_FOLLOW.match(field.annotation):
            by_keyword = True
        elif field.annotation:
            name = field.name.lstrip("_") if is_attrs else field.name
            is_inherited = field.name in inherited_values
            found[field.name] = _parameter(field._replace(name=name), by_keyword, is_inherited)
    return found


def _may_describe_field(maker: qualified_names.Identity) -> bool:
    """As the repo's own `secret_field()` may, by returning a `field(init=False)`."""
    return maker.is_unknown or any(
        "field" in name.rpartition(".")[2].lower() for name in maker.names
    )


def _parameter(field: _Field, by_keyword: bool, inherits_value: bool) -> f.Parameter | None:
    if _CLASS_VARIABLE.match(field.annotation):
        return None
    is_optional = field.has_value or inherits_value
    if field.is_made_by(_DATACLASS_FIELD | _OTHER_FIELDS):
        if field.options.get("init") == _FALSE:
            return None
        by_keyword = field.options.get("kw_only", _TRUE if by_keyword else _FALSE) == _TRUE
    if field.is_made_by(_DATACLASS_FIELD):  # a method may give the default of one from attrs
        is_optional = "default" in field.options or "default_factory" in field.options
    return f.Parameter(
        field.name, f.KEYWORD_ONLY if by_keyword else f.POSITIONAL, f.NO_TERM, is_optional
    )


def of_model(ev: ObjectSemantics, lineage: Sequence[Def | None]) -> list[Parameters] | None:
    """Of pydantic. It ignores an unknown keyword, so a renamed field shows as missing."""
    parameters: dict[str, f.Parameter] = {}
    for cls in reversed(lineage):
        if not cls or _is_custom_model(ev, cls):
            return None
        for field in _fields_in(ev, cls):
            is_optional = field.has_value or bool(_MAY_HAVE_DEFAULT.search(field.annotation))
            if not field.name.startswith("_") and not _CLASS_VARIABLE.match(field.annotation):
                parameters[field.name] = f.Parameter(
                    field.name, f.KEYWORD_ONLY, f.NO_TERM, is_optional
                )
    return [[*parameters.values(), f.Parameter("", f.REST_KEYWORDS, f.NO_TERM)]]


def _is_custom_model(ev: ObjectSemantics, cls: Def) -> bool:
    has_keywords = cls.key in ev.positions(cls.unit).headers
    if has_keywords or cls.fact.decorators or _CUSTOM_MODEL & set(ev.names(cls.unit, cls.key)):
        return True
    return any(
        qualified_names.of_decorator(ev, method, term).is_among(_EARLY_VALIDATORS)
        for method in ev.decorated(cls.unit)
        if method.fact.parent == cls.key
        for term in method.fact.decorators
    )


def _fields_in(ev: ObjectSemantics, cls: Def) -> list[_Field]:
    """The variables of the class's body, in order."""
    unit, found = cls.unit, []
    for span in ev.positions(unit).spans:
        fact = unit.summary.definitions.get(span.key)
        if not fact or fact.parent != cls.key or fact.sort != f.VARIABLE or fact.flags & f.FIELD:
            continue
        annotated = _ANNOTATED.match(span.signature)
        term = span.value.term if span.value else f.NO_TERM
        call = unit.terms[term]
        maker = None
        if type(call) is f.Call:
            maker = qualified_names.of_value(ev, ev.denoted(unit, call.callee))
        annotation = annotated["annotation"] if annotated else ""
        has_value = span.value is not None
        found.append(_Field(fact.name, annotation, has_value, maker, _options_of(unit, term)))
    return found


def _options_of(unit: Unit, term: int) -> dict[str, f.Term]:
    call = unit.terms[term]
    if type(call) is not f.Call or not call.keywords:
        return {}
    values = call.arguments[-len(call.keywords) :]
    return {name: unit.terms[value] for name, value in zip(call.keywords, values, strict=True)}


def _are_plain(options: dict[str, f.Term]) -> bool:
    """Whether it is known what they do to the constructor."""
    if options.keys() & {f.SPREAD, "alias", "these", "auto_attribs", "field_transformer"}:
        return False
    return all(options.get(name, _TRUE) in (_TRUE, _FALSE) for name in ("init", "kw_only"))
