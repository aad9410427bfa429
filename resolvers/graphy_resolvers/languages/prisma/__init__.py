"""Prisma's schemas: models and fields, with their tables. `frameworks.prisma` ties code to them."""

from __future__ import annotations

from typing import Final

from graphy_resolvers.plugins.language import Language, Platform
from graphy_resolvers.plugins.lazy import Lazy

# The key of a module whose children are lists, with an item on each line. `SCHEMAS` has the main
# file of each schema, and `key_of_outputs` the folders of its clients: "" is `@prisma/client`.
CATALOG: Final = "/prisma"
SCHEMAS: Final = ""

LANGUAGE = Language(
    name="prisma",
    title="Prisma",
    suffixes=(".prisma",),
    producer=Lazy("graphy_producers.prisma.produce:produce"),
    shapes=Lazy("graphy_producers.prisma.produce:shapes"),
    semantics=Lazy(f"{__name__}.semantics:PrismaSemantics"),
    conventions=Lazy("graphy_resolvers.plugins.conventions:DeclarationConventions"),
    platform=Platform(name="prisma", locator=Lazy(f"{__name__}.locator:Locator")),
)


def key_of_schema(main_file: str) -> str:
    """Of the module that all its files feed."""
    return f"prisma {main_file}"


def key_of_outputs(main_file: str) -> str:
    return f"outputs {main_file}"
