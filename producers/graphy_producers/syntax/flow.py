"""Which assignments reach a use: the state of one function body as branches part and meet."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeAlias

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.syntax.builder import Builder

# A name maps to the term that it holds. A key that ends in a dot is a view: what is known for now
# about a path that this body does not own, such as `self.conn.` after an assignment or a class test.
Env: TypeAlias = dict[str, int]

_WORDS = re.compile(r"[\w$]+")


@dataclass(slots=True)
class Exits:
    breaks: list[Env] = field(default_factory=list)
    continues: list[Env] = field(default_factory=list)


class Flow:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.env: Env = {}
        self.live = True
        self.log: list[tuple[str, int]] = []  # every assignment, in order
        self.viewed: dict[str, int] = {}  # what each viewed path is without its view
        self.exits: list[Exits] = []

    def assign(self, name: str, term: int) -> None:
        if self.viewed:
            self.forget(name)
        self.env[name] = term
        self.log.append((name, term))

    def forget(self, path: str) -> None:
        prefix = path + "."
        for key in self.viewed:
            if key.startswith(prefix):
                self.env.pop(key, None)

    def view(self, env: Env, path: str, plain: int, term: int) -> None:
        self.viewed[path + "."] = plain
        env[path + "."] = term

    def narrow(self, path: str, current: int, tested: int) -> tuple[Env, Env]:
        """The states in which a class test of a name or path held and failed."""
        held, failed = dict(self.env), dict(self.env)
        for env, outcome in ((held, True), (failed, False)):
            narrowed = self.builder.term(f.Narrow(outcome, current, tested))
            if path in env:
                env[path] = narrowed
            else:
                plain = self.viewed[path + "."] if path + "." in self.env else current
                self.view(env, path, plain, narrowed)
        return held, failed

    def unnarrowed(self, term: int) -> int:
        terms = self.builder.terms
        while type(narrow := terms[term]) is f.Narrow:
            term = narrow.subject
        return term

    def enter(self, env: Env) -> None:
        self.env, self.live = dict(env), True

    def leave(self, into: list[Env]) -> None:
        if self.live:
            into.append(self.env)

    def jump(self, into: list[Env]) -> None:
        self.leave(into)
        self.env, self.live = dict(self.env), False

    def meet(self, envs: list[Env]) -> None:
        self.live = bool(envs)
        if envs:
            self.env = self.merged(envs)

    def merged(self, envs: list[Env]) -> Env:
        first, *others = envs
        result = dict(first)
        differing = {
            key for other in others if other != first for key, _ in first.items() ^ other.items()
        }
        for key in sorted(differing):
            if not key.endswith("."):
                result[key] = self._join(env[key] for env in envs if key in env)
            elif key.partition(".")[0] in differing and not all(key in env for env in envs):
                result.pop(key, None)
            else:
                result[key] = self._join(env.get(key, self.viewed[key]) for env in envs)
        return result

    def interrupted(self, before: Env, mark: int) -> Env:
        """The state at any point since `before`, when the log was `mark` long: where a handler starts."""
        result = dict(before)
        arms: dict[str, list[int]] = {}
        for name, term in self.log[mark:]:
            arms.setdefault(name, [before[name]] if name in before else []).append(term)
        for name, terms in arms.items():
            result[name] = self.builder.join(terms)
        return result

    @contextmanager
    def loop(self, node: Node) -> Iterator[Exits]:
        """Walks a loop once. Each name that it mentions gets a slot, which the back edges then fill."""
        words = set(_WORDS.findall(self.builder.text(node)))
        entry = {key: term for key, term in self.env.items() if key.partition(".")[0] in words}
        slots = {key: self.builder.slot() for key in entry}
        self.env = {**self.env, **slots}
        head = dict(self.env)
        exits = Exits()
        self.exits.append(exits)
        yield exits
        self.exits.pop()
        self.leave(exits.continues)
        for key, slot in slots.items():
            again = [env.get(key, self.viewed.get(key, slot)) for env in exits.continues]
            assigned = [term for term in again if self.unnarrowed(term) != slot]
            self.builder.fill(slot, [entry[key], *assigned])
            if not assigned:  # the loop only read it, so what follows need not go through the slot
                for env in (head, *exits.breaks):
                    if env.get(key) == slot:
                        env[key] = entry[key]
        fresh = [
            {key: term for key, term in env.items() if key not in slots} for env in exits.continues
        ]
        self.meet([head, *fresh])

    def _join(self, terms: Iterable[int]) -> int:
        """Both outcomes of one test are together the value that was tested."""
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
