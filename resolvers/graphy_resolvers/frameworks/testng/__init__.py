"""TestNG."""

from graphy_resolvers.plugins.behaviour import Testing
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="testng",
    language="java",
    packages=("org.testng",),
    rules=Lazy(f"{__name__}.rules:RULES"),
    testing=Testing(
        decorators=Names("org.testng.annotations.Test"),
        class_decorators=Names("org.testng.annotations.Test"),
        hook_decorators=Names.within("org.testng.annotations", "Before*", "After*", "DataProvider"),
    ),
)
