"""Code that sends requests. A client need not be imported where it is used."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

JAVASCRIPT = Framework(
    name="javascript-clients",
    language="typescript",
    packages=(),
    rules=Lazy(f"{__name__}.javascript:RULES"),
    is_standard=True,
)
GO = Framework(
    name="go-clients",
    language="go",
    packages=(),
    rules=Lazy(f"{__name__}.go:RULES"),
    is_standard=True,
)
JAVA = Framework(
    name="java-clients",
    language="java",
    packages=(),
    rules=Lazy(f"{__name__}.java:RULES"),
    is_standard=True,
)
DOTNET = Framework(
    name="dotnet-clients",
    language="csharp",
    packages=(),
    rules=Lazy(f"{__name__}.dotnet:RULES"),
    is_standard=True,
)
RUST = Framework(
    name="rust-clients",
    language="rust",
    packages=(
        "reqwest",
        "axum",
        "actix_web",
        "hyper",
    ),
    rules=Lazy(f"{__name__}.rust:RULES"),
)
