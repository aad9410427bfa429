"""Quarkus, whose container builds any class that it scans."""

from graphy_resolvers.plugins.behaviour import Reflection
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="quarkus",
    language="java",
    packages=("io.quarkus",),
    reflection=Reflection(service_containers=Names.under("io.quarkus")),
)
