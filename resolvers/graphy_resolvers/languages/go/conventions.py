"""Go's visibility, and what its standard library calls without an edge."""

from __future__ import annotations

import posixpath
import re
from functools import cached_property
from typing import NamedTuple

from graphy_resolvers.languages.go.runner import GoTest
from graphy_resolvers.plugins.behaviour import Callbacks, Reflection, Testing
from graphy_resolvers.plugins.codebase import Definition
from graphy_resolvers.plugins.conventions import Conventions, Visibility
from graphy_resolvers.plugins.names import Names

_DIRECTIVE = re.compile(
    r"^//(?:export|go:linkname) +(?P<own>\w+)(?: +\S+\.(?P<other>\w+))?"
    r"|^//go:wasmexport .*\n(?://.*\n){0,20}func (?P<below>\w+)",
    re.MULTILINE,
)


class _Named(NamedTuple):
    folder: str | None  # None for any
    function: str


class GoConventions(Conventions):
    runners = (GoTest(),)

    standard_testing = Testing(hook_names=Names("TestMain"))
    standard_callbacks = Callbacks(
        # Types satisfy the standard library's interfaces without saying so.
        protocol_methods=Names(
            *("As", "Error", "Is", "Unwrap", "Format", "GoString", "String", "Scan", "Value"),
            *("Len", "Less", "Swap", "Pop", "Push", "Set", "Marshal*", "Unmarshal*"),
            *("Close", "Flush", "Read*", "Seek", "Write*", "Open", "Stat", "Name"),
            *("Accept", "Addr", "Header", "RoundTrip", "ServeHTTP"),
            *("Deadline", "Done", "Err", "Enabled", "Handle", "LogValue"),
        ),
        import_hooks=Names("init"),
        entry_points=Names("_"),
    )
    standard_reflection = Reflection(
        spawners=Names.under("os/exec"),
        clients=Names.within("net/http", "Get", "Head", "Post*", "Client.*", "DefaultClient*"),
        renderers=Names.under("html/template", "text/template"),
    )

    needs_imports = False
    is_statically_typed = True

    def visibility(self, node: Definition) -> Visibility:
        # A method of an internal type can still leave its module behind an interface.
        is_internal = "/internal/" in f"/{node.file}" and node.kind != "method"
        is_exported = node.name[:1].isupper() and not is_internal
        return Visibility.PUBLIC if is_exported else Visibility.PRIVATE

    def is_entry_point(self, node: Definition) -> bool:
        is_named = node.kind == "func" and (
            _Named(posixpath.dirname(node.file), node.name) in self._named_by_directives
            or _Named(None, node.name) in self._named_by_directives
        )
        return is_named or super().is_entry_point(node)

    @cached_property
    def _named_by_directives(self) -> set[_Named]:
        """The functions that C, a WebAssembly host or another package calls through the linker."""
        found = set()
        for file in (node.file for node in self.nodes if node.kind == "module"):
            for directive in _DIRECTIVE.finditer(self.code.text(file) or ""):
                found.add(_Named(posixpath.dirname(file), directive["own"] or directive["below"]))
                if directive["other"]:
                    found.add(_Named(None, directive["other"]))
        return found

    def unit_of(self, module: Definition) -> str:
        return f"./{posixpath.dirname(module.file)}"


CONVENTIONS = GoConventions
