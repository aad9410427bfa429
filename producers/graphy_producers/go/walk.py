"""The state of the walk over one Go file, and how it finds a name."""

from __future__ import annotations

from dataclasses import dataclass, field

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import go as g
from graphy_producers.go import terms
from graphy_producers.go.roles import ROLES, SPELLINGS
from graphy_producers.ids import segment
from graphy_producers.syntax.blocks import Blocks, Lower

# Using one of these is worth no label. A package may still declare its own.
_PREDECLARED_TYPES = frozenset({
    "any", "bool", "byte", "comparable", "error", "rune", "string",
    "complex64", "complex128", "float32", "float64",
    "int", "int8", "int16", "int32", "int64",
    "uint", "uint8", "uint16", "uint32", "uint64", "uintptr",
})  # fmt: skip
_DIRECTIVES = ("go:", "nolint", "+build")


@dataclass(slots=True)
class _Local:
    first: int
    later: list[int] = field(default_factory=list)


def says_deprecated(doc: str) -> bool:
    """The convention is a paragraph that begins with this word."""
    return doc.startswith("Deprecated:") or "\n\nDeprecated:" in doc


class Walk(Blocks):
    def __init__(self, text: str, source: bytes, table: list[Lower], file: str) -> None:
        super().__init__(text, source, table, ROLES)
        self.read_for_rules(SPELLINGS)
        self.file = file
        self.renamed: dict[str, int] = {}  # the imports that are given a name
        # Only in the prelude: the path of each package, by its name.
        self.library: dict[str, str] | None = None
        self.section = ""  # in the prelude: the path of the package being declared, with a dot
        self.in_function = False
        self.method_blocks: dict[str, str] = {}  # by their type's name
        self._variables: dict[int, _Local] = {}  # by slot
        self._free_names: dict[str, int] = {}

    def shaped(self, shape: str, *parts: int) -> int:
        return self.term(terms.Shaped(shape, parts))

    def named(self, name: str) -> int:
        found = self.local(name)
        return self.free(name) if found is None else found

    def free(self, name: str) -> int:
        """A name of the package, of an import, or of the language."""
        if self.library is not None:
            return self.term(f.Global(self.section + name))
        term = self.renamed.get(name) or self._free_names.get(name)
        if term is None:
            term = self.term(terms.FreeName(name))
            if self.stars and g.is_exported(name):
                term = self.term(f.Star(name, self.join(self.stars), term))
            self._free_names[name] = term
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
        if name in _PREDECLARED_TYPES:
            flags |= f.OPTIONAL
        term = self.free(name)
        self.site(edge, term, name, name, node, flags)
        return term

    def variable(self, name: str, value: int) -> None:
        """Declares a local. Its term is a slot, since later assignments may add to it."""
        if name != "_":
            slot = self.slot()
            self.terms[slot] = f.Held(value)
            self.declare(name, slot)
            self._variables[slot] = _Local(value)

    def assign(self, name: str, value: int) -> None:
        if (slot := self.local(name)) in self._variables:
            self._variables[slot].later.append(value)

    def settle_variables(self) -> None:
        """Once the walk ends, gives each local the values that were assigned to it later."""
        for slot, local in self._variables.items():
            if local.later:
                later = tuple(dict.fromkeys(local.later))
                self.terms[slot] = f.Held(self.term(terms.Reassigned(local.first, later)))

    def add(self, sort: f.Sort, kind: str, name: str, flags: int = 0) -> str:
        """Defines a name in the package, or in the block that is being walked."""
        by_file = f"{name}#{self.file}"
        if self.in_function:
            # A function literal that `var _` takes, as Ginkgo's do, has no owner to lie below.
            spelled = self.unused(name if self.owner else by_file, self.owner)
            key = self.define(sort, kind, name, self.owner, flags, spelled=spelled)
            self.declare(name, self.term(f.Defined(key)))
        elif name == "_" or (name == "init" and sort == f.FUNCTION):
            # A package may have many, and nothing can name them.
            key = self.define(sort, kind, name, f.TOP, flags, spelled=self.unused(by_file, f.TOP))
        else:
            key = self.define(sort, kind, name, f.TOP, flags, spelled=self.section + segment(name))
            self.scopes[f.TOP].setdefault(self.section + name, self.term(f.Defined(key)))
        return key

    def unused(self, name: str, parent: str) -> str:
        """A segment that tells a definition from its namesakes in other blocks: `row`, `row#2`."""
        above = f"{self.definitions[parent].path}." if parent else ""
        spelled = segment(name)
        count = 1
        while above + spelled in self.definitions:
            count += 1
            spelled = segment(f"{name}#{count}")
        return spelled

    def span(self, key: str, name: Node, whole: Node, signature: str, doc: str = "") -> None:
        super().span(key, name, whole, signature, doc)
        self.note_deprecation(key, says_deprecated(doc))

    def comment(self, node: Node) -> str:
        """A definition's doc, without the lines that are meant for tools."""
        lines = self.doc(node, ("//", "/*")).split("\n")
        return "\n".join([line for line in lines if not line.startswith(_DIRECTIVES)]).strip()
