"""The state of one walk over a TypeScript or JavaScript file: its scopes and their names.

Lowering a node turns it into a term, and adds a site for each use of a name in it. The other
modules here do that, and call the walk `w`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.syntax.builder import MAX_TEXT
from graphy_producers.syntax.trees import parts
from graphy_producers.typescript import terms
from graphy_producers.typescript.declaring import Declaring
from graphy_producers.typescript.scopes import Binding, Body, Field, Holder, Receiver, Scope

# Lowers an expression. The last argument is the value that its context expects.
Lower: TypeAlias = Callable[["Walk", Node, int], int]
LowerType: TypeAlias = Callable[["Walk", Node], int]
Visit: TypeAlias = Callable[["Walk", Node], object]

WITH_OWN_THIS = frozenset({"function_expression", "generator_function"})
FUNCTIONS = WITH_OWN_THIS | {"arrow_function"}
WRAPPERS = frozenset(
    {
        "parenthesized_expression",
        "as_expression",
        "satisfies_expression",
        "non_null_expression",
        "type_assertion",
    }
)
_PRIMITIVES = {
    "string": "String",
    "number": "Number",
    "boolean": "Boolean",
    "symbol": "Symbol",
    "bigint": "BigInt",
}
_EMPTY = frozenset({"void", "never", "undefined", "null"})
# Only these take anything from the type that their context expects.
CONTEXTUAL = FUNCTIONS | {
    "object", "array", "parenthesized_expression", "ternary_expression", "binary_expression",
    "call_expression", "new_expression", "jsx_expression",
}  # fmt: skip


class Tables(NamedTuple):
    expressions: Mapping[str, Lower]
    types: Mapping[str, LowerType]
    statements: Mapping[str, Visit]
    hoist: Callable[[Walk, list[Node]], None]


def unwrapped(node: Node) -> Node:
    """Without parentheses and assertions."""
    while node.type in WRAPPERS and (inner := parts(node)):
        node = inner[-1] if node.type == "type_assertion" else inner[0]
    return node


def has_token(node: Node, token: str) -> bool:
    return any(child.type == token for child in node.children)


def listed_in(node: Node, field: str) -> list[Node]:
    """The items of a list that a node need not have, such as its type arguments."""
    listed = node.child_by_field_name(field)
    return parts(listed) if listed else []


class Walk(Declaring):
    def __init__(self, text: str, source: bytes, tables: Tables, is_javascript: bool) -> None:
        super().__init__(text, source)
        self.tables = tables
        self.is_javascript = is_javascript
        self.scope = self.top = Scope(None, self.scopes[f.TOP])
        self.body = Body(self, None)
        self.receiver = Receiver()
        self.statement_start = 0  # where the comment of the present statement ends
        # Inside `declare module`, that module, whose exports are in scope.
        self.augmented = f.NO_TERM
        self.call_depth = 0  # how many argument lists enclose the present node
        self.hoisted: dict[int, str] = {}  # the key of each declaration, by the offset of its name
        self.holders: dict[int, Holder] = {}  # by the term of the object that takes the members
        # By a class that extends a parameter: what its function gives, with the argument mixed in.
        self.mixins: dict[int, int] = {}
        self.fields: dict[tuple[Holder, str], Field] = {}
        # Takes the `infer` parameters of the conditional type that is being read.
        self.inferring: Scope | None = None
        self.string = self.term(f.Builtin("String"))
        self.number = self.term(f.Builtin("Number"))
        self.boolean = self.term(f.Builtin("Boolean"))

    def expr(self, node: Node | None, expected: int = f.NO_TERM) -> int:
        if not node:
            return f.NO_TERM
        if lower := self.tables.expressions.get(node.type):
            term = self.lowered[node.byte_range] = lower(self, node, expected)
            return term
        for child in node.named_children:
            self.statement(child)
        return f.NO_TERM

    def type(self, node: Node | None) -> int:
        """A value of this type."""
        if not node:
            return f.NO_TERM
        flags = self.site_flags
        self.site_flags |= f.TYPE_ONLY
        term = f.NO_TERM
        if lower := self.tables.types.get(node.type):
            term = lower(self, node)
        else:
            for child in node.named_children:
                self.type(child)
        self.site_flags = flags
        return term

    def statement(self, node: Node | None) -> None:
        if node:
            if visit := self.tables.statements.get(node.type):
                visit(self, node)
            else:
                self.expr(node)

    def run(self, statements: list[Node]) -> None:
        """Walks statements in the present scope, whose declarations are visible from its start."""
        self.tables.hoist(self, statements)
        self.walk_statements(statements)

    def walk_statements(self, statements: list[Node]) -> None:
        for node in statements:
            self.statement_start = node.start_byte
            self.statement(node)

    def defined(self, key: str) -> int:
        return self.term(f.Defined(key))

    def instance(self, key: str) -> int:
        return self.term(f.Typed(self.defined(key)))

    def type_of(self, value: int) -> int:
        return self.term(f.TypeOf(value))

    def predefined(self, name: str) -> int:
        if name in _PRIMITIVES:
            return self.term(f.Builtin(_PRIMITIVES[name]))
        return f.NOTHING if name in _EMPTY else f.NO_TERM

    def widened(self, term: int) -> int:
        """What can be reassigned is not held to the literal that it starts with."""
        literal = self.terms[term]
        if type(literal) is not f.Literal:
            return term
        if literal.value in (t.TRUE, t.FALSE):
            return self.boolean
        return self.string if isinstance(literal.value, str) else self.number

    def string_value(self, node: Node | None) -> str | None:
        if not node or node.type not in ("string", "template_string"):
            return None
        if any(child.type == "template_substitution" for child in node.named_children):
            return None
        return self.text(node)[1:-1]

    def key_name(self, node: Node) -> str:
        """The name of a member. A computed one is named as it is written, in brackets."""
        if node.type == "computed_property_name":
            inner = parts(node)
            name = self.string_value(inner[0]) if inner else None
            return name or "".join(self.text(node).split())[:MAX_TEXT]
        return (self.string_value(node) if node.type == "string" else None) or self.text(node)

    @contextmanager
    def inside(self, exports: dict[str, int] | None = None) -> Iterator[Scope]:
        outer = self.scope
        scope = self.scope = Scope(outer, exports)
        yield scope
        self.close(scope)
        self.scope = outer

    @contextmanager
    def owned_by(self, key: str, flags: int = 0) -> Iterator[None]:
        before = self.owner, self.site_flags
        self.owner, self.site_flags = key, self.site_flags | flags
        yield
        self.owner, self.site_flags = before

    @contextmanager
    def receiving(self, receiver: Receiver) -> Iterator[None]:
        before, self.receiver = self.receiver, receiver
        yield
        self.receiver = before

    def close(self, scope: Scope) -> None:
        """Gives each variable all that was assigned to it."""
        for binding in scope.names.values():
            values = binding.values
            if binding.declared is not None:
                is_fixed = len(values) == 1 and not binding.is_mutable
                values = [
                    self.assigned(binding.declared, values[0]) if is_fixed else binding.declared
                ]
            if binding.key:
                if values and self.definitions[binding.key].sort == f.VARIABLE:
                    self.amend(binding.key, value=self.join_items(values))
            elif values and binding.has_slot:
                self.fill(binding.term, values)

    def assigned(self, declared: int, value: int) -> int:
        """What a variable of a declared type holds, once it is given this value."""
        return self.term(terms.Assigned(declared, value)) if f.is_value(value) else declared

    def bind(self, name: str, term: int, key: str = "", is_node: bool = False) -> Binding:
        path = self._numbered(name, ".")
        binding = self.scope.names[name] = Binding(term, path, self.body, key, is_node)
        return binding

    def read(self, binding: Binding) -> int:
        """What a name holds here and now.

        A closure sees what was known of a constant where the closure was written.
        """
        body: Body | None = self.body
        while body:
            term = body.env.get(binding.path + ".") if body.viewed else None
            if term is None:
                term = body.env.get(binding.path)
            if term is not None:
                return term
            if body is binding.body or binding.is_mutable:
                break
            body = body.outer
        return binding.term

    def lookup(self, name: str, space: str = t.VALUE_SPACE) -> int:
        binding = self.scope.find(space + name)
        if binding:
            return binding.term
        term = self.term(f.Global(space + name))
        if self.augmented:
            return self.term(terms.InModule(self.augmented, space + name, term))
        return term

    def type_arguments(self, node: Node) -> tuple[int, ...]:
        listed = node.child_by_field_name("type_arguments")
        return tuple([self.type(each) for each in parts(listed)]) if listed else ()

    def path_of(self, node: Node) -> str:
        """The name or dotted path that a test of this expression narrows, if any."""
        kind = node.type
        if kind == "identifier":
            binding = self.scope.find(self.text(node))
            return binding.path if binding else ""
        if kind == "member_expression":
            base, name = node.child_by_field_name("object"), node.child_by_field_name("property")
            if base and name and (above := self.path_of(base)):
                return f"{above}.{self.text(name)}"
            return ""
        if kind in ("parenthesized_expression", "non_null_expression") and (inner := parts(node)):
            return self.path_of(inner[0])
        return kind if kind == "this" else ""

    def holder(self, term: int) -> Holder | None:
        """Where `term.name = ...` puts its member. For `Cart.prototype`, on `Cart`'s instances."""
        if holder := self.holders.get(term):
            return holder
        found = self.terms[term]
        if type(found) is f.Defined and self.definitions[found.key].sort in (f.FUNCTION, f.CLASS):
            return Holder(found.key, f.STATIC_SPACE)
        if type(found) is f.Member and (base := self.holder(found.base)):
            if found.name == "prototype":
                return Holder(base.key) if base.space else None
            entry = self.scopes.get(base.key, {}).get(base.space + found.name)
            return self.holders.get(entry) if entry else None
        return None
