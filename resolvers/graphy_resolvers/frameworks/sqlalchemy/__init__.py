"""SQLAlchemy, and the libraries that build their models on it."""

from graphy_resolvers.binding.tables import TableSetting
from graphy_resolvers.plugins.behaviour import Testing
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.names import Names

# A model derives from one of their classes, or is decorated by one of their functions.
_MODELS = Names.under("sqlalchemy", "flask_sqlalchemy", "sqlmodel")

FRAMEWORK = Framework(
    name="sqlalchemy",
    language="python",
    packages=("sqlalchemy", "flask_sqlalchemy", "sqlmodel"),
    hops=1,
    rules=Lazy(f"{__name__}.rules:RULES"),
    testing=Testing(
        migration_files=Names("*/versions/*.py"),
        adding_steps=Names("add_column", "batch_alter_table", "create_index", "create_table", "f")
        | Names("Column", "*Constraint", "ForeignKey", "AutoString", "Boolean", "Date*", "Enum")
        | Names("Float", "*Integer", "JSON*", "Numeric", "String", "Text", "Uuid"),
    ),
    tables=(TableSetting(_MODELS, "__tablename__", schema_path="__table_args__"),),
)
