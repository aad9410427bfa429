"""Parses project files, and takes values out of them. Any value may have the wrong type.

A parser raises `Unparsable` and nothing else, however damaged or deeply nested the text is.
"""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from configparser import ConfigParser
    from xml.etree.ElementTree import Element

Table: TypeAlias = dict[str, Any]

_TOO_DEEP = "it is nested too deeply"
_OFFSET = re.compile(r"offset (\d+)")
# It names the encoding of bytes that are text by now, and nothing may come before it.
_XML_DECLARATION = re.compile(r"\A\W*<\?xml.*?\?>")


class Unparsable(ValueError):
    """Its message says where or why, on one line."""


def parse_json(text: str) -> Any:
    """With comments and trailing commas, as in a tsconfig.json. None if there are only comments."""
    try:
        return json.loads(text)  # as Node does, it accepts half of a surrogate pair in a string
    except (ValueError, RecursionError):
        return _parse_json_with_comments(text)


def _parse_json_with_comments(text: str) -> Any:
    import rapidjson

    try:
        return rapidjson.loads(
            text, parse_mode=rapidjson.PM_COMMENTS | rapidjson.PM_TRAILING_COMMAS
        )
    except (ValueError, RecursionError) as error:
        if "document is empty" in str(error):
            return None
        offset = _OFFSET.search(str(error))
        before = text.encode(errors="replace")[: int(offset[1])] if offset else b""
        line = before.count(b"\n") + 1
        raise Unparsable(f"error at line {line}") from None


def parse_yaml(text: str) -> Any:
    """Gives only strings, lists and tables. Tags are ignored, and an alias is never copied."""
    import yaml

    try:
        # YAML allows a tab between tokens, but PyYAML does not.
        return yaml.load(text.replace("\t", " "), yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise Unparsable(f"error at line {line}") from None
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        raise Unparsable(str(error).partition("\n")[0]) from None
    except RecursionError:
        raise Unparsable(_TOO_DEEP) from None


def parse_toml(text: str) -> Table:
    import tomllib

    try:
        return tomllib.loads(text)
    except ValueError as error:
        last_line = f"at line {len(text.splitlines())}"
        raise Unparsable(str(error).replace("at end of document", last_line)) from None
    except RecursionError:
        raise Unparsable(_TOO_DEEP) from None


def parse_ini(text: str) -> ConfigParser:
    import configparser

    ini = configparser.ConfigParser(
        interpolation=None, strict=False, allow_no_value=True, inline_comment_prefixes=("#",)
    )
    try:
        ini.read_string(text)
    except configparser.Error as error:
        message = str(error).removeprefix("Source contains parsing errors: ")
        raise Unparsable(" ".join(message.replace("'<string>'", "").split())) from None
    except AttributeError:  # how configparser fails on this before Python 3.13
        raise Unparsable("an indented line follows an option that has no `=`") from None
    return ini


def parse_xml(text: str) -> Element:
    """External entities are not loaded, and the parser limits how far the others expand."""
    from xml.etree import ElementTree

    try:
        return ElementTree.fromstring(_XML_DECLARATION.sub("", text))
    except (ElementTree.ParseError, ValueError) as error:
        raise Unparsable(str(error)) from None


def tag_of(element: Element) -> str:
    """Without its XML namespace."""
    return element.tag.rpartition("}")[2]


def texts_by_tag(element: Element | None) -> dict[str, str]:
    """`<parent><version>1</version></parent>` gives `{"version": "1"}`."""
    if element is None:
        return {}
    return {tag_of(child): (child.text or "").strip() for child in element}


def at(value: Any, *keys: str) -> Any:
    """`value[first][second]`, or None if any step is missing."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def table(value: Any, *keys: str) -> Table:
    """The table at these keys, or an empty one."""
    found = at(value, *keys)
    return found if isinstance(found, dict) else {}


def tables(value: Any, *keys: str) -> list[Table]:
    """The tables in the list at these keys."""
    found = at(value, *keys)
    if not isinstance(found, list):
        return []
    return [item for item in found if isinstance(item, dict)]


def string(value: Any, *keys: str) -> str:
    """The string at these keys, or an empty one. No name or path has a NUL in it."""
    found = at(value, *keys)
    return found if isinstance(found, str) and "\0" not in found else ""


def strings(value: Any, *keys: str) -> tuple[str, ...]:
    """The strings in the list at these keys. One string counts as a list of one."""
    found = at(value, *keys)
    items = found if isinstance(found, list | tuple) else [found]
    return tuple([item for item in items if isinstance(item, str)])


def without(value: Table, *paths: str) -> Table:
    """A copy that lacks these keys. A dot leads into a table, and `*` into each of them."""
    copy = dict(value)
    for path in paths:
        first, _, rest = path.partition(".")
        for key in [each for each in copy if first in ("*", each)]:
            if not rest:
                del copy[key]
            elif isinstance(copy[key], dict):
                copy[key] = without(copy[key], rest)
    return copy
