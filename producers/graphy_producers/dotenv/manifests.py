"""The variables that a Compose file or a Kubernetes manifest sets."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from graphy_producers.dotenv import Setting, Settings
from graphy_producers.syntax.trees import grammar, parse, parts, syntax_problem

_LISTING = ("env", "environment", "literals")
_HOLDING_DATA = ("ConfigMap", "Secret")
_MAPPINGS = ("block_mapping", "flow_mapping")
_SEQUENCES = ("block_sequence", "flow_sequence")
_WRAPPERS = ("document", "block_node", "flow_node", "block_sequence_item")
# Helm's actions are no YAML. One that has a line to itself gives nothing, and any other a scalar.
_ACTIONS_ALONE = re.compile(r"(?m)^[ \t]*(?:\{\{(?:(?!\}\}).)*\}\}[ \t]*)+$")
_ACTION = re.compile(r"\{\{.*?\}\}")


def read(text: str) -> Settings:
    """Only a file without Helm's actions is expected to parse."""
    plain = _ACTION.sub(lambda action: "~" * len(action[0]), _ACTIONS_ALONE.sub("", text))
    root = parse(grammar("yaml"), plain.encode())
    return Settings(list(_Reader().settings(root)), "" if "{{" in text else syntax_problem(root))


def _text(node: Node | None) -> str:
    return (node.text or b"").decode().strip("\"'") if node else ""


def _setting(node: Node) -> Setting:
    """Of `NAME` or `NAME=value`."""
    row, column = node.start_point
    return Setting(_text(node).partition("=")[0], row + 1, column + 1)


class _Reader:
    def __init__(self) -> None:
        self._anchored: dict[str, Node] = {}
        self._seen: set[int] = set()

    def settings(self, root: Node) -> Iterator[Setting]:
        pending, mappings = [root], []
        while pending:
            node = pending.pop()
            if node.type == "anchor" and node.parent:
                self._anchored[_text(node).removeprefix("&")] = node.parent
            elif node.type in _MAPPINGS:
                mappings.append(node)
            pending += reversed(node.named_children)
        for mapping in mappings:
            yield from self._of_mapping(mapping)

    def _of_mapping(self, mapping: Node) -> Iterator[Setting]:
        entries = _entries(mapping)
        for key in _LISTING:
            yield from self._listed(entries.get(key))
        if _text(entries.get("kind")) in _HOLDING_DATA:  # whose other keys are the names of files
            data = (x for key in ("data", "stringData") for x in self._listed(entries.get(key)))
            yield from (each for each in data if each.name.isupper())

    def _listed(self, node: Node | None) -> Iterator[Setting]:
        listed = self._content(node)
        if not listed or listed.id in self._seen:
            return
        self._seen.add(listed.id)
        if listed.type in _MAPPINGS:
            for pair in parts(listed):
                key = pair.child_by_field_name("key")
                if _text(key) == "<<":
                    yield from self._merged(pair.child_by_field_name("value"))
                elif key:
                    yield _setting(key)
        elif listed.type in _SEQUENCES:
            for item in filter(None, map(self._content, parts(listed))):
                named = _entries(item).get("name") if item.type in _MAPPINGS else item
                if named and not named.type.startswith("block_"):
                    yield _setting(named)

    def _merged(self, node: Node | None) -> Iterator[Setting]:
        merged = self._content(node)
        if merged and merged.type in _SEQUENCES:
            yield from (each for part in parts(merged) for each in self._listed(part))
        else:
            yield from self._listed(merged)

    def _content(self, node: Node | None) -> Node | None:
        """Past tags, anchors and an alias."""
        aliased = _unwrapped(node)
        if aliased and aliased.type == "alias":
            return _unwrapped(self._anchored.get(_text(aliased).removeprefix("*")))
        return aliased


def _unwrapped(node: Node | None) -> Node | None:
    while node and node.type in _WRAPPERS:
        node = next(reversed(parts(node)), None)
    return node


def _entries(mapping: Node) -> dict[str, Node | None]:
    return {
        _text(pair.child_by_field_name("key")): pair.child_by_field_name("value")
        for pair in parts(mapping)
    }
