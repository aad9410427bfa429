"""MyBatis-Plus's entities."""

from graphy_resolvers.binding.tables import TableCall
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="mybatis-plus",
    language="java",
    packages=("com.baomidou.mybatisplus",),
    tables=(
        TableCall(
            Names.exported("com.baomidou.mybatisplus", "TableName"),
            keywords=("value",),
            if_unresolved=("TableName",),
        ),
    ),
)
