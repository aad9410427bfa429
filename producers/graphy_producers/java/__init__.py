"""The Java producer. Import `produce` for the work; these names are shared with the resolver.

A file declares `PACKAGE` and its package's name, then each of its top-level types. What it
imports are packages.
"""

from typing import Final

from graphy_producers.facts import FIRST_OWN_FLAG

PACKAGE: Final = "package "
# Before a primitive type's name, to give a path that no class of the prelude could have.
PRIMITIVE: Final = "$"
OBJECT: Final = "java.lang.Object"
STRING: Final = "java.lang.String"

# The flag of a lambda that can only stand for a function without a result.
GIVES_NOTHING: Final = FIRST_OWN_FLAG
