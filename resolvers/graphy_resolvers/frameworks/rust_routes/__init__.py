"""Rust's routers."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

AXUM = Framework(
    name="axum",
    language="rust",
    packages=("axum",),
    rules=Lazy(f"{__name__}.axum:RULES"),
    serves_routes=True,
)
ACTIX = Framework(
    name="actix-web",
    language="rust",
    packages=("actix_web",),
    rules=Lazy(f"{__name__}.actix:RULES"),
    serves_routes=True,
)
