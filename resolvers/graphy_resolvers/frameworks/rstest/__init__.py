"""rstest's attribute for tests with fixtures and cases."""

from graphy_resolvers.plugins.behaviour import Testing
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="rstest",
    language="rust",
    packages=("rstest",),
    testing=Testing(decorators=Names("rstest.rstest", "rstest_macros.rstest")),
)
