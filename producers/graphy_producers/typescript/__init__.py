"""The TypeScript and JavaScript producer, which starts at `produce`. The resolver uses these names.

Lexical scope is settled here, so a file's top scope holds only what it exports.
"""

from typing import Final

from graphy_producers.facts import FIRST_OWN_FLAG, QUALIFIER_SPACE, TYPE_SPACE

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

UNCHECKED: Final = "<unchecked>"  # a component file whose script is JavaScript
SELECTORS: Final = "<selectors>"  # the namespace of a file's classes, by `element app-card`
BOUND: Final = "<bound> "  # then the name by which a template binds a class's input or output
# Entries of a component's scope. Each is a tuple.
STATE: Final = "<state>"  # the objects whose members its instances have: props, data and so on
MIXINS: Final = "<mixins>"
SLOT: Final = "<slot> "  # then a slot's name. That entry is what its content is given

# Specifiers.
THIS_MODULE: Final = "<this module>"
PROJECT_SCOPE: Final = "<project>"  # the names that a framework offers without an import
PAGE_TYPES: Final = "./$types"  # SvelteKit writes this module for each route
PAGE_AT: Final = "<page>\t"  # then a URL's path, with `*` for what is unknown

TEMPLATE: Final = "<template>\t"  # then the path of an Angular template
# What such a template imports: the files that name it. Followed by its own name, it is also the
# entry of those files for the class that it belongs to.
HOST: Final = "<host> "

COMPONENT_SUFFIXES: Final = (".vue", ".svelte", ".astro")
# What a component may name by a string or a tag.
COMPONENT: Final = "component"
DIRECTIVE: Final = "directive"
LAYOUT: Final = "layout"
MIDDLEWARE: Final = "middleware"
ACTION: Final = "action"
SCRIPT: Final = "script"
# Angular's.
ELEMENT: Final = "element"
ATTRIBUTE: Final = "attribute"
PIPE: Final = "pipe"

# These begin specifiers that lead only to the repo's own files, and may well lead nowhere.
FILE: Final = "<file>\t"  # then a path
GLOB: Final = "<glob>\t"  # then patterns, with tabs between them
CONTEXT: Final = "<context>\t"  # then a glob, a tab, and a regular expression that narrows it

# Definition flags.
MAY_BE_ABSENT: Final = 1024
CONSTRUCTS: Final = 2048  # a signature that `new` calls
IS_COMPONENT: Final = FIRST_OWN_FLAG  # what a component file exports by default


TRUE: Final = "<true>"  # literals, spelled as no string is likely to be
FALSE: Final = "<false>"


def qualifier_space(space: str) -> str:
    """Where the `a` of `a.b` is sought, when `b` is sought in this namespace."""
    return VALUE_SPACE if space == VALUE_SPACE else QUALIFIER_SPACE


def is_internal(name: str) -> bool:
    """Whether it is one of the entries above, which no identifier can spell."""
    return "<" in name
