"""The Rust producer. Import `produce` for the work; these names are shared with the resolver.

A file imports `CRATE`, `PARENT`, each `mod x;` as a `Child`, and the first name of each path that
may be a crate's. It declares its children, its renamed crates, and the entries by which its impls
and exported macros are found.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from graphy_producers.facts import FIRST_OWN_FLAG

CRATE: Final = "<crate>"
PARENT: Final = "<super>"
CHILD: Final = "mod\t"
RENAMED_CRATE: Final = "extern\t"  # then the new name, a tab and the crate's


class Child(NamedTuple):
    """A `mod x;`."""

    name: str
    path: str  # from its `path` attribute
    folder: str  # that the inline modules around it stand for
    scope: str  # the key of the innermost of them
    is_test: bool

    def specifier(self) -> str:
        test = "test" if self.is_test else ""
        return CHILD + "\t".join((self.name, self.path, self.folder, self.scope, test))

    @staticmethod
    def of(specifier: str) -> Child:
        name, path, folder, scope, test = specifier.removeprefix(CHILD).split("\t")
        return Child(name, path, folder, scope, bool(test))


# Namespaces, beside that of types.
VALUE_SPACE: Final = ""
MACRO_SPACE: Final = "macro "
FIELD_SPACE: Final = "field "
REACH_SPACE: Final = "reach "  # before an entry that is not `pub`: how far it is seen, as a literal
# In a macro's scope: each function that it writes, and each trait that it gives to an argument.
WRITTEN_SPACE: Final = "writes "
# There too: each path that means what it does where the macro is used, and each macro it invokes.
FREE_SPACE: Final = "names "
INVOKED_SPACE: Final = "invokes "

# Entries of the top scope that hold for the whole crate. Each is a list.
INHERENT_SPACE: Final = "impl with "  # the inherent impls that have this member
IMPL_SPACE: Final = "impl of "  # the impls of traits of this name
EXPORTED_SPACE: Final = "exported "  # before a macro's entry
TOUCHED: Final = "touched "  # a `Touched` for each macro among the items that is given this name

# Entries of other scopes.
SELF_TYPE: Final = "<Self>"  # of a type, an impl or a trait
TRAIT: Final = "<trait>"  # of an impl, with its arguments
GLOBS: Final = "<globs>"  # of a module or a block: a list of `Glob` terms
INCLUDED: Final = "<included>"  # of a module: the stems of the generated files in it, as literals
MACRO_USE: Final = "<macro_use>"  # of a module: the modules and crates whose macros it takes in
ASSUMED: Final = "<assumed>"  # of a type parameter: a list of `Assumed` terms

# How far a name is seen.
PUBLIC: Final = ""
IN_MODULE: Final = "self"
IN_PARENT: Final = "super"
IN_CRATE: Final = "crate"

IS_TRAIT: Final = FIRST_OWN_FLAG
IS_BLOCK: Final = FIRST_OWN_FLAG << 1
IS_OPEN: Final = FIRST_OWN_FLAG << 2  # a macro writes the type, and perhaps members that we miss
BY_REFERENCE: Final = FIRST_OWN_FLAG << 3  # how a method takes `self`, if not by value
BY_MUTABLE: Final = FIRST_OWN_FLAG << 4
BY_POINTER: Final = FIRST_OWN_FLAG << 5
UNWRAPS: Final = FIRST_OWN_FLAG << 6  # a macro that does what `?` does
RETURNS: Final = FIRST_OWN_FLAG << 7  # a macro that leaves the function
IS_CONDITIONAL: Final = FIRST_OWN_FLAG << 8  # a field that a literal may lack: `cfg`, or a union

# The shapes of the types that have no name.
REFERENCE: Final = "&"
MUTABLE: Final = "&mut"
POINTER: Final = "*"
SLICE: Final = "[]"
ARRAY: Final = "[;]"
TRIED: Final = "?"  # only ever expected: whatever `?` takes the one part from
# The binder knows these too, and spells them so.
TUPLE: Final = "tuple"
CALLABLE: Final = "callable"  # the result, then the parameters
BOTH: Final = "both"  # `A + B`
