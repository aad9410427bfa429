"""Entity Framework, and the `[Table]` attribute that other mappers share or copy."""

from graphy_resolvers.binding.tables import TableCall
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

_MAPPINGS = ("ToTable", "ToView")
_ATTRIBUTES = Names(
    *(
        f"{namespace}.{name}"
        for namespace in (
            "System.ComponentModel.DataAnnotations.Schema",
            "Dapper.Contrib.Extensions",
            "LinqToDB.Mapping",
            "SQLite",
        )
        for name in ("Table", "TableAttribute")
    )
)

FRAMEWORK = Framework(
    name="entity-framework",
    language="csharp",
    packages=(
        "Microsoft.EntityFrameworkCore",
        "System.Data.Entity",
        "System.ComponentModel.DataAnnotations.Schema",
        "Dapper.Contrib",
        "LinqToDB",
        "SQLite",
    ),
    tables=(
        TableCall(
            _ATTRIBUTES,
            keywords=("name", "Name"),
            schema_keywords=("Schema",),
            if_unresolved=("Table", "TableAttribute"),
        ),
        TableCall(
            Names.exported("Microsoft.EntityFrameworkCore", *_MAPPINGS)
            | Names.exported("System.Data.Entity", *_MAPPINGS),
            keywords=("name",),
            schema_position=1,
            if_unresolved=_MAPPINGS,
        ),
    ),
)
