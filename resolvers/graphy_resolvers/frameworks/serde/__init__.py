"""Serde, whose attributes name functions and types in strings."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="serde",
    language="rust",
    packages=("serde", "serde_derive"),
    rules=Lazy(f"{__name__}.rules:RULES"),
)
