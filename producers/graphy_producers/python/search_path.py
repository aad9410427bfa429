"""The folders that a file puts on `sys.path`, where it finds them from its own `__file__`.

`sys.path.insert(0, str(Path(__file__).parents[1] / "lib"))` adds `../../lib`, as that reads
from the file. A path from the working directory may be anywhere, and is left out.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from typing import TypeAlias

from tree_sitter import Node

from graphy_producers.python import SEARCHED_FIRST, SEARCHED_LAST
from graphy_producers.python.walk import Walk
from graphy_producers.syntax.trees import first_part, parts, parts_of_field

# A made-up place for the file, deep enough for its code to climb from.
_FILE = "".join(f"/<{depth}>" for depth in range(30))
_TOP = "/<0>/"
_MAX_LENGTH = 1000
_MAY_ADD = re.compile(rb"sys\.path|path\.(?:insert|append|extend)\(|addsitedir")
_WITH_STATEMENTS = ("_statement", "_clause", "block", "module", "_definition")
_SEQUENCES = ("list", "tuple", "expression_list")


def _pure_path(*steps: str) -> str:
    return posixpath.normpath(posixpath.join(*steps))


# By qualified name. A string is both a `str` and a `Path` here.
_FUNCTIONS: Mapping[str, Callable[..., str]] = {
    "os.path.join": posixpath.join,
    "os.path.dirname": lambda path, *_: posixpath.dirname(path),
    **dict.fromkeys(("os.path.abspath", "os.path.realpath", "os.path.normpath"), _pure_path),
    **dict.fromkeys(("pathlib.Path", "pathlib.PurePath", "pathlib.PosixPath"), _pure_path),
    **dict.fromkeys(("str", "os.fspath"), posixpath.join),
}
_METHODS: Mapping[str, Callable[..., str]] = {
    **dict.fromkeys(("joinpath", "resolve", "absolute", "as_posix"), _pure_path),
    "with_name": lambda path, *names: _pure_path(path, "..", *names),
}
_CONSTANTS = {"os.pardir": "..", "os.path.pardir": "..", "os.sep": "/", "os.path.sep": "/"}

_Paths: TypeAlias = list[str]  # all that an expression may be, or for a list all that it holds


def additions(w: Walk, root: Node) -> Iterator[str]:
    """As the file declares them, in the order in which it adds them."""
    if b"__file__" not in w.source or not _MAY_ADD.search(w.source):
        return
    reader = _Reader(w)
    reader.read(root)
    yield from reader.added


class _Reader:
    def __init__(self, w: Walk) -> None:
        self._w = w
        self._imported: dict[str, str] = {}  # the qualified name of each
        self._variables: dict[str, _Paths] = {"__file__": [_FILE]}
        self.added: list[str] = []

    def read(self, node: Node) -> None:
        kind = node.type
        if kind in ("import_statement", "import_from_statement"):
            self._import(node)
        elif kind in ("assignment", "augmented_assignment"):
            self._assignment(node)
        elif kind == "call":
            self._statement(node)
        elif kind.endswith(_WITH_STATEMENTS):
            outer = dict(self._variables) if kind == "function_definition" else self._variables
            if kind == "for_statement":
                self._assignment(node)
            for child in node.named_children:
                self.read(child)
            self._variables = outer

    def _import(self, node: Node) -> None:
        module = node.child_by_field_name("module_name")
        prefix = f"{self._w.text(module)}." if module else ""
        for item in node.children_by_field_name("name"):
            name = self._w.text(item.child_by_field_name("name") or item)
            alias = item.child_by_field_name("alias")
            self._imported[self._w.text(alias) if alias else name] = prefix + name

    def _qualified(self, node: Node | None) -> str:
        first, dot, rest = self._w.text(node).partition(".") if node else ("", "", "")
        return self._imported.get(first, first) + dot + rest

    def _assignment(self, node: Node) -> None:
        target, source = node.child_by_field_name("left"), node.child_by_field_name("right")
        if not target or not source:
            return
        name = self._qualified(target)
        is_augmented = node.type == "augmented_assignment"
        if name in ("sys.path[:0]", "sys.path[0:0]"):
            self._add(SEARCHED_FIRST, self._paths(source)[::-1])
        elif name == "sys.path" and is_augmented:
            self._add(SEARCHED_LAST, self._paths(source))
        elif name == "sys.path" and source.type == "binary_operator":
            self._add(SEARCHED_FIRST, self._field(source, "left")[::-1])
            self._add(SEARCHED_LAST, self._field(source, "right"))
        elif target.type == "identifier":
            self._variables[self._w.text(target)] = [] if is_augmented else self._paths(source)

    def _statement(self, call: Node) -> None:
        name = self._qualified(call.child_by_field_name("function"))
        arguments = parts_of_field(call, "arguments")
        if name == "sys.path.insert" and len(arguments) == 2:
            is_in_front = arguments[0].type == "integer"
            self._add(SEARCHED_FIRST if is_in_front else SEARCHED_LAST, self._paths(arguments[1]))
        elif name in ("sys.path.append", "sys.path.extend", "site.addsitedir") and arguments:
            self._add(SEARCHED_LAST, self._paths(arguments[0]))

    def _add(self, where: str, paths: _Paths) -> None:
        for path in map(posixpath.normpath, paths):
            if path.startswith(_TOP):
                self.added.append(where + posixpath.relpath(path, _FILE))

    def _field(self, node: Node, name: str) -> _Paths:
        return self._paths(node.child_by_field_name(name))

    def _paths(self, node: Node | None) -> _Paths:
        found = self._evaluated(node) if node else []
        return [path for path in dict.fromkeys(found) if len(path) < _MAX_LENGTH]

    def _evaluated(self, node: Node) -> _Paths:
        match node.type:
            case "identifier":
                return self._variables.get(self._w.text(node), [])
            case "string":
                return _applied(_concatenated, [self._piece(each) for each in parts(node)[1:-1]])
            case "parenthesized_expression":
                return self._paths(first_part(node))
            case "binary_operator":
                return self._operation(node)
            case "attribute":
                return self._attribute(node)
            case "subscript":
                return self._ancestor(node)
            case "call":
                return self._call(node)
            case kind if kind in _SEQUENCES:
                return [path for item in parts(node) for path in self._paths(item)]
        return []

    def _piece(self, node: Node) -> _Paths:
        if node.type == "interpolation":
            return self._field(node, "expression")
        return [self._w.text(node)]

    def _operation(self, node: Node) -> _Paths:
        operator = node.child_by_field_name("operator")
        function = {"/": _pure_path, "+": _concatenated}.get(operator.type if operator else "")
        if not function:
            return []
        return _applied(function, [self._field(node, "left"), self._field(node, "right")])

    def _attribute(self, node: Node) -> _Paths:
        if self._w.last_name(node) == "parent":
            return [_pure_path(path, "..") for path in self._field(node, "object")]
        constant = _CONSTANTS.get(self._qualified(node))
        return [constant] if constant else []

    def _ancestor(self, node: Node) -> _Paths:
        """`path.parents[1]`."""
        parents, index = node.child_by_field_name("value"), node.child_by_field_name("subscript")
        count = self._w.text(index) if index else ""
        if (
            not parents
            or self._w.last_name(parents) != "parents"
            or not re.fullmatch(r"[0-9]", count)
        ):
            return []
        return [
            _pure_path(path, "../" * (int(count) + 1)) for path in self._field(parents, "object")
        ]

    def _call(self, node: Node) -> _Paths:
        callee = node.child_by_field_name("function")
        written = [
            each for each in parts_of_field(node, "arguments") if each.type != "keyword_argument"
        ]
        arguments = [self._paths(each) for each in written]
        if function := _FUNCTIONS.get(self._qualified(callee)):
            return _applied(function, arguments)
        if callee and (method := _METHODS.get(self._w.last_name(callee))):
            return _applied(method, [self._field(callee, "object"), *arguments])
        return []


def _concatenated(*pieces: str) -> str:
    return "".join(pieces)


def _applied(function: Callable[..., str], arguments: list[_Paths]) -> _Paths:
    """At most one argument may have several values, as the variable of a loop does."""
    varying = [each for each in arguments if len(each) > 1]
    if not arguments or not all(arguments) or len(varying) > 1:
        return []
    choices = varying[0] if varying else [""]
    return [
        function(*[choice if len(each) > 1 else each[0] for each in arguments])
        for choice in choices
    ]
