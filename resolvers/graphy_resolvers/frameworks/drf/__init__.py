"""The Django REST framework, and django-filter. Its routers are read with Django's URLconfs."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="drf",
    language="python",
    packages=("rest_framework", "django_filters"),
    rules=Lazy(f"{__name__}.rules:RULES"),
)
