"""Spring, whose container builds any class that it scans."""

from graphy_resolvers.binding.tables import TableCall
from graphy_resolvers.plugins.behaviour import Reflection
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="spring",
    language="java",
    packages=("org.springframework",),
    tables=(
        TableCall(Names.exported("org.springframework.data", "Table"), keywords=("name", "value")),
    ),
    reflection=Reflection(service_containers=Names.under("org.springframework")),
)
