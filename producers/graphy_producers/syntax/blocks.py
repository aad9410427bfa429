"""What the producers of statically typed languages share: blocks, calls, lambdas and doc comments.

To lower a node is to give the term of its value. For `{ var cart = make(); cart.total(); }`, a
handler opens a block, lowers `make()` and declares `cart` as that term. The later `cart` finds it
among the locals. A variable has one type in these languages, so no flow is followed.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Self

from tree_sitter import Language, Node

from graphy_producers import facts as f
from graphy_producers.syntax import bridges
from graphy_producers.syntax.builder import Builder
from graphy_producers.syntax.literals import Role
from graphy_producers.syntax.trees import dispatch

# Takes the walk, a node, and the term of what the node's context expects of it.
# Gives the term of its value.
Lower = Callable[[Any, Node, int], int]
_COMMENT_MARKS = re.compile(r"^\s*(?:/\*+!?|//[/!]?|\*(?!/))? ?|\s*\*+/\s*$")


def handlers(language: Language, by_type: Mapping[str, Lower]) -> list[Lower]:
    """A node without a handler has no value, but the uses inside it are still found."""
    return dispatch(language, by_type, _children)


def _children(w: Blocks, node: Node, expected: int) -> int:
    for child in node.named_children:
        w.lower(child)
    return f.NO_TERM


class Blocks(Builder):
    def __init__(
        self, text: str, source: bytes, table: list[Lower], roles: dict[str, Role] | None = None
    ) -> None:
        super().__init__(text, source, roles)
        self.handlers = table
        self.locals: list[dict[str, int]] = [{}]  # innermost last; a name carries its namespace
        self.result = f.NO_TERM  # what the function being walked must return
        self.returned: list[int] = []  # and what it does return

    def lower(self, node: Node | None, expected: int = f.NO_TERM) -> int:
        if not node:
            return f.NO_TERM
        term = self.lowered[node.byte_range] = self.handlers[node.kind_id](self, node, expected)
        return term

    def field(self, node: Node, name: str, expected: int = f.NO_TERM) -> int:
        return self.lower(node.child_by_field_name(name), expected)

    def __enter__(self) -> Self:
        """`with walk:` is a block, whose locals end with it."""
        self.locals.append({})
        return self

    def __exit__(self, *_: object) -> None:
        self.locals.pop()

    def declare(self, name: str, term: int) -> None:
        self.locals[-1][name] = term

    def local(self, name: str) -> int | None:
        for block in reversed(self.locals):
            if name in block:
                return block[name]
        return None

    @contextmanager
    def inside(self, owner: str, result: int = f.NO_TERM) -> Iterator[list[int]]:
        """The body of a definition or a lambda. Gives the list to which its `return`s add."""
        outer = self.owner, self.result, self.returned
        self.owner, self.result, self.returned = owner, result, []
        with self:
            yield self.returned
        self.owner, self.result, self.returned = outer

    def enter(self, scope: str, name: str, key: str) -> None:
        """Puts a definition in a scope, beside any overloads that are there."""
        entries = self.scopes.setdefault(scope, {})
        term = self.term(f.Defined(key))
        if name in entries:
            earlier = self.terms[entries[name]]
            overloads = earlier.arms if type(earlier) is f.Join else (entries[name],)
            term = self.term(f.Join((*overloads, term)))
            self.amend(key, flags=self.definitions[key].flags | f.OVERLOADED)
        entries[name] = term

    def first(self, places: Sequence[int]) -> int:
        """The term of a name that means the first of these places to have it."""
        return places[0] if len(places) == 1 else self.term(f.First(tuple(places)))

    def use(
        self, edge: f.EdgeType, term: int, name: Node, whole: Node | None = None, flags: int = 0
    ) -> int:
        """A site at a name. `whole` is the expression that ends with it."""
        written = self.text(name)
        self.site(edge, term, written, self.brief(whole) if whole else written, name, flags)
        return term

    def type_parameter(self, name: str, owner: str) -> str:
        """Its bound is amended later, since that may mention the parameter itself."""
        key = self.define(f.TYPE_PARAMETER, "", name, owner, spelled=f"<{name}>")
        self.declare(f.TYPE_SPACE + name, self.term(f.Defined(key)))
        return key

    def arguments(
        self, nodes: Sequence[Node], needs_context: Callable[[Node], bool]
    ) -> tuple[list[int], int]:
        """The arguments' terms, and the slot that `call` must fill, if there is one.

        In `carts.map(cart -> ...)`, the lambda's term refers to the call's, which is not made yet.
        So a slot is reserved for the call as soon as an argument needs its context.
        """
        slot = f.NO_TERM
        values = []
        for position, node in enumerate(nodes):
            expected = f.NO_TERM
            if needs_context(node):
                slot = slot or self.slot()
                expected = self.term(f.Expected(position, slot))
            values.append(self.lower(node, expected))
        return values, slot

    def call(self, call: f.Call, slot: int, expected: int) -> int:
        """Only a call whose arguments asked what it expects keeps what is expected of itself."""
        if not slot:
            return self.term(call)
        self.terms[slot] = f.replace(call, expected=expected)
        return slot

    def passed(self, expected: int, index: int) -> int:
        """A parameter of a lambda that is written where this is expected."""
        argument = self.terms[expected]
        if type(argument) is f.Expected:
            return self.term(f.CallbackParameter(argument.position, index, argument.call))
        return self.term(f.Passed(index, expected)) if expected else f.NO_TERM

    def closure(self, parameters: Sequence[int], result: int, flags: int = 0) -> int:
        """A function without a name, or the type of one."""
        key = self.define(f.FUNCTION, "", "", self.owner, flags | f.CAPTURES)
        declared = [f.Parameter(str(at), f.POSITIONAL, term) for at, term in enumerate(parameters)]
        self.amend(key, signatures=(f.Signature(tuple(declared), result),))
        return self.term(f.Defined(key))

    def header(self, whole: Node, body: Node | None, start: Node | None = None) -> str:
        """A definition's text from `start` up to its body."""
        first = start or whole
        end_byte = body.start_byte if body else whole.end_byte
        return self.between(first.start_byte, end_byte).strip(" \t\n;")

    def doc(self, node: Node, marks: tuple[str, ...], skipped: tuple[str, ...] = ()) -> str:
        """The comments right above a node that begin with one of these marks.

        Nodes of the skipped types, such as attributes, may stand between. A blank line may not.
        """
        comments: list[str] = []
        below, above = node, node.prev_named_sibling
        while above and above.end_point.row + 1 >= below.start_point.row:
            if above.type not in skipped:
                if not above.is_extra or not (text := self.text(above)).startswith(marks):
                    break
                if not text.startswith("/*") and _follows_code(above):
                    break  # it describes that code
                comments.append(text.rstrip("\n"))
            below, above = above, above.prev_named_sibling
        return uncommented("\n".join(reversed(comments)))


def _follows_code(comment: Node) -> bool:
    """On the same line."""
    before = comment.prev_sibling
    if not before or before.is_extra:
        return False
    return before.end_point.row == comment.start_point.row


def uncommented(text: str) -> str:
    return "\n".join([_COMMENT_MARKS.sub("", line) for line in text.split("\n")]).strip()


def report_sum(w: Blocks, whole: Node, operands: Sequence[tuple[str | None, int]]) -> None:
    """Tells the bridges of a concatenation, such as `"SELECT * FROM " + table`.

    Each operand comes as its content, which is None unless it is a literal, and its term.
    """
    if not any(content for content, _ in operands):
        return
    text = "".join([bridges.HOLE if content is None else content for content, _ in operands])
    holes = [term for content, term in operands if content is None]
    bridges.string(w, text, whole, holes)
