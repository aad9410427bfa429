"""Objection's models."""

from graphy_resolvers.binding.tables import TableSetting
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="objection",
    language="typescript",
    packages=("objection",),
    tables=(TableSetting(Names.exported("objection", "Model"), "tableName"),),
)
