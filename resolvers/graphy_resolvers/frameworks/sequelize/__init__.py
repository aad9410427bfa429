"""Sequelize's models."""

from graphy_resolvers.binding.tables import TableCall
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names


def _named(name: str) -> Names:
    return (
        Names.exported("sequelize", name)
        | Names.exported("sequelize-typescript", name)
        | Names.exported("@sequelize", name)
    )


FRAMEWORK = Framework(
    name="sequelize",
    language="typescript",
    packages=("sequelize", "sequelize-typescript", "@sequelize"),
    tables=(
        TableCall(_named("Table"), position=None, keywords=("tableName",)),
        TableCall(
            _named("Model.init"),
            position=None,
            keywords=("tableName",),
            if_unresolved=("init",),
            is_of_receiver=True,
        ),
        TableCall(
            _named("Sequelize.define"),
            position=None,
            keywords=("tableName",),
            if_unresolved=("define",),
        ),
    ),
)
