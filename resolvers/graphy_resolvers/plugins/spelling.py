"""How a language's users spell symbols, and how its files give modules their names."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple


class Quoting(NamedTuple):
    """Enough of the syntax to tell strings from comments and code. By default, JavaScript's."""

    comments: tuple[str, ...] = (r"//[^\n]*", r"/\*.*?(?:\*/|\Z)")
    """Regular expressions for all that is passed over, and may hold a quote."""
    quotes: tuple[str, ...] = ('"""', '"', "'", "`")
    """The longest first."""
    spanning_lines: tuple[str, ...] = ("`",)
    """Those of one character whose strings may hold line ends."""
    has_docstrings: bool = False
    """Whether a string in triple quotes that stands alone is prose."""


class Spelling(NamedTuple):
    """Plain data, because every walk reads it."""

    rewrites: Mapping[str, str] = {}
    """Regular expressions and their replacements, which turn what the language's tools print into
    a dotted name. Go's makes `Cart.Add` of `(*Cart).Add`."""
    default_scope: str = ""
    """A first name that may be given or left out, as a database's `public` schema may."""
    builtin_scope: str = ""
    """What labels put before the name of a builtin, which users leave out."""
    standard_scheme: str = ""
    """What an import of the standard library may begin with, and labels leave out: `node:`."""
    ignores_case: bool = False
    package_file: str = ""
    """The stem of a file whose module has the name of its folder: `__init__`."""
    index_file: str = ""
    """The stem of a file that keeps its name, and that an import of its folder leads to."""
    stub_mark: str = ""
    """What a file of declarations has between its module's name and its suffix: `.d`."""
    names_files_after_types: bool = False
    """If so, a file's path says the package, and text leaves that out of the names beside it."""
    quoting: Quoting = Quoting()

    def stem_of(self, path: str) -> str:
        """The path without its suffix: `src/cart` for `src/cart.d.ts`."""
        return path.rpartition(".")[0].removesuffix(self.stub_mark)

    def is_stub(self, path: str) -> bool:
        return bool(self.stub_mark) and path.rpartition(".")[0].endswith(self.stub_mark)

    def is_front(self, path: str) -> bool:
        """Whether an import of its folder leads to this file."""
        return self.stem_of(path).rpartition("/")[2] in (self.package_file, self.index_file)

    def imported_path_of(self, path: str) -> str:
        """`src/cart`, for `src/cart.ts` and for `src/cart/index.ts`."""
        return path.rpartition("/")[0] if self.is_front(path) else self.stem_of(path)
