"""Django's and Jinja's templates: who renders each, and what its names, tags and filters mean."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="template-engines",
    language="python",
    packages=("django", "jinja2", "flask", "quart", "fastapi", "starlette", "aiohttp_jinja2"),
    rules=Lazy(f"{__name__}.rules:RULES"),
)
