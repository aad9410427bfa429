"""Micronaut, whose container builds any class that it scans."""

from graphy_resolvers.plugins.behaviour import Reflection
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="micronaut",
    language="java",
    packages=("io.micronaut",),
    reflection=Reflection(service_containers=Names.under("io.micronaut")),
)
