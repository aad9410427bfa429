"""ormar's models."""

from graphy_resolvers.binding.tables import TableSetting
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="ormar",
    language="python",
    packages=("ormar",),
    tables=(TableSetting(Names.exported("ormar", "Model"), "Meta.tablename"),),
)
