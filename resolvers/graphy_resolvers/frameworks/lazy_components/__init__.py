"""`React.lazy` and its like, which load a component when it is first shown."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="lazy-components",
    language="typescript",
    packages=("react", "preact", "preact-iso", "solid-js", "next", "vue", "@loadable/component"),
    rules=Lazy(f"{__name__}.rules:RULES"),
)
