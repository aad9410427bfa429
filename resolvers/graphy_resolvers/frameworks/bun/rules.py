"""The tables that the tags of a model's fields name."""

from __future__ import annotations

import re

from graphy_producers import facts as f
from graphy_resolvers.binding.rule_call import Call
from graphy_resolvers.binding.rule_file import BoundFile
from graphy_resolvers.binding.rules import OnCall, Rules
from graphy_resolvers.plugins.names import Names

_BUN_TAG = re.compile(r'\bbun:"(?:[^"]*,)?table:([\w.]+)')
_PG_TAG = re.compile(r'\b(?:pg|sql):"([\w.]+)')


def _add_tagged(file: BoundFile, model: str, tag: f.Expression, pattern: re.Pattern[str]) -> None:
    if found := pattern.search(tag.text or ""):
        file.add_bridge(model, f.BridgeKind.TABLE, tag, content=found[1])


def _add_bun_model(call: Call) -> None:
    """A struct that embeds `bun.BaseModel`, with the tag `bun:"table:orders"`."""
    for tag in call.site.arguments:
        _add_tagged(call.file, call.site.owner, tag, _BUN_TAG)


def _add_pg_models(file: BoundFile) -> None:
    """A struct with a field `tableName`, whose tag is `pg:"orders"`."""
    for key, header in file.positions.headers.items():
        field = file.definition(key).fact
        if field.name == "tableName":
            for tag in header.arguments:
                _add_tagged(file, field.parent, tag, _PG_TAG)


RULES = Rules(
    calls=(OnCall(Names("github.com/uptrace/bun*.BaseModel"), _add_bun_model),),
    files=(_add_pg_models,),
)
