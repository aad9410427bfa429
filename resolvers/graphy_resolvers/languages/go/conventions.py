"""Go's visibility, and what its standard library calls without an edge."""

from __future__ import annotations

import posixpath

from graphy_resolvers.languages.go.runner import GoTest
from graphy_resolvers.plugins.behaviour import Callbacks, Reflection, Testing
from graphy_resolvers.plugins.codebase import Definition
from graphy_resolvers.plugins.conventions import Conventions, Visibility
from graphy_resolvers.plugins.names import Names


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

    def unit_of(self, module: Definition) -> str:
        return f"./{posixpath.dirname(module.file)}"


CONVENTIONS = GoConventions
