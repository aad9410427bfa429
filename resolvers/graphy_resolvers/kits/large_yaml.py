"""Reads YAML that a tool has written, such as a lock file of a megabyte.

libyaml is ten times as fast as PyYAML's own parser, but PyYAML builds its values by a recursion in
C, which deep nesting crashes. So they are built here, from its events.
"""

from __future__ import annotations

from typing import Any

import yaml

from graphy_resolvers.kits.documents import Unparsable

_DEEPEST = 30


def parse_documents(text: str) -> list[Any]:
    """Gives only strings, lists and tables."""
    open_items: list[list[Any]] = [[]]  # a table's keys and values alternate until it is closed
    try:
        for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            if isinstance(event, yaml.ScalarEvent):
                open_items[-1].append(event.value)
            elif isinstance(event, yaml.CollectionStartEvent):
                open_items.append([])
            elif isinstance(event, yaml.CollectionEndEvent):
                items = open_items.pop()
                is_table = isinstance(event, yaml.MappingEndEvent)
                open_items[-1].append(_as_table(items) if is_table else items)
            elif isinstance(event, yaml.AliasEvent):
                raise Unparsable("it has an alias, which no tool writes there")
            if len(open_items) > _DEEPEST:
                raise Unparsable("it is nested too deeply")
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise Unparsable(f"error at line {line}") from None
    except (yaml.YAMLError, UnicodeError) as error:
        raise Unparsable(str(error).partition("\n")[0]) from None
    return open_items[0]


def _as_table(items: list[Any]) -> dict[str, Any]:
    return dict(zip(map(str, items[::2]), items[1::2], strict=True))
