"""Go's routers: that of its library, gorilla/mux, gin and chi."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

NET_HTTP = Framework(
    name="net-http",
    language="go",
    packages=("net/http",),
    rules=Lazy(f"{__name__}.standard:RULES"),
    serves_routes=True,
)
GORILLA = Framework(
    name="gorilla-mux",
    language="go",
    packages=("github.com/gorilla/mux",),
    rules=Lazy(f"{__name__}.gorilla:RULES"),
    serves_routes=True,
)
GIN = Framework(
    name="gin",
    language="go",
    packages=("github.com/gin-gonic/gin",),
    rules=Lazy(f"{__name__}.gin:RULES"),
    serves_routes=True,
)
CHI = Framework(
    name="chi",
    language="go",
    packages=("github.com/go-chi/chi",),
    rules=Lazy(f"{__name__}.chi:RULES"),
    serves_routes=True,
)
