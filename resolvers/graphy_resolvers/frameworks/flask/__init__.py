"""Flask, and the extensions that add routes to it."""

from graphy_resolvers.plugins.behaviour import Callbacks, Reflection
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.names import Names

_CACHES = Names.exported("flask_caching", "memoize", "cached")

FRAMEWORK = Framework(
    name="flask",
    language="python",
    packages=("flask", "quart", "flask_restful", "flask_restx", "flask_restplus", "flask_smorest"),
    hops=3,
    rules=Lazy(f"{__name__}.rules:RULES"),
    serves_routes=True,
    callbacks=Callbacks(
        plain_decorators=Names("werkzeug.utils.cached_property") | _CACHES,
        caches=_CACHES,
        wrappers=Names.exported("flask_login", "*_required"),
        entry_points=Names("create_app", "make_app"),
    ),
    reflection=Reflection(
        redirectors=Names.exported("flask", "redirect") | Names.exported("werkzeug", "redirect"),
        text_renderers=Names.exported("flask", "*_template_string")
        | Names.exported("jinja2", "Template", "from_string"),
    ),
)
