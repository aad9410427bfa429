"""Tokio's attribute for asynchronous tests."""

from graphy_resolvers.plugins.behaviour import Testing
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="tokio",
    language="rust",
    packages=("tokio",),
    testing=Testing(decorators=Names("tokio.test", "tokio_macros.test", "tokio_macros.test_rt")),
)
