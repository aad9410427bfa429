"""What Svelte's compiler does with a file's scripts, and what SvelteKit gives to a page."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.syntax.relocation import Point
from graphy_producers.syntax.trees import first_part
from graphy_producers.typescript import calls, hoisting, patterns, terms
from graphy_producers.typescript.components.component import Component, callee_name
from graphy_producers.typescript.components.translation import Mention, Translation
from graphy_producers.typescript.walk import Walk, unwrapped

_SUBSCRIPTION = re.compile(r"(?<![\w$])\$([^\W\d][\w$]*)")
_RUNES = frozenset({"bindable", "derived", "effect", "host", "inspect", "props", "state"})
_ROUTE_FILE = re.compile(r"\+(page|layout)[.@]")
_ACTION = re.compile(r"(?P<path>/[^?#]*|)(?:\?(?:[^#]*&)??/(?P<name>[\w$-]+)(?:&.*)?|\?[^/*]*|)")


class SvelteComponent(Component):
    def __init__(self, w: Walk, translation: Translation, path: str) -> None:
        super().__init__(w, translation, path)
        w.module("svelte")  # the compiled file imports it
        self._page_props = f.NO_TERM
        if route_file := _ROUTE_FILE.match(self.file_name):
            self._take_page_props(route_file[1].title())
        w.tables = w.tables._replace(
            expressions={**w.tables.expressions, "call_expression": self._call}
        )

    def _take_page_props(self, role: str) -> None:
        w = self.w
        types = w.module(t.PAGE_TYPES)
        props_type = w.term(f.Member(f"{f.TYPE_SPACE}{role}Props", types))
        self._page_props = w.term(terms.NamedType(props_type))
        loads = w.term(f.Member(f"<{role} loads>", types))
        self.add_site(loads, "load", Point(1, 1), f.IMPLICIT)

    def prepare(self, statements: Sequence[Node]) -> None:
        w = self.w
        for statement in statements:
            if target := self._reactive_target(statement):
                hoisting.declare_pattern(w, target, is_mutable=True)
        for name in sorted(set(_SUBSCRIPTION.findall(self.translation.text))):
            store = w.top.names.get(name)
            if store and f"${name}" not in w.top.names and (store.is_import or name not in _RUNES):
                w.bind(f"${name}", w.term(terms.Stored(store.term)), is_node=True).is_import = True

    def _reactive_assignment(self, statement: Node) -> Node | None:
        """That of `$: total = price * count`."""
        if statement.type != "labeled_statement" or not self.w.text(statement).startswith("$:"):
            return None
        body = statement.child_by_field_name("body")
        inner = first_part(body) if body and body.type == "expression_statement" else None
        assignment = unwrapped(inner) if inner else None
        return assignment if assignment and assignment.type == "assignment_expression" else None

    def _reactive_target(self, statement: Node) -> Node | None:
        """The names that such a statement declares, unless they are declared already."""
        assignment = self._reactive_assignment(statement)
        target = assignment.child_by_field_name("left") if assignment else None
        return target if target and not self.w.text(target).startswith("$") else None

    def walk_for_instance(self, statement: Node) -> None:
        """What this script exports are the instance's props and methods."""
        w = self.w
        if target := self._reactive_target(statement):
            self._walk_reactive(statement, target)
            return
        w.top.exports = w.entries(self.key)
        w.walk_statements([statement])
        w.top.exports = w.scopes[f.TOP]
        declaration = statement.child_by_field_name("declaration")
        if declaration and w.text(declaration).startswith(("let", "var")):
            for declarator in declaration.named_children:
                self._note_prop(declarator.child_by_field_name("name"))

    def _walk_reactive(self, statement: Node, target: Node) -> None:
        w, owner = self.w, self.key
        for name in hoisting.names_in(target):
            binding = w.top.names.get(w.text(name))
            if binding and binding.key and binding.key not in w.spans and not binding.is_import:
                w.place(binding.key, name, statement)
                owner = binding.key if target.type == "identifier" else owner
        assignment = self._reactive_assignment(statement)
        if owner == self.key or not assignment:
            w.walk_statements([statement])
            return
        with w.owned_by(owner):
            patterns.initialise(w, target, w.expr(assignment.child_by_field_name("right")))

    def _note_prop(self, name: Node | None) -> None:
        """It holds whatever a parent passes. In a page, SvelteKit is the parent."""
        w = self.w
        binding = w.top.names.get(w.text(name)) if name else None
        if name and binding and binding.declared is None:
            passed = self._page_props and w.term(f.Member(w.text(name), self._page_props))
            binding.values.append(passed)

    def _call(self, w: Walk, node: Node, expected: int) -> int:
        term = calls.call(w, node, expected)
        return self._page_props if self._page_props and callee_name(w, node) == "$props" else term

    def note_mention(self, mention: Mention) -> None:
        """A form without a path posts to the page that shows it, which only a page is sure of."""
        w, url = self.w, _ACTION.fullmatch(mention.name)
        if not url:
            return
        name = url["name"] or "default"
        actions = w.term(f.Member("actions", w.module(t.PAGE_AT + url["path"])))
        action = w.term(f.Member(name, actions))
        is_sure = url["path"] or self.file_name.startswith("+page")
        self.add_site(
            action if is_sure else w.join((action, f.NO_TERM)), name, mention.at, f.OPTIONAL
        )
