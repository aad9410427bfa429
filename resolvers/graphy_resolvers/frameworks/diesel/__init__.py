"""Diesel's `#[diesel(table_name = ...)]`."""

from graphy_resolvers.binding.tables import TableCall
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="diesel",
    language="rust",
    packages=("diesel", "diesel_async"),
    tables=(
        TableCall(
            Names("diesel"), position=None, keywords=("table_name",), if_unresolved=("diesel",)
        ),
    ),
)
