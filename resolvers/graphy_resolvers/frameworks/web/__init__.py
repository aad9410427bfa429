"""What Python's web frameworks share: the table of routes, requests to them, and their names."""

from graphy_resolvers.plugins.behaviour import Reflection
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="web",
    language="python",
    packages=("django", "rest_framework", "flask", "quart", "fastapi", "starlette"),
    rules=Lazy(f"{__name__}.rules:RULES"),
    reflection=Reflection(followed_clients=Names.under("requests", "httpx")),
)
CLIENTS = Framework(
    name="python-clients",
    language="python",
    packages=("requests", "httpx", "aiohttp", "locust"),
    rules=Lazy(f"{__name__}.rules:OF_CLIENTS"),
)
