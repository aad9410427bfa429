"""The TypeScript and JavaScript producer. Import `produce` for the work; these names are shared with the resolver.

Lexical scope is settled here, so a file's top scope holds only what it exports.
"""

from typing import Final

from graphy_producers.facts import QUALIFIER_SPACE, TYPE_SPACE

VALUE_SPACE: Final = ""
SPACES: Final = (VALUE_SPACE, TYPE_SPACE, QUALIFIER_SPACE)

# Entries of a scope that no identifier can spell.
EXPORTS: Final = "<exports>"  # `module.exports = x` and `export = x`
COMMONJS: Final = "<commonjs>"  # a default import takes the whole module
GLOBALS: Final = "<globals>"  # the namespace of what the file declares for every file
AMBIENT: Final = "<module> "  # followed by the specifier of `declare module "specifier"`
CALL: Final = "<call>"
NEW: Final = "<new>"
INDEX: Final = "<index>"
CONSTRUCTOR: Final = "<constructor>"

THIS_MODULE: Final = "<this module>"  # a specifier

# Definition flags.
MAY_BE_ABSENT: Final = 1024
CONSTRUCTS: Final = 2048  # a signature that `new` calls

# Operations of special terms.
NAMED_TYPE: Final = "named type"  # the type's name, *its arguments: a value of it
QUERY: Final = "typeof"  # a name: any value like the one that it holds
INTERSECTION: Final = "intersection"  # *parts
LOOKUP: Final = "lookup"  # object, key; its data is the computed name that the key may spell
CONDITIONAL: Final = "conditional"  # checked, pattern, then, otherwise, *the parameters to infer
CONSTRUCTED: Final = "new"  # callee, *type arguments: what `new` calls
EXTENDED: Final = (
    "extends"  # a class or another constructor, *type arguments: the type that it makes
)
DELEGATED: Final = "yield*"  # iterable: what its iterator returns
INVOKED: Final = "invoked"  # the `f` of `f.call(...)`: the functions among its values
BASE: Final = "base"  # a type: the nearest named class that it is or derives from
REQUIRED: Final = "require"  # module; its data is the namespace
IN_MODULE: Final = (
    "in module"  # module, fallback; its data is a name that is used inside `declare module`
)
IMPORTED: Final = "imported"  # a name in each namespace: whichever exist
ASSIGNED: Final = "assigned"  # declared, assigned
PREFERRED: Final = "preferred"  # two values: the first, if anything is known of it
PARAMETER: Final = "parameter"  # function; its data is a position
# Tests, which split their first operand into the arms that pass and those that fail.
HAS_VALUE: Final = "has value"  # subject, value; its data is the member that is compared
HAS_MEMBER: Final = "has member"  # subject; its data is the member
IS_TRUTHY: Final = "is truthy"  # subject; its data is the member
IS_PRIMITIVE: Final = "is primitive"  # subject; its data is what `typeof` gave

TRUE: Final = "<true>"  # literals, spelled as no string is likely to be
FALSE: Final = "<false>"
