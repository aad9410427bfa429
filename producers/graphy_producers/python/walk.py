"""The state of one walk over a Python file, and how a name or a target is bound."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.python import TRUTH_VALUES
from graphy_producers.python.roles import ROLES
from graphy_producers.python.scopes import Kind, Scope
from graphy_producers.syntax.builder import MAX_ITEMS, MAX_TEXT, Builder
from graphy_producers.syntax.trees import parts

Lower: TypeAlias = Callable[["Walk", Node], int]
Visit: TypeAlias = Callable[["Walk", Node], object]

SEQUENCES = frozenset(
    {"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"}
)
SPLATS = frozenset({"list_splat_pattern", "list_splat"})
_QUOTED_WORD = re.compile(rb"""['"]([\w+-]{1,30})['"]""")
_INERT_FORMS = frozenset({f.Builtin, f.Literal, f.Tuple})


class Walk(Builder):
    def __init__(
        self, text: str, source: bytes, expressions: list[Lower], statements: list[Visit]
    ) -> None:
        super().__init__(text, source, ROLES)
        self.expressions = expressions
        self.statements = statements
        self.scope = self.top = Scope(self, Kind.MODULE, f.TOP, None)
        self.plain_slots: set[int] = set()  # late names that proved to be plain locals
        self.exported: list[int] | None = None
        self.import_sites: list[int] = []  # their positions
        self.protocol_calls: list[
            tuple[str, int]
        ] = []  # `len(x)` and the like: the builtin, the site's position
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

    @contextmanager
    def inside(
        self, kind: Kind, key: str | None = None, sees_class: bool = False
    ) -> Iterator[Scope]:
        outer = self.scope
        scope = self.scope = Scope(self, kind, outer.key if key is None else key, outer, sees_class)
        if kind is Kind.INLINE and outer.viewed:
            scope.viewed = dict(outer.viewed)
            scope.env = {key: term for key, term in outer.env.items() if key in outer.viewed}
        yield scope
        scope.close(self.plain_slots)
        self.scope = outer

    @contextmanager
    def owned_by(self, key: str, flags: int = 0) -> Iterator[None]:
        before = self.owner, self.site_flags
        self.owner, self.site_flags = key, self.site_flags | flags
        yield
        self.owner, self.site_flags = before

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
        inner = node.named_children[1:-1]
        return (
            "".join(map(self.text, inner))
            if all(part.type == "string_content" for part in inner)
            else None
        )

    def literal(self, node: Node) -> int:
        """A short string or a truth value stays itself, where it may choose an overload or a key."""
        text = TRUTH_VALUES.get(node.type)
        if text is None and (
            word := _QUOTED_WORD.fullmatch(self.source, node.start_byte, node.end_byte)
        ):
            text = word[1].decode()
        return (
            self.expressions[node.kind_id](self, node)
            if text is None
            else self.term(f.Literal(text))
        )

    def implicit(self, method: str, receiver: int, at: Node) -> None:
        """A call that the language makes without it being written."""
        if receiver > f.NOTHING and type(self.terms[receiver]) not in _INERT_FORMS:
            self.site(
                f.CALLS,
                self.term(f.Member(method, receiver)),
                method,
                self.brief(at),
                at,
                f.IMPLICIT,
            )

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
        scope = self.scope
        if name in scope.env and any(term > f.NOTHING for term in arguments[-1:]):
            scope.assign(
                name,
                self.join(
                    (
                        scope.env[name],
                        self.term(f.Builtin(scope.containers[name], tuple(arguments))),
                    )
                ),
            )

    def variable(self, name: Node, whole: Node, home: Scope, flags: int = 0) -> str:
        key = self.define(f.VARIABLE, "var", self.text(name), home.key, flags)
        start = whole.start_byte
        self.span(
            key,
            name,
            whole,
            self.between(start, min(whole.end_byte, start + MAX_TEXT)).partition("\n")[0],
        )
        return key

    def bind(
        self, target: Node, value: int, whole: Node, keys: dict[int, str] | None = None
    ) -> None:
        """Assigns to any target. `keys` holds the variables that the caller has defined already, by offset."""
        kind = target.type
        if kind == "identifier":
            self.bind_name(
                target, value, whole, key=keys.get(target.start_byte, "") if keys else ""
            )
        elif kind == "attribute":
            self.bind_attribute(target, value, whole)
        elif kind == "subscript":
            container, *_ = map(self.expr, parts(target))
            self.implicit("__setitem__", container, target)
            if self.scope.containers.get(
                name := self.text(target).partition("[")[0]
            ) == "builtins.dict" and container == self.scope.env.get(name):
                self.fill_container(name, f.NO_TERM, value)
        elif kind in SEQUENCES:
            self._unpack(target, value, whole, keys)
        elif kind in SPLATS or kind in ("as_pattern_target", "parenthesized_expression"):
            for inner in parts(target):
                self.bind(inner, value, whole, keys)
        else:
            self.expr(target)

    def bind_attribute(
        self, target: Node, value: int, whole: Node, declared: int | None = None
    ) -> None:
        base_node, name_node = (
            target.child_by_field_name("object"),
            target.child_by_field_name("attribute"),
        )
        if not base_node or not name_node:
            return
        name, text = self.text(name_node), self.brief(target)
        base = self.expr(base_node)
        member = self.term(f.Member(self.mangled(name), base))
        self.site(f.REFERENCES, member, name, text, name_node, f.WRITE)
        if base_node.type == "identifier" and (
            home := self._class_of_receiver(self.text(base_node), base)
        ):
            self._add_field(home, name_node, value, whole, declared)
        self.scope.forget(text)
        if value > f.NOTHING and text.replace(".", "_").isidentifier():
            self.scope.view(self.scope.env, text, member, self.term(f.Declared(member, value)))

    def _class_of_receiver(self, name: str, term: int) -> Scope | None:
        scope: Scope | None = self.scope
        while scope and scope.kind is not Kind.CLASS:
            if scope.receiver == name:
                return scope.class_scope
            if name in scope.env:  # `self = super().__new__(cls)` makes an instance as well
                made = name == "self" and self.form(term) is f.Call and scope.receiver == "cls"
                return scope.class_scope if made else None
            scope = scope.parent
        return None

    def _add_field(
        self, home: Scope, name_node: Node, value: int, whole: Node, declared: int | None
    ) -> None:
        name = self.mangled(self.text(name_node))
        if name not in home.fields:
            home.fields[name] = self.variable(name_node, whole, home, f.FIELD), []
        key, values = home.fields[name]
        if declared is not None:
            self.amend(key, value=declared, flags=f.FIELD | f.ANNOTATED)
        if len(values) <= MAX_ITEMS:
            values.append(value)

    def _unpack(self, target: Node, value: int, whole: Node, keys: dict[int, str] | None) -> None:
        items = parts(target)
        if len(items) == 1 and target.type == "tuple_pattern" and "," not in self.text(target):
            self.bind(items[0], value, whole, keys)
            return
        from_end = False
        for position, item in enumerate(items):
            if item.type in SPLATS:
                from_end = True
                element = self.term(f.Builtin("builtins.list", (self.term(f.Element(value)),)))
            else:
                element = self.term(
                    f.Element(value, position - len(items) if from_end else position)
                )
            self.bind(item, element, whole, keys)

    def _assign(self, scope: Scope, name: str, term: int) -> None:
        scope.assign(name, term)
        if home := scope.outer.get(name):
            home.added.append((name, term))
            if name in home.env and home is not self.top:
                home.env[name] = self.join((home.env[name], term))
