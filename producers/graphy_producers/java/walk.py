"""The state of one Java file's walk, and the order of the scopes in which a bare name is sought."""

from __future__ import annotations

from dataclasses import dataclass, field

from graphy_producers import facts as f
from graphy_producers import java as j
from graphy_producers.java.roles import ROLES
from graphy_producers.syntax.blocks import Blocks, Lower

_CLASS = "<class>"  # in a block of locals: that block is the body of the class at this position in `classes`


@dataclass(slots=True)
class ClassScope:
    key: str
    this: int
    inherits: bool
    names: set[str] = field(default_factory=set)  # of its own fields and methods


class Walk(Blocks):
    def __init__(self, text: str, source: bytes, table: list[Lower]) -> None:
        super().__init__(text, source, table, ROLES)
        self.package = f.TOP  # the key of the definition that top-level types are in
        self.classes: list[ClassScope] = []
        self.imported: dict[str, list[int]] = {}  # by name, with its namespace
        self.static_types: dict[
            str, list[int]
        ] = {}  # what a static import brings if it names a type; it may not
        self.on_demand: list[int] = []  # packages and types whose member types are all imported
        self.static_on_demand: list[int] = []
        self.yielded: list[int] = []
        self.subject = f.NO_TERM  # of the innermost switch
        self._outer: dict[str, list[int]] = {}

    @property
    def this(self) -> int:
        return self.classes[-1].this if self.classes else f.NO_TERM

    def open_class(self, scope: ClassScope) -> None:
        self.declare(_CLASS, len(self.classes))
        self.classes.append(scope)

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
            if _CLASS in block and name in self.classes[block[_CLASS]].names:
                break
        return None

    def places(self, name: str) -> tuple[list[int], bool]:
        """Where a name may be, innermost first, and whether the last is known to have it."""
        found: list[int] = []
        is_type = name.startswith(f.TYPE_SPACE)
        for block in reversed(self.locals):
            if name in block:
                is_member = (
                    _CLASS in block or block is self.locals[0]
                )  # which an inherited one would hide
                return [*(found if is_member else ()), block[name]], True
            if _CLASS in block:
                scope = self.classes[block[_CLASS]]
                receiver = self.term(f.Defined(scope.key)) if is_type else scope.this
                if name in scope.names:
                    return [*found, self.term(f.Member(name, receiver))], True
                if scope.inherits or name.startswith(f.METHOD_SPACE):
                    found.append(self.term(f.Member(name, receiver)))
        if name in self.imported:
            return [*found, self.join(self.imported[name])], True
        if name in self.static_types:
            imported = self.join(self.static_types[name])
            return [
                *found,
                self.term(
                    f.First((imported, self.first(self._beyond_imports(name))), unread_counts=True)
                ),
            ], True
        return [*found, *self._beyond_imports(name)], False

    def _beyond_imports(self, name: str) -> list[int]:
        if name not in self._outer:
            holders = (
                [self.module(f.OWN_SCOPE), *self.on_demand] if name.startswith(f.TYPE_SPACE) else []
            )
            members = [
                self.term(f.Member(name, holder)) for holder in (*holders, *self.static_on_demand)
            ]
            self._outer[name] = [*members, self.term(f.Global(name))]
        return self._outer[name]

    def named(self, name: str) -> int:
        places, _ = self.places(name)
        return self.first(places)

    def qualified(self, names: list[str]) -> list[int]:
        """The term of each name of a path that begins with a package. Those of the package have none."""
        count = package_length(names)
        terms, term = [f.NO_TERM] * count, self.module(".".join(names[:count]))
        for name in names[count:]:
            terms.append(term := self.term(f.Member(f.TYPE_SPACE + name, term)))
        return terms


def package_length(names: list[str]) -> int:
    """Only a guess at which package to ask for: one whose name is capitalised is found as a member of its parent."""
    lower = [at for at, name in enumerate(names[:-1], 1) if not name[:1].isupper()]
    return max(lower, default=1)
