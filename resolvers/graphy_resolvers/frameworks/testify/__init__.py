"""testify's suites. Those of gocheck have like names."""

from graphy_resolvers.plugins.behaviour import Testing
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="testify",
    language="go",
    packages=("github.com/stretchr/testify",),
    testing=Testing(hook_names=Names("Set[uU]p*", "TearDown*", "Before*", "After*")),
)
