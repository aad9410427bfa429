"""An example plugin. Every graphy command imports this module, so it only names its parts."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.language import Language, Platform
from graphy_resolvers.plugins.lazy import Lazy

LANGUAGE = Language(
    name="toy",
    title="Toy",
    suffixes=(".toy",),
    producer=Lazy("graphy_toy.syntax:produce"),
    semantics=Lazy("graphy_toy.semantics:ToySemantics"),
    platform=Platform(name="toy", locator=Lazy("graphy_toy.locator:ToyLocator")),
)

FRAMEWORK = Framework(
    name="taskbox",
    language="python",
    packages=("taskbox",),
    rules=Lazy("graphy_toy.taskbox:RULES"),
)
