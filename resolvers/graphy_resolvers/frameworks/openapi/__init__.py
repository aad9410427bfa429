"""OpenAPI and Swagger files, which tie the code that is generated from them to routes."""

from graphy_resolvers.plugins.framework import ANY_LANGUAGE, Documents, Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="openapi",
    language=ANY_LANGUAGE,
    packages=(),
    documents=Documents(
        paths=r"(?i)(openapi|swagger|api[-_.]?(doc|spec)|(^|[/._-])(api|spec)[._-]).*(json|ya?ml)$",
        scopes=Lazy("graphy_resolvers.kits.openapi:scopes"),
    ),
    catalog="/openapi",
    rules=Lazy(f"{__name__}.clients:RULES"),
)
