"""The Python producer. Import `produce` for the work; these names are shared with the resolver."""

from typing import Final

# Entries of a scope that no identifier can spell.
ALL: Final = "<all>"  # `__all__`, as a join of literals and other modules' entries
METACLASS: Final = "<metaclass>"
FIELDS: Final = "<fields>"  # of a named tuple, in order
PLUGINS: Final = "<plugins>"

# Specifiers that no import statement can spell.
INSTALLED_PLUGINS: Final = "<pytest plugins>"

# What a file declares of `sys.path`, each followed by a folder as it reads from the file itself.
SEARCHED_FIRST: Final = "first "
SEARCHED_LAST: Final = "last "

# And of templates, followed by the last part of a name that it spells.
NAMES_TEMPLATE: Final = "template "
ANY_TEMPLATE: Final = "*"

# As literals, since True would equal 1.
TRUTH_VALUES: Final = {"true": "<True>", "false": "<False>"}


def extends_path(text: str) -> bool:
    """Whether an `__init__.py` joins the other folders of its name on the import path."""
    lines = (line.partition("#")[0] for line in text.split("\n"))
    return any("extend_path(" in line or "declare_namespace(" in line for line in lines)
