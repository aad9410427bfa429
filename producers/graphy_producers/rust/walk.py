"""The state of one Rust file's walk."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import terms
from graphy_producers.rust.fragments import Fragments
from graphy_producers.rust.roles import ROLES, SPELLINGS
from graphy_producers.syntax.blocks import Blocks, Lower

_MAX_ARMS = 8  # that are asked for a type which they all share


class OpenLocal(NamedTuple):
    """A local whose type its later uses must tell. See `open_locals.py`."""

    hinted: int  # the slot of what those uses tell
    initial: int
    unprompted: int  # its first value, as it is without those hints


class MapEntry(NamedTuple):
    """`map.entry(key)`, where the map is an open local."""

    map: int
    key: int


class Breakable(NamedTuple):
    """A loop or a labelled block."""

    label: str
    values: list[int]  # what each `break` leaves it with


class TypeMember(NamedTuple):
    type: str
    member: str


class Walk(Blocks):
    def __init__(self, text: str, source: bytes, table: list[Lower]) -> None:
        super().__init__(text, source, table, ROLES)
        self.read_for_rules(SPELLINGS)
        self.fragments = Fragments(source)
        self.scope = f.TOP  # the innermost module, or block with items
        self.context = f.TOP  # that, or an impl inside it, whose trait is in scope
        self.folder = ""  # that the enclosing inline modules stand for
        self.test_flag = 0  # `IS_TEST`, in code that only tests are built with
        self.bound: dict[str, set[str]] = {}  # by scope: the modules and types that it defines
        self.renames: dict[str, str] = {}  # what `use` calls by another name, to its own
        self.open_locals: dict[int, OpenLocal] = {}  # by the local's slot
        self.hints: dict[int, list[int]] = {}  # by that slot, and by its `hinted` too
        self.map_entries: dict[int, MapEntry] = {}  # by the call that gives each
        self.breakables: list[Breakable] = []  # innermost last
        self.impl_members: set[TypeMember] = set()
        self.suffixes: dict[tuple[int, str], str] = {}  # by an impl's start and a member's name

    def name(self, node: Node) -> str:
        return self.text(node).removeprefix("r#")

    def starts_with(self, node: Node, prefix: bytes | tuple[bytes, ...]) -> bool:
        """Without copying the node's text, which may be long."""
        return self.source.startswith(prefix, node.start_byte)

    # Terms

    def defined(self, key: str) -> int:
        return self.term(f.Defined(key))

    def shaped(self, shape: str, *parts: int) -> int:
        return self.term(terms.Shaped(shape, parts))

    def unit(self) -> int:
        """`()`."""
        return self.shaped(r.TUPLE)

    def instance(self, path: int, *arguments: int) -> int:
        """A value of the type that a path names."""
        return self.term(terms.Type(path, arguments))

    def standard(self, path: str, *arguments: int) -> int:
        """A value of one of the prelude's types."""
        return self.instance(self.term(f.Global(path)), *arguments)

    def future(self, output: int) -> int:
        trait = self.term(f.Global("std.future.Future"))
        return self.term(terms.Type(trait, associated=(terms.Named("Output", output),)))

    def either(self, arms: Iterable[int]) -> int:
        """The type that these share. An arm that never ends, as `panic!()`, says nothing of it."""
        distinct = [arm for arm in dict.fromkeys(arms) if arm != f.NOTHING]
        if len(distinct) < 2:
            return distinct[0] if distinct else f.NOTHING
        known = [arm for arm in distinct if arm != f.NO_TERM]
        return self.term(terms.Either(tuple(known[:_MAX_ARMS])))

    def expected_part(self, expected: int, position: int | None = None) -> int:
        """What is expected of one item, given what is expected of a tuple or a list."""
        return self.term(terms.Part(expected, position)) if expected else f.NO_TERM

    # Scopes

    @contextmanager
    def in_scope(self, key: str) -> Iterator[None]:
        outer_scope, outer_context = self.scope, self.context
        self.scope = self.context = key
        yield
        self.scope, self.context = outer_scope, outer_context

    def bind(self, name: str, term: int, reach: str = r.PUBLIC, scope: str | None = None) -> None:
        """Puts a name in a scope, beside any twin that another `cfg` gives it."""
        entries = self.scopes.setdefault(self.scope if scope is None else scope, {})
        if reach == r.PUBLIC:
            entries.pop(r.REACH_SPACE + name, None)
        elif name not in entries:
            entries[r.REACH_SPACE + name] = self.term(f.Literal(reach))
        entries[name] = self.join([entries[name], term]) if name in entries else term

    def listed(self, scope: str, name: str) -> tuple[int, ...]:
        """The terms of an entry that is a list."""
        entry = self.terms[self.scopes.get(scope, {}).get(name, f.NO_TERM)]
        return entry.items if type(entry) is f.Tuple else ()

    def append(self, scope: str, name: str, term: int) -> None:
        """Adds to an entry that is a list."""
        entries = self.scopes.setdefault(scope, {})
        entries[name] = self.term(f.Tuple((*self.listed(scope, name), term)))

    def publish(self, name: str, term: int) -> None:
        """Adds to a list that the whole crate looks in."""
        self.append(f.TOP, name, term)
        self.declares[name] = None

    # Uses

    def hint(self, local: int, term: int) -> None:
        """Notes what a use tells of a local's type, if that is open."""
        if term and local in self.hints:
            self.hints[local].append(term)

    def implicit(self, trait: str, method: str, at: Node, subject: int, *arguments: int) -> None:
        """A call of a standard trait's method that syntax stands for."""
        if subject not in (f.NO_TERM, f.NOTHING) and self.form(subject) is not f.Literal:
            term = self.term(terms.ImplicitCall(trait, method, subject, arguments))
            self.site(f.CALLS, term, method, self.brief(at), at, f.IMPLICIT)
