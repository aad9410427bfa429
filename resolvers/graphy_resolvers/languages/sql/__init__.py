"""Database schemas: which objects stand once all migrations have run, and who can see them."""

from graphy_resolvers.plugins.language import Language, Platform
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.spelling import Quoting, Spelling

LANGUAGE = Language(
    name="sql",
    title="SQL",
    suffixes=(".sql",),
    producer=Lazy("graphy_producers.sql.produce:produce"),
    shapes=Lazy("graphy_producers.sql.produce:shapes"),
    semantics=Lazy(f"{__name__}.semantics:SEMANTICS"),
    conventions=Lazy(f"{__name__}.conventions:CONVENTIONS"),
    spelling=Spelling(default_scope="public", ignores_case=True, quoting=Quoting(quotes=())),
    platform=Platform(
        name="sql",
        locator=Lazy(f"{__name__}.locator:Locator"),
    ),
    ignores_case_of_suffix=True,
    is_schema=True,
)
