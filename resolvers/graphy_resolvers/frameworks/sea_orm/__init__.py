"""SeaORM's `#[sea_orm(table_name = ...)]`."""

from graphy_resolvers.binding.tables import TableCall
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="sea-orm",
    language="rust",
    packages=("sea_orm",),
    tables=(
        TableCall(
            Names("sea_orm"),
            position=None,
            keywords=("table_name",),
            schema_keywords=("schema_name",),
            if_unresolved=("sea_orm",),
        ),
    ),
)
