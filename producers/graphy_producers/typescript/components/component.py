"""The definition that a component file exports by default, and the walk that fills it in.

It owns the template, and the statements that run for each instance. The functions and variables of
the scripts are the module's, as in any other file. To the user it is a function, which its tag
calls. To the binder it is a class, since `this` and a parent's reference to it have members.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.syntax.relocation import Point
from graphy_producers.typescript import terms
from graphy_producers.typescript.casing import pascal_case
from graphy_producers.typescript.components.translation import Mention, Translation
from graphy_producers.typescript.walk import Walk

_BRACKETS = re.compile(r"<[^<>]*>|\{[^{}]*\}|\([^()]*\)")
_TYPE_PARAMETER = re.compile(r"\s*(?:const\s+)?(\w+)(?:\s+extends\s+(\w+)\s*(?:=|$))?")
_NAMES = ("identifier", "shorthand_property_identifier")


class Component:
    """Each kind of file has a subclass, which adds what its compiler does beyond the language."""

    def __init__(self, w: Walk, translation: Translation, path: str) -> None:
        self.w = w
        self.translation = translation
        self.file_name = posixpath.basename(path)
        self.name = pascal_case(self.file_name.partition(".")[0]) or "Component"
        # Before the script's names, so that a namesake there is the one that gets a number.
        self.key = w.define_node(f.CLASS, "func", self.name, Component, t.IS_COMPONENT)
        w.amend(self.key, bases=(f.NO_TERM,))  # the framework gives it more members
        self.instance = w.instance(self.key)
        self.state: list[int] = []
        self.mixins: list[int] = []

    def declare_type_parameters(self) -> None:
        """Of `generic="T extends Item, U"`. Only a bound that is a plain name is kept."""
        w, listed = self.w, self.translation.type_parameters
        while (plainer := _BRACKETS.sub("", listed)) != listed:
            listed = plainer
        for found in filter(None, map(_TYPE_PARAMETER.match, listed.split(","))):
            name, bound = found.groups()
            value = w.term(terms.NamedType(w.lookup(bound, f.TYPE_SPACE))) if bound else f.NO_TERM
            w.bind(f.TYPE_SPACE + name, w.defined(w.anonymous(f.TYPE_PARAMETER, 0, name, value)))

    def prepare(self, statements: Sequence[Node]) -> None:
        """After the scripts' names are declared, and before any code is walked."""

    def walk_on_load(self, statement: Node) -> None:
        self.w.walk_statements([statement])

    def walk_for_instance(self, statement: Node) -> None:
        self.w.walk_statements([statement])

    def walk_template(self, statements: list[Node]) -> None:
        self.w.run(statements)

    def note_mention(self, mention: Mention) -> None:
        term = self.w.term(terms.Registered(mention.kind, mention.name))
        self.add_site(term, mention.name, mention.at, f.OPTIONAL)

    def add_site(self, term: int, name: str, at: Point, flags: int) -> None:
        """A use that no expression spells. `at` is a place in the file itself."""
        self.w.sites.append(f.Site(self.key, f.REFERENCES, term, name, name, *at, flags))

    def depend_on(self, key: str) -> None:
        """As on a variable whose value is computed for each instance, whoever reads it."""
        if span := self.w.spans.get(key):
            name = self.w.definitions[key].name
            self.add_site(self.w.defined(key), name, Point(span.line, 1), f.IMPLICIT)

    def export(self) -> None:
        w = self.w
        for space in (t.VALUE_SPACE, f.TYPE_SPACE):
            w.scopes[f.TOP][space + "default"] = w.defined(self.key)
        entries = w.entries(self.key)
        entries[t.STATE] = w.term(f.Tuple(tuple(filter(f.is_value, self.state))))
        entries[t.MIXINS] = w.term(f.Tuple(tuple(filter(f.is_value, self.mixins))))


def names_in(w: Walk, nodes: Sequence[Node]) -> Iterator[str]:
    """All that this code may look up in a scope."""
    pending = list(nodes)
    while pending:
        node = pending.pop()
        if node.type in _NAMES:
            yield w.text(node)
        else:
            pending += node.named_children


def callee_name(w: Walk, call: Node) -> str:
    """Of a call of a name that the file does not declare, as a compiler's macro is."""
    callee = call.child_by_field_name("function")
    name = w.text(callee) if callee and callee.type == "identifier" else ""
    return "" if w.scope.find(name) else name
