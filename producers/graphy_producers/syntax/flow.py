"""Which assignments reach a use: the state of one function body as branches part and meet.

    pet = Cat()        # pet: Cat()
    if wet:
        pet = Dog()    # pet: Dog()
    pet.speak()        # pet: the join of Cat() and Dog()

The walker copies the state where branches part, and calls `meet` with those that come together.
A body is walked once, loops too, and nothing is evaluated: the state holds terms.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeAlias

from mypy_extensions import mypyc_attr
from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.syntax.builder import Builder

# A name maps to the term that it holds. A key that ends in a dot is a view: what is known for now
# about a path that this body does not own, such as `self.conn.` after an assignment or a test.
Env: TypeAlias = dict[str, int]

_WORDS = re.compile(r"[\w$]+")


@dataclass(slots=True)
class Exits:
    """The states in which a loop's body was left."""

    breaks: list[Env] = field(default_factory=list)
    continues: list[Env] = field(default_factory=list)


@mypyc_attr(allow_interpreted_subclasses=True)
class Flow:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.env: Env = {}
        self.live = True  # whether this point can be reached
        self.log: list[tuple[str, int]] = []  # every assignment, in order
        self.viewed: dict[str, int] = {}  # what each viewed path is without its view
        self.exits: list[Exits] = []  # of the loops around this point, innermost last

    def assign(self, name: str, term: int) -> None:
        if self.viewed:
            self.forget(name)
        self.env[name] = term
        self.log.append((name, term))

    def forget(self, path: str) -> None:
        """After `self.conn = x`, drops the views of `self.conn` and of all below it."""
        prefix = path + "."
        for key in self.viewed:
            if key.startswith(prefix):
                self.env.pop(key, None)

    def view(self, env: Env, path: str, plain: int, term: int) -> None:
        """Says that in this state the path holds `term`, and no longer `plain`."""
        self.viewed[path + "."] = plain
        env[path + "."] = term

    def narrow(self, path: str, current: int, tested: int) -> tuple[Env, Env]:
        """The states in which a class test of a name or path held and failed."""
        held = self._narrowed(path, f.Narrow(True, current, tested))
        failed = self._narrowed(path, f.Narrow(False, current, tested))
        return held, failed

    def _narrowed(self, path: str, outcome: f.Narrow) -> Env:
        env = dict(self.env)
        term = self.builder.term(outcome)
        if path in env:
            env[path] = term
        elif path + "." in env:
            self.view(env, path, self.viewed[path + "."], term)
        else:
            self.view(env, path, outcome.subject, term)
        return env

    def unnarrowed(self, term: int) -> int:
        """The term that was tested, below any number of tests."""
        terms = self.builder.terms
        while type(narrow := terms[term]) is f.Narrow:
            term = narrow.subject
        return term

    def enter(self, env: Env) -> None:
        """Begins a branch."""
        self.env, self.live = dict(env), True

    def leave(self, into: list[Env]) -> None:
        """Ends a branch. Its state counts only if its end can be reached."""
        if self.live:
            into.append(self.env)

    def jump(self, into: list[Env]) -> None:
        """As `break` and `continue` do."""
        self.leave(into)
        self.env, self.live = dict(self.env), False

    def meet(self, envs: list[Env]) -> None:
        """Goes on from where these branches come together."""
        self.live = bool(envs)
        if envs:
            self.env = self.merged(envs)

    def merged(self, envs: list[Env]) -> Env:
        """A state in which each name holds whatever it does in any of these."""
        first, *others = envs
        result = dict(first)
        differing: set[str] = set()
        for other in others:
            if other != first:
                differing.update([key for key, _ in first.items() ^ other.items()])
        for key in sorted(differing):
            if not key.endswith("."):
                result[key] = self._join(env[key] for env in envs if key in env)
            elif _root_of(key) in differing and not all(key in env for env in envs):
                result.pop(key, None)  # it is a view of an object that the name may no longer hold
            else:
                result[key] = self._join(env.get(key, self.viewed[key]) for env in envs)
        return result

    def interrupted(self, before: Env, mark: int) -> Env:
        """Where a handler starts: at any point since `before`, when the log was `mark` long."""
        assigned: dict[str, list[int]] = {}
        for name, term in self.log[mark:]:
            assigned.setdefault(name, []).append(term)
        result = dict(before)
        for name, terms in assigned.items():
            if name in before:
                terms.insert(0, before[name])
            result[name] = self.builder.join(terms)
        return result

    @contextmanager
    def loop(self, node: Node) -> Iterator[Exits]:
        """Walks a loop once.

        In `while node: node = node.next`, the `node` that is read may come from the round before,
        whose term is not made yet. So each name that the loop mentions holds an empty slot, which
        is filled afterwards with its value on entry and its values at the end of a round.
        """
        mentioned = set(_WORDS.findall(self.builder.text(node)))
        on_entry = {key: term for key, term in self.env.items() if _root_of(key) in mentioned}
        slots = {key: self.builder.slot() for key in on_entry}
        self.env = {**self.env, **slots}
        at_head = dict(self.env)
        exits = Exits()
        self.exits.append(exits)
        yield exits
        self.exits.pop()
        self.leave(exits.continues)
        for key, slot in slots.items():
            at_end = [env.get(key, self.viewed.get(key, slot)) for env in exits.continues]
            assigned = [term for term in at_end if self.unnarrowed(term) != slot]
            self.builder.fill(slot, [on_entry[key], *assigned])
            if not assigned:  # the loop only read it, so what follows need not go through the slot
                for env in (at_head, *exits.breaks):
                    if env.get(key) == slot:
                        env[key] = on_entry[key]
        # Names that the loop is the first to assign have no slot.
        without_slots = [
            {key: term for key, term in env.items() if key not in slots} for env in exits.continues
        ]
        self.meet([at_head, *without_slots])

    def _join(self, terms: Iterable[int]) -> int:
        """After `if isinstance(x, A): ...`, "`x` as an `A`" and "`x` as no `A`" are just `x`."""
        arms = dict.fromkeys(terms)
        table = self.builder.terms
        pending = list(arms)
        while pending:
            arm = pending.pop()
            narrow = table[arm]
            if arm in arms and type(narrow) is f.Narrow:
                value = narrow.subject
                opposite = self.builder.term(f.Narrow(not narrow.held, value, narrow.test))
                if value in arms or opposite in arms:
                    del arms[arm]
                    arms.pop(opposite, None)
                    arms[value] = None
                    pending = list(arms)
        return self.builder.join(arms)


def _root_of(key: str) -> str:
    """`self`, for the view `self.conn.`."""
    return key.partition(".")[0]
