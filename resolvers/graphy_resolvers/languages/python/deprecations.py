"""Whether a definition's decorators or warnings deprecate it, going by their resolved names."""

from __future__ import annotations

import re
from collections.abc import Iterable

from graphy_producers import facts as f
from graphy_resolvers.binding import qualified_names
from graphy_resolvers.binding.semantics import Semantics
from graphy_resolvers.binding.world import Def, Unit

# Most libraries have their own, as `sklearn.utils.deprecated` and `polars.deprecate_function`.
# One for a part, such as `deprecated_params`, does not match.
_DECORATOR = re.compile(
    r".*\._*deprecated?(?:_?(?:func|function|method|class|property|api|with_doc))?"
    r"|debtcollector\.removals\.(?:remove|removed_class|removed_property)",
    re.IGNORECASE,
)
_HELPER = re.compile(r".*\._*(?:warn_deprecat(?:ed|ion)|(?:issue_|emit_)?deprecation_warn(?:ing)?)")
_WARN = re.compile(r"_?warnings\.warn")
_CATEGORY = re.compile(r".*DeprecationWarning")


def is_deprecated(ev: Semantics, unit: Unit, key: str) -> bool:
    """A stub's definition is deprecated if that of its source is."""
    if _is_marked(ev, unit, key):
        return True
    source = ev.unit(unit.place.implementation) if unit.place.implementation else None
    return source is not None and _is_marked(ev, source, key)


def _is_marked(ev: Semantics, unit: Unit, key: str) -> bool:
    signs = ev.deprecation(unit, key)
    if signs.is_stated or any(_warns_of_it(ev, unit, call) for call in signs.warnings):
        return True
    definition = ev.find(unit, key)
    if not definition or not definition.fact.decorators:
        return False
    if _has_decorator(ev, definition, signs.implementation):
        return True
    declarations = signs.overloads or (definition.fact.decorators,)
    return all(_has_decorator(ev, definition, decorators) for decorators in declarations)


def _has_decorator(ev: Semantics, definition: Def, decorators: Iterable[int]) -> bool:
    return any(
        _DECORATOR.fullmatch(name)
        for term in decorators
        for name in qualified_names.of_decorator(ev, definition, term).names
    )


def _warns_of_it(ev: Semantics, unit: Unit, call: f.WarningCall) -> bool:
    if _goes_by(ev, unit, call.callee, _WARN):
        return call.says_deprecated or _goes_by(ev, unit, call.category, _CATEGORY)
    return _goes_by(ev, unit, call.callee, _HELPER)


def _goes_by(ev: Semantics, unit: Unit, term: int, pattern: re.Pattern[str]) -> bool:
    """A class goes by the names of its ancestors too."""
    return any(map(pattern.fullmatch, qualified_names.of_value(ev, ev.denoted(unit, term)).names))
