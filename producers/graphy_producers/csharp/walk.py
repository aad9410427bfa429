"""The state of one C# file's walk."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import terms as t
from graphy_producers.csharp.roles import ROLES
from graphy_producers.syntax.blocks import Blocks, Lower

KEYWORD_VALUES = ("this", "base")


@dataclass(slots=True)
class TypeScope:
    key: str
    this: int
    names: set[str] = field(default_factory=set)  # of the members that this part declares
    parameters: dict[str, int] = field(default_factory=dict)  # of its primary constructor


class Walk(Blocks):
    def __init__(self, text: str, source: bytes, table: list[Lower], file: str) -> None:
        super().__init__(text, source, table, ROLES)
        self.file = file
        self.namespace = ""
        self.context = f.NO_TERM  # where a name that is no local is sought
        self.types: list[TypeScope] = []
        self.fallbacks: list[tuple[int, int]] = []
        self.tested = f.NO_TERM  # what stands before the innermost `?.`
        self.hoisted: dict[int, str] = {}  # the key of each local function, by its node

    @property
    def this(self) -> int:
        return self.types[-1].this if self.types else f.NO_TERM

    def name(self, node: Node) -> str:
        return self.text(node).removeprefix("@")

    def either(self, arms: Iterable[int]) -> int:
        return self.term(t.Either(tuple(arms)))

    def builtin(self, path: str, *arguments: int) -> int:
        return self.term(f.Builtin(path, tuple(arguments)))

    def untyped(self) -> int:
        """What `default` and `throw` give: a value of whatever type is wanted."""
        return self.term(f.Literal("default"))

    def named(self, name: str, sought: t.Sought, following: str = "") -> int:
        return self.term(t.Named(name, sought, self.context, following))

    def implicit(self, term: int, name: str, at: Node) -> int:
        self.site(f.CALLS, term, name, self.brief(at), at, f.IMPLICIT)
        return term

    def coerced(self, node: Node | None, wanted: int) -> int:
        """A value that is stored as this type, perhaps through an operator."""
        value = self.lower(node, wanted)
        if node and wanted and value not in (f.NO_TERM, f.NOTHING, wanted):
            self.implicit(self.term(t.Conversion(wanted, value)), "op_Implicit", node)
        return value

    def offer(self, namespace: str, name: str, key: str) -> None:
        """Adds a definition to a namespace, for other files too."""
        self.enter(c.NAMESPACE + namespace, name, key)
        self.declares[namespace + c.IN + name] = None

    def fallback_flag(self, node: Node) -> int:
        return (
            c.FALLBACK
            if any(start <= node.start_byte < end for start, end in self.fallbacks)
            else 0
        )


def operands(node: Node) -> list[Node]:
    """The named children without comments, and `this` and `base`, which the grammar leaves unnamed."""
    return [
        each
        for each in node.children
        if (not each.is_extra if each.is_named else each.type in KEYWORD_VALUES)
    ]


def last_operand(node: Node) -> Node | None:
    child = node.child(node.child_count - 1) if node.child_count else None
    while child and (child.is_extra or not (child.is_named or child.type in KEYWORD_VALUES)):
        child = child.prev_sibling
    return child


def child(node: Node, *types: str) -> Node | None:
    return next((each for each in node.children if each.type in types), None)


def after(node: Node, token: str) -> Node | None:
    """What follows a token, such as the value after `=`."""
    found = child(node, token)
    found = found.next_sibling if found else None
    while found and found.is_extra:
        found = found.next_sibling
    return found
