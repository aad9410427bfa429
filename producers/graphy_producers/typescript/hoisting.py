"""Declares a scope's names before its statements are walked, since a use may come first."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.syntax.trees import first_part, parts
from graphy_producers.typescript import imports
from graphy_producers.typescript.walk import FUNCTIONS, Walk, has_token, unwrapped

_FUNCTIONS = frozenset(
    {"function_declaration", "generator_function_declaration", "function_signature"}
)
_VARIABLES = frozenset({"lexical_declaration", "variable_declaration", "using_declaration"})
_NAMESPACES = frozenset({"internal_module", "module"})

_DECLARING = ("declaration", "signature", "module")  # the endings of node types
_AROUND_DECLARATIONS = frozenset(
    {"export_statement", "ambient_declaration", "expression_statement", "ERROR"}
)
_AROUND_STATEMENTS = frozenset({
    "statement_block", "if_statement", "else_clause", "for_statement", "for_in_statement",
    "while_statement", "do_statement", "try_statement", "catch_clause", "finally_clause",
    "switch_statement", "switch_body", "switch_case", "switch_default", "labeled_statement",
    "with_statement",
})  # fmt: skip
_PATTERN_PARTS = {
    "pair_pattern": "value",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
}


def hoist(w: Walk, statements: list[Node]) -> None:
    for node in statements:
        kind = node.type
        if kind in _AROUND_DECLARATIONS:
            hoist(w, node.named_children)
        elif kind in _VARIABLES:
            _variables(w, node)
        elif kind in ("assignment_expression", "await_expression") and is_using(w, node):
            assignment = first_part(node) if kind == "await_expression" else node
            if assignment and (name := assignment.child_by_field_name("left")):
                declare_pattern(w, name, is_mutable=False)
        elif kind == "import_statement":
            imports.declare(w, node)
        elif kind == "import_alias" and (inner := parts(node)):
            for space in t.SPACES:
                w.bind(space + w.text(inner[0]), w.slot(), is_node=True).is_import = True
        elif kind.endswith(_DECLARING) and (name := node.child_by_field_name("name")):
            _named(w, kind, name)


def hoist_nested_vars(w: Walk, body: Node) -> None:
    """A `var` belongs to its function, however deep in blocks it stands."""
    if w.source.find(b"var ", body.start_byte, body.end_byte) < 0:
        return
    pending = [child for child in reversed(body.named_children) if child.type in _AROUND_STATEMENTS]
    while pending:
        node = pending.pop()
        if node.type == "variable_declaration":
            _variables(w, node)
        elif node.type in _AROUND_STATEMENTS:
            if (
                node.type == "for_in_statement"
                and has_token(node, "var")
                and (left := node.child_by_field_name("left"))
            ):
                declare_pattern(w, left, is_mutable=True)
            pending += reversed(node.named_children)


def is_using(w: Walk, node: Node) -> bool:
    """The TypeScript grammar takes a `using` declaration for an assignment."""
    return w.source.startswith((b"using ", b"await using "), node.start_byte)


def names_in(pattern: Node) -> Iterator[Node]:
    kind = pattern.type
    if kind in ("identifier", "shorthand_property_identifier_pattern"):
        yield pattern
    elif kind in _PATTERN_PARTS:
        if inner := pattern.child_by_field_name(_PATTERN_PARTS[kind]):
            yield from names_in(inner)
    elif kind in ("object_pattern", "array_pattern", "rest_pattern"):
        for child in pattern.named_children:
            yield from names_in(child)


def declare_pattern(w: Walk, pattern: Node, is_mutable: bool) -> None:
    for node in names_in(pattern):
        name = w.text(node)
        earlier = w.scope.names.get(name)
        if earlier and not (earlier.key and w.definitions[earlier.key].sort == f.NAMESPACE):
            continue
        if w.scope.exports is None:
            binding = w.bind(name, w.slot())
            binding.has_slot = True
        else:
            key = w.define_node(f.VARIABLE, "var", name, w.scope, 0 if is_mutable else f.CONSTANT)
            binding = w.bind(name, w.defined(key), key, is_node=True)
        binding.is_mutable = is_mutable


def _variables(w: Walk, node: Node) -> None:
    is_mutable = node.type == "variable_declaration" or has_token(node, "let")
    for declarator in node.named_children:
        name = declarator.child_by_field_name("name")
        if not name or name.start_byte in w.hoisted:
            continue
        w.hoisted[name.start_byte] = ""
        value = declarator.child_by_field_name("value")
        held = unwrapped(value).type if value and name.type == "identifier" else ""
        if held in FUNCTIONS and w.text(name) not in w.scope.names:
            _define(w, name, f.FUNCTION, "func", t.VALUE_SPACE)
        elif held == "class" and w.text(name) not in w.scope.names:
            _define(w, name, f.CLASS, "class", t.VALUE_SPACE, f.TYPE_SPACE)
        elif not (value and imports.declare_required(w, name, value)):
            declare_pattern(w, name, is_mutable)


def _named(w: Walk, kind: str, name: Node) -> None:
    if kind in _FUNCTIONS:
        _define(w, name, f.FUNCTION, "func", t.VALUE_SPACE)
    elif kind in ("class_declaration", "abstract_class_declaration"):
        key = _define(w, name, f.CLASS, "class", f.TYPE_SPACE, t.VALUE_SPACE)
        w.amend(key, kind="class", flags=w.definitions[key].flags & ~f.STRUCTURAL)
        if kind == "abstract_class_declaration":
            w.add_flags(key, f.ABSTRACT)
    elif kind == "interface_declaration":
        key = _define(w, name, f.CLASS, "interface", f.TYPE_SPACE)
        if w.definitions[key].kind == "interface":
            w.add_flags(key, f.STRUCTURAL)
    elif kind == "type_alias_declaration":
        w.add_flags(_define(w, name, f.ALIAS, "type", f.TYPE_SPACE), f.CONSTANT)
    elif kind == "enum_declaration":
        _define(w, name, f.NAMESPACE, "enum", *t.SPACES)
    elif kind in _NAMESPACES and name.type != "string" and w.text(name).strip():
        while name.type != "identifier" and (inner := parts(name)):
            name = inner[0]
        declare_namespace(w, name)


def declare_namespace(w: Walk, name: Node) -> str:
    key = _define(w, name, f.NAMESPACE, "namespace", f.QUALIFIER_SPACE)
    # A function, a class or a variable of this name takes its place.
    if w.text(name) not in w.scope.names:
        w.bind(w.text(name), w.defined(key), key, is_node=True)
    return key


def _define(w: Walk, name_node: Node, sort: f.Sort, kind: str, *spaces: str) -> str:
    """Overloads, and the parts of one interface or namespace, are one definition."""
    name, scope = w.text(name_node), w.scope
    entry = spaces[0] + name
    if earlier := scope.names.get(entry):
        key = w.key_of(earlier.term)
    else:  # an earlier part of this namespace may have exported it
        key = w.key_of((scope.exports or {}).get(entry, f.NO_TERM))
    if not key or (w.definitions[key].sort, w.definitions[key].parent) != (sort, w.owner):
        key = w.define_node(sort, kind, name, scope, 0 if scope.exports is not None else f.CAPTURES)
    for space in spaces:
        w.bind(space + name, w.defined(key), key, is_node=True)
    w.hoisted[name_node.start_byte] = key
    return key
