"""peewee's models."""

from graphy_resolvers.binding.tables import TableSetting
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

_MODELS = Names.under("peewee", "playhouse")

FRAMEWORK = Framework(
    name="peewee",
    language="python",
    packages=("peewee", "playhouse"),
    tables=(
        TableSetting(_MODELS, "Meta.table_name", schema_path="Meta.schema"),
        TableSetting(_MODELS, "Meta.db_table", schema_path="Meta.schema"),
    ),
)
