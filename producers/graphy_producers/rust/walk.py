"""The state of one Rust file's walk."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import terms
from graphy_producers.rust.fragments import Fragments
from graphy_producers.rust.roles import ROLES
from graphy_producers.syntax.blocks import Blocks, Lower


class Walk(Blocks):
    def __init__(self, text: str, source: bytes, table: list[Lower]) -> None:
        super().__init__(text, source, table, ROLES)
        self.fragments = Fragments(source)
        self.scope = f.TOP  # the innermost module, or block with items
        self.context = f.TOP  # that, or an impl inside it, whose trait is in scope
        self.folder = ""  # that the enclosing inline modules stand for
        self.test = 0  # IS_TEST, in code that only tests are built with
        self.bound: dict[str, set[str]] = {}  # by scope: the modules and types that it defines
        self.renames: dict[str, str] = {}  # what `use` calls by another name, to its own
        self.hints: dict[
            int, list[int]
        ] = {}  # by the slot of a local whose type its later uses must tell
        # By the same slot: that of its hints, and its first value with them and without.
        self.open_locals: dict[int, tuple[int, int, int]] = {}
        self.entries: dict[
            int, tuple[int, int]
        ] = {}  # by an entry of such a local map: the local, and the key
        self.breaks: list[
            tuple[str, list[int]]
        ] = []  # each enclosing loop's label, and what it is left with
        self.methods: set[tuple[str, str]] = (
            set()
        )  # the names of each type and member that the impls have
        self.suffixes: dict[tuple[int, str], str] = {}  # by an impl's start and a member's name

    def name(self, node: Node) -> str:
        return self.text(node).removeprefix("r#")

    def shape(self, shape: str, *parts: int) -> int:
        return self.term(terms.Shaped(shape, parts))

    def standard(self, path: str, *arguments: int) -> int:
        """A value of one of the prelude's types."""
        return self.term(terms.Type(self.term(f.Global(path)), tuple(arguments)))

    def future(self, output: int) -> int:
        trait = self.term(f.Global("std.future.Future"))
        return self.term(terms.Type(trait, (), (terms.Named("Output", output),)))

    def either(self, arms: Iterable[int]) -> int:
        distinct = [arm for arm in dict.fromkeys(arms) if arm != f.NOTHING]
        if len(distinct) < 2:
            return distinct[0] if distinct else f.NOTHING
        return self.term(terms.Either(tuple([arm for arm in distinct if arm][:8])))

    def bind(self, name: str, term: int, reach: str = "", scope: str | None = None) -> None:
        """Puts a name in a scope, beside any twin that another `cfg` gives it."""
        entries = self.scopes.setdefault(self.scope if scope is None else scope, {})
        if reach and name not in entries:
            entries[r.REACH_SPACE + name] = self.term(f.Literal(reach))
        elif not reach:
            entries.pop(r.REACH_SPACE + name, None)
        entries[name] = self.join([entries[name], term]) if name in entries else term

    def listed(self, scope: str, name: str) -> tuple[int, ...]:
        """The terms of an entry that is a list."""
        entry = self.terms[self.scopes.get(scope, {}).get(name, f.NO_TERM)]
        return entry.items if type(entry) is f.Tuple else ()

    def append(self, scope: str, name: str, terms: Sequence[int]) -> None:
        """Adds to an entry that is a list."""
        entries = self.scopes.setdefault(scope, {})
        earlier = self.listed(scope, name)
        entries[name] = self.term(f.Tuple((*earlier, *terms)))

    def publish(self, name: str, key: str) -> None:
        """Adds to an entry that the whole crate looks in."""
        self.append(f.TOP, name, [self.term(f.Defined(key))])
        self.declares[name] = None

    def hint(self, local: int, term: int) -> None:
        if term and local in self.hints:
            self.hints[local].append(term)

    def close_locals(self) -> None:
        """Fills the slots of the locals whose types waited for their uses."""
        for value, (later, initial, _) in self.open_locals.items():
            self.fill(later, [self.either(self.hints[later]) if self.hints[later] else f.NO_TERM])
            self.fill(value, [self.either([initial, later])])

    def implicit(self, trait: str, method: str, at: Node, subject: int, *arguments: int) -> None:
        """A call of a standard trait's method that syntax stands for."""
        if subject > f.NOTHING and self.form(subject) is not f.Literal:
            term = self.term(terms.ImplicitCall(trait, method, subject, arguments))
            self.site(f.CALLS, term, method, self.brief(at), at, f.IMPLICIT)
