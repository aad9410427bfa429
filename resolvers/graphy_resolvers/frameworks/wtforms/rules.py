"""A form depends on its validators, and each of those on the field that it is named after."""

from __future__ import annotations

from graphy_resolvers.binding.rules import OnSubclass, Rules
from graphy_resolvers.frameworks.written import hooks
from graphy_resolvers.plugins.names import Names

_FORMS = Names.exported("wtforms", "Form", "BaseForm") | Names.exported("flask_wtf", "*Form")

RULES = Rules(
    classes=(
        hooks.of(_FORMS, "validate_*", "filter_*", "validate", "process"),
        OnSubclass(_FORMS, hooks.named_after_fields("validate_", "filter_")),
    )
)
