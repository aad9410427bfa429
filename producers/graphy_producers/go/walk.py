"""The state of the walk over one Go file, and how it finds a name."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import go as g
from graphy_producers.go import terms
from graphy_producers.go.roles import ROLES
from graphy_producers.ids import segment
from graphy_producers.syntax.blocks import Blocks, Lower

# Using one of these is worth no label. A package may still declare its own.
_PREDECLARED_TYPES = frozenset(
    {
        "any",
        "bool",
        "byte",
        "comparable",
        "complex64",
        "complex128",
        "error",
        "float32",
        "float64",
        "rune",
        "string",
    }
    | {f"{sign}int{size}" for sign in ("", "u") for size in ("", 8, 16, 32, 64)}
    | {"uintptr"}
)


class Walk(Blocks):
    def __init__(self, text: str, source: bytes, table: list[Lower], file: str) -> None:
        super().__init__(text, source, table, ROLES)
        self.file = file
        self.renamed: dict[str, int] = {}  # the imports that are given a name
        self.library: dict[str, str] | None = (
            None  # in the prelude: the path of each package, by its name
        )
        self.section = ""  # in the prelude: the path of the package being declared, with a dot
        self.in_function = False
        self.assigned: dict[int, list[int]] = {}  # by a local's slot
        self.method_blocks: dict[str, str] = {}  # by their type's name
        self._names: dict[str, int] = {}

    def shaped(self, shape: str, *parts: int) -> int:
        return self.term(terms.Shaped(shape, parts))

    def named(self, name: str) -> int:
        found = self.local(name)
        return self.free(name) if found is None else found

    def free(self, name: str) -> int:
        """A name of the package, of an import, or of the language."""
        if self.library is not None:
            return self.term(f.Global(self.section + name))
        term = self.renamed.get(name) or self._names.get(name)
        if term is None:
            term = self.term(terms.FreeName(name))
            if self.stars and g.is_exported(name):
                term = self.term(f.Star(name, self.join(self.stars), term))
            self._names[name] = term
        return term

    def mention(self, node: Node, edge: f.EdgeType = f.REFERENCES, flags: int = 0) -> int:
        """A name that stands alone. Reading a local variable is no use of any node."""
        name = self.text(node)
        term = self.local(name)
        if term is not None:
            if edge != f.REFERENCES or self.form(term) is f.Defined:
                self.site(edge, term, name, name, node, flags)
            return term
        if name in ("_", "nil"):
            return f.NO_TERM
        flags |= f.OPTIONAL if name in _PREDECLARED_TYPES else 0
        self.site(edge, term := self.free(name), name, name, node, flags)
        return term

    def variable(self, name: str, value: int) -> None:
        if name != "_":
            self.terms[slot := self.slot()] = f.Held(value)
            self.declare(name, slot)
            self.assigned[slot] = []

    def assign(self, name: str, value: int) -> None:
        if (slot := self.local(name)) in self.assigned:
            self.assigned[slot].append(value)

    def settle_variables(self) -> None:
        for slot, later in self.assigned.items():
            if later:
                (first,) = f.parts_of(self.terms[slot]).operands
                self.terms[slot] = f.Held(
                    self.term(terms.Reassigned(first, tuple(dict.fromkeys(later))))
                )

    def add(self, sort: f.Sort, kind: str, name: str, flags: int = 0) -> str:
        """Defines a name in the package, or in the block that is being walked."""
        if self.in_function:
            apart = (
                name if self.owner else f"{name}#{self.file}"
            )  # in a literal that `var _` takes, as Ginkgo's do
            key = self.define(
                sort, kind, name, self.owner, flags, spelled=self.unused(apart, self.owner)
            )
            self.declare(name, self.term(f.Defined(key)))
        elif name == "_" or (name, sort) == (
            "init",
            f.FUNCTION,
        ):  # a package may have many, and nothing can name them
            key = self.define(
                sort, kind, name, f.TOP, flags, spelled=self.unused(f"{name}#{self.file}", f.TOP)
            )
        else:
            key = self.define(sort, kind, name, f.TOP, flags, spelled=self.section + segment(name))
            self.scopes[f.TOP].setdefault(self.section + name, self.term(f.Defined(key)))
        return key

    def unused(self, name: str, parent: str) -> str:
        """A segment that tells a definition from its namesakes in other blocks."""
        above = f"{self.definitions[parent].path}." if parent else ""
        spelled, count = segment(name), 1
        while above + spelled in self.definitions:
            spelled = segment(f"{name}#{(count := count + 1)}")
        return spelled

    def comment(self, node: Node) -> str:
        """A definition's doc, without the lines that are meant for tools."""
        lines = self.doc(node, ("//", "/*")).split("\n")
        return "\n".join(
            [line for line in lines if not line.startswith(("go:", "nolint", "+build"))]
        ).strip()
