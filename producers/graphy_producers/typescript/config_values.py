"""The values in a tool's configuration script, as far as its text shows them. Nothing is run.

In `web/vite.config.js`, `{"@": path.resolve(__dirname, "src")}` is `{"@": "/<repo>/web/src"}`. A
value is a string, a truth value, a `Regex`, a list or a dict, or else None.
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Mapping
from typing import Any, Final, NamedTuple

from tree_sitter import Node

from graphy_producers.facts import Unreadable
from graphy_producers.syntax.literals import returned_value
from graphy_producers.syntax.trees import first_part, grammar, parse, parts, parts_of_field

REPO: Final = "/<repo>"  # stands for the repo's folder, so that its paths are absolute
_MAX_STEPS = 20_000
_MAX_DEPTH = 40
_MAX_LENGTH = 1000  # of a string or a list
_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression")
_SAME_PATH = ("fileURLToPath", "normalize", "normalizePath", "realpathSync")

_Locals = Mapping[str, Any]


class Regex(NamedTuple):
    source: str


class Setting(NamedTuple):
    keys: tuple[str, ...]  # those around it, and then its own: `("test", "alias")`
    value: Any


class Script:
    def __init__(self, text: str, path: str, working_folder: str) -> None:
        self._source = text.encode(errors="replace")
        self._file = posixpath.join(REPO, path)
        self._working_folder = posixpath.join(REPO, working_folder)
        self._steps = 0
        self._nodes = list(_all_nodes(self._source))
        self._declared: dict[str, list[Node]] = {}
        for node in self._nodes:
            is_declaration = node.type in ("variable_declarator", "function_declaration")
            if is_declaration and (name := node.child_by_field_name("name")):
                value = node.child_by_field_name("value") or node
                self._declared.setdefault(self._text(name), []).append(value)

    def settings(self, name: str) -> Iterator[Setting]:
        """What is given under this key, at any depth, in an object or by an assignment."""
        for node in self._nodes:
            if node.type == "pair" and self._key(node) == name:
                yield Setting(self._keys_around(node), self._field(node, "value", {}, 0))
            elif node.type == "shorthand_property_identifier" and self._text(node) == name:
                yield Setting((*self._keys_around(node), name), self._named(name, {}, 0))
            elif node.type == "assignment_expression":
                yield from self._assigned(node, name)
            elif node.type == "call_expression":
                yield from self._chained(node, name)

    def _assigned(self, node: Node, name: str) -> Iterator[Setting]:
        """`config.resolve.alias = {...}` and `config.resolve.alias["@"] = ...`."""
        target = node.child_by_field_name("left")
        if target and self._last_name(target) == name:
            yield Setting((name,), self._field(node, "right", {}, 0))
        elif target and self._last_name(target.child_by_field_name("object")) == name:
            key = self._last_name(target) or self._field(target, "index", {}, 0)
            if isinstance(key, str):
                yield Setting((name,), {key: self._field(node, "right", {}, 0)})

    def _chained(self, call: Node, name: str) -> Iterator[Setting]:
        """The last step of `config.resolve.alias.set("@", ...).set("~", ...)`."""
        receiver: Node | None = call
        while (
            receiver
            and self._last_name(callee := receiver.child_by_field_name("function")) == "set"
        ):
            receiver = callee.child_by_field_name("object") if callee else None
        if receiver != call and self._last_name(receiver) == name:
            match self._arguments(call, {}, 0):
                case [str(key), value]:
                    yield Setting((name,), {key: value})

    def _text(self, node: Node | None) -> str:
        return self._source[node.start_byte : node.end_byte].decode() if node else ""

    def _last_name(self, node: Node | None) -> str:
        if node and node.type == "member_expression":
            return self._text(node.child_by_field_name("property"))
        return self._text(node) if node and node.type == "identifier" else ""

    def _key(self, pair: Node) -> Any:
        key = pair.child_by_field_name("key")
        if key and key.type == "computed_property_name":
            key = first_part(key)
        elif key and key.type == "property_identifier":
            return self._text(key)
        return self._value(key, {}, _MAX_DEPTH - 2)

    def _keys_around(self, node: Node) -> tuple[str, ...]:
        keys = []
        above: Node | None = node
        while above:
            if above.type == "pair":
                keys.append(str(self._key(above)))
            above = above.parent
        return tuple(reversed(keys))

    def _field(self, node: Node, field: str, local: _Locals, depth: int) -> Any:
        return self._value(node.child_by_field_name(field), local, depth)

    def _value(self, node: Node | None, local: _Locals, depth: int) -> Any:
        self._steps += 1
        if not node or depth > _MAX_DEPTH or self._steps > _MAX_STEPS:
            return None
        value = self._evaluated(node, local, depth + 1)
        return None if isinstance(value, str | list) and len(value) > _MAX_LENGTH else value

    def _evaluated(self, node: Node, local: _Locals, depth: int) -> Any:
        match node.type:
            case "string" | "template_string":
                return _joined([self._piece(part, local, depth) for part in parts(node)])
            case "true" | "false":
                return node.type == "true"
            case "regex":
                return Regex(self._text(node.child_by_field_name("pattern")))
            case "identifier":
                return self._named(self._text(node), local, depth)
            case "member_expression":
                return self._member(node, local, depth)
            case "binary_expression" if self._text(node.child_by_field_name("operator")) == "+":
                return _joined([self._value(part, local, depth) for part in parts(node)])
            case "array":
                return self._items(parts(node), local, depth)
            case "object":
                return self._object(node, local, depth)
            case "call_expression" | "new_expression":
                return self._call(node, local, depth)
        return self._value(first_part(node), local, depth) if node.type in _WRAPPERS else None

    def _piece(self, node: Node, local: _Locals, depth: int) -> Any:
        if node.type == "template_substitution":
            return self._value(first_part(node), local, depth)
        text = self._text(node)
        return text.removeprefix("\\") if node.type == "escape_sequence" else text

    def _named(self, name: str, local: _Locals, depth: int) -> Any:
        if name in local:
            return local[name]
        if name == "__dirname":
            return posixpath.dirname(self._file)
        return self._file if name == "__filename" else self._value(self._only(name), {}, depth)

    def _only(self, name: str) -> Node | None:
        """Scopes are not followed, so a name that is declared twice is unknown."""
        declared = self._declared.get(name, [])
        return declared[0] if len(declared) == 1 else None

    def _member(self, node: Node, local: _Locals, depth: int) -> Any:
        text, name = self._text(node), self._last_name(node)
        if text in ("import.meta.url", "import.meta.filename"):
            return self._file
        if text == "import.meta.dirname":
            return posixpath.dirname(self._file)
        holder = self._field(node, "object", local, depth)
        if isinstance(holder, str) and name in ("pathname", "href"):  # of a URL
            return holder
        return holder.get(name) if isinstance(holder, dict) else None

    def _items(self, nodes: list[Node], local: _Locals, depth: int) -> list[Any]:
        items = []
        for node in nodes:
            if node.type != "spread_element":
                items.append(self._value(node, local, depth))
            elif isinstance(spread := self._value(first_part(node), local, depth), list):
                items += spread
            else:
                items.append(None)
        return items

    def _object(self, node: Node, local: _Locals, depth: int) -> dict[str, Any]:
        entries = {}
        for item in parts(node):
            if item.type == "pair" and isinstance(key := self._key(item), str):
                entries[key] = self._field(item, "value", local, depth)
            elif item.type == "shorthand_property_identifier":
                entries[self._text(item)] = self._named(self._text(item), local, depth)
            elif isinstance(spread := self._value(first_part(item), local, depth), dict):
                entries |= spread
        return entries

    def _arguments(self, call: Node, local: _Locals, depth: int) -> list[Any]:
        return self._items(parts_of_field(call, "arguments"), local, depth)

    def _call(self, node: Node, local: _Locals, depth: int) -> Any:
        callee = node.child_by_field_name("function") or node.child_by_field_name("constructor")
        text, arguments = self._text(callee), self._arguments(node, local, depth)
        if function := self._only(text):
            return self._result(function, arguments, depth)
        if not all(isinstance(each, str) for each in arguments):
            return None
        if text == "process.cwd":
            return self._working_folder
        match self._last_name(callee), arguments:
            case "resolve", [path] if text == "require.resolve":
                return _beside(self._file, path) if path.startswith(".") else None
            case "resolve", _:
                return posixpath.normpath(posixpath.join(self._working_folder, *arguments))
            case "join", [_, *_]:
                return posixpath.normpath("/".join(arguments))
            case "dirname", [path]:
                return posixpath.dirname(path.rstrip("/"))
            case "URL", [path, base]:
                return _beside(base, path)
            case "RegExp", [source]:
                return Regex(source)
            case name, [path] if name in _SAME_PATH:
                return path
        return None

    def _result(self, function: Node, arguments: list[Any], depth: int) -> Any:
        """Of a helper such as `const here = (path) => resolve(__dirname, path)`."""
        single = function.child_by_field_name("parameter")
        parameters = [single] if single else parts_of_field(function, "parameters")
        local: dict[str, Any] = {}
        for position, parameter in enumerate(parameters):
            name = self._text(parameter.child_by_field_name("pattern") or parameter)
            if name.startswith("..."):
                local[name.removeprefix("...")] = arguments[position:]
            else:
                local[name] = arguments[position] if position < len(arguments) else None
        body = returned_value(function) or function.child_by_field_name("body")
        return self._value(body, local, depth)


def _all_nodes(source: bytes) -> Iterator[Node]:
    """In the order in which they are written."""
    try:
        pending = [parse(grammar("typescript"), source)]
    except Unreadable:
        return
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.named_children)


def _joined(pieces: list[Any]) -> str | None:
    return "".join(pieces) if all(isinstance(piece, str) for piece in pieces) else None


def _beside(file: str, path: str) -> str:
    """As a relative URL is resolved: that of a folder keeps its last slash."""
    whole = posixpath.normpath(posixpath.join(posixpath.dirname(file), path))
    return f"{whole}/" if path.endswith(("/", ".")) else whole
