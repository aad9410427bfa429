"""Rust's visibility, and what its macros call where no edge shows it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from graphy_resolvers.languages.rust.runner import Cargo
from graphy_resolvers.plugins.behaviour import Callbacks, Reflection, Testing
from graphy_resolvers.plugins.codebase import Definition
from graphy_resolvers.plugins.conventions import Conventions, Unparsed, Visibility
from graphy_resolvers.plugins.modifiers import modifiers_of
from graphy_resolvers.plugins.names import Names

_NAME_IN_ATTRIBUTE = re.compile(
    r'\s*#\[(?!doc|cfg|should_panic|ignore|deprecated)\w.*?=\s*"([\w:]+)"'
)


class RustConventions(Conventions):
    runners = (Cargo(),)

    # What an attribute macro expands to cannot be read, wherever it is defined. So any that
    # resolves to a name of the usual kind may make a test.
    standard_testing = Testing(
        decorators=Names(
            *("test", "*.test", "*_test"),
            *("*.test_case", "*.test_matrix", "*.quickcheck", "*.proptest"),
        )
    )
    standard_callbacks = Callbacks(
        plain_decorators=Names(
            *("allow", "cfg", "cfg_attr", "cold", "derive", "doc", "inline", "must_use"),
            *("non_exhaustive", "repr", "track_caller"),
        ),
        plain_bases=Names("std.error.Error", "core.error.Error"),
        entry_points=Names("_*"),  # the compiler too takes these to be unused on purpose
    )
    standard_reflection = Reflection(
        spawners=Names.under("std.process.Command", "assert_cmd", "escargot", "trycmd", "trybuild"),
        clients=Names.under("reqwest", "ureq"),
        renderers=Names.under("askama", "handlebars", "minijinja", "tera"),
    )

    needs_imports = False
    imports_run_code = False
    is_statically_typed = True

    def visibility(self, node: Definition) -> Visibility:
        signature = self.code.signatures[node.id].replace("pub(", "restricted(")
        is_public = not modifiers_of(signature).isdisjoint({"pub", "extern"})
        return Visibility.PUBLIC if is_public else Visibility.PRIVATE

    def is_called_only_by_name(self, method: Definition) -> bool:
        """A trait's methods never say `pub`."""
        return self.code.signatures[method.id].startswith("pub")

    def unparsed(self) -> Iterator[Unparsed]:
        """The rules of macros, and the names that attributes hand to them as strings."""
        code = self.code
        for file in (file for file in code.modules if file.endswith(".rs")):
            lines = (code.text(file) or "").split("\n")
            for number, line in enumerate(lines, 1):
                if line.lstrip().startswith("macro_rules!"):
                    macro = code.at(file, number)
                    yield Unparsed(macro, "\n".join(lines[number - 1 : macro.end_line]))
                elif named := _NAME_IN_ATTRIBUTE.match(line):
                    holder = code.at(file, number + 1)
                    owner = code.parent(holder.id) if holder.kind == "var" else None
                    yield Unparsed(owner or holder, named[1])

    def share_scope(self, one: Definition, other: Definition) -> bool:
        """A module is part of those above it."""
        shorter, longer = sorted((f"{one.dotted}.", f"{other.dotted}."), key=len)
        return longer.startswith(shorter)


CONVENTIONS = RustConventions
