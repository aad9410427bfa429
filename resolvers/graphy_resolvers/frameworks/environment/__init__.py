"""The code that reads an environment variable, in every language."""

from __future__ import annotations

from graphy_resolvers.plugins.framework import ANY_LANGUAGE, Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="environment-variables",
    language=ANY_LANGUAGE,
    packages=(),
    is_standard=True,
    rules=Lazy(f"{__name__}.rules:RULES"),
)
