"""xUnit.net. Attributes are named without their `Attribute`."""

from graphy_resolvers.plugins.behaviour import Testing
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="xunit",
    language="csharp",
    packages=("Xunit",),
    rules=Lazy(f"{__name__}.rules:RULES"),
    testing=Testing(
        # Other libraries extend these, as `SkippableFact` does.
        decorators=Names(
            "Xunit.Fact", "Xunit.Theory", "FsCheck.Xunit.Property", if_unread=["*Fact", "*Theory"]
        ),
        hook_names=Names("Dispose", "DisposeAsync", "InitializeAsync"),
        runner_code=Names.under("Xunit"),
    ),
)
