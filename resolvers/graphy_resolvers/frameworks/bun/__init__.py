"""Bun and its forerunner go-pg, whose models name their tables in tags."""

from graphy_resolvers.binding.tables import TableCall
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="bun",
    language="go",
    packages=("github.com/uptrace/bun", "github.com/go-pg/pg"),
    rules=Lazy(f"{__name__}.rules:RULES"),
    tables=(
        TableCall(
            Names("github.com/uptrace/bun*.Table", "github.com/go-pg/pg*.Table"),
            if_unresolved=("Table",),
            takes_alias=True,
        ),
    ),
)
