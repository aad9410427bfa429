"""Razor's components (`.razor`) and views (`.cshtml`), each read as the class that it compiles to.

A file does not know its namespace: that follows from its project and folder, and from the
`_Imports.razor` files above it. So it declares its class in `HOME`, and the locator says which
namespace that is.
"""

from __future__ import annotations

import posixpath
import re
from typing import Final

from graphy_producers.csharp import RAZOR_HOME

COMPONENT: Final = ".razor"
VIEW: Final = ".cshtml"
SUFFIXES: Final = (COMPONENT, VIEW)
HOME: Final = RAZOR_HOME
SAYS_NAMESPACE: Final = "@namespace "  # a file declares this, and the name that its directive gives
# By suffix, the file whose directives count for its folder and those below.
FOLDER_FILES: Final = {COMPONENT: "_Imports.razor", VIEW: "_ViewImports.cshtml"}

_NOT_IN_A_NAME = re.compile(r"\W|^(?=\d)")


def suffix_of(path: str) -> str:
    """Empty for a file that is not Razor's."""
    return next((suffix for suffix in SUFFIXES if path.lower().endswith(suffix)), "")


def is_folder_file(path: str) -> bool:
    return posixpath.basename(path) in FOLDER_FILES.values()


def identifier(name: str) -> str:
    return _NOT_IN_A_NAME.sub("_", name) or "_"


def class_name(path: str) -> str:
    """A view is never named in code. It keeps its suffix, so that it hides no model of its name."""
    name = posixpath.basename(path)
    return identifier(name[: -len(COMPONENT)] if suffix_of(path) == COMPONENT else name)
