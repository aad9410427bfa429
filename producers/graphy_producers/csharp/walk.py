"""The state of one C# file's walk."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import terms as t
from graphy_producers.csharp.conditions import Range
from graphy_producers.csharp.roles import ROLES, SPELLINGS
from graphy_producers.syntax.blocks import Blocks, Lower


@dataclass(slots=True)
class TypeScope:
    key: str
    this: int
    names: set[str] = field(default_factory=set)  # of the members that this part declares
    parameters: dict[str, int] = field(default_factory=dict)  # of its primary constructor


class Walk(Blocks):
    def __init__(self, text: str, source: bytes, table: list[Lower], file: str) -> None:
        super().__init__(text, source, table, ROLES)
        self.read_for_rules(SPELLINGS)
        self.file = file
        self.namespace = ""
        self.context = f.NO_TERM  # where a name that is no local is sought
        self.types: list[TypeScope] = []
        self.fallbacks: list[Range] = []  # the branches of `#if` for some platforms only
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
        """Records a call that is not written."""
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
        is_inside = any(branch.start <= node.start_byte < branch.end for branch in self.fallbacks)
        return c.FALLBACK if is_inside else 0
