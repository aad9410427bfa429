"""The producer for Prisma's schemas. These names are shared with the resolver.

A file declares `MAIN` if it has a data source or a generator, and `OUTPUT` with each folder that it
has a client generated in.
"""

from __future__ import annotations

from typing import Final

MAIN: Final = "main"
OUTPUT: Final = "output "

# The kinds of node.
MODEL: Final = "model"  # also a view, and a composite type
ENUM: Final = "enum"
FIELD: Final = "field"  # also a value of an enum
