"""The operations of a repo's OpenAPI files, by their paths and by their ids."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from graphy_resolvers.binding.layout import Module, Target
from graphy_resolvers.kits import documents

if TYPE_CHECKING:
    from graphy_resolvers.binding.rule_file import SourceFile

CATALOG = "/openapi"

_VERBS = ("get", "post", "put", "patch", "delete", "head", "options")
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%[sdv]|\0")
_HOST = re.compile(r"^(?:\w+:)?//[^/]*|^\{[^{}]*\}")
_IS_DESCRIPTION = re.compile(r"""(?:openapi|swagger)["']?\s*:\s*["']?[23]""")


class Operation(NamedTuple):
    id: str  # as `plain_name` gives it
    method: str
    base: str  # the path of its server
    path: str


def plain_name(name: str) -> str:
    """Generators write `list-pets` as `listPets`, `list_pets` or `ListPets`."""
    return re.sub(r"[\W_]", "", name).lower()


def plain_path(path: str) -> str:
    return _PLACEHOLDER.sub("{}", path)


def scopes(texts: Mapping[str, str], report: Callable[[str], None]) -> dict[str, Module]:
    """Each child's target is no module, but its operations, one to a line."""
    lines: dict[str, dict[str, None]] = {}
    for file, text in texts.items():
        try:
            found = list(_operations_in(file, text)) if _IS_DESCRIPTION.search(text) else []
        except documents.Unparsable as error:
            report(f"{file}: {error}")
            continue
        for operation in found:
            for key in (plain_path(operation.path), operation.id):
                lines.setdefault(key, {})["\t".join(operation)] = None
    children: dict[str, Target] = {key: "\n".join(each) for key, each in lines.items() if key}
    return {CATALOG: Module(CATALOG, (), children)} if children else {}


def _operations_in(file: str, text: str) -> Iterator[Operation]:
    parse = documents.parse_json if file.lower().endswith(".json") else documents.parse_yaml
    document = parse(text)
    urls = [server.get("url") for server in documents.tables(document, "servers")]
    base = documents.at(document, "basePath") or next(iter(urls), "")
    base = _HOST.sub("", base).rstrip("/") if isinstance(base, str) else ""
    for path, item in documents.table(document, "paths").items():
        if not isinstance(path, str) or not (base + path).isprintable():
            continue
        for verb in _VERBS:
            if described := documents.table(item, verb):
                id = plain_name(str(described.get("operationId") or verb + path))
                yield Operation(id, verb.upper(), base, path)


def under(file: SourceFile, key: str) -> list[Operation]:
    """By a plain path, or a plain name."""
    lines = file.ev.child(CATALOG, key)
    if not isinstance(lines, str):
        return []
    return [Operation(*line.split("\t")) for line in lines.split("\n")]
