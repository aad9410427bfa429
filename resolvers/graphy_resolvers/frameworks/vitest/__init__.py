"""Vitest."""

from graphy_resolvers.plugins.behaviour import Testing
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

_DECLARATIONS = ("describe", "it", "suite", "test")

FRAMEWORK = Framework(
    name="vitest",
    language="typescript",
    packages=("vitest",),
    testing=Testing(
        declarations=Names.within(
            "vitest", *_DECLARATIONS, *(f"{name}.*" for name in _DECLARATIONS)
        ),
        runner_code=Names("vitest", "vitest[./-]*", "@vitest/*"),
    ),
)
