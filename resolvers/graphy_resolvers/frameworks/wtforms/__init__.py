"""WTForms, which runs a form's fields and its `validate_FIELD` methods."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="wtforms",
    language="python",
    packages=("wtforms", "flask_wtf"),
    rules=Lazy(f"{__name__}.rules:RULES"),
)
