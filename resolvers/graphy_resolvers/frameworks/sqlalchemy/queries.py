"""Types SQLAlchemy's queries: `session.scalars(select(User))` and `User.query` hold users."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.rule_call import CallTerm
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.rules import Gives
from graphy_resolvers.binding.values import Atom, Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.sqlalchemy import models
from graphy_resolvers.frameworks.sqlalchemy.models import Relationship, exported
from graphy_resolvers.frameworks.written import classes
from graphy_resolvers.plugins.names import Names

_QUERY = "sqlalchemy.orm.Query"
_SELECT = "sqlalchemy.sql.Select"
_SCALARS = "sqlalchemy.engine.ScalarResult"
_ROWS = "sqlalchemy.engine.Result"

_DATABASE = Names.exported("flask_sqlalchemy", "SQLAlchemy")
_ASYNC = exported("AsyncSession", "async_scoped_session")
_OF_ROWS = exported("Result")
_MAPPED_AS_QUERY = exported("DynamicMapped", "WriteOnlyMapped")
_CHAINED = frozenset(
    {"distinct", "except_", "execution_options", "filter", "filter_by", "group_by", "having"}
    | {"join", "limit", "offset", "options", "order_by", "outerjoin", "paginate", "params"}
    | {"populate_existing", "returning", "select", "select_from", "slice", "union", "union_all"}
    | {"unique", "values", "where", "with_for_update", "yield_per"}
)
_OF_ONE = frozenset(
    {"first", "first_or_404", "get", "get_or_404", "one", "one_or_404", "one_or_none"}
)
_OF_SCALAR = frozenset({"scalar", "scalar_one", "scalar_one_or_none"})
_OF_LIST = frozenset({"all", "fetchall", "fetchmany"})
_OF_SESSION = (
    *("query", "get", "get_one", "merge", "scalars", "scalar", "execute", "exec", "paginate"),
    *("get_or_404", "first_or_404", "one_or_404"),
)


def _holding(file: SourceFile, container: str, model: Def) -> Value:
    items = v.UNKNOWN if container == _ROWS else (v.Instance(model),)
    return v.holding(classes.library_object(file, container), items, (v.Class(model),))


def models_of(file: SourceFile, value: Value) -> list[Def]:
    held = [a.parts[2] for a in value if isinstance(a, v.Composite) and a.shape == v.HOLDING]
    return models.mapped_in(file, v.union(held))


def _across(file: SourceFile, relationship: Relationship) -> Value:
    one: Value = (v.Instance(relationship.target),)
    if relationship.is_query:
        return _holding(file, _QUERY, relationship.target)
    # Only the foreign keys say whether it is one object or a list. In doubt it serves as both.
    return one if relationship.is_one else v.holding(one, one)


def attribute(file: SourceFile, variable: v.Variable) -> Value | None:
    field = variable.definition
    if not isinstance(variable.receiver, v.Instance) or field.fact.flags & f.FIELD:
        return None
    if field.fact.flags & f.ANNOTATED:
        return _annotated(file, file.unit.terms[file.ev.body(field).value])
    if classes.is_made_by(file, field, models.COLUMNS):
        return v.UNKNOWN  # the column's value
    relationship = models.relationship(file, field)
    return _across(file, relationship) if relationship else None


def _annotated(file: SourceFile, declared: f.Term) -> Value | None:
    """An object's attribute of the type `Mapped[X]` is an `X`."""
    applied = file.unit.terms[declared.annotation] if isinstance(declared, f.Typed) else None
    if not isinstance(applied, f.Apply) or not applied.arguments:
        return None
    identity = file.identity(applied.base)
    is_query = identity.is_among(_MAPPED_AS_QUERY)
    if not is_query and not identity.is_among(models.MAPPED):
        return None
    inner = classes.semantics(file).instances(file.ev.value(file.unit, applied.arguments[0]))
    if is_query:
        return v.union([_holding(file, _QUERY, each) for each in classes.in_value(inner)]) or None
    return inner


def member(file: SourceFile, atom: Atom, name: str) -> Value | None:
    if name == "items" and (found := models_of(file, (atom,))):  # of a page
        return classes.semantics(file).builtin("builtins.list", (v.Instance(found[0]),))
    if isinstance(atom, (v.Class, v.Instance)) and models.is_mapped(file, atom.definition):
        if name == "query":
            return _holding(file, _QUERY, atom.definition)
        back = None if name.startswith("_") else models.backref(file, atom.definition, name)
        return v.standing_for((v.Variable(back.field),), _across(file, back)) if back else None
    is_object = isinstance(atom, v.Instance) or (isinstance(atom, v.External) and atom.is_instance)
    if is_object and classes.is_among(file, (atom,), _DATABASE):
        return _member_of_database(file, atom, name)
    return None


def _member_of_database(file: SourceFile, database: Atom, name: str) -> Value | None:
    """Flask-SQLAlchemy's `db` has the names of SQLAlchemy too."""
    if name == "session":
        named = [a for a in file.ev.member((database,), name) if isinstance(a, v.Variable)]
        return v.standing_for(tuple(named), classes.library_object(file, "sqlalchemy.orm.Session"))
    if not any(isinstance(each, v.Unknown) for each in file.ev.member((database,), name)):
        return None
    for module in ("sqlalchemy", "sqlalchemy.orm"):
        found = classes.library(file, f"{module}.{name}")
        if any(isinstance(each, (v.Class, v.Function, v.Variable)) for each in found):
            return found
    return None


def _statement(call: CallTerm) -> Value | None:
    found = models.mapped_in(call.file, call.argument(0)) if call.positional_count == 1 else []
    return v.union([_holding(call.file, _SELECT, each) for each in found]) or None


def _of_query(call: CallTerm) -> Value | None:
    results = [_result_of(call.file, atom, call.name) for atom in call.receiver]
    return v.union([each or v.UNKNOWN for each in results]) if any(results) else None


def _result_of(file: SourceFile, receiver: Atom, name: str) -> Value | None:
    found = models_of(file, (receiver,))
    if not found:
        return None
    one: Value = (v.Instance(found[0]),)
    if name in _CHAINED:
        return (receiver,)
    if name == "scalars":
        return _holding(file, _SCALARS, found[0])
    if name in _OF_SCALAR:
        return one
    if classes.is_among(file, (receiver,), _OF_ROWS):
        return None
    if name in _OF_LIST:
        return classes.semantics(file).builtin("builtins.list", one)
    return one if name in _OF_ONE else None


def _of_session(call: CallTerm) -> Value | None:
    """The argument tells more than the session, which is often untyped or a proxy."""
    if call.name not in _OF_SESSION or (call.name == "query" and call.positional_count != 1):
        return None
    file, given = call.file, call.argument(0, "entity", "statement")
    takes_class = call.name in ("query", "get", "get_one", "get_or_404", "merge")
    found = models.mapped_in(file, given) if takes_class else models_of(file, given)
    containers = {"query": _QUERY, "scalars": _SCALARS, "exec": _SCALARS, "execute": _ROWS}
    container = containers.get(call.name, _QUERY if call.name == "paginate" else "")
    result = v.union(
        [_holding(file, container, e) if container else (v.Instance(e),) for e in found]
    )
    if result and classes.is_among(file, call.receiver, _ASYNC):
        return classes.semantics(file).builtin("typing.Coroutine", v.UNKNOWN, v.UNKNOWN, result)
    return result or None


GIVES = (
    Gives(exported("select", "update", "delete", "insert"), _statement),
    Gives(exported("Query.*", "Select.*", "Result.*", "ScalarResult.*"), _of_query),
    Gives(exported("*[sS]ession.*", "SQLAlchemy.*"), _of_session, if_unresolved=_OF_SESSION),
)
