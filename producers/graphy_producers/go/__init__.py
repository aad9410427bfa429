"""The Go producer. Import `produce` for the work; these names are shared with the resolver.

A file declares each name of its top scope. Beside the package's own names, that scope has entries
by which other files find what belongs to a type. `func (c Cart) Total()` adds `methods of Cart`,
and an interface that lists `Total` adds `interfaces with Total`.
"""

from typing import Final

from graphy_producers.facts import FIRST_OWN_FLAG

# What a file declares for its locator alone.
PACKAGE: Final = "package "
BUILD: Final = "build "  # its constraint, as after `//go:build`
IMPORTS: Final = "import "

METHODS: Final = "methods of "  # the block that holds this file's methods of a type
ALIASES: Final = "aliases of "  # through which a receiver may name a type
ASKS: Final = "interfaces with "  # a method of this name
HAS: Final = "types with "  # an exported method of this name: the blocks that hold one
EMBEDS: Final = "interfaces that embed "  # a type of this name

# The specifier of all the interfaces that a file's types are tried against.
INTERFACES: Final = "<interfaces>"
UNNAMED: Final = "<imports>"  # the scope of the imports that take their package's name, by path

IS_STRUCT: Final = FIRST_OWN_FLAG

# The shapes of the types that have no name.
POINTER: Final = "*"
SLICE: Final = "[]"
ARRAY: Final = "[n]"
MAP: Final = "map"
CHANNEL: Final = "chan"
SENDER: Final = "chan<-"
RECEIVER: Final = "<-chan"
FUNCTION: Final = "callable"  # the result, then the parameters
VARIADIC: Final = "..."
EMPTY: Final = "struct{}"
UNION: Final = "|"
APPROXIMATE: Final = "~"


def is_exported(name: str) -> bool:
    return name[:1].isupper()
