"""What only an upgrade asks of a file, and so its facts do not hold."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from graphy_producers.python import repair
from graphy_producers.syntax.trees import parts

_LITERALS = frozenset({"integer", "float", "string", "true", "false", "none", "unary_operator"})
_WITH_DEFAULT = ("default_parameter", "typed_default_parameter")
_CHOICES = ("if_statement", "conditional_expression")
_IMPORTS = ("import_statement", "import_from_statement")
_SUPPLYING_NOTHING = (*_IMPORTS, "raise_statement", "expression_statement", "string", "assignment")
_TESTS_NAME = re.compile(r"""\w+ (?:== ["']\w+["']|in [(\[{](?:\s*["']\w+["'],?)+\s*[)\]}])""")
_OF_A_MISSING_NAME = re.compile(r"\b(?:ImportError|ModuleNotFoundError|AttributeError)\b")
# As in `django.VERSION < (4,)`, `PYDANTIC_V2`, `DJANGO_42` and `hasattr(np, "float_")`.
_ASKS_WHAT_IS_INSTALLED = re.compile(
    r"\bhasattr\(|__version|VERSION|version_info|\b[Vv]ersion\(|_version\b|\b[A-Z_]+_V?\d+\b"
)


def literal_defaults(text: str) -> dict[int, dict[str, str]]:
    """By the line of a function's name, each default that is a literal, as it is written."""
    found = {}
    for function in _statements(repair.parsed(text).root, ("function_definition",)):
        name, parameters = map(function.child_by_field_name, ("name", "parameters"))
        if name and parameters:
            found[name.start_point.row + 1] = dict(_literal_defaults(parameters))
    return found


def _literal_defaults(parameters: Node) -> Iterator[tuple[str, str]]:
    for parameter in parts(parameters):
        name, value = map(parameter.child_by_field_name, ("name", "value"))
        if parameter.type in _WITH_DEFAULT and name and value and value.type in _LITERALS:
            yield _text(name), _text(value).replace("'", '"')


def names_supplied(text: str) -> set[str] | None:
    """Those that a module's `__getattr__` answers for. None unless it tests for each by name."""
    for function in parts(repair.parsed(text).root):
        name, body = map(function.child_by_field_name, ("name", "body"))
        if (
            function.type == "function_definition"
            and name
            and body
            and _text(name) == "__getattr__"
        ):
            return _names_tested(body)
    return None


def _names_tested(body: Node) -> set[str] | None:
    names: set[str] = set()
    for statement in parts(body):
        if statement.type == "if_statement":
            branches = [statement, *statement.children_by_field_name("alternative")]
            for branch in branches:
                condition = branch.child_by_field_name("condition")
                found = _names_in(condition) if condition else _names_tested(parts(branch)[-1])
                if found is None:
                    return None
                names |= found
        elif statement.type not in _SUPPLYING_NOTHING:
            return None
    return names


def _names_in(condition: Node) -> set[str] | None:
    """Of `name == "a"`, or `name in ("a", "b")`."""
    written = _text(condition)
    return (
        set(re.findall(r"""["'](\w+)["']""", written)) if _TESTS_NAME.fullmatch(written) else None
    )


def guarded_lines(text: str) -> list[range]:
    """Code that is written for several versions of a dependency, and runs for only some."""
    nodes = _statements(repair.parsed(text).root, ("try_statement", *_CHOICES))
    guards = [
        node
        for node in nodes
        if (_asks_what_is_installed(node) if node.type in _CHOICES else _expects_a_gap(node))
    ]
    return [range(node.start_point.row + 1, node.end_point.row + 2) for node in guards]


def _asks_what_is_installed(choice: Node) -> bool:
    condition = choice.child_by_field_name("condition") or parts(choice)[1]
    return bool(_ASKS_WHAT_IS_INSTALLED.search(_text(condition)))


def _expects_a_gap(attempt: Node) -> bool:
    """`except Exception` guards only imports. Around other code, it would hide the break."""
    body, *clauses = parts(attempt)
    handlers = [clause for clause in clauses if clause.type == "except_clause"]
    if handlers and all(statement.type in _IMPORTS for statement in parts(body)):
        return True
    return any(_OF_A_MISSING_NAME.search(_text(parts(each)[0])) for each in handlers)


def _statements(root: Node, types: tuple[str, ...]) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type in types and not node.has_error:
            yield node
        pending += node.named_children


def _text(node: Node) -> str:
    return (node.text or b"").decode()
