"""TypeORM's entities and query builder."""

from graphy_resolvers.binding.tables import TableCall
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="typeorm",
    language="typescript",
    packages=("typeorm", "@nestjs/typeorm"),
    tables=(
        TableCall(Names.exported("typeorm", "Entity", "ViewEntity"), keywords=("name",)),
        TableCall(
            Names.exported("typeorm", "EntitySchema"), position=None, keywords=("tableName",)
        ),
        TableCall(
            Names.exported("typeorm", "*QueryBuilder.from", "*QueryBuilder.into"),
            if_unresolved=("from", "into"),
            steps=("createQueryBuilder",),
        ),
    ),
)
