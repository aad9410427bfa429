"""MSTest. Attributes are named without their `Attribute`."""

from graphy_resolvers.plugins.behaviour import Testing
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.names import Names

_NAMESPACE = "Microsoft.VisualStudio.TestTools.UnitTesting"

FRAMEWORK = Framework(
    name="mstest",
    language="csharp",
    packages=("Microsoft.VisualStudio.TestTools.UnitTesting",),
    rules=Lazy(f"{__name__}.rules:RULES"),
    testing=Testing(
        decorators=Names.within(_NAMESPACE, "*TestMethod"),
        hook_decorators=Names.within(_NAMESPACE, "*Initialize", "*Cleanup"),
    ),
)
