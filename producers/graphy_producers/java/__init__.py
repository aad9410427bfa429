"""The Java producer. Import `produce` for the work; these names are shared with the resolver.

A file declares `PACKAGE` and its package's name, then each of its top-level types. It imports packages.
"""

from typing import Final

from graphy_producers.facts import FIRST_OWN_FLAG

PACKAGE: Final = "package "
PRIMITIVE: Final = "$"  # before a primitive type's name, which no class of the prelude could have
OBJECT: Final = "java.lang.Object"
STRING: Final = "java.lang.String"

GIVES_NOTHING: Final = (
    FIRST_OWN_FLAG  # a lambda that can only stand for a function without a result
)

# Operations of special terms.
BUILT: Final = "new"  # a value of the class, and the call of its constructor if that must say the type arguments
ARITHMETIC: Final = "arithmetic"  # *operands; its data is whether it may be a concatenation
REFERRED: Final = "::"  # overloads, the function type that is expected: those that fit it
EITHER: Final = "?:"  # *arms: their nearest common type
CAPTURED: Final = "<?>"  # a value of a generic type; its data is the positions of the arguments that are a bare `?`
