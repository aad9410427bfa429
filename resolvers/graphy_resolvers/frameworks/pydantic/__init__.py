"""Pydantic, whose models run their validators and take their fields as keywords."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="pydantic",
    language="python",
    packages=("pydantic", "pydantic_settings", "sqlmodel"),
    rules=Lazy(f"{__name__}.rules:RULES"),
)
