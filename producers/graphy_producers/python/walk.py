"""The state of one walk over a Python file, and how a name is bound.

Lowering a node turns it into a term, and adds a site for each use of a name in it. The other
modules here do that, and call the walk `w`.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TypeAlias

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.python import TRUTH_VALUES, scopes
from graphy_producers.python.scopes import Kind, Scope
from graphy_producers.python.written import PythonReader
from graphy_producers.syntax.builder import MAX_TEXT, Builder
from graphy_producers.syntax.trees import parts

Lower: TypeAlias = Callable[["Walk", Node], int]
Visit: TypeAlias = Callable[["Walk", Node], object]

_QUOTED_WORD = re.compile(rb"""['"]([\w+-][\w+.-]{0,29})['"]""")
_INERT_FORMS = frozenset({f.Builtin, f.Literal, f.Tuple})


def listed_in(node: Node, field: str) -> list[Node]:
    """The items of a list that a node need not have, such as a class's bases."""
    listed = node.child_by_field_name(field)
    return parts(listed) if listed else []


class Walk(Builder):
    def __init__(
        self, text: str, source: bytes, expressions: list[Lower], statements: list[Visit]
    ) -> None:
        super().__init__(text, source)
        self.literals = PythonReader(self)
        self.untyped: dict[str, dict[str, int]] = {}  # each function's parameters without a type
        self.calls: list[f.Call] = []  # those with arguments
        self.bodies: list[tuple[int, int]] = []  # the bytes of each outermost function's
        self.expressions = expressions
        self.statements = statements
        self.scope = self.top = Scope(self, scopes.MODULE, f.TOP, None)
        self.plain_slots: set[int] = set()  # late names that proved to be plain locals
        self.exported: list[int] | None = None  # the items of `__all__`
        self.import_sites: list[int] = []  # by their indexes in `sites`
        self.protocol_calls: dict[int, str] = {}  # the builtin, as of `len(x)`, by its site's index
        self.is_package = False
        self.is_for_rules = True  # no rule looks into the functions of an installed package
        self.may_import_by_call = b"import_module" in source or b"__import__" in source
        self.str = self.term(f.Builtin("builtins.str"))
        self.int = self.term(f.Builtin("builtins.int"))
        self.bool = self.term(f.Builtin("builtins.bool"))
        self._empty_containers = {
            self.term(f.Builtin("builtins.list", (f.NO_TERM,))): "builtins.list",
            self.term(f.Builtin("builtins.dict", (f.NO_TERM, f.NO_TERM))): "builtins.dict",
        }

    def expr(self, node: Node | None) -> int:
        if not node:
            return f.NO_TERM
        term = self.lowered[node.byte_range] = self.expressions[node.kind_id](self, node)
        return term

    def block(self, node: Node | None) -> None:
        if node:
            statements = self.statements
            for child in node.named_children:
                statements[child.kind_id](self, child)

    def branch(self, node: Node | None) -> None:
        """A block that runs only under a condition."""
        if node:
            if self.is_for_rules:
                self.branches.append(f.Branch(node.start_point.row + 1, node.end_point.row + 1))
            self.block(node)

    def note_assignment(self, target: str, effect: f.Effect, value: Node, key: str = "") -> None:
        """Lower the value first, so that it has terms."""
        if not self.is_for_rules:
            return
        written = self.literals.read(value, 0, key)
        end_line = value.end_point.row + 1
        self.assignments.append(f.Assignment(self.scope.key, target, effect, written, end_line))

    def inside(self, kind: Kind, key: str | None = None, sees_class: bool = False) -> _Inside:
        """With `with`, walks in a new scope."""
        outer = self.scope
        scope = Scope(self, kind, outer.key if key is None else key, outer, sees_class)
        if kind is scopes.INLINE and outer.viewed:
            scope.viewed = dict(outer.viewed)
            scope.env = {key: term for key, term in outer.env.items() if key in outer.viewed}
        return _Inside(self, scope)

    def owned_by(self, key: str, flags: int = 0) -> _Owned:
        """With `with`, gives the sites to this definition."""
        return _Owned(self, key, flags)

    def mangled(self, name: str) -> str:
        """Inside class `A`, the attribute `__x` is really `_A__x`."""
        if name[:2] == "__" and name[-2:] != "__" and self.scope.class_scope:
            return f"_{self.definitions[self.scope.class_scope.key].name.lstrip('_')}{name}"
        return name

    def last_name(self, node: Node | None) -> str:
        """The `c` of `c`, `a.b.c` and `a.b.c(...)`."""
        if node and node.type == "call":
            node = node.child(0)
        if node and node.type == "attribute":
            node = node.child_by_field_name("attribute")
        return self.text(node) if node and node.type == "identifier" else ""

    def string_value(self, node: Node | None) -> str | None:
        if not node or node.type != "string":
            return None
        inner = node.named_children[1:-1]  # between the quotes
        if any(part.type != "string_content" for part in inner):
            return None
        return "".join(map(self.text, inner))

    def literal(self, node: Node) -> int:
        """A short string or a truth value stays itself, as it may choose an overload or a key."""
        if truth := TRUTH_VALUES.get(node.type):
            return self.term(f.Literal(truth))
        if word := _QUOTED_WORD.fullmatch(self.source, node.start_byte, node.end_byte):
            return self.term(f.Literal(word[1].decode()))
        return self.expressions[node.kind_id](self, node)

    def implicit(self, method: str, receiver: int, at: Node) -> f.Site | None:
        """A call that the language makes without it being written, if it may run any code."""
        if not f.is_value(receiver) or type(self.terms[receiver]) in _INERT_FORMS:
            return None
        callee = self.term(f.Member(method, receiver))
        return self.site(f.CALLS, callee, method, self.brief(at), at, f.IMPLICIT)

    def call_method(self, receiver: int, method: str, *arguments: int) -> int:
        return self.term(f.Call(self.term(f.Member(method, receiver)), tuple(arguments)))

    def bind_definition(self, name: str, term: int) -> None:
        """For a def, a class or an import, whose term already denotes a node."""
        scope = self.scope.statement_scope()
        scope.defined.add(name)
        self._assign(scope, name, term)

    def bind_name(
        self, node: Node, value: int, whole: Node, scope: Scope | None = None, key: str = ""
    ) -> None:
        scope = scope or self.scope
        name = self.text(node)
        home = scope.outer.get(name, scope)
        declared = home.declared.get(name)
        if home.holds_nodes:
            key = key or self.variable(node, whole, home)
            flags = 0 if declared is None else f.ANNOTATED
            self.amend(key, value=value if declared is None else declared, flags=flags)
            value = self.term(f.Defined(key))
            if home is not scope:
                scope.defined.add(name)
                self.site(f.REFERENCES, value, name, name, node, f.WRITE)
        elif declared is not None:
            value = self.term(f.Declared(declared, value))
        elif value in self._empty_containers:
            scope.containers[name] = self._empty_containers[value]
        elif scope.containers:
            scope.containers.pop(name, None)
        self._assign(scope, name, value)

    def fill_container(self, name: str, *arguments: int) -> None:
        """After `carts = []` and `carts.append(cart)`, `carts` is a list of carts."""
        scope = self.scope
        if name in scope.env and arguments and f.is_value(arguments[-1]):
            filled = self.term(f.Builtin(scope.containers[name], arguments))
            scope.assign(name, self.join((scope.env[name], filled)))

    def variable(self, name: Node, whole: Node, home: Scope, flags: int = 0) -> str:
        key = self.define(f.VARIABLE, "var", self.text(name), home.key, flags)
        opening = self.between(whole.start_byte, min(whole.end_byte, whole.start_byte + MAX_TEXT))
        self.span(key, name, whole, opening.partition("\n")[0])
        return key

    def _assign(self, scope: Scope, name: str, term: int) -> None:
        scope.assign(name, term)
        if home := scope.outer.get(name):
            home.added.append((name, term))
            if name in home.env and home is not self.top:
                home.env[name] = self.join((home.env[name], term))


# These two are entered for every definition, and `contextmanager` would cost thrice as much.


class _Inside:
    def __init__(self, walk: Walk, scope: Scope) -> None:
        self._walk, self._scope, self._outer = walk, scope, walk.scope

    def __enter__(self) -> Scope:
        self._walk.scope = self._scope
        return self._scope

    def __exit__(self, *error: object) -> None:
        self._scope.close(self._walk.plain_slots)
        self._walk.scope = self._outer


class _Owned:
    def __init__(self, walk: Walk, key: str, flags: int) -> None:
        self._walk, self._key, self._flags = walk, key, flags
        self._outer_key, self._outer_flags = walk.owner, walk.site_flags

    def __enter__(self) -> None:
        self._walk.owner = self._key
        self._walk.site_flags |= self._flags

    def __exit__(self, *error: object) -> None:
        self._walk.owner, self._walk.site_flags = self._outer_key, self._outer_flags
