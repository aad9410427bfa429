"""NUnit. Attributes are named without their `Attribute`."""

from graphy_resolvers.plugins.behaviour import Testing
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="nunit",
    language="csharp",
    packages=("NUnit",),
    rules=Lazy(f"{__name__}.rules:RULES"),
    testing=Testing(
        decorators=Names.within("NUnit.Framework", "Test", "TestCase", "TestCaseSource", "Theory")
        | Names(if_unread=["*Test"]),
        hook_decorators=Names.within("NUnit.Framework", "*SetUp", "*TearDown"),
        runner_code=Names.under("NUnit"),
    ),
)
