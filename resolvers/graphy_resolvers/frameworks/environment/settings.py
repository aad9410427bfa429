"""Classes whose fields are filled from variables: pydantic's settings, and Go's tagged structs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import qualified_names
from graphy_resolvers.binding.routes import Position
from graphy_resolvers.binding.rule_file import BoundFile, Placed
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.written import classes, follow, strings
from graphy_resolvers.frameworks.written.code import Written
from graphy_resolvers.plugins.names import Names

_SETTINGS = Names.exported("pydantic_settings", "BaseSettings") | Names.exported(
    "pydantic", "BaseSettings"
)
_ALIASES = ("validation_alias", "alias", "env")
_TAG = re.compile(r'\b(?:env|envconfig):"(\w+)')


class Field(NamedTuple):
    owner: str
    variable: str
    at: Placed


def of_structs(file: BoundFile) -> Iterator[Field]:
    for key, header in file.positions.headers.items():
        for tag in header.arguments:
            yield from (Field(key, name, header) for name in _TAG.findall(tag.text or ""))


def of_pydantic(file: BoundFile) -> Iterator[Field]:
    """It ignores case, and variables are written in capitals."""
    for cls in classes.defined_in(file):
        if not cls.fact.bases or not qualified_names.of_class(file.ev, cls).is_among(_SETTINGS):
            continue
        prefix = _prefix(file, cls)
        for name, field in classes.written_in(file, cls).items():
            is_setting = field.fact.sort == f.VARIABLE and not name.startswith(
                ("_", "model_config")
            )
            if is_setting and (span := file.span(field.key)):
                for variable in _aliases(file, field) or [prefix + name]:
                    yield Field(field.key, variable.upper(), Position(span.line))


def _prefix(file: BoundFile, cls: Def) -> str:
    config = classes.setting(file, cls, "model_config")
    given = [call.argument(None, "env_prefix") for call in follow.makers(config)]
    given += [
        *follow.entries(config, "env_prefix"),
        classes.setting(file, cls, "Config.env_prefix"),
    ]
    return next((prefix for each in given for prefix in strings.known(each)), "")


def _aliases(file: BoundFile, field: Def) -> list[str]:
    calls = follow.makers(Written.of_variable(file, field))
    given = [each for call in calls if (each := call.argument(None, *_ALIASES))]
    choices = [
        choice for each in given for call in follow.makers(each) for choice in call.positional
    ]
    return [name for each in (*given, *choices) for name in strings.known(each)]
