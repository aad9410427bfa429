"""The models of Lucid, the ORM of AdonisJS."""

from graphy_resolvers.binding.tables import TableSetting
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="lucid",
    language="typescript",
    packages=("@adonisjs/lucid", "@ioc:Adonis/Lucid"),
    tables=(
        TableSetting(Names("@adonisjs/lucid*.BaseModel", "@ioc:Adonis/Lucid*.BaseModel"), "table"),
    ),
)
