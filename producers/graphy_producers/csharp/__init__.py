"""The C# producer. Import `produce` for the work; these names are shared with the resolver.

A file declares each name that it adds to a namespace, as the namespace, `IN` and the name. It
imports only two scopes: the global namespace as its project sees it, and the project itself.
"""

from typing import Final

from graphy_producers.facts import FIRST_OWN_FLAG, OWN_SCOPE, Parameter

ROOT: Final = OWN_SCOPE
# Holds what all of a project's files share: parts of types, and global usings.
PROJECT: Final = OWN_SCOPE + "project"
IN: Final = "\t"
# Begins the key of the scope in which a file lists what it adds to a namespace.
NAMESPACE: Final = "namespace "
EXTENSION_SPACE: Final = "extension "
PART_SPACE: Final = "part "  # before a type's path
PARAMETER_SPACE: Final = "parameter "  # in a part of a type: those of its primary constructor
GLOBAL_USINGS: Final = "<usings>"
STATICS: Final = "static"  # marks a `using static` among those that a project file lists
ARITY: Final = "#"  # between a generic type's name and its number of parameters
# An entry of a type's scope: the members that name their interface.
IMPLEMENTATIONS: Final = "<explicit>"
INDEXER: Final = "this"
INVOKE: Final = "Invoke"

# Paths in the prelude. `%231` is how an id spells `#1`: the type has one type parameter.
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
VALUE_TASK: Final = "System.Threading.Tasks.ValueTask"
SPAN: Final = "System.Span%231"
READ_ONLY_SPAN: Final = "System.ReadOnlySpan%231"
ENUMERABLE: Final = "System.Collections.Generic.IEnumerable%231"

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
# `#if` keeps it for some platforms only, which may lack the framework's own.
FALLBACK: Final = FIRST_OWN_FLAG << 10
# A lambda that can only stand for a function without a result.
GIVES_NOTHING: Final = FIRST_OWN_FLAG << 11
TYPED_PARAMETERS: Final = FIRST_OWN_FLAG << 12  # a lambda that spells them
ANY_PARAMETERS: Final = FIRST_OWN_FLAG << 13  # `delegate { }`
ASYNC: Final = FIRST_OWN_FLAG << 14
EXPLICIT: Final = FIRST_OWN_FLAG << 15  # it implements a member of the interface that is its value


def with_mode(mode: str, name: str) -> str:
    """The name of a parameter in a signature, such as `out total`. The facts have no mode."""
    return f"{mode} {name}"


def mode_of(parameter: Parameter) -> str:
    """`ref`, `out`, `in` or nothing."""
    return parameter.name.partition(" ")[0]


def name_of(parameter: Parameter) -> str:
    return parameter.name.partition(" ")[2]


# A file declares `REGISTERS` if it calls one of these, so that a container's rules read no other.
REGISTERS: Final = IN + "<services>"
CONFIGURING: Final = ("AddDbContext", "AddDbContextPool", "AddHttpClient")  # a lambda is no factory
REGISTERING: Final = frozenset(
    [
        f"{verb}{lifetime}"
        for verb in ("Add", "TryAdd", "AddKeyed", "TryAddKeyed")
        for lifetime in ("Scoped", "Singleton", "Transient")
    ]
).union(CONFIGURING, ["AddHostedService"])
RAZOR_HOME: Final = "__home"  # the namespace of a Razor file, until the locator says which it is
