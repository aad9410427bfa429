"""The state of one walk over a TypeScript or JavaScript file: its scopes, its names and its definitions."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeAlias

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.ids import segment
from graphy_producers.syntax.builder import MAX_TEXT, Builder
from graphy_producers.syntax.trees import parts
from graphy_producers.typescript.roles import ROLES
from graphy_producers.typescript.scopes import Binding, Body, Field, Holder, Receiver, Scope

Lower: TypeAlias = Callable[
    ["Walk", Node, int], int
]  # the last argument is the value that the context expects
LowerType: TypeAlias = Callable[["Walk", Node], int]
Visit: TypeAlias = Callable[["Walk", Node], object]

FUNCTIONS = frozenset({"arrow_function", "function_expression", "generator_function"})
_WRAPPERS = frozenset(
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
    "object", "array", "parenthesized_expression", "ternary_expression", "binary_expression", "call_expression",
    "new_expression", "jsx_expression",
}  # fmt: skip


class Tables(NamedTuple):
    expressions: Mapping[str, Lower]
    types: Mapping[str, LowerType]
    statements: Mapping[str, Visit]
    hoist: Callable[[Walk, list[Node]], None]


def bare(node: Node) -> Node:
    """Without parentheses and assertions."""
    while node.type in _WRAPPERS and (inner := parts(node)):
        node = inner[-1] if node.type == "type_assertion" else inner[0]
    return node


def has_token(node: Node, token: str) -> bool:
    return any(child.type == token for child in node.children)


class Walk(Builder):
    def __init__(self, text: str, source: bytes, tables: Tables, is_javascript: bool) -> None:
        super().__init__(text, source, ROLES)
        self.tables = tables
        self.is_javascript = is_javascript
        self.scope = self.top = Scope(None, self.scopes[f.TOP])
        self.body = Body(self, None)
        self.receiver = Receiver()
        self.lead = 0  # where the present statement starts, and so where its comment ends
        self.augmented = (
            f.NO_TERM
        )  # inside `declare module`, that module, whose exports are in scope
        self.call_depth = 0  # how many argument lists enclose the present node
        self.hoisted: dict[int, str] = {}  # the key of each declaration, by the offset of its name
        self.holders: dict[int, Holder] = {}
        self.mixins: dict[
            int, int
        ] = {}  # a class that extends a parameter -> what its maker's caller gets
        self.fields: dict[tuple[Holder, str], Field] = {}
        self.inferring: Scope | None = (
            None  # takes the `infer` parameters of the conditional type being read
        )
        self.string = self.term(f.Builtin("String"))
        self.number = self.term(f.Builtin("Number"))
        self.boolean = self.term(f.Builtin("Boolean"))
        self._paths: dict[tuple[Hashable, str], str] = {}
        self._counts: dict[str, int] = {}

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
            self.lead = node.start_byte
            self.statement(node)

    def special(self, operation: str, data: Any, *operands: int) -> int:
        return self.term(f.Special(operation, data, operands))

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
        value = literal.value
        return (
            self.boolean
            if value in (t.TRUE, t.FALSE)
            else self.string
            if isinstance(value, str)
            else self.number
        )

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
        return declared if value <= f.NOTHING else self.special(t.ASSIGNED, None, declared, value)

    def bind(self, name: str, term: int, key: str = "", is_node: bool = False) -> Binding:
        path = self._numbered(name, ".")
        binding = self.scope.names[name] = Binding(term, path, self.body, key, is_node)
        return binding

    def read(self, binding: Binding) -> int:
        """What a name holds here and now. A closure sees what was known of a constant where it was written."""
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
        return (
            self.special(t.IN_MODULE, space + name, self.augmented, term)
            if self.augmented
            else term
        )

    def path_of(self, node: Node) -> str:
        """The name or dotted path that a test of this expression narrows, if any."""
        kind = node.type
        if kind == "identifier":
            binding = self.scope.find(self.text(node))
            return binding.path if binding else ""
        if kind == "member_expression":
            base, name = node.child_by_field_name("object"), node.child_by_field_name("property")
            return (
                f"{above}.{self.text(name)}"
                if base and name and (above := self.path_of(base))
                else ""
            )
        if kind in ("parenthesized_expression", "non_null_expression") and (inner := parts(node)):
            return self.path_of(inner[0])
        return kind if kind == "this" else ""

    def holder(self, term: int) -> Holder | None:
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

    def entries(self, key: str) -> dict[str, int]:
        return self.scopes.setdefault(key, {})

    def node(
        self,
        sort: f.Sort,
        kind: str,
        name: str,
        home: Hashable,
        flags: int = 0,
        parent: str | None = None,
    ) -> str:
        """Defines a node. Namesakes of one home share a path. Those of different homes are numbered: `next-2`."""
        parent = self.owner if parent is None else parent
        path = self._paths.get((home, name))
        if path is None:
            path = plain = self._path_below(parent, name)
            while path in self.definitions:
                path = self._numbered(plain + "-", "").removesuffix("-")
            self._paths[home, name] = path
        key = self._numbered(path + " ", "").rstrip()
        self.definitions[key] = f.Definition(sort, kind, name, path, parent, flags)
        return key

    def anonymous(
        self, sort: f.Sort, flags: int = f.CAPTURES, name: str = "", value: int = f.NO_TERM
    ) -> str:
        """Defines what is no node. Its name, if it has one, is a step in the paths of the nodes inside it."""
        above = self.definitions[self.owner].path if self.owner else ""
        path = self._path_below(self.owner, name) if name else above
        key = self._numbered(f"{path}.<>", " ")
        self.definitions[key] = f.Definition(sort, "", name, path, self.owner, flags, value)
        return key

    def add_flags(self, key: str, flags: int) -> None:
        self.amend(key, flags=self.definitions[key].flags | flags)

    def place(
        self, key: str, name: Node, whole: Node, doc: str = "", body: Node | None = None
    ) -> None:
        """Gives a node its span. Its signature is the text before its body, else its first line."""
        if self.definitions[key].kind:
            start = next(
                (c.start_byte for c in whole.children if c.type != "decorator"), whole.start_byte
            )
            if body:
                signature = self.between(start, body.start_byte)
            else:
                signature = self.between(
                    start, min(whole.end_byte, start + 2 * MAX_TEXT)
                ).partition("\n")[0]
            self.span(
                key, name, whole, signature.rstrip().removesuffix("=>").removesuffix(";"), doc
            )

    def comment_before(self, offset: int) -> str:
        """The text of the `/** ... */` that ends just before this offset."""
        source = self.source
        while offset > 0 and source[offset - 1] in b" \t\n":
            offset -= 1
        if not source.endswith(b"*/", 0, offset):
            return ""
        previous = source.rfind(b"*/", 0, offset - 2)
        start = source.find(b"/**", max(previous, 0), offset - 2)
        if start < 0:
            return ""
        lines = self.between(start + 3, offset - 2).split("\n")
        return "\n".join(
            [line.strip().removeprefix("*").removeprefix(" ") for line in lines]
        ).strip()

    def _path_below(self, parent: str, name: str) -> str:
        above = self.definitions[parent].path if parent else ""
        return f"{above}.{segment(name)}" if above else segment(name)

    def _numbered(self, name: str, separator: str) -> str:
        count = self._counts[name] = self._counts.get(name, 0) + 1
        return name if count == 1 else f"{name}{separator}{count}"
