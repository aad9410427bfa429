"""The controllers of Spring MVC and WebFlux."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="spring-mvc",
    language="java",
    packages=(
        "org.springframework.web.bind.annotation",
        "org.springframework.stereotype",
    ),
    rules=Lazy(f"{__name__}.routes:RULES"),
    serves_routes=True,
)
