"""What Astro's compiler gives to a file's front matter."""

from __future__ import annotations

from collections.abc import Sequence

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.typescript import terms
from graphy_producers.typescript.components.astro import OWN_SCOPE_LABEL
from graphy_producers.typescript.components.component import Component
from graphy_producers.typescript.scopes import Scope


class AstroComponent(Component):
    def prepare(self, statements: Sequence[Node]) -> None:
        """`Astro.props` has the type that the file calls `Props`."""
        w = self.w
        w.module("astro")  # the compiled file imports it
        declared = w.top.names.get(f.TYPE_SPACE + "Props")
        props = w.term(terms.NamedType(declared.term)) if declared else f.NO_TERM
        if "Astro" not in w.top.names:
            w.bind("Astro", w.term(f.Builtin("$astro.Astro", (props,))))

    def walk_template(self, statements: list[Node]) -> None:
        w = self.w
        for statement in statements:
            if not w.source.startswith(OWN_SCOPE_LABEL.encode(), statement.start_byte):
                w.run([statement])
                continue
            outer, w.scope = w.scope, Scope(None)
            w.statement(statement.child_by_field_name("body"))
            w.scope = outer
