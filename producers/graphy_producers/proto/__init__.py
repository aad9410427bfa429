"""The producer for Protocol Buffers. These names are shared with the resolver.

A file declares its package, its options and its top-level definitions, each as a word, a space and
a value: `package shop`, `go_package ex.test/shoppb`, `message Cart`.
"""

from __future__ import annotations

from typing import Final

from graphy_producers.facts import FIRST_OWN_FLAG

PACKAGE: Final = "package"

# The kinds of node.
SERVICE: Final = "service"
RPC: Final = "rpc"
MESSAGE: Final = "message"
ENUM: Final = "enum"
FIELD: Final = "field"  # also a `oneof`, and a value of an enum

# The options that say where generated code goes.
GO_PACKAGE: Final = "go_package"
JAVA_PACKAGE: Final = "java_package"
JAVA_OUTER_CLASS: Final = "java_outer_classname"
CSHARP_NAMESPACE: Final = "csharp_namespace"

# The scopes whose entries are a file's imports.
IMPORTS: Final = "<imports>"
PUBLIC_IMPORTS: Final = "<public imports>"

HAS_MANY: Final = FIRST_OWN_FLAG  # a field that is a list or a map, or an rpc that gives a stream
TAKES_MANY: Final = FIRST_OWN_FLAG << 1  # an rpc that takes a stream
