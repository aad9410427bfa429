"""Jest."""

from graphy_resolvers.plugins.behaviour import Testing
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="jest",
    language="typescript",
    packages=("jest", "@jest/globals"),
    testing=Testing(
        declarations=Names.within(
            "@jest/globals", "describe", "it", "test", "describe.*", "it.*", "test.*"
        ),
        runner_code=Names("jest", "jest[.-]*", "@jest/*", "@types/jest"),
    ),
)
