"""The state of one Java file's walk, and the order of the scopes in which a name is sought."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import java as j
from graphy_producers.java.roles import ROLES, SPELLINGS
from graphy_producers.syntax.blocks import Blocks, Lower
from graphy_producers.syntax.trees import parts

# Marks a block of locals as the body of a class. Its value is that class's position in `classes`.
_CLASS = "<class>"


class Named(NamedTuple):
    """The syntax that declares something, and its name."""

    node: Node
    name: Node


class ClassScope(NamedTuple):
    key: str
    this: int
    entries: set[str]  # of its own fields and methods
    inherits: bool


class Places(NamedTuple):
    """Where a name may be, innermost first."""

    terms: list[int]
    is_known: bool  # the last surely has it


class Walk(Blocks):
    def __init__(self, text: str, source: bytes, table: list[Lower]) -> None:
        super().__init__(text, source, table, ROLES)
        self.read_for_rules(SPELLINGS)
        self.package = f.TOP  # the key of the definition that top-level types are in
        self.classes: list[ClassScope] = []
        self.imported: dict[str, list[int]] = {}  # by name, with its namespace
        # What each static import brings if it names a type, which it may not.
        self.static_types: dict[str, list[int]] = {}
        self.on_demand: list[int] = []  # packages and types whose member types are all imported
        self.static_on_demand: list[int] = []
        self.subject = f.NO_TERM  # of the innermost switch
        self.yielded: list[int] = []  # and the values that it gives
        self._outermost: dict[str, list[int]] = {}

    @property
    def this(self) -> int:
        return self.classes[-1].this if self.classes else f.NO_TERM

    def superclass(self, scope: ClassScope | None = None) -> int:
        """`super`, in the innermost class or in another of those around it."""
        if not self.classes:
            return f.NO_TERM
        scope = scope or self.classes[-1]
        return self.term(f.Super(scope.this, self.term(f.Defined(scope.key))))

    def open_class(self, key: str, entries: set[str], inherits: bool) -> None:
        """Makes the innermost block the body of this class."""
        this = self.term(f.Typed(self.term(f.SelfType(key))))
        self.declare(_CLASS, len(self.classes))
        self.classes.append(ClassScope(key, this, entries, inherits))

    def instance(self, key: str) -> int:
        return self.term(f.Instance(self.term(f.Defined(key))))

    def primitive(self, name: str) -> int:
        return self.term(f.Builtin(j.PRIMITIVE + name))

    def array(self, items: int, dimensions: int = 1) -> int:
        for _ in range(dimensions):
            items = self.term(f.Builtin(f.ARRAY, (items,)))
        return items

    def variable(self, name: str) -> int | None:
        """A local or a parameter, unless a class between it and here has a field of that name."""
        for block in reversed(self.locals):
            if name in block:
                return block[name]
            if _CLASS in block and name in self.classes[block[_CLASS]].entries:
                break
        return None

    def named(self, name: str) -> int:
        return self.first(self.places(name).terms)

    def places(self, name: str) -> Places:
        """In `class Cart extends Base`, `Tax` may be a member type of `Base`, or else an import.

        Only the binder can tell what a class inherits, so each class that might is one place.
        """
        inherited: list[int] = []
        is_type = name.startswith(f.TYPE_SPACE)
        for block in reversed(self.locals):
            if name in block:
                # An inherited type hides a member type or a top-level one, but no local.
                if _CLASS in block or block is self.locals[0]:
                    return Places([*inherited, block[name]], True)
                return Places([block[name]], True)
            if _CLASS in block:
                scope = self.classes[block[_CLASS]]
                receiver = self.term(f.Defined(scope.key)) if is_type else scope.this
                if name in scope.entries:
                    return Places([*inherited, self.term(f.Member(name, receiver))], True)
                if scope.inherits or name.startswith(f.METHOD_SPACE):  # Object has methods
                    inherited.append(self.term(f.Member(name, receiver)))
        if name in self.imported:
            return Places([*inherited, self.join(self.imported[name])], True)
        if name in self.static_types:
            imported = self.join(self.static_types[name])
            otherwise = self.first(self._beyond_single_imports(name))
            either = self.term(f.First((imported, otherwise), unread_counts=True))
            return Places([*inherited, either], True)
        return Places([*inherited, *self._beyond_single_imports(name)], False)

    def _beyond_single_imports(self, name: str) -> list[int]:
        """The file's package, then each import with a `*`, then `java.lang`."""
        if name not in self._outermost:
            holders = self.static_on_demand
            if name.startswith(f.TYPE_SPACE):
                holders = [self.module(f.OWN_SCOPE), *self.on_demand, *holders]
            members = [self.term(f.Member(name, holder)) for holder in holders]
            self._outermost[name] = [*members, self.term(f.Global(name))]
        return self._outermost[name]

    def qualified(self, path: list[str]) -> list[int]:
        """A term for each name of `java.util.Map.Entry`. Those of the package are `NO_TERM`."""
        length = _package_length(path)
        terms = [f.NO_TERM] * length
        term = self.module(".".join(path[:length]))
        for name in path[length:]:
            term = self.term(f.Member(f.TYPE_SPACE + name, term))
            terms.append(term)
        return terms


def _package_length(path: list[str]) -> int:
    """Only a guess at which package to ask for. A capitalised one is found in its parent."""
    lengths = [length for length, name in enumerate(path[:-1], 1) if not name[:1].isupper()]
    return max(lengths, default=1)


def listed(node: Node | None) -> list[Node]:
    """The items of a list that may be absent."""
    return parts(node) if node else []
