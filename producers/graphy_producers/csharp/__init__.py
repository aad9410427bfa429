"""The C# producer. Import `produce` for the work; these names are shared with the resolver.

A file declares each name that it adds to a namespace, as the namespace, `IN` and the name. It imports only two
scopes: the global namespace as its project sees it, and the project itself.
"""

from typing import Final

from graphy_producers.facts import FIRST_OWN_FLAG, OWN_SCOPE

ROOT: Final = OWN_SCOPE
PROJECT: Final = (
    OWN_SCOPE + "project"
)  # holds what all of a project's files share: parts of types, and global usings
IN: Final = "\t"
NAMESPACE: Final = (
    "namespace "  # begins the key of the scope in which a file lists what it adds to a namespace
)
EXTENSION_SPACE: Final = "extension "
PART_SPACE: Final = "part "  # before a type's path
GLOBAL_USINGS: Final = "<usings>"
ARITY: Final = "#"  # between a generic type's name and its number of parameters
IMPLEMENTATIONS: Final = (
    "<explicit>"  # an entry of a type's scope: the members that name their interface
)
INDEXER: Final = "this"
INVOKE: Final = "Invoke"

# Paths in the prelude.
OBJECT: Final = "System.Object"
STRING: Final = "System.String"
BOOLEAN: Final = "System.Boolean"
INT: Final = "System.Int32"
VOID: Final = "System.Void"
ARRAY: Final = "Array%231"
GRID: Final = "Grid%231"  # an array of several dimensions
POINTER: Final = "Pointer%231"
NULLABLE: Final = "System.Nullable%231"
TASK: Final = "System.Threading.Tasks.Task"

# Definition flags.
PUBLIC: Final = FIRST_OWN_FLAG
HIDDEN: Final = FIRST_OWN_FLAG << 1  # private to its type, whose parts may lie in several files
PROTECTED: Final = FIRST_OWN_FLAG << 2
OVERRIDE: Final = FIRST_OWN_FLAG << 3
EXTENSION: Final = FIRST_OWN_FLAG << 4  # its first parameter is the receiver
VALUE_TYPE: Final = FIRST_OWN_FLAG << 5  # of a type parameter too
REFERENCE_TYPE: Final = FIRST_OWN_FLAG << 6  # of a type parameter
DELEGATE: Final = FIRST_OWN_FLAG << 7
COVARIANT: Final = FIRST_OWN_FLAG << 8
CONTRAVARIANT: Final = FIRST_OWN_FLAG << 9
FALLBACK: Final = (
    FIRST_OWN_FLAG << 10
)  # `#if` keeps it for some platforms only, which may lack the framework's own
GIVES_NOTHING: Final = (
    FIRST_OWN_FLAG << 11
)  # a lambda that can only stand for a function without a result
TYPED_PARAMETERS: Final = FIRST_OWN_FLAG << 12  # a lambda that spells them
ANY_PARAMETERS: Final = FIRST_OWN_FLAG << 13  # `delegate { }`
ASYNC: Final = FIRST_OWN_FLAG << 14
EXPLICIT: Final = FIRST_OWN_FLAG << 15  # it implements a member of the interface that is its value

# Special terms that say where a name is written. They are read as they stand, and never evaluated.
IN_NAMESPACE: Final = "namespace"  # its name; the context around it, *usings
IN_TYPE: Final = "in type"  # its key; the context around it
USING: Final = "using"  # the entry of an alias, STATICS or nothing; its target
STATICS: Final = "static"

# Special terms that have a value.
PIECE: Final = "piece"  # its position and the number of pieces; the value that is taken apart
NAMED: Final = "name"  # (name, how it is sought, the member that follows); context
CHOSEN: Final = "choose"  # (name, an Argument for each); candidates, receiver, context, *arguments, *type arguments
WANTED: Final = "wanted"  # an argument's position; call: the type of its parameter
GROUP: Final = "group"  # methods, the type that is expected: the one that fits it
ACCESSED: Final = "access"  # name; receiver, context: a member that is not called, or else an extension of that name
MENTIONED: Final = "nameof"  # what is named, and not run
OPERATOR: Final = (
    "operator"  # its method's name; *operands: the operator that the code declares for them
)
COMPUTED: Final = "computed"  # its sign; OPERATOR, *operands
CONVERSION: Final = "conversion"  # whether it is a cast; type, value: the operator that converts it
CONVERSIONS: Final = "conversions"  # a call: those that convert its arguments
OPTIONAL: Final = "?"  # a type, or null
PRESENT: Final = "!"  # a value that is not null
EITHER: Final = "?:"  # *arms
RECORD: Final = "record"  # (TUPLE or ANONYMOUS, *names); *values
BUILT: Final = "new"  # a value of just this class
RANGE: Final = "from"  # a query's source: what its variable holds
INHERITED_BOUND: Final = (
    "bound"  # a type parameter's position; the method that overrides another without repeating it
)
TYPES_USED: Final = "used"  # *all that a file names: the top-level types among them
IMPORTED: Final = "imported"  # a using's target, TYPES_USED
TUPLE: Final = "tuple"
ANONYMOUS: Final = "anonymous"

# How a name is sought.
AS_TYPE: Final = 0
AS_VALUE: Final = 1
AS_CALLEE: Final = 2
AS_ATTRIBUTE: Final = 3
AS_NAMESPACE: Final = 4  # it begins a using

# An argument is its name, its `ref` or `out`, and one of these.
PLAIN: Final = 0
CONTEXTUAL: Final = (
    1  # a lambda, or something around one: its value depends on the parameter that takes it
)
TYPELESS: Final = 2  # `default`, `throw`, `out var x`
NEW: Final = 3  # `new()`
COLLECTION: Final = 4  # `[a, b]`
ZERO: Final = 5  # which is also a value of every enum
SMALL: Final = 6  # an integer literal, which is also a value of the narrower types
LARGE: Final = 7  # and one that is too large for a byte
INTERPOLATED: Final = 8
