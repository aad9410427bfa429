"""A model depends on its validators and nested models. A keyword names a field, or its alias."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.edge_rules import FIELD
from graphy_resolvers.binding.rule_call import Call, CallTerm
from graphy_resolvers.binding.rule_file import BoundFile, SourceFile
from graphy_resolvers.binding.rules import Gives, OnCall, OnSubclass, Rules
from graphy_resolvers.binding.values import Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.pydantic import from_rows
from graphy_resolvers.frameworks.written import classes, follow, hooks, strings
from graphy_resolvers.frameworks.written.code import Written, decorators_of
from graphy_resolvers.plugins.names import Names

_MODELS = (
    Names.exported("pydantic", "BaseModel", "RootModel", "BaseSettings", "GenericModel")
    | Names.exported("pydantic_settings", "BaseSettings")
    | Names.exported("sqlmodel", "SQLModel")
)
_DECORATORS = Names.exported("pydantic", "*validator", "*_serializer", "computed_field")
_CALLED_BACK = ("model_post_init", "settings_customise_sources")
_BUILDING = (
    *("model_validate", "model_validate_json", "model_construct", "model_copy"),
    *("parse_obj", "parse_raw", "from_orm", "construct"),
)


def _add_for_model(file: BoundFile, cls: Def) -> None:
    users_of_own_code = _users_of_own_code(file)
    for name, member in classes.written_in(file, cls).items():
        decorators = [call for call in decorators_of(file, member) if call.is_of(_DECORATORS)]
        is_nested = member.fact.sort == f.VARIABLE and member.key in users_of_own_code
        if decorators or name in _CALLED_BACK or (is_nested and member.unit is file.unit):
            hooks.add_member(file, cls, member)
        for given in [each for call in decorators for each in call.positional]:
            if (text := given.expression.text or "").isidentifier() and member.unit is file.unit:
                field = classes.own_member(file, cls, text)
                found = (v.Variable(field),) if field else classes.missing(file, cls, text)
                file.add_use(member.key, found, given.expression, rule=FIELD, text=text)


def _users_of_own_code(file: BoundFile) -> set[str]:
    """The keys of the variables whose type or default is one of the repo's definitions."""
    return file.remembered(_users_of_own_code, set(), _find_users_of_own_code, file)


def _find_users_of_own_code(file: BoundFile) -> set[str]:
    definitions = file.unit.summary.definitions
    return {
        site.owner
        for site in file.positions.sites
        if site.owner and definitions[site.owner].sort == f.VARIABLE
        for atom in file.ev.denoted(file.unit, site.term)
        if isinstance(atom, (v.Class, v.Function, v.Variable)) and classes.is_own(atom.definition)
    }


def _add_keywords(call: Call) -> None:
    file = call.file
    if call.site.edge_type is not f.CALLS:
        return
    made = [
        a.definition for a in file.ev.value(file.unit, call.site.term) if isinstance(a, v.Class)
    ]
    for cls in filter(classes.is_own, made):
        for argument in call.site.arguments:
            if argument.keyword.isidentifier() and (field := _field(file, cls, argument.keyword)):
                target, text = (v.Variable(field),), argument.keyword
                file.add_use(
                    call.site.owner, target, argument, rule=FIELD, text=text, is_sure=len(made) == 1
                )


def _field(file: SourceFile, cls: Def, keyword: str) -> Def | None:
    found = classes.own_member(file, cls, keyword)
    if found and found.fact.sort == f.VARIABLE:
        return found
    by_alias: dict[str, Def] = file.ev.get(cls.memos, _by_alias, {}, _by_alias, file, cls)
    return by_alias.get(keyword)


def _by_alias(file: SourceFile, cls: Def) -> dict[str, Def]:
    fields = [m for m in classes.own_members(file, cls).values() if m.fact.sort == f.VARIABLE]
    return {
        strings.first(alias): field
        for field in fields
        for call in follow.makers(Written.of_variable(file, field))
        if (alias := call.argument(None, "alias", "validation_alias"))
    }


def _built(call: CallTerm) -> Value | None:
    """Where pydantic is installed, its own types say so."""
    if any(isinstance(atom, v.Function) for atom in call.callee):
        return None
    return tuple([v.Instance(each) for each in classes.in_value(call.receiver)]) or None


_BUILDERS = Names(
    *(f"{package}*.{name}" for package in ("pydantic", "sqlmodel") for name in _BUILDING)
)

RULES = Rules(
    classes=(OnSubclass(_MODELS, _add_for_model),),
    calls=(OnCall(_MODELS, _add_keywords),),
    files=(from_rows.add_columns,),
    gives=(Gives(_BUILDERS, _built),),
)
